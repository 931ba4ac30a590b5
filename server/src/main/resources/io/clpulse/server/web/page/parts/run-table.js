import { h } from "../core/dom.js";
import { table } from "./layout.js";
import { badge, buildLink, countsText, runUrl, time } from "./results.js";

export function runTable(runs) {
  const suite = (run) => [
    h("a", { href: runUrl(run.run_id) }, run.suite),
    h("div.muted.small.clip", { title: run.source }, run.source),
  ];
  const tests = (run) => [
    countsText(run.test_counts),
    run.flaky_tests > 0 && badge("flaky", `${run.flaky_tests} flaky`),
  ];
  return table(
    [
      ["Outcome", (run) => badge(run.outcome), "tight"],
      ["Suite", suite, "name"],
      ["Device", (run) => h("div.clip", { title: run.device }, run.device)],
      ["Build", (run) => [buildLink(run), run.branch && h("div.muted.small", run.branch)]],
      ["Verdicts", tests],
      ["Started", (run) => time(run.started_at), "number"],
    ],
    runs,
  );
}
