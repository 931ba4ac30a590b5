import { command } from "../core/api.js";
import { choice, filters, laneChoices, searchBox } from "../parts/filters.js";
import { flakyTable } from "../parts/flaky-table.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";

const CLASSES = [
  ["", "Flaky"],
  ["broken", "Broken"],
  ["fixed", "Fixed"],
];

export function flakyView(visit) {
  const parameters = () => {
    const { search, suite, device } = visit.query;
    return { search, suite, device, class: visit.query.class };
  };
  const list = pagedRegion(visit, {
    path: "/flaky",
    parameters,
    render: flakyTable,
    empty: () =>
      Object.values(parameters()).some(Boolean)
        ? empty("No test matches")
        : empty(
            "No test is known to be flaky",
            "History shows flakes over many runs; repeats show them in one:",
            command("exec --repeat 20 -- ./my_test"),
          ),
  });
  const controls = [searchBox(visit, "Search tests"), choice(visit, "class", CLASSES), laneChoices(visit)];
  return [
    heading("Flaky tests", "Tests that pass and fail with no change to explain it, the surest to fail first."),
    card(null, [filters(visit, list, controls), list]),
  ];
}
