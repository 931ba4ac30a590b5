import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { quantity, seriesName } from "../core/format.js";
import { chart } from "./chart.js";
import { empty } from "./layout.js";
import { pagedRegion } from "./region.js";
import { kernelLink } from "./results.js";
import { buildAxes, fromZero, stepLine } from "./trend-chart.js";

const COLOURS = 10;

/** A chart for each of a test's series, or of those of one kernel, with a line for each device. */
export function deviceCharts(visit, { suite, test, kernel }, key) {
  return pagedRegion(visit, {
    path: "/test/times",
    parameters: () => ({ suite, test, kernel }),
    key,
    limit: 4,
    render: (items, { builds }) =>
      h(
        "div.columns.charts",
        items.map((item) => panel(visit, builds, item)),
      ),
    empty: () =>
      empty("Nothing was timed in the latest builds", h("a", { href: withQuery("/trends", { suite }) }, "Trends")),
  });
}

function panel(visit, builds, { series, unit, devices }) {
  const title = series.source === "launch" ? kernelLink(series.name) : series.name;
  const entry = (line, index) =>
    h(`span.series-${index % COLOURS}`, `${line.device} `, h("span.muted", quantity(line.points.at(-1).value, unit)));
  return h(
    "section.panel",
    h("h3.mono", title, seriesName(series).slice(series.name.length)),
    chart(visit, `${seriesName(series)} over ${builds.length} builds; the latest values follow`, (colour) =>
      describe(builds, unit, devices, colour),
    ),
    h("div.legend.small", devices.map(entry)),
    devices.map((line) => line.steps.map((step) => stepLine(unit, step, ` on ${line.device}`))),
  );
}

function describe(builds, unit, devices, colour) {
  const values = ({ points }) =>
    builds.map((_, index) => points.findLast((point) => point.build === index)?.value ?? null);
  const line = ({ device }, index) => ({
    label: device,
    stroke: colour(`series-${index % COLOURS}`),
    width: 1.5,
    spanGaps: true,
    points: { show: true, size: 4, fill: colour(`series-${index % COLOURS}`) },
  });
  return {
    data: [builds.map((_, index) => index), ...devices.map(values)],
    options: {
      height: 190,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: [-0.5, builds.length - 0.5] },
        y: { range: fromZero },
      },
      series: [{}, ...devices.map(line)],
      axes: buildAxes(builds, unit),
    },
  };
}
