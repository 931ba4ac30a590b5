import { withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, duration, laneName } from "../core/format.js";
import { setTitle, updateQuery } from "../core/router.js";
import { deviceCharts } from "../parts/device-chart.js";
import { findingItem, programItem } from "../parts/evidence.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { buildLink, lanesUrl } from "../parts/results.js";

export function kernelView(visit) {
  const { name } = visit.query;
  setTitle(name ?? "Kernel");
  const list = (part, limit, render, nothing) =>
    pagedRegion(visit, {
      path: `/kernel/${part}`,
      parameters: () => ({ name }),
      key: part,
      limit,
      render,
      empty: nothing,
    });
  const origin = (run) => h("span.muted", ` · ${laneName(run)}, `, buildLink(run));
  const items = (render) => (rows) => h("ul.list.evidence", rows.map(render));
  const findings = items(({ run, item }, index) => findingItem(item, true, index === 0, origin(run)));
  const programs = items(({ run, item }, index) =>
    programItem(run.run_id, item, origin(run), { log: index === 0, source: index === 0, kernel: name }),
  );
  const times = h("div");
  const tests = list(
    "tests",
    10,
    (rows) => testTable(visit, rows, times),
    () =>
      empty(
        "No recent build launches this kernel",
        h("a", { href: withQuery("/search", { search: name }) }, "Search for its name"),
      ),
  );
  return [
    h("header.heading", h("h1.mono", h("span.muted", "Kernel"), name)),
    list(
      "findings",
      5,
      (rows) => card("Findings against it", findings(rows)),
      () => null,
    ),
    times,
    card("Tests that launch it", tests),
    card(
      "Source and build log",
      list("programs", 5, programs, () => empty("No recent build of it was traced")),
    ),
  ];
}

/** Its times are charted for one test at a time, since each has sizes of its own. */
function testTable(visit, rows, times) {
  const chart = ({ suite, test }) => {
    const title = `Its time on each device, ${test ? `in ${test}` : "outside tests"} of ${suite}`;
    fill(times, card(title, deviceCharts(visit, { suite, test, kernel: visit.query.name }, "series")));
  };
  if (!times.hasChildNodes()) chart(visit.query.suite ? visit.query : rows[0]);
  const choose = ({ suite, test }) => {
    const onclick = () => {
      updateQuery(visit, { suite, test, series: null });
      chart({ suite, test });
      times.scrollIntoView();
    };
    return h(
      "button",
      { type: "button", "aria-label": `Chart its time in ${test ?? "no test"} of ${suite}`, onclick },
      "Chart",
    );
  };
  return table(
    [
      [
        "Test",
        (row) =>
          row.test ? h("a.mono", { href: lanesUrl(row, row.suite) }, row.test) : h("span.muted", "outside tests"),
        "name",
      ],
      ["Suite", (row) => row.suite, "name"],
      ["Devices", (row) => count(row.devices), "number"],
      ["Launches", (row) => count(row.count), "number"],
      ["Slowest median", (row) => duration(row.slowest_ns), "number"],
      ["Times", choose, "tight"],
    ],
    rows,
  );
}
