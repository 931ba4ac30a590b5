import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, quantity, revisionOf, seriesName } from "../core/format.js";
import { compareLink } from "../core/links.js";
import { navigate } from "../core/router.js";
import { chart, stepped } from "./chart.js";
import { dotted } from "./layout.js";
import { badge, runLink, runUrl } from "./results.js";

const LABEL_LENGTH = 12;

const labelOf = (run) => (run ? revisionOf(run).slice(0, LABEL_LENGTH) : "");

export const fromZero = (_, least, most) => [Math.min(0, least), Math.max(0, most) * 1.15 || 1];

/** For a chart with a place on its x axis for each of these runs. */
export function buildAxes(runs, unit) {
  return [
    {
      space: 100,
      incrs: [1, 2, 5, 10, 20, 50, 100],
      values: (_, ticks) => ticks.map((tick) => labelOf(runs[tick])),
      size: 30,
    },
    { size: 75, values: (_, ticks) => ticks.map((tick) => quantity(tick, unit)) },
  ];
}

export function stepLine(unit, step, where = "") {
  const { last_before: before, first_after: after } = step;
  const diff = withQuery("/diff", { before: `run:${before.run_id}`, after: `run:${after.run_id}` });
  return h(
    "p.small",
    badge(step.after > step.before === unit.endsWith("/s") ? "faster" : "slower", change(step.before, step.after)),
    `${quantity(step.before, unit)} to ${quantity(step.after, unit)}${where} at `,
    dotted(runLink(after), h("a", { href: diff }, "Diff"), compareLink(before, after)),
  );
}

/** Each run's median, with the typical level between steps drawn over it. A click opens the run under the pointer. */
export function trendChart(visit, trend) {
  const { points, unit } = trend;
  const value = (_, number) => quantity(number, unit) || "–";
  const describe = (colour) => ({
    data: [points.map((_, index) => index), points.map((point) => point.value), levels(trend)],
    options: {
      height: 190,
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { time: false, range: [-0.5, points.length - 0.5] },
        y: { range: fromZero },
      },
      series: [
        { label: "Run", value: (_, index) => labelOf(points[index]) || "–" },
        { label: "Median", value, stroke: colour("accent"), width: 1.5, points: { size: 5, fill: colour("accent") } },
        {
          label: "Level",
          value,
          stroke: colour("bad"),
          width: 1.5,
          dash: [6, 4],
          paths: stepped,
          points: { show: false },
        },
      ],
      axes: buildAxes(points, unit),
      hooks: {
        ready: [
          (plot) =>
            plot.over.addEventListener(
              "click",
              () => points[plot.cursor.idx] && navigate(runUrl(points[plot.cursor.idx].run_id)),
            ),
        ],
      },
    },
  });
  const last = points.at(-1);
  return chart(
    visit,
    `${seriesName(trend.series)} over ${points.length} runs, last ${quantity(last.value, unit)}`,
    describe,
  );
}

function levels({ points, steps }) {
  let level = steps[0]?.before ?? null;
  return points.map((point) => {
    level = steps.find((step) => step.first_after.run_id === point.run_id)?.after ?? level;
    return level;
  });
}
