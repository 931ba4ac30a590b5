import { send, session } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { moment, plural } from "../core/format.js";
import { outsideLink } from "../core/links.js";
import { refreshNow } from "../core/live.js";
import { alertActions, alertUrl } from "../parts/alert.js";
import { card, dotted, problem } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { time } from "../parts/results.js";

const ACTIONS = { ack: "Acknowledged", mute: "Muted", clear: "Reopened" };

/** Gives, for an entry, the card where people handle its alerts. What is typed there outlasts a redrawing. */
export function alertDesk(visit) {
  const input = (name, label, maxlength, type = "text") => h("input", { name, type, maxlength, "aria-label": label });
  const fields = {
    note: input("note", "Note", 1000),
    owner: input("owner", "Owner", 100),
    bug: input("bug", "Bug", 2000, "url"),
  };
  const saved = { note: "", owner: "", bug: "" };
  const outcome = h("div");
  let alerts = [];
  let history = null;
  const onsubmit = async (event) => {
    event.preventDefault();
    const changed = Object.entries(fields).filter(([name, field]) => field.value.trim() !== saved[name]);
    if (changed.length === 0) return;
    const query = new URLSearchParams(changed.map(([name, field]) => [name, field.value.trim()]));
    try {
      // An empty owner or bug must be sent too, so the query is made here.
      await send("POST", `${alertUrl(...alerts)}/note?${query}`);
      fields.note.value = "";
      fill(outcome, null);
      refreshNow();
    } catch (error) {
      fill(outcome, problem(error));
    }
  };
  const form = h(
    "form.fields",
    { onsubmit },
    Object.entries(fields).map(([name, field]) => h("label", name, field)),
    h("button.primary", "Save"),
  );
  return (entry) => {
    if (alertUrl(...alerts) !== alertUrl(...byId(entry.alerts))) {
      alerts = byId(entry.alerts);
      history = historyOf(visit, alerts);
    }
    for (const name of ["owner", "bug"]) {
      const stored = entry.alerts.find((alert) => alert[name])?.[name] ?? "";
      if (fields[name].value === saved[name]) fields[name].value = stored;
      saved[name] = stored;
    }
    const done = () => {
      fields.note.value = "";
    };
    const title = alerts.length > 1 ? `Handling, for all ${alerts.length} alerts` : "Handling";
    const actions = alertActions(entry.alerts, "desk", () => fields.note.value.trim(), done);
    return session.access === "write" ? card(title, [form, outcome, history], actions) : card(title, history);
  };
}

const byId = (alerts) => alerts.toSorted((one, other) => one.alert_id.localeCompare(other.alert_id));

function historyOf(visit, alerts) {
  const item = (row) =>
    h(
      "li",
      dotted(
        h("span.muted", time(row.time)),
        ACTIONS[row.action] && ACTIONS[row.action] + (row.until ? ` until ${moment(row.until)}` : ""),
        row.owner != null && (row.owner ? `Given to ${row.owner}` : "Owner taken away"),
        row.bug != null && (row.bug ? outsideLink(row.bug, row.bug) : "Bug taken away"),
        row.note && `“${row.note}”`,
        row.alert_count < alerts.length && h("span.muted", `in ${plural(row.alert_count, "lane")}`),
      ),
    );
  return pagedRegion(visit, {
    path: `${alertUrl(...alerts)}/history`,
    key: "history",
    limit: 20,
    render: (rows) => h("ul.list.history", rows.map(item)),
    empty: () => h("p.muted.padded", "Nobody has acted on it yet."),
  });
}
