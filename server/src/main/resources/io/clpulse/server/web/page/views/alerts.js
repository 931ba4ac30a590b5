import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, duration, quantity, words } from "../core/format.js";
import { setTitle } from "../core/router.js";
import { alertActions, alertSummary, kindBadge, stateBadge } from "../parts/alert.js";
import { apiErrorsCard, buildsCard, findingList, stacksCard } from "../parts/evidence.js";
import { choice, filters, laneChoices } from "../parts/filters.js";
import { card, empty, facts, heading, table } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, runLink, testLink, time } from "../parts/results.js";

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
  const item = (alert) => h("li.row", alertSummary(alert), alertActions(alert));
  const list = pagedRegion(visit, {
    path: "/alerts",
    parameters,
    render: (alerts) => h("ul.list", alerts.map(item)),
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
    heading("Alerts", "Each alert is one cause in one lane. It resolves by itself when the cause is gone."),
    card(null, [filters(visit, list, controls), list]),
  ];
}

export function alertView(visit) {
  const path = `/alerts/${visit.parts[0]}`;
  const note = h("input", { type: "text", maxlength: 1000, placeholder: "Note (optional)", "aria-label": "Note" });
  let tests = null;
  setTitle("Alert");
  const render = (alert) => {
    setTitle(alert.title);
    tests ??= alert.test_count > 0 ? [behind(visit, path, alert), affectedTests(visit, path, alert)] : null;
    const actions = alertActions(alert, () => note.value);
    return [
      h("p.crumbs", h("a", { href: "/alerts" }, "Alerts")),
      h("header.heading", h("h1", stateBadge(alert), kindBadge(alert), alert.title)),
      card(null, [evidence(alert), actions && h("div.pager", note, actions)]),
      tests,
    ];
  };
  return region(visit, () => get(path, {}, visit.signal), render);
}

function evidence(alert) {
  const { suite, device, last_good: good, first_bad: bad } = alert;
  const diff = good && withQuery("/diff", { before: `run:${good.run_id}`, after: `run:${bad.run_id}` });
  return [
    facts([
      ["Lane", h("a", { href: withQuery("/runs", { suite, device }) }, `${suite} on ${device}`)],
      ["Last good run", good && runLink(good)],
      ["First bad run", [runLink(bad), diff && [" · ", h("a", { href: diff }, "Diff with the last good run")]]],
      ["Also changed", alert.changes.length > 0 && alert.changes.map((line) => h("div", line))],
      ["Raised", [time(alert.raised_at), " by ", runLink(alert.raised)]],
      ["Note", alert.note],
    ]),
    alert.detail && h("div.padded", h("pre", { tabindex: 0 }, alert.detail)),
  ];
}

/** The findings for its tests, and what the trace saw in the first of them. */
function behind(visit, path, alert) {
  const findings = pagedRegion(visit, {
    path: `${path}/findings`,
    key: "findings",
    limit: 10,
    render: (items) => card("Explained", findingList(items, true)),
    empty: () => null,
  });
  const test = alert.tests[0]?.test;
  const subject = { runId: alert.raised.run_id, of: { test } };
  // A library remembers a failed build, so another test may have made it.
  const builders = alert.kind === "fallback" ? { runId: subject.runId } : subject;
  const traced = test != null && ["new_failure", "new_flake", "fallback"].includes(alert.kind);
  return [
    findings,
    traced && [stacksCard(visit, subject), buildsCard(visit, builders, "failed"), apiErrorsCard(visit, subject)],
  ];
}

function affectedTests(visit, path, alert) {
  const { suite, device } = alert;
  // A missing test has no verdict in the run that missed it.
  const shownIn = alert.kind === "missing_tests" ? (alert.last_good ?? alert.raised) : alert.raised;
  const series = (test) =>
    test.series && h("a.mono", { href: withQuery("/trends", { suite, device, search: test.test }) }, test.series);
  // A slow-down whose value fell is that of a rate, which has its own unit.
  const amount = (test, value) => (test.after < test.before ? quantity(value, "") : duration(value));
  const timing = [
    ["Series", series],
    ["Before", (test) => amount(test, test.before), "number"],
    ["After", (test) => amount(test, test.after), "number"],
    ["Change", (test) => test.before > 0 && change(test.before, test.after), "number"],
  ];
  const columns = [
    [
      "Test",
      (test) => [
        test.test && testLink(shownIn.run_id, test),
        " ",
        test.gone ? badge("gone") : test.recovered && badge("fixed", "recovered"),
      ],
    ],
    ["Finding", (test) => test.finding && words(test.finding)],
    [alert.kind === "fallback" ? "No longer launches" : "Kernel", (test) => test.kernel && h("span.mono", test.kernel)],
    ...(alert.kind.endsWith("slowdown") ? timing : []),
  ];
  const list = pagedRegion(visit, {
    path: `${path}/tests`,
    render: (tests) => table(columns, tests),
    empty: () => empty("No more tests"),
  });
  return card("Affected tests", list);
}
