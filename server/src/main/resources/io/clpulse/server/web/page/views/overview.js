import { command, get, streamCommand, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { laneName, plural, revisionOf } from "../core/format.js";
import { alertUrl, entrySummary } from "../parts/alert.js";
import { card, empty, heading, table } from "../parts/layout.js";
import { region } from "../parts/region.js";
import {
  badge,
  buildLink,
  buildUrl,
  cell,
  countsBar,
  countsText,
  progressText,
  runUrl,
  time,
  toneOf,
} from "../parts/results.js";
import { runTable } from "../parts/run-table.js";

const SHOWN_BUILDS = 6;

export function overviewView(visit) {
  const load = async () => {
    const ask = (path, parameters) => get(path, parameters, visit.signal);
    const [running, alerts, lanes, jobs, recent] = await Promise.all([
      ask("/runs", { outcome: "running", limit: 12 }),
      ask("/alert-entries", { state: "open", limit: 5 }),
      ask("/lanes", { limit: 1000 }),
      ask("/jobs", { limit: 6 }),
      ask("/runs", { limit: 8 }),
    ]);
    return { running, alerts, lanes, jobs, recent };
  };
  return [heading("Overview"), region(visit, load, (data) => (data.recent.items.length > 0 ? board(data) : welcome()))];
}

function welcome() {
  return h(
    "div.columns",
    card(
      null,
      empty(
        "Run tests on this machine",
        "The built-in suites, or a test program of yours:",
        `${command("run")}\n${command("exec -- ./my_test")}`,
      ),
    ),
    card(
      null,
      empty(
        "Or send a log",
        ["Drop it on this page, ", h("a", { href: "/ingest" }, "choose a file"), ", or stream it from a board:"],
        streamCommand(),
      ),
    ),
  );
}

function board({ running, alerts, lanes, jobs, recent }) {
  const more = (href, label) => h("a", { href }, label);
  const live =
    running.items.length > 0
      ? h("ul.list", running.items.map(liveRun))
      : empty("Nothing is running", "A run shows here as soon as it starts.");
  const open =
    alerts.items.length > 0
      ? h(
          "ul.list",
          alerts.items.map((entry) => h("li", entrySummary(entry))),
        )
      : empty("No open alerts", "New failures, flakes and slow-downs show here.");
  return [
    h(
      "div.columns",
      card("Running now", live, running.next_offset && more("/runs?outcome=running", "All running")),
      card("Open alerts", open, more("/alerts", alerts.next_offset ? "More alerts" : "All alerts")),
    ),
    latestBuilds(lanes.items),
    card("Suites by device", matrix(lanes.items), laneTally(lanes)),
    jobs.items.length > 0 && card("Jobs", jobTable(jobs.items)),
    card("Latest runs", runTable(recent.items), more("/runs", "All runs")),
  ];
}

function liveRun(run) {
  return h(
    "li",
    h("div.spread", h("a.strong", { href: runUrl(run.run_id) }, run.suite), h("span.muted", progressText(run))),
    countsBar(run.test_counts, run.planned_tests),
    h("div.spread.small", h("span.muted.clip", `${run.device} · `, buildLink(run)), countsText(run.test_counts)),
  );
}

/** The devices with the most suites come first, since a wide matrix scrolls. */
function matrix(lanes) {
  const byDevice = Map.groupBy(lanes, (lane) => lane.device);
  const suites = [...new Set(lanes.map((lane) => lane.suite))];
  const laneCell = (lane) => {
    if (!lane) return null;
    const history = lane.runs.map((run) =>
      cell(run.outcome, `${revisionOf(run)}: ${run.outcome}`, runUrl(run.run_id), { tabindex: -1 }),
    );
    return [
      h("a", { href: runUrl(lane.run_id), "aria-label": `${laneName(lane)}: ${lane.outcome}` }, badge(lane.outcome)),
      lane.unplaced_alert_id &&
        h("a", { href: alertUrl({ alert_id: lane.unplaced_alert_id }) }, badge("incomplete", "unplaced run")),
      history.length > 1 && h("span.strip", history.reverse()),
    ];
  };
  const column = ([device, ofDevice]) => [
    h("div.device", { title: device }, device),
    (suite) => laneCell(ofDevice.find((lane) => lane.suite === suite)),
  ];
  const suiteLink = (suite) => h("a", { href: withQuery("/runs", { suite }) }, suite);
  const devices = [...byDevice].sort(([, some], [, others]) => others.length - some.length);
  return h("div.matrix", table([["Suite", suiteLink, "name"], ...devices.map(column)], suites));
}

/** The builds that the lanes are at, the one with the newest run first. */
function latestBuilds(lanes) {
  const ends = lanes.map((lane) => lane.runs[0]).sort((one, other) => other.run_id.localeCompare(one.run_id));
  const link = (runs) => h("span", buildLink(runs[0]), h("span.muted", ` ${plural(runs.length, "lane")}`));
  const builds = [...Map.groupBy(ends, revisionOf).values()].slice(0, SHOWN_BUILDS);
  return builds.length > 0 && h("p.actions.builds", h("strong", "Latest builds"), builds.map(link));
}

function laneTally({ items, next_offset }) {
  const byOutcome = Map.groupBy(items, (lane) => lane.outcome);
  const parts = ["failed", "incomplete", "running", "passed"].filter((outcome) => byOutcome.has(outcome));
  return h(
    "span.counts",
    parts.map((outcome) => h(`span.${toneOf(outcome)}`, `${byOutcome.get(outcome).length} ${outcome}`)),
    next_offset && h("span.quiet", "of the first 1,000"),
  );
}

function jobTable(jobs) {
  const shards = (job) =>
    job.runs.map((run) =>
      cell(run.outcome, `${run.suite} on ${run.device}: ${run.outcome}`, runUrl(run.run_id), { tabindex: -1 }),
    );
  return table(
    [
      ["Outcome", (job) => badge(job.outcome), "tight"],
      ["Job", (job) => h("a", { href: buildUrl(`job:${job.job}`) }, job.job), "name"],
      [
        "Runs",
        (job) =>
          h(
            "div.lane",
            h("span.strip", shards(job)),
            h("span.muted", plural(job.run_count, "run"), job.running > 0 && `, ${job.running} running`),
          ),
      ],
      ["Verdicts", (job) => countsText(job.test_counts)],
      ["Started", (job) => time(job.started_at), "number"],
    ],
    jobs,
  );
}
