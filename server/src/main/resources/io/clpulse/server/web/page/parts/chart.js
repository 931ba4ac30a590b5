import { h } from "../core/dom.js";
import { news } from "../core/live.js";
import uPlot from "../uplot/uPlot.esm.js";

export const pixelRatio = () => uPlot.pxRatio;

export const stepped = uPlot.paths.stepped({ align: 1 });

/**
 * A uPlot chart that follows the page's width and theme.
 * @param {string} label what the chart shows, for a screen reader
 * @param {(colour: (name: string) => string) => {options: object, data: unknown[][]}} describe
 */
export function chart(visit, label, describe) {
  const element = h("div.chart", { role: "img", "aria-label": label });
  let plot = null;
  const colour = (name) => {
    const probe = element.appendChild(h("span", { style: { color: `var(--${name})` } }));
    const resolved = getComputedStyle(probe).color;
    probe.remove();
    return resolved;
  };
  const draw = () => {
    plot?.destroy();
    plot = null;
    if (!element.isConnected) {
      observer.disconnect();
      news.removeEventListener("theme", draw);
      return;
    }
    const { options, data } = describe(colour);
    const line = { stroke: colour("line"), width: 1 };
    const axes = options.axes.map((axis) => ({ stroke: colour("muted"), grid: line, ticks: line, ...axis }));
    plot = new uPlot({ ...options, axes, width: element.clientWidth }, data, element);
  };
  const observer = new ResizeObserver(() => plot?.width !== element.clientWidth && requestAnimationFrame(draw));
  observer.observe(element);
  news.addEventListener("theme", draw, { signal: visit.signal });
  return element;
}
