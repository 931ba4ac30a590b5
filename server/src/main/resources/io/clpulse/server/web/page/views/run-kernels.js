import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, duration, quantity, workSize } from "../core/format.js";
import { filters, searchBox } from "../parts/filters.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { runUrl, testLink } from "../parts/results.js";

export function kernelTimes(visit, run) {
  const trendUrl = (row) => withQuery("/trends", { suite: run.suite, device: run.device, search: row.name });
  const columns = [
    ["Kernel or measurement", (row) => h("a.mono", { href: trendUrl(row), title: "Show its trend" }, row.name)],
    ["Test", (row) => row.test && testLink(run.run_id, row)],
    ["Size", workSize],
    ["Count", (row) => count(row.count), "number"],
    ["Queued", (row) => duration(row.median_queue_ns), "number"],
    ["Submitted", (row) => duration(row.median_submit_ns), "number"],
    ["Median", (row) => quantity(row.median, row.unit) || h("span.muted", "untimed"), "number"],
    ["p95", (row) => quantity(row.p95, row.unit), "number"],
  ];
  const nothing = () => {
    if (!run.settled) return empty("Kernel times are summed up when the run ends");
    if (visit.query.search) return empty("No kernel matches");
    return empty(
      "No launches or measurements",
      "To trace every launch of a test program:",
      "clpulse exec -- ./my_test",
    );
  };
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/timings`,
    parameters: () => ({ search: visit.query.search }),
    render: (rows) => table(columns, rows),
    empty: nothing,
    mayChange: () => false,
  });
  return card("Kernels, slowest first", [filters(visit, list, searchBox(visit, "Search kernels and tests")), list]);
}
