import { get } from "../core/api.js";
import { fill, h, throttled } from "../core/dom.js";
import { count, duration, words } from "../core/format.js";
import { follow } from "../core/live.js";
import { choice, filters, searchBox } from "../parts/filters.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, excerpt, runUrl, STATUSES, testLink, testName } from "../parts/results.js";
import { iterationGrid } from "./run-grid.js";

const LIVE_ROWS = 100;
const REDRAW_MS = 200;

function controls(visit, list, statuses) {
  const options = [["", "All statuses"], ...statuses.map((status) => [status, words(status)])];
  return filters(visit, list, searchBox(visit, "Search tests and messages"), choice(visit, "status", options));
}

const isFiltered = (visit) => Boolean(visit.query.search || visit.query.status);

/** The tests of a run that has ended, worst first. */
export function testList(visit, run) {
  const columns = [
    ["Status", (test) => [badge(test.status), test.flaky && badge("flaky")], "tight"],
    ["Test", (test) => [testLink(run.run_id, test), excerpt(test.message)]],
    ["Failures", (test) => test.executions > 1 && `${count(test.failures)} of ${count(test.executions)}`, "number"],
    ["Duration", (test) => duration(test.median_duration_ns), "number"],
  ];
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/tests`,
    parameters: () => {
      const { search, status } = visit.query;
      return status === "flaky"
        ? { search, flaky: true }
        : { search, status, level: isFiltered(visit) ? null : "test" };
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
  const inFlight = h("span.muted.small.clip");
  let streamed = [];
  let archived = [];
  const matches = ({ test, subtest, message, status }) =>
    (!visit.query.status || status === visit.query.status) &&
    [test, subtest, message]
      .join("\n")
      .toLowerCase()
      .includes((visit.query.search ?? "").toLowerCase());
  const newest = () => {
    const bySeq = new Map([...archived, ...streamed.filter(matches)].map((verdict) => [verdict.seq, verdict]));
    return [...bySeq.values()].sort((a, b) => b.seq - a.seq).slice(0, LIVE_ROWS);
  };
  const load = async () => {
    const parameters = { search: visit.query.search, status: visit.query.status, order: "newest", limit: LIVE_ROWS };
    archived = (await get(`${path}/verdicts`, parameters, visit.signal)).items;
    return newest();
  };
  const columns = [
    ["Status", (verdict) => badge(verdict.status), "tight"],
    ["Test", (verdict) => [testLink(run.run_id, verdict, verdict.iteration), excerpt(verdict.message)]],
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
  const progress = (at) => fill(inFlight, at.test && ["Last started: ", testName(at), at.kernel && ` (${at.kernel})`]);
  follow(`${path}/events`, { from: "now" }, { verdict, progress }, visit.signal);
  return card("Verdicts, newest first", [controls(visit, list, STATUSES), list], inFlight);
}
