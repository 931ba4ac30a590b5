import { command } from "../core/api.js";
import { h } from "../core/dom.js";
import { duration, plural, workSize } from "../core/format.js";
import { choice, filters, searchBox } from "./filters.js";
import { card, empty, table } from "./layout.js";
import { pagedRegion } from "./region.js";
import { badge, kernelLink, runUrl, testLink } from "./results.js";
import { phaseNs, timeline } from "./timeline.js";

const ORDERS = [
  ["", "In order"],
  ["newest", "Last first"],
  ["slowest", "Slowest first"],
  ["failed", "Failed first"],
];
const OWNERS = [
  ["", "All launches"],
  ["true", "Outside tests"],
];

/** @param {{test: string, subtest?: string, iteration: number}} [execution] the whole run without it */
export function launchesCard(visit, run, execution) {
  const name = (launch) => [
    launch.kernel ? kernelLink(launch.kernel) : h("span.mono", launch.command),
    " ",
    launch.error_name && badge("fail", launch.error_name),
    launch.in_flight && badge("incomplete", "in flight"),
    launch.warmup && badge("info", "warm-up"),
  ];
  const owner = (launch) =>
    launch.test == null ? h("span.muted", "outside tests") : testLink(run.run_id, launch, launch.iteration);
  const columns = [
    ["Kernel or command", name, "name"],
    ["Test", (launch) => !execution && owner(launch), "name"],
    ["Size", workSize],
    ["Queued", (launch) => duration(phaseNs(launch, "queued")), "number"],
    ["Submitted", (launch) => duration(phaseNs(launch, "submitted")), "number"],
    ["Running", (launch) => duration(launch.device_ns) || h("span.muted", "untimed"), "number"],
  ];
  const { query } = visit;
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/launches`,
    parameters: () => ({ ...execution, search: query.search, order: query.order, outside: query.outside }),
    key: "launches",
    limit: 40,
    render: (rows, page) => [
      h("p.muted.small.padded", plural(page.total, "launch", "launches")),
      timeline(visit, rows),
      table(columns, rows),
    ],
    empty: () =>
      query.search || query.outside
        ? empty("No launch matches")
        : empty("No launches are recorded", "To trace every launch of a test program:", command("exec -- ./my_test")),
    mayChange: () => !run.settled,
  });
  const controls = [
    searchBox(visit, "Search kernels and sizes"),
    !execution && choice(visit, "outside", OWNERS),
    choice(visit, "order", ORDERS),
  ];
  return card("Launches", [filters(visit, list, controls), list]);
}
