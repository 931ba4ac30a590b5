import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { distinct, laneName, plural, revisionOf, some, sum } from "../core/format.js";
import { commitLink, compareLink, jobLink } from "../core/links.js";
import { setTitle } from "../core/router.js";
import { alertUrl } from "../parts/alert.js";
import { card, dotted, empty, facts, firstAndRest, heading } from "../parts/layout.js";
import { paging, region } from "../parts/region.js";
import { badge, buildLink, buildUrl, countsBar, countsText, runUrl, time, total } from "../parts/results.js";
import { causeCards } from "./build-causes.js";
import { runsCard } from "./build-runs.js";

const SHOWN_FINDINGS = 8;

export function buildView(visit) {
  const of = visit.query.of ?? "latest";
  const causes = causeCards(visit, of);
  const place = paging(visit, () => view, "causes", 25);
  setTitle("Build");
  const load = () =>
    Promise.all([
      get("/build", { of }, visit.signal),
      get("/build/causes", { of, ...place.parameters() }, visit.signal),
    ]);
  const render = ([build, page]) => [
    header(build),
    card(null, standing(build)),
    place.pastTheEnd(page.items.length === 0) || [causes(build, page.items), place.pager(page)],
    otherNews(build),
    runsCard(build),
  ];
  const refused = (error) => [
    heading("No such build"),
    card(
      null,
      empty(
        error.message,
        h("a", { href: withQuery("/search", { search: visit.query.of?.replace(/^\w+:/, "") }) }, "Search"),
      ),
    ),
  ];
  const view = region(visit, load, render, undefined, refused);
  return view;
}

const standingRuns = (build) => build.runs.filter((part) => !part.replaced);

function header(build) {
  const { anchor } = build;
  const runs = build.runs.map((part) => part.run);
  const name = build.by_job ? anchor.job : revisionOf(anchor);
  setTitle(`${name}: ${build.outcome}`);
  const bases = build.runs.map((part) => part.judgement?.base).filter(Boolean);
  const builds = (labels) => [...new Map(labels.map((run) => [revisionOf(run), run])).values()];
  const revision = (run) => h("div", dotted(h("span.mono", run.revision), commitLink(run)));
  const job = (label) => h("div", dotted(h("a", { href: buildUrl(`job:${label}`) }, label), jobLink(label)));
  const jobs = distinct(runs.map((run) => run.job).filter(Boolean));
  const base = (run) => h("div", dotted(buildLink(run), compareLink(run, anchor)));
  const other = (run) => h("div", buildLink(run), h("span.muted", ` ${run.branch ?? ""} `, time(run.started_at)));
  const side = build.by_job
    ? `job:${anchor.job}`
    : anchor.revision
      ? `revision:${anchor.revision}`
      : `position:${anchor.position}`;
  const diffUrl = withQuery("/diff", { after: build.runs.length === 1 ? `run:${anchor.run_id}` : side });
  const kind = build.by_job ? "Job" : build.change ? "Change" : "Build";
  return [
    h(
      "header.heading.spread",
      h("h1", badge(build.outcome), `${kind} ${name}`),
      runs.every((run) => run.ending) &&
        h("a.button", { href: diffUrl }, build.change ? "Diff with its base" : "Diff with previous"),
    ),
    facts(
      [
        [
          "Revision",
          anchor.revision && firstAndRest(builds(runs.filter((run) => run.revision)).map(revision), 1, "revisions"),
        ],
        ["Position", some(distinct(runs.map((run) => run.position).filter((position) => position != null)))],
        ["Branch", some(distinct(runs.map((run) => run.branch).filter(Boolean)))],
        ["Base", bases.length > 0 ? builds(bases).map(base) : runs.find((run) => run.base)?.base],
        ["Job", jobs.length > 0 && firstAndRest(jobs.map(job), 1, "jobs")],
        ["Started", time(runs.map((run) => run.started_at ?? run.last_event_at).sort()[0])],
        ["Also built as", build.others.length > 0 && firstAndRest(build.others.map(other), 1, "others")],
      ],
      "inline-facts",
    ),
  ];
}

function gateLine(build) {
  const judgements = standingRuns(build).map((part) => part.judgement);
  const figure = (name, noun, nouns) => {
    const number = sum(judgements.map((judgement) => judgement?.[name] ?? 0));
    return number > 0 && plural(number, noun, nouns);
  };
  const unjudged = judgements.filter((judgement) => !judgement).length;
  const parts = [
    figure("regressions", "regression") || (build.gate === "passed" && "no regressions"),
    figure("excused", "failure excused", "failures excused"),
    figure("new_skips", "new skip"),
    figure("fallbacks", "fallback"),
    unjudged > 0 && `${plural(unjudged, "run")} not judged yet`,
    build.awaited.length > 0 && `${plural(build.awaited.length, "part")} not reported`,
  ];
  return h("p.gate", badge(build.gate, `Gate on regressions: ${build.gate}`), parts.filter(Boolean).join(", "));
}

function standing(build) {
  const runs = standingRuns(build).map((part) => part.run);
  const counts = {};
  for (const [status, number] of runs.flatMap((run) => Object.entries(run.test_counts))) {
    counts[status] = (counts[status] ?? 0) + number;
  }
  const planned = sum(
    runs.map((run) => (run.ending ? total(run.test_counts) : Math.max(run.planned_tests ?? 0, total(run.test_counts)))),
  );
  const running = runs.filter((run) => !run.ending).length;
  const size = `${plural(runs.length, "run")} on ${plural(distinct(runs.map((run) => run.device)).length, "device")}`;
  const awaited = build.awaited.map((part) => laneName(part) + (part.part ? ` (${part.part})` : ""));
  const notes = build.change ? distinct(standingRuns(build).flatMap((part) => part.judgement?.notes ?? [])) : [];
  return h(
    "div.padded",
    h("div.spread", gateLine(build), h("span.muted", size, running > 0 && `, ${running} running`)),
    countsBar(counts, planned),
    countsText(counts),
    awaited.length > 0 && h("p.notice.unsure", `Not reported yet: ${some(awaited, 6)}`),
    firstAndRest(
      notes.map((note) => h("p.muted.small", note)),
      2,
      "notes",
    ),
  );
}

/** What is new or wrong beside failed tests, once for all the runs that say it. */
function otherNews(build) {
  const lines = standingRuns(build).flatMap(({ run, problems, judgement }) =>
    [...problems.map((title) => ({ title })), ...(judgement?.findings ?? [])].map((finding) => ({ ...finding, run })),
  );
  const item = ([title, alike]) => {
    const where = ({ run, alert_id }) =>
      h("a", { href: alert_id ? alertUrl({ alert_id }) : runUrl(run.run_id) }, laneName(run));
    return h("div.padded", h("div.strong", title), h("div.small", dotted(...alike.map(where))));
  };
  const groups = [...Map.groupBy(lines, (line) => line.title)];
  return (
    groups.length > 0 &&
    card("Beside failed tests", h("div.news", firstAndRest(groups.map(item), SHOWN_FINDINGS, "news")))
  );
}
