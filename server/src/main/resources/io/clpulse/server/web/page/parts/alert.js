import { send, session } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, distinct, laneName, moment, plural, some, words } from "../core/format.js";
import { outsideLink } from "../core/links.js";
import { refreshNow } from "../core/live.js";
import { dotted, problem } from "./layout.js";
import { badge, buildLink, time } from "./results.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const TONE_OF_KIND = { new_failure: "fail", new_flake: "flaky" };

/** Takes several alerts too, for the routes that do. */
export const alertUrl = (...alerts) => `/alerts/${alerts.map((alert) => encodeURIComponent(alert.alert_id))}`;

export function kindBadge(alert) {
  return badge(TONE_OF_KIND[alert.kind] ?? "incomplete", words(alert.kind));
}

export function stateBadge(alert) {
  return badge(alert.state, alert.muted_until ? `muted until ${moment(alert.muted_until)}` : alert.state);
}

/** Who has any of these alerts, and its bugs. */
export function handling(alerts) {
  const owners = distinct(alerts.map((alert) => alert.owner).filter(Boolean));
  const bugs = distinct(alerts.map((alert) => alert.bug).filter(Boolean));
  return [owners.length > 0 && h("span.owner", `with ${some(owners)}`), ...bugs.map((bug) => outsideLink(bug, "Bug"))];
}

/** When and where it ended, or how many of its tests are no longer behind it. */
export function recovery(alert, entry) {
  if (alert.state === "resolved") {
    const run = entry.resolvers.find((resolver) => resolver.run_id === alert.resolved_by);
    return ["resolved ", time(alert.updated_at), run && [" at ", buildLink(run)]];
  }
  const over = alert.test_count - alert.standing_count;
  return over > 0 && `${count(over)} of its ${plural(alert.test_count, "test")} recovered or gone`;
}

/** The alerts of one cause. The first is the most urgent. */
export function entrySummary(entry) {
  const { alerts } = entry;
  const [alert] = alerts;
  const lanes = distinct(alerts.map(laneName));
  const suites = distinct(alerts.map((each) => each.suite));
  const where =
    suites.length === 1 && lanes.length > 1
      ? `${suites[0]} on ${some(distinct(alerts.map((each) => each.device)), 6)}`
      : some(lanes);
  const note = alerts.find((each) => each.note)?.note;
  return h(
    "div.cause",
    h(
      "div",
      kindBadge(alert),
      lanes.length > 1 && badge("info", `${lanes.length} lanes`),
      alert.state !== "open" && stateBadge(alert),
      h("a.strong", { href: alertUrl(alert) }, alert.title),
    ),
    h(
      "div.muted.small",
      dotted(
        where,
        ["since ", buildLink(alert.first_bad)],
        time(alert.raised_at),
        recovery(alert, entry),
        ...handling(alerts),
        note && `“${note}”`,
      ),
    ),
  );
}

/**
 * Buttons that act on all of these alerts. Each keeps its place whatever the state, so a second click does no harm.
 * @param {() => string | undefined} note what to record with the action
 */
export function alertActions(alerts, key, note = () => undefined, done = () => {}) {
  const unresolved = alerts.filter((alert) => alert.state !== "resolved");
  if (session.access !== "write" || unresolved.length === 0) return null;
  const outcome = h("div");
  const { state } = unresolved[0];
  const button = (slot, label, action, parameters, enabled = true) => {
    const onclick = async ({ currentTarget: pressed }) => {
      if (pressed.ariaDisabled === "true") return;
      pressed.ariaDisabled = "true";
      try {
        await send("POST", `${alertUrl(...unresolved)}/${action}`, { note: note(), ...parameters() });
        done();
        refreshNow();
      } catch (error) {
        pressed.ariaDisabled = null;
        fill(outcome, problem(error));
      }
    };
    return h(
      `button.${slot}`,
      { type: "button", "data-key": `${key} ${slot}`, "aria-disabled": !enabled && "true", onclick },
      label,
    );
  };
  const week = () => ({ until: new Date(Date.now() + 7 * DAY_MS).toISOString() });
  const none = () => ({});
  return h(
    "div.actions",
    outcome,
    state === "open" ? button("seen", "Acknowledge", "ack", none) : button("seen", "Reopen", "clear", none),
    button("week", "Mute for a week", "mute", week, state !== "muted"),
    button("mute", "Mute", "mute", none, state !== "muted"),
  );
}
