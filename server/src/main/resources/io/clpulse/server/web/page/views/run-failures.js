import { h } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import { allTestsOf, causeDetails } from "../parts/cause.js";
import { card, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { badge, kernelLink, markBadge, runLink, runUrl, testLink } from "../parts/results.js";

const SHOWN_TESTS = 25;
const SHOWN_ITERATIONS = 8;

/** A run's failures by cause. A run without any shows nothing here. */
export function failureGroups(visit, run) {
  const unfinished = run.test_counts.incomplete > 0 || run.subtest_counts.incomplete > 0;
  return [
    groupList(visit, run, "Failures by cause", false),
    unfinished && groupList(visit, run, "Started and never ended", true),
  ];
}

function groupList(visit, run, title, unfinished) {
  const allTests = allTestsOf(visit, `${runUrl(run.run_id)}/failed-tests`, {}, [
    ["Test", (test) => testLink(run.run_id, test, test.failures[0].iteration), "name"],
    ["History", ({ failures: [failure] }) => !unfinished && history(failure)],
  ]);
  return pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/failures`,
    parameters: () => ({ unfinished }),
    key: unfinished ? "unfinished" : "groups",
    limit: 8,
    render: (groups) => {
      const items = groups.map((group) => h("li", failureGroup(run, group, groups.length === 1, allTests)));
      return card(title, h("ul.list", items));
    },
    empty: () => null,
    mayChange: () => !run.settled,
  });
}

function failureGroup(run, group, open, allTests) {
  const times = h("span.muted.number", group.failures === 1 ? "once" : plural(group.failures, "time"));
  const tests = h("div", testTable(run, group), group.test_count > SHOWN_TESTS && allTests(group));
  return causeDetails(group, open, times, h("div.columns", tests, group.kernels.length > 0 && kernelTable(group)));
}

function history({ mark, since, explanation }) {
  return [markBadge(mark), since && ["since ", runLink(since)], explanation && h("div.muted.small", explanation)];
}

function testTable(run, group) {
  const iterations = (test) =>
    test.iterations.slice(0, SHOWN_ITERATIONS).join(", ") + (test.failures > SHOWN_ITERATIONS ? ", …" : "");
  return table(
    [
      ["Test", (test) => testLink(run.run_id, test, test.iterations[0]), "name"],
      ["History", (test) => group.status !== "incomplete" && history(test)],
      ["Iterations", iterations, "number"],
    ],
    group.tests.slice(0, SHOWN_TESTS),
  );
}

function kernelTable(group) {
  const name = (kernel) => [
    kernelLink(kernel.name),
    " ",
    kernel.errors.map((error) => badge("fail", error)),
    kernel.in_flight > 0 && badge("incomplete", `in flight ${plural(kernel.in_flight, "time")}`),
  ];
  const passing = (kernel) =>
    group.passes_compared > 0 ? `${count(kernel.passing)} of ${count(group.passes_compared)}` : "no pass to compare";
  return table(
    [
      ["Kernel behind it", name],
      ["Launched in failures", (kernel) => `${count(kernel.failing)} of ${count(group.failures_compared)}`, "number"],
      ["In passes", passing, "number"],
    ],
    group.kernels,
  );
}
