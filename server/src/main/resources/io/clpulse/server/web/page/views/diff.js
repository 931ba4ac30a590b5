import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import {
  capital,
  change,
  count,
  distinct,
  duration,
  laneName,
  moment,
  percent,
  revisionOf,
  words,
} from "../core/format.js";
import { compareLink } from "../core/links.js";
import { navigate } from "../core/router.js";
import { card, empty, facts, firstAndRest, heading, table } from "../parts/layout.js";
import { paging, region } from "../parts/region.js";
import { badge, excerpt, lanesUrl, runLink, testLink, testName } from "../parts/results.js";

const SHOWN_RUNS = 4;

export function diffView(visit) {
  const { before, after, kind } = visit.query;
  const changes = () => {
    const place = paging(visit, () => list, "offset", 100);
    // The slice is of each kind, so only a list of one kind has pages.
    const load = () =>
      get("/diff", { before, after, kind, ...(kind ? place.parameters() : { limit: 20 }) }, visit.signal);
    const render = (diff) => [
      sides(visit, diff),
      diff.items.length > 0
        ? [
            Object.keys(diff.totals).map((name) => kindCard(visit, diff, name)),
            kind && place.pager({ ...diff, total: diff.totals[kind] }),
          ]
        : card(null, (kind && place.pastTheEnd(true)) || nothingListed(visit, diff)),
      diff.setup.map(setupCard),
    ];
    const refused = (error) => card(null, empty(capital(error.message), "Name the sides above."));
    const list = region(visit, load, render, (diff) => diff.not_run.length > 0, refused);
    return list;
  };
  return [
    heading("Diff", "Each side is a run, or all runs of a revision, job, branch or device."),
    card(null, chooser(visit)),
    after
      ? changes()
      : card(
          null,
          empty("Choose what to compare", [
            "Or start with ",
            h("a", { href: "/diff?after=latest" }, "the latest build against the one before it"),
            ".",
          ]),
        ),
  ];
}

function nothingListed(visit, diff) {
  if (Object.keys(diff.totals).length > 0) {
    return empty("No difference of this kind", h("a", { href: kindUrl(visit, null) }, "Show all kinds"));
  }
  const threshold = `${percent(diff.threshold)} or more, or by ${percent(2 * diff.threshold)} for a test's duration and where a side has under three samples`;
  return empty(
    diff.not_run.length > 0 ? "No differences in the lanes that ran" : "No differences",
    `Every test has the same status, and no time changed beyond its noise by ${threshold}.`,
  );
}

function chooser(visit) {
  const suggestions = h("datalist", { id: "sides" });
  const suggest = ({ items }) => {
    const ended = items.filter((run) => run.ending);
    const revisions = distinct(ended.map((run) => run.revision).filter(Boolean));
    suggestions.append(
      ...revisions.map((revision) => h("option", { value: `revision:${revision}` })),
      ...ended.map((run) =>
        h(
          "option",
          { value: `run:${run.run_id}` },
          `${laneName(run)}, ${revisionOf(run)}, ${moment(run.last_event_at)}`,
        ),
      ),
    );
  };
  const suggestDevices = ({ items }) =>
    suggestions.append(
      ...distinct(items.map((lane) => lane.device)).map((device) => h("option", { value: `device:${device}` })),
    );
  // Without suggestions, the sides can still be typed.
  Promise.allSettled([
    get("/runs", { limit: 100 }, visit.signal).then(suggest),
    get("/lanes", { limit: 1000 }, visit.signal).then(suggestDevices),
  ]);
  const field = (name, placeholder, required) =>
    h(
      "label",
      name,
      h("input", { name, list: "sides", value: visit.query[name], placeholder, required, autocomplete: "off" }),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    navigate(
      withQuery(
        "/diff",
        Object.fromEntries([...new FormData(event.target)].map(([name, side]) => [name, side.trim()])),
      ),
    );
  };
  return h(
    "form.fields",
    { onsubmit },
    field("before", "What came before", false),
    field("after", "A run, a revision, or latest", true),
    h("button.primary", "Compare"),
    suggestions,
  );
}

function sides(visit, diff) {
  const describe = (run) =>
    h(
      "div",
      badge(run.outcome),
      runLink(run),
      h("span.muted", ` ${laneName(run)}`, run.driver_version && `, driver ${run.driver_version}`),
    );
  const side = (name) => firstAndRest(diff[name].map(describe), SHOWN_RUNS, name);
  const totals = Object.entries(diff.totals).map(([kind, total]) =>
    h("a", { href: kindUrl(visit, kind) }, badge(kind, `${count(total)} ${words(kind)}`)),
  );
  return card(
    null,
    facts([
      ["Before", side("before")],
      ["After", side("after")],
      [
        "Not run yet",
        diff.not_run.length > 0 &&
          firstAndRest(
            diff.not_run.map((lane) => h("div", laneName(lane))),
            SHOWN_RUNS,
            "not run",
          ),
      ],
      ["Commits", compareLink(diff.before[0], diff.after[0])],
      [
        "Changes",
        totals.length > 0 && [totals, visit.query.kind && h("a", { href: kindUrl(visit, null) }, "Show all kinds")],
      ],
    ]),
  );
}

function setupCard(lane) {
  const value = (row, text) =>
    text == null ? h("span.muted", row.kind === "extension" ? "absent" : "unset") : h("span.mono", text);
  const columns = [
    ["What", (row) => row.kind, "tight"],
    ["Name", (row) => h("span.mono", row.name)],
    ["Before", (row) => value(row, row.before)],
    ["After", (row) => value(row, row.after)],
  ];
  return card(`The driver's setup changed: ${laneName(lane)}`, table(columns, lane.changes));
}

const kindUrl = ({ query }, kind) => withQuery("/diff", { before: query.before, after: query.after, kind });

function kindCard(visit, diff, kind) {
  const rows = diff.items.filter((item) => item.kind === kind);
  if (rows.length === 0) return null;
  const test = (row) => {
    const runs = kind === "missing" ? diff.before : diff.after;
    const inLane = runs.filter((run) => runs.length === 1 || (run.suite === row.suite && run.device === row.device));
    const name =
      inLane.length === 1
        ? testLink(inLane[0].run_id, row)
        : h("a.mono", { href: lanesUrl(row, row.suite) }, testName(row));
    return [row.test && name, runs.length > 1 && h("div.muted.small", laneName(row)), excerpt(row.message)];
  };
  const status = (symbol) => (symbol ? badge(symbol) : h("span.muted", "absent"));
  const columns =
    kind === "slower" || kind === "faster" || kind === "uncertain_time"
      ? [
          ["Test", test, "name"],
          ["Series", (row) => h("span.mono", row.series)],
          ["Before", (row) => duration(row.before_ns), "number"],
          ["After", (row) => duration(row.after_ns), "number"],
          ["Change", (row) => change(row.before_ns, row.after_ns), "number"],
          ["Samples", (row) => `${count(row.before_samples)}, ${count(row.after_samples)}`, "number"],
        ]
      : [
          ["Test", test, "name"],
          ["Before", (row) => status(row.before), "tight"],
          ["After", (row) => status(row.after), "tight"],
        ];
  const all =
    !visit.query.kind &&
    diff.totals[kind] > rows.length &&
    h("a", { href: kindUrl(visit, kind) }, `All ${count(diff.totals[kind])}`);
  return card(capital(words(kind)), table(columns, rows), all);
}
