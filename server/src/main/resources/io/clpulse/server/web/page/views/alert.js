import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, count, duration, laneName, quantity, words } from "../core/format.js";
import { commitLink, compareLink } from "../core/links.js";
import { setTitle } from "../core/router.js";
import { alertUrl, handling, kindBadge, recovery, stateBadge } from "../parts/alert.js";
import { apiErrorsCard, buildsCard, findingList, stacksCard } from "../parts/evidence.js";
import { card, dotted, empty, facts, table } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, buildUrl, kernelLink, lanesUrl, runLink, testLink, testName, time } from "../parts/results.js";
import { alertDesk } from "./alert-desk.js";

export function alertView(visit) {
  const path = `/alerts/${visit.parts[0]}`;
  const desk = alertDesk(visit);
  let tests = null;
  setTitle("Alert");
  const render = (entry) => {
    const alert = entry.alerts.find((each) => alertUrl(each) === path);
    setTitle(alert.title);
    tests ??= alert.test_count > 0 ? [behind(visit, path, alert), affectedTests(visit, path, alert)] : null;
    return [
      h("p.crumbs", h("a", { href: "/alerts" }, "Alerts")),
      h("header.heading", h("h1", stateBadge(alert), kindBadge(alert), alert.title)),
      card(null, evidence(alert, entry)),
      entry.alerts.length > 1 && card("The same cause, by lane", lanes(alert, entry)),
      desk(entry),
      tests,
    ];
  };
  const refused = (error) => empty(error.message, h("a", { href: "/alerts" }, "All alerts"));
  return region(visit, () => get(`${path}/entry`, {}, visit.signal), render, undefined, refused);
}

function evidence(alert, entry) {
  const { suite, device, last_good: good, first_bad: bad } = alert;
  const diff = good && withQuery("/diff", { before: `run:${good.run_id}`, after: `run:${bad.run_id}` });
  const holders = dotted(...handling(entry.alerts));
  return [
    facts([
      ["Lane", h("a", { href: withQuery("/runs", { suite, device }) }, `${suite} on ${device}`)],
      ["Last good run", good && runLink(good)],
      [
        "First bad run",
        dotted(
          runLink(bad),
          h("a", { href: buildUrl(`run:${bad.run_id}`) }, "Its build"),
          diff && h("a", { href: diff }, "Diff with the last good run"),
          commitLink(bad),
          compareLink(good, bad),
        ),
      ],
      ["Also changed", alert.changes.length > 0 && alert.changes.map((line) => h("div", line))],
      ["Raised", [time(alert.raised_at), " by ", runLink(alert.raised)]],
      ["Since then", recovery(alert, entry)],
      ["Handled", holders.length > 0 && holders],
      ["Note", alert.note],
    ]),
    alert.detail && h("div.padded", h("pre", { tabindex: 0 }, alert.detail)),
  ];
}

function lanes(shown, entry) {
  const link = (alert) => h("a", { href: alertUrl(alert), "aria-current": alert === shown && "page" }, laneName(alert));
  return table(
    [
      ["State", stateBadge, "tight"],
      ["Lane", link, "name"],
      ["Tests", (alert) => count(alert.test_count), "number"],
      ["First bad run", (alert) => runLink(alert.first_bad)],
      ["Since then", (alert) => recovery(alert, entry)],
    ],
    entry.alerts.toSorted((one, other) => laneName(one).localeCompare(laneName(other))),
  );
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
  const link = (test) =>
    alert.kind === "missing_tests"
      ? h("a.mono", { href: lanesUrl(test, suite) }, testName(test))
      : testLink(test.run_id, test);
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
        test.test && link(test),
        " ",
        test.gone ? badge("gone") : test.recovered && badge("fixed", "recovered"),
      ],
      "name",
    ],
    ["Finding", (test) => test.finding && words(test.finding)],
    [
      alert.kind === "fallback" ? "No longer launches" : "Kernel",
      (test) => test.kernel && dotted(...test.kernel.split(", ").map(kernelLink)),
    ],
    ...(alert.kind.endsWith("slowdown") ? timing : []),
  ];
  const list = pagedRegion(visit, {
    path: `${path}/tests`,
    render: (tests) => table(columns, tests),
    empty: () => empty("No more tests"),
  });
  return card(`Affected tests on ${device}`, list);
}
