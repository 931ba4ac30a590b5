import { h } from "../core/dom.js";
import { setTitle } from "../core/router.js";

export function heading(title, about) {
  setTitle(title);
  return h("header.heading", h("h1", title), about && h("p.muted", about));
}

export function card(title, content, aside) {
  return h("section.card", title && h("header", h("h2", title), aside), content);
}

/** Says what is absent, and how to get some. */
export function empty(title, hint, command) {
  return h("div.empty", h("strong", title), hint && h("p", hint), command && h("pre", command));
}

/**
 * A column with nothing in it is left out.
 * @template Row
 * @param {[title: string, cell: (row: Row) => import("../core/dom.js").Content, style?: string][]} columns
 * @param {Row[]} rows
 */
export function table(columns, rows) {
  const filled = columns
    .map(([title, cell, style]) => [
      h("th", { scope: "col", class: style }, title),
      ...rows.map((row) => h("td", { class: style }, cell(row))),
    ])
    .filter(([, ...cells]) => cells.some((cell) => cell.childElementCount > 0 || cell.textContent.trim() !== ""));
  const line = (index) =>
    h(
      "tr",
      filled.map((column) => column[index]),
    );
  const body = rows.map((_, index) => line(index + 1));
  return h("div.scroll", { tabindex: 0 }, h("table", h("thead", line(0)), h("tbody", body)));
}

/** Names with their values, less those that have none. */
export function facts(entries, style = "facts") {
  const known = entries.filter(([, value]) => value != null && value !== "" && value !== false);
  return h(
    `dl.${style}`,
    known.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** @param {[label: string, href: string, current: boolean][]} entries */
export function tabs(label, entries) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    entries.map(([name, href, current]) => h("a", { href, "aria-current": current && "page" }, name)),
  );
}

export function problem(error) {
  return h("p.problem", { role: "alert" }, error.message);
}

/** Things on one line with dots between them, less those that are absent. */
export function dotted(...things) {
  return things.filter(Boolean).flatMap((thing, index) => (index > 0 ? [" · ", thing] : [thing]));
}

/** The first few of some things, and the rest behind a word. */
export function firstAndRest(things, most, key) {
  return [
    things.slice(0, most),
    things.length > most &&
      h("details", h("summary", { "data-key": key }, `and ${things.length - most} more`), things.slice(most)),
  ];
}
