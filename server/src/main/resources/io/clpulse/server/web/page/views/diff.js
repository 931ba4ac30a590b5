import { get, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, change, count, duration, laneName, moment, revisionOf, words } from "../core/format.js";
import { navigate } from "../core/router.js";
import { card, empty, facts, heading, table } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { badge, excerpt, runLink, testLink, testName } from "../parts/results.js";

const SHOWN_RUNS = 4;

export function diffView(visit) {
  const { before, after, kind } = visit.query;
  const changes = () =>
    pagedRegion(visit, {
      path: "/diff",
      parameters: () => ({ before, after, kind }),
      limit: kind ? 100 : 20,
      render: (items, diff) => [
        sides(visit, diff),
        Object.keys(diff.totals).map((name) => kindCard(visit, diff, name, items)),
        diff.setup.map(setupCard),
      ],
      empty: (diff) => [
        sides(visit, diff),
        card(null, empty("No differences", "Every test has the same status, and no time changed by 10% or more.")),
        diff.setup.map(setupCard),
      ],
      mayChange: () => false,
    });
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

function chooser(visit) {
  const suggestions = h("datalist", { id: "sides" });
  const suggest = ({ items }) => {
    const ended = items.filter((run) => run.ending);
    const revisions = [...new Set(ended.map((run) => run.revision).filter(Boolean))];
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
  get("/runs", { limit: 100 }, visit.signal).then(suggest, () => suggestions.remove());
  const field = (name, placeholder, required) =>
    h(
      "label",
      name,
      h("input", { name, list: "sides", value: visit.query[name], placeholder, required, autocomplete: "off" }),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    navigate(withQuery("/diff", Object.fromEntries(new FormData(event.target))));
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
  const side = (runs) => [
    runs.slice(0, SHOWN_RUNS).map(describe),
    runs.length > SHOWN_RUNS && `and ${count(runs.length - SHOWN_RUNS)} more`,
  ];
  const totals = Object.entries(diff.totals).map(([kind, total]) =>
    h("a", { href: kindUrl(visit, kind) }, badge(kind, `${count(total)} ${words(kind)}`)),
  );
  return card(
    null,
    facts([
      ["Before", side(diff.before)],
      ["After", side(diff.after)],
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

function kindCard(visit, diff, kind, items) {
  const rows = items.filter((item) => item.kind === kind);
  if (rows.length === 0) return null;
  const test = (row) => {
    const runs = kind === "missing" ? diff.before : diff.after;
    const inLane = runs.filter((run) => runs.length === 1 || (run.suite === row.suite && run.device === row.device));
    const name = inLane.length === 1 ? testLink(inLane[0].run_id, row) : h("span.mono", testName(row));
    return [row.test && name, runs.length > 1 && h("div.muted.small", laneName(row)), excerpt(row.message)];
  };
  const status = (symbol) => (symbol ? badge(symbol) : h("span.muted", "absent"));
  const columns =
    kind === "slower" || kind === "faster" || kind === "uncertain_time"
      ? [
          ["Test", test],
          ["Series", (row) => h("span.mono", row.series)],
          ["Before", (row) => duration(row.before_ns), "number"],
          ["After", (row) => duration(row.after_ns), "number"],
          ["Change", (row) => change(row.before_ns, row.after_ns), "number"],
          ["Samples", (row) => `${count(row.before_samples)}, ${count(row.after_samples)}`, "number"],
        ]
      : [
          ["Test", test],
          ["Before", (row) => status(row.before), "tight"],
          ["After", (row) => status(row.after), "tight"],
        ];
  const all =
    !visit.query.kind &&
    diff.totals[kind] > rows.length &&
    h("a", { href: kindUrl(visit, kind) }, `All ${count(diff.totals[kind])}`);
  return card(capital(words(kind)), table(columns, rows), all);
}
