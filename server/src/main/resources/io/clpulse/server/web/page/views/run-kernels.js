import { command, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, duration, quantity, workSize } from "../core/format.js";
import { filters, searchBox } from "../parts/filters.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { kernelLink, runUrl, testLink } from "../parts/results.js";

export function kernelTimes(visit, run) {
  const trendUrl = (row) => withQuery("/trends", { suite: run.suite, device: run.device, search: row.name });
  const columns = [
    [
      "Kernel or measurement",
      (row) => (row.source === "launch" ? kernelLink(row.name) : h("span.mono", row.name)),
      "name",
    ],
    ["Test", (row) => (row.test ? testLink(run.run_id, row) : h("span.muted", "outside tests")), "name"],
    ["Size", workSize],
    ["Count", (row) => count(row.count), "number"],
    ["Timed", (row) => count(row.samples), "number"],
    ["Queued", (row) => duration(row.median_queue_ns), "number"],
    ["Submitted", (row) => duration(row.median_submit_ns), "number"],
    ["Median", (row) => quantity(row.median, row.unit) || h("span.muted", "untimed"), "number"],
    ["p95", (row) => quantity(row.p95, row.unit), "number"],
    ["Trend", (row) => h("a", { href: trendUrl(row) }, "Trend"), "tight"],
  ];
  const about =
    "The statistics are of the timed values. They leave out warm-ups and reruns, and the first of several, which pays for cold caches.";
  const nothing = () => {
    if (!run.settled) return empty("Kernel times are summed up when the run ends");
    if (visit.query.search) return empty("No kernel matches");
    return empty(
      "No launches or measurements",
      "To trace every launch of a test program:",
      command("exec -- ./my_test"),
    );
  };
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/timings`,
    parameters: () => ({ search: visit.query.search }),
    render: (rows) => [table(columns, rows), h("p.muted.small.padded", about)],
    empty: nothing,
    mayChange: () => false,
  });
  return card("Kernels, slowest first", [filters(visit, list, searchBox(visit, "Search kernels and tests")), list]);
}
