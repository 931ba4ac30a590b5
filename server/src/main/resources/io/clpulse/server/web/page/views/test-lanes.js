import { get, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, distinct, gist, percent, plural, revisionOf, some, words } from "../core/format.js";
import { compareLink } from "../core/links.js";
import { setTitle } from "../core/router.js";
import { deviceCharts } from "../parts/device-chart.js";
import { card, dotted, empty, table, tabs } from "../parts/layout.js";
import { paging, region } from "../parts/region.js";
import { badge, buildLink, cell, lanesUrl, testName, testUrl } from "../parts/results.js";

const BUILDS = 30;

export function testLanesView(visit) {
  const name = { test: visit.query.test, subtest: visit.query.subtest };
  const body = h("div");
  let shown = null;
  setTitle(name.subtest ?? name.test ?? "Test");
  const show = (suite) => {
    shown = suite;
    fill(body, [
      results(visit, suite, name),
      card("Times by device", deviceCharts(visit, { suite, test: name.test }, "series")),
    ]);
  };
  const render = ({ items }) => {
    if (shown === null && items.length > 0) show(items[0]);
    const search = h("a", { href: withQuery("/search", { search: name.test }) }, "Search for its name");
    if (shown === null) return card(null, empty("No recent build has this test", search));
    const suites = distinct([...items, shown]);
    return (
      suites.length > 1 &&
      tabs(
        "Suites with this test",
        suites.map((suite) => [suite, lanesUrl(name, suite), suite === shown]),
      )
    );
  };
  if (visit.query.suite) show(visit.query.suite);
  const parent =
    name.subtest != null &&
    h("p.crumbs", h("a", { href: lanesUrl({ test: name.test }, visit.query.suite) }, name.test));
  return [
    parent,
    h("header.heading", h("h1.mono", h("span", testName(name)))),
    region(
      visit,
      () => get("/test/suites", { test: name.test }, visit.signal),
      render,
      () => shown === null,
    ),
    body,
  ];
}

function results(visit, suite, name) {
  const place = paging(visit, () => view, "builds", BUILDS);
  let rates = null;
  const render = (page) => {
    if (page.items.length === 0 && page.next_offset == null) {
      return (
        place.pastTheEnd(true) ||
        card(null, empty(`No main build of ${suite} has this test`, "A proposed change shows in its own build."))
      );
    }
    const devices = [...Map.groupBy(page.items, (square) => square.device)].sort(([one], [other]) =>
      one.localeCompare(other),
    );
    if (page.causes.length > 0) rates ??= flakeRates(visit, suite, name);
    const pager =
      (place.offset() > 0 || page.next_offset != null) &&
      h(
        "div.pager",
        place.turn("Earlier", page.next_offset),
        place.turn("Later", place.offset() > 0 ? Math.max(0, place.offset() - BUILDS) : null),
      );
    return [
      card(`${suite}: devices by builds`, [grid(page, devices, name), pager], h("span.muted", "Oldest on the left")),
      page.causes.length > 0 && [
        card("Causes", causes(page, name)),
        h("div.columns", card("Where it changed", changes(page, devices)), rates),
      ],
    ];
  };
  const view = region(
    visit,
    () => get("/test/results", { suite, ...name, ...place.parameters() }, visit.signal),
    render,
  );
  return view;
}

const symbolOf = (square) => (square.flaky ? "flaky" : square.status);

function grid({ builds }, devices, name) {
  const square = (result, index, all) => {
    const title = `${revisionOf(builds[result.build])} on ${result.device}: ${words(symbolOf(result))}`;
    const isStop = result.cause !== null || index === all.length - 1;
    return cell(symbolOf(result), title, testUrl(result.run_id, name), { tabindex: !isStop && -1 });
  };
  const column = (build, index) => [
    h("span.upright", buildLink(build)),
    ([, squares]) =>
      h(
        "span.stack",
        squares.map((result, at) => result.build === index && square(result, at, squares)),
      ),
    "square",
  ];
  const tally = ([, squares]) =>
    `${count(squares.filter((result) => result.failures > 0).length)} of ${count(squares.length)}`;
  const columns = [
    ["Device", ([device]) => device, "name"],
    ["Runs that failed", tally, "number"],
    ...builds.map(column),
  ];
  return h("div.matrix", table(columns, devices));
}

function causes({ builds, items, causes: all }, name) {
  const item = (cause) => {
    const failures = items.filter((square) => square.cause === cause.id);
    const last = failures.at(-1);
    const devices = distinct(failures.map((square) => square.device)).sort();
    return h(
      "li",
      h("div", badge(cause.status), h("a.mono", { href: testUrl(last.run_id, name) }, gist(cause))),
      h(
        "div.muted.small",
        dotted(
          `${plural(failures.length, "run")} on ${some(devices, 6)}`,
          ["from ", buildLink(builds[failures[0].build]), " to ", buildLink(builds[last.build])],
          cause.location,
          last.explanation,
        ),
      ),
    );
  };
  return h("ul.list", all.map(item));
}

/** Each build at which a device's result or cause differs from its result before, the latest first. */
function changes({ builds }, devices) {
  const turns = devices.flatMap(([, squares]) =>
    squares.flatMap((after, index) => {
      const before = squares[index - 1];
      return before && (symbolOf(before) !== symbolOf(after) || before.cause !== after.cause)
        ? [{ before, after }]
        : [];
    }),
  );
  const alike = Map.groupBy(turns, ({ before, after }) =>
    [before.build, after.build, symbolOf(before), symbolOf(after)].join(),
  );
  const item = (group) => {
    const { before, after } = group[0];
    const to = symbolOf(before) === symbolOf(after) ? "with another cause " : ["to ", badge(symbolOf(after))];
    return h(
      "li",
      badge(symbolOf(before)),
      to,
      dotted(["at ", buildLink(builds[after.build])], compareLink(builds[before.build], builds[after.build])),
      h(
        "div.muted.small",
        some(
          group.map((turn) => turn.after.device),
          6,
        ),
      ),
    );
  };
  const groups = [...alike.values()].sort(([one], [other]) => other.after.build - one.after.build);
  return groups.length > 0
    ? h("ul.list.bounded", { tabindex: 0 }, groups.map(item))
    : empty("It is the same in all these builds");
}

/** As history judges it, over each lane's whole window. */
function flakeRates(visit, suite, name) {
  const parameters = { suite, search: name.test, class: "flaky,broken,fixed", limit: 1000 };
  const columns = [
    ["Class", (test) => badge(test.test_class), "tight"],
    ["Device", (test) => test.device, "name"],
    ["Failures", (test) => `${count(test.failures)} of ${count(test.executions)}`, "number"],
    [
      "Rate",
      (test) => [
        percent(test.failures / test.executions),
        h("div.muted.small", `${percent(test.rate_low)} to ${percent(test.rate_high)}`),
      ],
      "number",
    ],
  ];
  const render = ({ items }) => {
    const own = items.filter((test) => test.test === name.test && test.subtest === (name.subtest ?? null));
    return own.length > 0 ? table(columns, own) : empty("History calls it stable on every device");
  };
  return card(
    "Flake rate",
    region(
      visit,
      () => get("/flaky", parameters, visit.signal),
      render,
      () => false,
    ),
  );
}
