import { command, get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { laneName, quantity, seriesName } from "../core/format.js";
import { filters, laneChoices, searchBox } from "../parts/filters.js";
import { flakyTable } from "../parts/flaky-table.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { testLink } from "../parts/results.js";
import { stepLine, trendChart } from "../parts/trend-chart.js";

export function trendsView(visit) {
  const parameters = () => {
    const { search, suite, device } = visit.query;
    return { search, suite, device };
  };
  const charts = pagedRegion(visit, {
    path: "/trends",
    parameters,
    limit: 6,
    render: (trends) =>
      h(
        "div.columns.charts",
        trends.map((trend) => trendPanel(visit, trend)),
      ),
    empty: () =>
      Object.values(parameters()).some(Boolean)
        ? empty("No timing series matches", h("a", { href: "/trends" }, "Clear the filters"))
        : empty(
            "No timings yet",
            "Run the same suite on each revision:",
            command("exec --revision abc123 --position 41 -- ./my_test"),
          ),
  });
  const flakiest = region(
    visit,
    () => get("/flaky", { ...parameters(), limit: 5 }, visit.signal),
    ({ items }) => [
      items.length > 0 ? flakyTable(items) : empty("No test here is known to be flaky"),
      h("div.pager", h("a", { href: withQuery("/flaky", parameters()) }, "All flaky tests")),
    ],
  );
  const both = { reload: () => Promise.all([charts.reload(), flakiest.reload()]) };
  return [
    heading(
      "Trends",
      "The median of each run, oldest on the left. Series with a step come first, then the slowest kernels.",
    ),
    card(null, [filters(visit, both, searchBox(visit, "Search kernels and tests"), laneChoices(visit)), charts]),
    card("Flakiest tests", flakiest),
  ];
}

function trendPanel(visit, trend) {
  const last = trend.points.at(-1);
  return h(
    "section.panel",
    h("div.spread", h("h2.mono", seriesName(trend.series)), h("span.number", quantity(last.value, trend.unit))),
    h("div.muted.small.line", trend.series.test && [testLink(last.run_id, trend.series), " · "], laneName(trend)),
    trendChart(visit, trend),
    trend.steps.map((step) => stepLine(trend.unit, step)),
  );
}
