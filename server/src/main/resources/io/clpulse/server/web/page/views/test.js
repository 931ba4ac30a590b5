import { get, withQuery } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { count, duration, laneName, plural, revisionOf, words } from "../core/format.js";
import { setTitle } from "../core/router.js";
import { apiErrorsCard, buildsCard, findingsCard, stacksCard } from "../parts/evidence.js";
import { launchesCard } from "../parts/launches.js";
import { card, dotted, empty, facts, heading, table } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, cell, excerpt, lanesUrl, runUrl, testLink, testName, testUrl, toneOf } from "../parts/results.js";

const SQUARES = 500;

export function testView(visit) {
  const path = `/runs/${visit.parts[0]}`;
  const name = { test: visit.query.test, subtest: visit.query.subtest };
  const details = h("div");
  const tally = h("span.muted");
  let drawn = null;
  setTitle(name.subtest ?? name.test ?? "Test");
  const load = async () => {
    const [run, execution] = await Promise.all([
      get(path, {}, visit.signal),
      get(`${path}/test`, { ...name, iteration: visit.query.iteration }, visit.signal),
    ]);
    return { run, execution };
  };
  const render = ({ run, execution }) => {
    fill(tally, `${count(execution.failures)} of ${plural(execution.executions, "execution")} failed`);
    const shape = [execution.iteration, execution.executions > 1, execution.subtests > 0, run.settled].join();
    if (drawn !== shape) {
      drawn = shape;
      const shown = execution.iteration;
      const subject = {
        runId: run.run_id,
        of: { ...name, iteration: shown },
        ownPage: true,
        mayChange: () => !run.settled,
      };
      refill(details, [
        findingsCard(visit, subject),
        stacksCard(visit, subject),
        h("div.columns", executions(visit, run, name, execution, tally), history(visit, run, name)),
        name.subtest == null && execution.subtests > 0 && subtests(visit, run, name, shown),
        apiErrorsCard(visit, subject),
        buildsCard(visit, subject, "all"),
        launchesCard(visit, run, { ...name, iteration: shown }),
      ]);
    }
    return [header(run, name, execution), verdictCard(execution)];
  };
  const refused = (error) => {
    const ways = dotted(
      h("a", { href: withQuery(path, { search: name.test }) }, "Search this run for it"),
      name.test && h("a", { href: lanesUrl(name) }, "Look in all lanes"),
    );
    return [heading("No such result"), card(null, empty(error.message, ways))];
  };
  return [region(visit, load, render, ({ run }) => !run.settled, refused), details];
}

function header(run, name, execution) {
  const parent = name.subtest != null && [" / ", testLink(run.run_id, { test: name.test }, execution.iteration)];
  const trendUrl = withQuery("/trends", { suite: run.suite, device: run.device, search: name.test });
  // A program prints its own names, without the entry of its suite.
  const logUrl = withQuery(`${runUrl(run.run_id)}/log`, { search: name.test.split("@").at(-1) });
  return [
    h("p.crumbs", h("a", { href: runUrl(run.run_id) }, `${laneName(run)}, ${revisionOf(run)}`), parent),
    h(
      "header.heading.spread",
      h("h1.mono", badge(execution.status), execution.flaky && badge("flaky"), h("span", testName(name))),
      h(
        "div.actions",
        h("a.button", { href: lanesUrl(name, run.suite) }, "Across lanes"),
        h("a.button", { href: logUrl }, "In the log"),
        h("a.button", { href: trendUrl }, "Timing trend"),
      ),
    ),
  ];
}

function verdictCard(execution) {
  const block = (title, text) => text && [h("h3", title), h("pre", { tabindex: 0 }, text)];
  const marks = [
    execution.retry && "a retry",
    execution.declared_flake && "a declared flake",
    execution.lenient && "passed only by the lenient comparison",
  ];
  return card(
    execution.executions > 1 ? `Iteration ${count(execution.iteration)}` : "Result",
    h(
      "div.padded",
      facts(
        [
          ["Status", words(execution.status)],
          ["Duration", duration(execution.duration_ns)],
          ["Location", execution.location],
          ["Parameters", execution.parameters],
          ["Note", marks.filter(Boolean).join(", ")],
        ],
        "inline-facts",
      ),
      block("Message", execution.message),
      block("Output", execution.output),
      block("Run it again", execution.rerun),
    ),
  );
}

function executions(visit, run, name, shown, tally) {
  if (shown.executions < 2) return null;
  const square = ({ status, iteration }) =>
    cell(status, `Iteration ${count(iteration)}: ${words(status)}`, testUrl(run.run_id, name, iteration), {
      "aria-current": iteration === shown.iteration && "true",
      tabindex: toneOf(status) === "good" && iteration > 1 && -1,
    });
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/verdicts`,
    parameters: () => ({ ...name, level: name.subtest == null ? "test" : null }),
    key: "executions",
    limit: SQUARES,
    start: SQUARES * Math.floor((Math.min(shown.iteration, shown.executions) - 1) / SQUARES),
    render: (verdicts) => h("div.padded.strip.large", verdicts.map(square)),
    empty: () => empty("No more executions"),
    mayChange: () => !run.settled,
  });
  return card("In this run", list, tally);
}

function subtests(visit, run, name, iteration) {
  const columns = [
    ["Status", (verdict) => badge(verdict.status), "tight"],
    [
      "Subtest",
      (verdict) => [
        h("a.mono", { href: testUrl(run.run_id, verdict, iteration) }, verdict.subtest),
        excerpt(verdict.message),
      ],
    ],
    ["Duration", (verdict) => duration(verdict.duration_ns), "number"],
  ];
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/verdicts`,
    parameters: () => ({ test: name.test, iteration, level: "subtest", order: "worst" }),
    key: "subtests",
    limit: 20,
    render: (verdicts) => table(columns, verdicts),
    empty: () => empty("No more subtests"),
    mayChange: () => !run.settled,
  });
  return card("Subtests", list);
}

function history(visit, run, name) {
  const square = (past) => {
    const symbol = past.flaky ? "flaky" : past.status;
    const title = `${revisionOf(past)}: ${words(symbol)}, ${past.failures} of ${past.executions} failed`;
    return cell(symbol, title, testUrl(past.run_id, name), { "aria-current": past.run_id === run.run_id && "true" });
  };
  const render = (runs) => {
    const failing = runs.filter((past) => past.failures > 0).length;
    const ends = runs.length > 1 ? `, from ${revisionOf(runs.at(-1))} on the left to ${revisionOf(runs[0])}` : "";
    return h(
      "div.padded",
      h("div.strip.large", runs.toReversed().map(square)),
      h("p.muted.small", `Failed in ${count(failing)} of ${plural(runs.length, "run")}${ends}.`),
    );
  };
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/history`,
    parameters: () => name,
    key: "history",
    limit: 100,
    render,
    empty: () => empty("No finished run of this lane has the test yet"),
  });
  return card("History in this lane", list);
}
