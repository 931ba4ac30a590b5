import { command } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, words } from "../core/format.js";
import { filters, searchBox } from "../parts/filters.js";
import { card, empty, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { badge, cell, runUrl, testLink, testUrl } from "../parts/results.js";

const LEGEND = ["pass", "fail", "incomplete", "skip"];

/** Tests by iteration. A flaky test is a row of two colours. */
export function iterationGrid(visit, run) {
  const list = pagedRegion(visit, {
    path: `${runUrl(run.run_id)}/grid`,
    parameters: () => ({ search: visit.query.search }),
    render: (rows) => grid(run, rows),
    empty: () =>
      visit.query.search
        ? empty("No repeated test matches")
        : empty(
            "No test ran more than once",
            "Repeat the tests to see which are flaky:",
            command("exec --repeat 20 -- ./my_test"),
          ),
    mayChange: () => !run.settled,
  });
  const legend = LEGEND.map((status) => h("span.lane", cell(status), status));
  return card(
    "Tests by iteration",
    [filters(visit, list, searchBox(visit, "Search tests")), list],
    h("div.actions.small", legend),
  );
}

function grid(run, rows) {
  const span = rows[0].iterations_per_cell;
  const cells = (row) =>
    row.cells.map(({ column, iteration, status }) => {
      const title = `Iteration ${count(iteration)}: ${words(status)}`;
      return cell(status, title, testUrl(run.run_id, row, iteration), {
        tabindex: -1,
        style: { gridColumn: column + 1 },
      });
    });
  return table(
    [
      ["Test", (row) => testLink(run.run_id, row), "name"],
      [
        "Failures",
        (row) => [row.flaky && badge("flaky"), `${count(row.failures)} of ${count(row.executions)}`],
        "number",
      ],
      [
        span > 1 ? `Iterations: the worst of each ${count(span)}` : "Iterations",
        (row) => h("div.grid-row", cells(row)),
        "half",
      ],
    ],
    rows,
  );
}
