import { h } from "../core/dom.js";
import { distinct, laneName, some } from "../core/format.js";
import { alertUrl, handling, stateBadge } from "../parts/alert.js";
import { allTestsOf, causeDetails } from "../parts/cause.js";
import { card, dotted, empty, table } from "../parts/layout.js";
import { badge, buildLink, lanesUrl, markBadge, testName, testUrl } from "../parts/results.js";

const SECTIONS = [
  ["New failures", (cause) => cause.mark === "new"],
  ["Not marked yet", (cause) => cause.mark === null],
  ["Excused", (cause) => cause.mark === "known" || cause.mark === "flaky"],
];

/** Gives, for a build and a page of its causes, their cards. */
export function causeCards(visit, of) {
  let runs = new Map();
  const columns = [
    [
      "Test",
      (test) => h("a.mono", { href: lanesUrl(test, runs.get(test.failures[0].run_id)?.suite) }, testName(test)),
      "name",
    ],
    ["Where, and why it is or is not excused", (test) => judgements(runs, test), "name"],
  ];
  const allTests = allTestsOf(visit, "/build/failed-tests", { of }, columns);
  return (build, causes) => {
    runs = new Map(build.runs.map((part) => [part.run.run_id, part.run]));
    const item = (cause, index) => {
      const owners = dotted(handling(cause.alerts)[0]);
      const aside = h("span.aside", reach(build, runs, cause), owners.length > 0 && h("span.muted.small", owners));
      const content = [
        alertLine(cause),
        table(columns, cause.tests),
        cause.test_count > cause.tests.length && allTests(cause),
      ];
      return h("li", causeDetails(cause, index === 0 && cause === causes[0], aside, content));
    };
    if (causes.length === 0) {
      const pending = build.gate === "waiting";
      return card(null, empty(pending ? "No test has failed so far" : "No test failed"));
    }
    return SECTIONS.map(
      ([title, holds]) => causes.some(holds) && card(title, h("ul.list", causes.filter(holds).map(item))),
    );
  };
}

/** Whether it is on all the devices that run its suites, or only on some. */
function reach(build, runs, cause) {
  const hit = cause.runs.map(({ run_id }) => runs.get(run_id)).filter(Boolean);
  const suites = new Set(hit.map((run) => run.suite));
  const devices = distinct(hit.map((run) => run.device)).sort();
  const lanes = [...runs.values(), ...build.awaited].filter((lane) => suites.has(lane.suite));
  const all = distinct(lanes.map((lane) => lane.device));
  if (all.length === 1) return badge("info", `on ${all[0]}`);
  if (devices.length === all.length) return badge("info", `on all ${all.length} devices`);
  const open = lanes.some((lane) => !devices.includes(lane.device) && !lane.ending);
  return [
    badge("some", `${open ? "" : "only "}on ${devices.length} of ${all.length} devices${open ? " so far" : ""}`),
    h("span.muted.small.clip", { title: devices.join(", ") }, some(devices, 2)),
  ];
}

function alertLine({ alerts }) {
  return (
    alerts.length > 0 &&
    h("p", stateBadge(alerts[0]), dotted(h("a", { href: alertUrl(alerts[0]) }, "Its alert"), ...handling(alerts)))
  );
}

/** A line for each way in which the test was judged, with the lanes where it was. */
function judgements(runs, test) {
  const suites = distinct([...runs.values()].map((run) => run.suite));
  const where = (failure) => {
    const run = runs.get(failure.run_id);
    const name = !run ? "a run that has just arrived" : suites.length > 1 ? laneName(run) : run.device;
    return h("a", { href: testUrl(failure.run_id, test, failure.iteration) }, name);
  };
  return [...Map.groupBy(test.failures, (failure) => `${failure.mark} ${failure.explanation}`).values()].map((alike) =>
    h(
      "div.judgement",
      markBadge(alike[0].mark),
      dotted(...alike.map(where)),
      h("div.muted.small", dotted(alike[0].explanation, alike[0].since && ["since ", buildLink(alike[0].since)])),
    ),
  );
}
