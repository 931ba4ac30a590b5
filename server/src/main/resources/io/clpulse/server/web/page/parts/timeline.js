import { h } from "../core/dom.js";
import { duration } from "../core/format.js";
import { chart, pixelRatio } from "./chart.js";

const PHASES = [
  ["queued", "queued_ns", "submit_ns"],
  ["submitted", "submit_ns", "start_ns"],
  ["running", "start_ns", "end_ns"],
];
const ROW_PX = 20;
const AXIS_PX = 60;
const LABEL_LENGTH = 30;

export function phaseNs(launch, name) {
  const [, from, to] = PHASES.find(([phase]) => phase === name);
  return launch[from] == null || launch[to] == null || launch[to] < launch[from] ? null : launch[to] - launch[from];
}

/** A row for each stamped launch, on the device's clock. Null when there is none. */
export function timeline(visit, launches) {
  const rows = launches.filter((launch) => phaseNs(launch, "running") != null);
  if (rows.length === 0) return null;
  const stamps = rows.flatMap((row) => [row.queued_ns, row.submit_ns, row.start_ns, row.end_ns]);
  const times = [...new Set(stamps.filter((stamp) => stamp != null))].sort((a, b) => a - b);
  const label = (index) => (rows[index].kernel ?? rows[index].command).slice(0, LABEL_LENGTH);
  const describe = (colour) => ({
    data: [times, times.map(() => null)],
    options: {
      height: rows.length * ROW_PX + AXIS_PX,
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      scales: { x: { time: false }, y: { dir: -1, range: [-0.5, rows.length - 0.5] } },
      series: [{}, {}],
      axes: [
        { space: 90, values: (_, ticks) => tickLabels(ticks) },
        {
          size: 30 + 7 * Math.max(...rows.map((_, index) => label(index).length)),
          grid: { show: false },
          splits: () => rows.map((_, index) => index),
          values: (_, ticks) => ticks.map(label),
        },
      ],
      hooks: { draw: [(plot) => drawBars(plot, rows, colour)] },
    },
  });
  return [
    h(
      "div.legend",
      PHASES.map(([phase]) => h(`span.${phase}`, phase)),
      h("small.muted", "Drag to zoom, double-click to go back"),
    ),
    chart(visit, "Timeline of the launches; the table below has the same figures", describe),
  ];
}

function drawBars(plot, rows, colour) {
  const { ctx, bbox } = plot;
  const height = 0.6 * ROW_PX * pixelRatio();
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  for (const [phase, from, to] of PHASES) {
    ctx.fillStyle = colour(phase);
    rows.forEach((row, index) => {
      if (phaseNs(row, phase) == null) return;
      const left = plot.valToPos(row[from], "x", true);
      const width = Math.max(plot.valToPos(row[to], "x", true) - left, pixelRatio());
      ctx.fillRect(left, plot.valToPos(index, "y", true) - height / 2, width, height);
    });
  }
  ctx.restore();
}

/** Ticks that would read alike count from the first. */
export function tickLabels(ticks) {
  const labels = ticks.map(duration);
  if (new Set(labels).size === labels.length) return labels;
  return ticks.map((tick, index) => (index === 0 ? labels[0] : `+${duration(tick - ticks[0])}`));
}
