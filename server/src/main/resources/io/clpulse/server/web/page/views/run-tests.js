import { get } from "../core/api.js";
import { h, throttled } from "../core/dom.js";
import { count, duration, hasWords, words } from "../core/format.js";
import { follow } from "../core/live.js";
import { choice, filters, searchBox } from "../parts/filters.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, excerpt, kernelLink, runUrl, STATUSES, testLink, time } from "../parts/results.js";
import { iterationGrid } from "./run-grid.js";

const LIVE_ROWS = 100;
const REDRAW_MS = 200;
const LEVELS = [
  ["", "Tests and subtests"],
  ["test", "Tests"],
  ["subtest", "Subtests"],
];

function controls(visit, list, statuses) {
  const options = [["", "All statuses"], ...statuses.map((status) => [status, words(status)])];
  return filters(
    visit,
    list,
    searchBox(visit, "Search tests and messages"),
    choice(visit, "status", options),
    visit.query.level && choice(visit, "level", LEVELS),
  );
}

const isFiltered = (visit) => Boolean(visit.query.search || visit.query.status);

/** The tests of a run that has ended, worst first. */
export function testList(visit, run) {
  const columns = [
    ["Status", (test) => [badge(test.status), test.flaky && badge("flaky")], "tight"],
    ["Test", (test) => [testLink(run.run_id, test), excerpt(test.message)], "name"],
    ["Failures", (test) => test.executions > 1 && `${count(test.failures)} of ${count(test.executions)}`, "number"],
    ["Duration", (test) => duration(test.duration_ns), "number"],
  ];
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/tests`,
    parameters: () => {
      const { search, status, level } = visit.query;
      return status === "flaky"
        ? { search, level, flaky: true }
        : { search, status, level: level || (isFiltered(visit) ? null : "test") };
    },
    render: (tests) => table(columns, tests),
    empty: () =>
      isFiltered(visit)
        ? empty("No test matches", "Try another word or status.")
        : empty("No test ran", "A missing device or a filter that matches nothing looks like this."),
    mayChange: () => false,
  });
  return card("Tests", [controls(visit, list, ["flaky", ...STATUSES]), list]);
}

/** The newest verdicts of an open run: the archive's, and those that the stream has brought since. */
export function liveVerdicts(visit, run) {
  // No single verdict is flaky; the grid has the tests that are.
  if (visit.query.status === "flaky") return iterationGrid(visit, run);
  const path = runUrl(run.run_id);
  let streamed = [];
  let archived = [];
  const matches = ({ test, subtest, message, status }) =>
    (!visit.query.status || status === visit.query.status) &&
    (!visit.query.level || (subtest == null) === (visit.query.level === "test")) &&
    hasWords([test, subtest, message].join(" "), visit.query.search ?? "");
  const newest = () => {
    const bySeq = new Map([...archived, ...streamed.filter(matches)].map((verdict) => [verdict.seq, verdict]));
    return [...bySeq.values()].sort((a, b) => b.seq - a.seq).slice(0, LIVE_ROWS);
  };
  const load = async () => {
    const { search, status, level } = visit.query;
    const parameters = { search, status, level, order: "newest", limit: LIVE_ROWS };
    archived = (await get(`${path}/verdicts`, parameters, visit.signal)).items;
    return newest();
  };
  const columns = [
    ["Status", (verdict) => badge(verdict.status), "tight"],
    ["Test", (verdict) => [testLink(run.run_id, verdict, verdict.iteration), excerpt(verdict.message)], "name"],
    ["Iteration", (verdict) => count(verdict.iteration), "number"],
    ["Duration", (verdict) => duration(verdict.duration_ns), "number"],
  ];
  const waiting = () => empty(isFiltered(visit) ? "No verdict matches yet" : "Waiting for the first verdict");
  const list = region(visit, load, (verdicts) => (verdicts.length > 0 ? table(columns, verdicts) : waiting()));
  const redraw = throttled(() => {
    streamed = streamed.slice(-LIVE_ROWS);
    list.show(newest());
  }, REDRAW_MS);
  const verdict = (arrived) => matches(arrived) && streamed.push(arrived) && redraw();
  follow(`${path}/events`, { from: "now" }, { verdict }, visit.signal);
  return card("Verdicts, newest first", [controls(visit, list, STATUSES), list]);
}

/** The tests that started and have no verdict, as the archive has them, so that one which hung long ago shows too. */
export function openTests(visit, run) {
  const kernel = (test) =>
    test.kernel && [kernelLink(test.kernel), " ", test.in_flight && badge("incomplete", "in flight")];
  const columns = [
    ["Test", (test) => h("span.mono", test.test), "name"],
    ["Last launch", kernel, "name"],
    ["Iteration", (test) => test.iteration > 1 && count(test.iteration), "number"],
    ["Started", (test) => time(test.started_at), "number"],
    [run.ending ? "Until the last event" : "For", (test) => duration(test.seconds * 1e9), "number"],
  ];
  const withSeconds = (page) => {
    const untilMs = run.ending ? Date.parse(run.last_event_at) : Date.now();
    const seconds = (test) => Math.max(0, Math.round((untilMs - Date.parse(test.started_at)) / 1000));
    return { ...page, items: page.items.map((test) => ({ ...test, seconds: seconds(test) })) };
  };
  return pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/open-tests`,
    key: "open",
    limit: 8,
    arrange: withSeconds,
    render: (tests) => card(run.ending ? "Running when it was lost" : "Running now", table(columns, tests)),
    empty: () => !run.ending && card("Running now", h("p.muted.padded", "It is between tests.")),
    mayChange: () => !run.settled,
    refused: () => null,
  });
}
