import { h } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { table } from "./layout.js";
import { badge, excerpt, runLink, testLink } from "./results.js";

export function flakyTable(tests) {
  const name = (test) => [
    testLink((test.last_failure?.run ?? test.since).run_id, test),
    excerpt(test.last_failure?.message),
  ];
  const rate = (test) => [
    percent(test.failures / test.executions),
    h("div.muted.small", `${percent(test.rate_low)} to ${percent(test.rate_high)}`),
  ];
  return table(
    [
      ["Class", (test) => badge(test.test_class), "tight"],
      ["Test", name, "name"],
      ["Lane", (test) => [h("div.clip", test.suite), h("div.muted.small.clip", { title: test.device }, test.device)]],
      ["Failures", (test) => `${count(test.failures)} of ${count(test.executions)}`, "number"],
      ["Rate, 95% interval", rate, "number"],
      ["Last failed in", (test) => test.last_failure && runLink(test.last_failure.run), "number"],
    ],
    tests,
  );
}
