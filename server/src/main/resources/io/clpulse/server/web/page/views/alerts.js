import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { plural, words } from "../core/format.js";
import { alertActions, entrySummary } from "../parts/alert.js";
import { choice, filters, laneChoices } from "../parts/filters.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { time } from "../parts/results.js";

const STATES = ["open", "acknowledged", "muted", "resolved"];
const KINDS = [
  "new_failure",
  "new_flake",
  "slowdown",
  "device_slowdown",
  "missing_tests",
  "run_lost",
  "unplaced_run",
  "fallback",
];

export function alertsView(visit) {
  const parameters = () => {
    const { state, kind, suite, device } = visit.query;
    return { state, kind, suite, device };
  };
  const steady = steadyList(visit);
  const item = (entry) =>
    h(
      "li.row",
      entrySummary(entry),
      alertActions(entry.alerts, entry.id, undefined, () => steady.keep(entry)),
    );
  const list = pagedRegion(visit, {
    path: "/alert-entries",
    arrange: steady.arrange,
    parameters,
    render: (entries) => h("ul.list", entries.map(item)),
    empty: () =>
      Object.values(parameters()).some(Boolean)
        ? empty("No alert matches", h("a", { href: "/alerts" }, "Clear the filters"))
        : empty(
            "No unresolved alerts",
            "An alert is raised when a run differs from its lane's history, so a lane needs two runs or more.",
          ),
  });
  const options = (symbols) => symbols.map((symbol) => [symbol, words(symbol)]);
  const controls = [
    choice(visit, "state", [["", "Unresolved"], ...options(STATES)]),
    choice(visit, "kind", [["", "All kinds"], ...options(KINDS)]),
    laneChoices(visit),
  ];
  return [
    heading("Alerts", "Each entry is one cause, in all its lanes. It resolves by itself when the cause is gone."),
    deliveryFaults(visit),
    card(null, [filters(visit, list, controls), list]),
  ];
}

/** Keeps entries where the user saw them, and those that were just handled in the list, until the filters change. */
function steadyList(visit) {
  let address = null;
  let order = [];
  const kept = new Map();
  const current = async (entry) => {
    const { alerts, ...rest } = await get(`/alerts/${entry.alerts[0].alert_id}/entry`, {}, visit.signal);
    return { ...rest, alerts: alerts.filter((alert) => entry.alerts.some((own) => own.alert_id === alert.alert_id)) };
  };
  const arrange = async (page) => {
    if (address !== location.search) {
      address = location.search;
      order = [];
      kept.clear();
    }
    const gone = [...kept.values()].filter((entry) => !page.items.some(({ id }) => id === entry.id));
    const found = await Promise.allSettled(gone.map(current));
    const items = [...page.items, ...found.flatMap((result) => result.value ?? [])];
    order.push(...items.map(({ id }) => id).filter((id) => !order.includes(id)));
    return { ...page, items: items.sort((one, other) => order.indexOf(one.id) - order.indexOf(other.id)) };
  };
  return { arrange, keep: (entry) => kept.set(entry.id, entry) };
}

function deliveryFaults(visit) {
  const line = (fault) =>
    h(
      "p.problem",
      { role: "status" },
      `The receiver ${fault.receiver} takes no alerts: ${fault.reason}. ${plural(fault.pending, "message waits", "messages wait")}, since `,
      time(fault.since),
      ".",
    );
  return region(
    visit,
    () => get("/delivery-faults", {}, visit.signal),
    ({ items }) => items.map(line),
  );
}
