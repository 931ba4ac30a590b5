import { command } from "../core/api.js";
import { h } from "../core/dom.js";
import { choice, filters, laneChoices, searchBox } from "../parts/filters.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { runTable } from "../parts/run-table.js";

const OUTCOMES = ["running", "passed", "failed", "incomplete"];

export function runsView(visit) {
  const parameters = () => {
    const { search, suite, device, job, outcome } = visit.query;
    return { search, suite, device, job, outcome };
  };
  const list = pagedRegion(visit, {
    path: "/runs",
    parameters,
    render: runTable,
    empty: () =>
      Object.values(parameters()).some(Boolean)
        ? empty("No run matches", h("a", { href: "/runs" }, "Clear the filters"))
        : empty("No runs yet", "Drop a log on this page, or run the built-in suites:", command("run")),
  });
  const controls = [
    searchBox(visit, "Search revision, position, id, source or host"),
    laneChoices(visit),
    choice(visit, "outcome", [["", "All outcomes"], ...OUTCOMES.map((outcome) => [outcome, outcome])]),
    visit.query.job && choice(visit, "job", [["", "All jobs"]]),
  ];
  return [heading("Runs"), card(null, [filters(visit, list, controls), list])];
}
