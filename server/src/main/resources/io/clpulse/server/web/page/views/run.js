import { get, withQuery } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { capital, count, moment, plural, revisionOf } from "../core/format.js";
import { commitLink, compareLink, jobLink } from "../core/links.js";
import { news } from "../core/live.js";
import { setTitle } from "../core/router.js";
import { apiErrorsCard, buildsCard, findingsCard, stacksCard } from "../parts/evidence.js";
import { launchesCard } from "../parts/launches.js";
import { card, dotted, empty, facts, heading, tabs } from "../parts/layout.js";
import { region } from "../parts/region.js";
import {
  badge,
  buildUrl,
  countsBar,
  countsText,
  progressText,
  runLink,
  runUrl,
  time,
  toneOf,
  total,
} from "../parts/results.js";
import { amendButtons } from "./run-amend.js";
import { failureGroups } from "./run-failures.js";
import { iterationGrid } from "./run-grid.js";
import { kernelTimes } from "./run-kernels.js";
import { rawLog } from "./run-log.js";
import { liveVerdicts, openTests, testList } from "./run-tests.js";

const ENDINGS = {
  truncated: "The output stops short, so tests may be missing.",
  interrupted: "The run was stopped early, so tests may be missing.",
  lost: "The executor died or fell silent. The run is corrected if its spool arrives later.",
};

const wholeOf = (run) => ({ runId: run.run_id, mayChange: () => !run.settled });

const TABS = {
  tests: (visit, run) => {
    const parts = [
      (!run.settled || run.ending === "lost") && openTests(visit, run),
      findingsCard(visit, wholeOf(run)),
      failureGroups(visit, run),
      run.settled ? testList(visit, run) : liveVerdicts(visit, run),
    ];
    // Someone who followed a link to one status came for the list.
    return visit.query.status ? parts.reverse() : parts;
  },
  iterations: iterationGrid,
  kernels: kernelTimes,
  launches: (visit, run) => launchesCard(visit, run),
  evidence: (visit, run) => [
    h("p.muted", "What the trace of this run saw go wrong. Each test's page has its programs too."),
    stacksCard(visit, wholeOf(run)),
    buildsCard(visit, wholeOf(run), "failed"),
    apiErrorsCard(visit, wholeOf(run)),
  ],
  facts: (_, run) => runFacts(run),
  log: rawLog,
};

export function runView(visit) {
  const [runId, tab = "tests"] = visit.parts;
  const body = h("div");
  let phase = null;
  let outline = null;
  let outlined = null;
  let leavingPhase = new AbortController();
  // The body is rebuilt only when the run ends or is corrected, so that typing in it is not disturbed.
  const showBody = (run) => {
    const nextPhase = run.settled ? run.version : "open";
    if (phase !== nextPhase) {
      phase = nextPhase;
      leavingPhase.abort();
      leavingPhase = new AbortController();
      refill(body, TABS[tab]({ ...visit, signal: AbortSignal.any([visit.signal, leavingPhase.signal]) }, run));
    }
  };
  const load = async () => {
    const run = await get(`/runs/${runId}`, {}, visit.signal);
    // Only the header needs the judgement.
    if (phase === null) showBody(run);
    const ask = (part) => get(`/runs/${runId}/${part}`, {}, visit.signal);
    if (outlined !== run.version && run.settled) {
      outlined = run.version;
      // It reads more than the rest of the header, which does not wait for it.
      ask("outline").then(
        (answer) => {
          outline = answer;
          header.reload();
        },
        () => {
          outlined = null;
        },
      );
    }
    return { ...run, outline, judgement: run.settled ? await ask("judgement") : null };
  };
  const render = (run) => {
    showBody(run);
    return runHeader(run, tab);
  };
  const refused = (error) => {
    phase = null;
    leavingPhase.abort();
    refill(body, null);
    return [heading("No such run"), card(null, empty(error.message, h("a", { href: "/runs" }, "All runs")))];
  };
  const header = region(visit, load, render, undefined, refused);
  const onRun = ({ detail }) => detail.run_id === runId && header.refresh();
  news.addEventListener("run", onRun, { signal: visit.signal });
  return [header, body];
}

function runHeader(run, tab) {
  setTitle(`${run.suite} ${revisionOf(run)}: ${run.outcome}`);
  const base = runUrl(run.run_id);
  const tabEntry = (name) => [capital(name), name === "tests" ? base : `${base}/${name}`, name === tab];
  const laneUrl = withQuery("/runs", { suite: run.suite, device: run.device });
  const diffUrl = withQuery("/diff", { after: `run:${run.run_id}` });
  return [
    h(
      "header.heading.spread",
      h("h1", badge(run.outcome), run.suite, run.device !== "unknown" && h("span.muted", `on ${run.device}`)),
      h(
        "div.actions",
        h("a.button", { href: buildUrl(`run:${run.run_id}`) }, "Its build"),
        h("a.button", { href: laneUrl }, "Runs of this lane"),
        run.outline?.has_previous &&
          h("a.button", { href: diffUrl }, run.base ? "Diff with its base" : "Diff with previous"),
        amendButtons(run),
      ),
    ),
    facts(
      [
        ["Revision", run.revision && dotted(run.revision, commitLink(run))],
        ["Position", run.position],
        ["Branch", run.branch],
        [
          "Base",
          run.judgement?.base ? dotted(runLink(run.judgement.base), compareLink(run.judgement.base, run)) : run.base,
        ],
        ["Driver", run.driver_version],
        ["Job", run.job && dotted(h("a", { href: buildUrl(`job:${run.job}`) }, run.job), jobLink(run.job))],
        ["Host", run.host],
        ["Started", time(run.started_at)],
        ["Source", run.source && h("div.clip", { title: run.source }, run.source)],
      ],
      "inline-facts",
    ),
    card(null, [tally(run), notices(run)]),
    tabs("Parts of the run", Object.keys(TABS).map(tabEntry)),
  ];
}

function tally(run) {
  const filtered = (level) => (status) => withQuery(runUrl(run.run_id), { status, level });
  const repeated = run.outline?.distinct_tests;
  const running = run.outcome === "running";
  return h(
    "div.padded",
    h(
      "div.spread",
      facts(
        [
          ["Tests", repeated && count(repeated.total)],
          [
            repeated ? "Executions" : run.outline ? "Tests" : "Verdicts",
            countsText(run.test_counts, filtered("test"), repeated?.by_status),
          ],
          ["Subtests", total(run.subtest_counts) > 0 && countsText(run.subtest_counts, filtered("subtest"))],
          [
            "Flaky",
            run.flaky_tests > 0 && h("a.flaky", { href: filtered("test")("flaky") }, plural(run.flaky_tests, "test")),
          ],
          ["Lenient passes", run.lenient_passes > 0 && count(run.lenient_passes)],
          ["Launches", run.launches > 0 && count(run.launches)],
        ],
        "inline-facts",
      ),
      running && h("span.muted", progressText(run)),
    ),
    countsBar(run.test_counts, running ? run.planned_tests : null),
  );
}

function notices(run) {
  const all = run.notices.map((notice) => ({
    ...notice,
    message: [notice.test, notice.message].filter(Boolean).join(": "),
  }));
  if (ENDINGS[run.ending]) all.unshift({ severity: "incomplete", message: ENDINGS[run.ending] });
  all.push(...(run.judgement?.notes ?? []).map((message) => ({ severity: "info", message })));
  const item = (notice) =>
    h(
      `li.notice.${toneOf(notice.severity)}`,
      notice.message,
      notice.location && h("span.muted", ` (${notice.location})`),
    );
  return all.length > 0 && h("ul.notices", { tabindex: 0 }, all.map(item));
}

function runFacts(run) {
  const stated = Object.entries(run.totals ?? {}).filter(([, number]) => number != null);
  const properties = Object.entries(run.properties ?? {}).sort();
  return h(
    "div.columns",
    card(
      "Run",
      facts([
        ["Id", run.run_id],
        ["Source", run.source],
        ["Harness", run.harness],
        ["Suite", run.suite],
        ["Suite version", run.suite_version],
        ["Selection", run.selection],
        ["Arguments", run.arguments],
        ["Seed", run.seed],
        ["Started", run.started_at && moment(run.started_at)],
        ["Last event", moment(run.last_event_at)],
        ["Ending", run.ending],
        ["The harness's totals", stated.map(([name, number]) => `${count(number)} ${name}`).join(", ")],
      ]),
    ),
    card(
      "Device and driver",
      facts(
        [
          ["Device", run.device],
          ["Platform", run.platform],
          ["Driver", run.driver_version],
          ["Host", run.host],
          ...properties,
        ],
        "facts.properties",
      ),
    ),
  );
}
