import { h } from "../core/dom.js";
import { count, distinct, laneName, plural, sum } from "../core/format.js";
import { card, table } from "../parts/layout.js";
import { badge, cell, countsBar, countsText, progressText, runUrl } from "../parts/results.js";

const OPEN_UP_TO = 12;

const partName = (run) => run.selection ?? run.source ?? "";

/** Each suite on each device with a square for each shard, and then the same as a list. */
export function runsCard(build) {
  const parts = build.runs.toSorted(({ run: one }, { run: other }) =>
    `${laneName(one)} ${partName(one)}`.localeCompare(`${laneName(other)} ${partName(other)}`, "en", { numeric: true }),
  );
  const summary = h("summary", { "data-key": "runs" }, `All ${plural(parts.length, "run")}, and what has not reported`);
  return card("Suites by device", [
    matrix(parts, build.awaited),
    h("details.runs", { open: parts.length <= OPEN_UP_TO }, summary, list(parts, build.awaited)),
  ]);
}

function matrix(parts, awaited) {
  const lanes = [...parts.map((part) => part.run), ...awaited];
  const laneCell = (suite, device) => {
    const isHere = (lane) => lane.suite === suite && lane.device === device;
    const own = parts.filter((part) => isHere(part.run));
    const absent = awaited.filter(isHere);
    const square = ({ run, replaced }) => {
      const state = replaced ? "replaced" : run.outcome;
      return cell(state, `${laneName(run)} ${partName(run)}: ${state}`, runUrl(run.run_id), { tabindex: -1 });
    };
    const regressions = sum(own.map((part) => (part.replaced ? 0 : (part.judgement?.regressions ?? 0))));
    const running = own.filter((part) => !part.run.ending);
    return (
      own.length + absent.length > 0 && [
        h(
          "span.strip.large",
          own.map(square),
          absent.map((part) => cell("awaited", `${part.part ?? laneName(part)}: not reported`)),
        ),
        regressions > 0 && h("span.small.toned.bad", `${count(regressions)} new`),
        running.length === 1 && h("div.muted.small", progressText(running[0].run)),
        own.length === 0 && h("span.muted.small", "not reported"),
      ]
    );
  };
  const column = (device) => [h("div.device", { title: device }, device), (suite) => laneCell(suite, device)];
  const names = (key) => distinct(lanes.map((lane) => lane[key])).sort();
  return h("div.matrix", table([["Suite", (suite) => suite, "name"], ...names("device").map(column)], names("suite")));
}

function list(parts, awaited) {
  const progress = ({ run }) =>
    run && [
      countsText(run.test_counts),
      !run.ending && [countsBar(run.test_counts, run.planned_tests), h("span.muted.small", progressText(run))],
    ];
  const state = ({ run, replaced }) =>
    run ? [badge(run.outcome), replaced && badge("replaced", "rerun")] : badge("incomplete", "not reported");
  return table(
    [
      ["Outcome", state, "tight"],
      [
        "Lane",
        (row) => (row.run ? h("a", { href: runUrl(row.run.run_id) }, laneName(row.run)) : laneName(row)),
        "name",
      ],
      ["Part", (row) => h("div.clip", row.run ? partName(row.run) : row.part)],
      ["Verdicts", progress, "name"],
      ["Regressions", ({ judgement }) => judgement && count(judgement.regressions), "number"],
    ],
    [...awaited, ...parts],
  );
}
