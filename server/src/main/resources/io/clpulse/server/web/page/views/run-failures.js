import { h } from "../core/dom.js";
import { count, plural, words } from "../core/format.js";
import { card, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { badge, runLink, runUrl, testLink, testName } from "../parts/results.js";

const SHOWN_TESTS = 25;
const SHOWN_ITERATIONS = 8;
const MARKS = {
  new: "Nothing excuses it, so it fails the gate",
  known: "It was expected, or failed in the same way before",
  flaky: "It passes and fails with no change to explain it",
};

/** A run's failures by cause. A run without any shows nothing here. */
export function failureGroups(visit, run) {
  const unfinished = run.test_counts.incomplete > 0 || run.subtest_counts.incomplete > 0;
  return [
    groupList(visit, run, "Failures by cause", false),
    unfinished && groupList(visit, run, "Started and never ended", true),
  ];
}

function groupList(visit, run, title, unfinished) {
  return pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/failures`,
    parameters: () => ({ unfinished }),
    key: unfinished ? "unfinished" : "groups",
    limit: 8,
    render: (groups) => {
      const items = groups.map((group) => h("li", failureGroup(run, group, groups.length === 1)));
      return card(title, h("ul.list", items));
    },
    empty: () => null,
    mayChange: () => !run.settled,
  });
}

const mark = (symbol) => h("span", { title: MARKS[symbol] }, badge(symbol));

function failureGroup(run, group, open) {
  const gist = group.message?.trim().replace(/\s+/g, " ").slice(0, 300);
  const others = group.test_count > 1 && ` and ${count(group.test_count - 1)} more`;
  return h(
    "details.group",
    { open },
    h(
      "summary",
      { "data-key": group.id },
      h("span.marks", group.status !== "incomplete" && mark(group.mark), badge(group.status)),
      h(
        "span.cause",
        h("span.mono.line", gist || `${words(group.status)}, with no message`),
        h("span.muted.small.line", testName(group.tests[0]), others, group.location && ` · ${group.location}`),
      ),
      h("span.muted.number", group.failures === 1 ? "once" : plural(group.failures, "time")),
    ),
    group.message && h("pre", { tabindex: 0 }, group.message),
    h(
      "div.columns",
      h(
        "div",
        testTable(run, group),
        group.test_count > SHOWN_TESTS &&
          h("p.muted.small", `And ${plural(group.test_count - SHOWN_TESTS, "more test")}; search for them below.`),
      ),
      group.kernels.length > 0 && kernelTable(group),
    ),
  );
}

function testTable(run, group) {
  const iterations = (test) =>
    test.iterations.slice(0, SHOWN_ITERATIONS).join(", ") + (test.failures > SHOWN_ITERATIONS ? ", …" : "");
  return table(
    [
      ["Test", (test) => testLink(run.run_id, test, test.iterations[0])],
      [
        "History",
        (test) =>
          group.status !== "incomplete" && [
            mark(test.mark),
            test.since && ["since ", runLink(test.since)],
            test.explanation && h("div.muted.small", test.explanation),
          ],
      ],
      ["Iterations", iterations, "number"],
    ],
    group.tests.slice(0, SHOWN_TESTS),
  );
}

function kernelTable(group) {
  const name = (kernel) => [
    h("span.mono", kernel.name),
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
