import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, laneName, quantity, seriesName } from "../core/format.js";
import { filters, laneChoices, searchBox } from "../parts/filters.js";
import { flakyTable } from "../parts/flaky-table.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion, region } from "../parts/region.js";
import { badge, runLink, testLink } from "../parts/results.js";
import { trendChart } from "../parts/trend-chart.js";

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
            "clpulse exec --revision abc123 --position 41 -- ./my_test",
          ),
  });
  const flakiest = region(
    visit,
    () => get("/flaky", { ...parameters(), limit: 5 }, visit.signal),
    ({ items }) => (items.length > 0 ? flakyTable(items) : empty("No test here is known to be flaky")),
  );
  const both = { reload: () => Promise.all([charts.reload(), flakiest.reload()]) };
  return [
    heading(
      "Trends",
      "The median of each run, oldest on the left. Series with a step come first, then the slowest kernels.",
    ),
    card(null, [filters(visit, both, searchBox(visit, "Search kernels and tests"), laneChoices(visit)), charts]),
    card("Flakiest tests", flakiest, h("a", { href: "/flaky" }, "All flaky tests")),
  ];
}

function trendPanel(visit, trend) {
  const last = trend.points.at(-1);
  return h(
    "section.panel",
    h("div.spread", h("h2.mono", seriesName(trend.series)), h("span.number", quantity(last.value, trend.unit))),
    h("div.muted.small.line", trend.series.test && [testLink(last.run_id, trend.series), " · "], laneName(trend)),
    trendChart(visit, trend),
    trend.steps.map((step) => stepLine(trend, step)),
  );
}

function stepLine({ unit }, step) {
  const diff = withQuery("/diff", {
    before: `run:${step.last_before.run_id}`,
    after: `run:${step.first_after.run_id}`,
  });
  return h(
    "p.small",
    badge(step.after > step.before === unit.endsWith("/s") ? "faster" : "slower", change(step.before, step.after)),
    `${quantity(step.before, unit)} to ${quantity(step.after, unit)} at `,
    runLink(step.first_after),
    " · ",
    h("a", { href: diff }, "Diff"),
  );
}
