import { h } from "../core/dom.js";
import { filters, searchBox } from "../parts/filters.js";
import { card, empty, heading } from "../parts/layout.js";
import { pagedRegion } from "../parts/region.js";
import { buildUrl, excerpt, kernelLink, lanesUrl, testLink, testName } from "../parts/results.js";
import { runTable } from "../parts/run-table.js";

const asTest = ({ name, subtest }) => ({ test: name, subtest });

const KINDS = {
  tests: ["Tests", (hit) => h("a.mono", { href: lanesUrl(asTest(hit)) }, testName(asTest(hit)))],
  kernels: ["Kernels", (hit) => kernelLink(hit.name)],
  revisions: ["Revisions", (hit) => h("a.mono", { href: buildUrl(`revision:${hit.name}`) }, hit.name)],
  messages: ["Messages", (hit) => [testLink(hit.run_id, asTest(hit)), excerpt(hit.message)]],
};

export function searchView(visit) {
  const results = h("div");
  let leaving = new AbortController();
  const show = () => {
    leaving.abort();
    leaving = new AbortController();
    const own = { ...visit, signal: AbortSignal.any([visit.signal, leaving.signal]) };
    const search = visit.query.search?.trim();
    results.replaceChildren(
      ...(search ? cards(own, search) : [empty("Type a test, kernel, message, revision or run")]),
    );
  };
  const reload = () => {
    for (const key of [...Object.keys(KINDS), "runs"]) delete visit.query[key];
    show();
  };
  show();
  return [
    heading("Search", "Every word must occur. Tests, kernels and messages are those of each lane's latest builds."),
    card(null, filters(visit, { reload }, searchBox(visit, "Search everything"))),
    results,
  ];
}

function cards(visit, search) {
  const list = (key, title, path, parameters, render) =>
    card(
      title,
      pagedRegion(visit, {
        path,
        parameters: () => ({ search, ...parameters }),
        key,
        limit: 8,
        render,
        empty: () => h("p.muted.padded", "None"),
        mayChange: () => false,
      }),
    );
  const hits = Object.entries(KINDS).map(([among, [title, link]]) =>
    list(among, title, "/search", { among }, (items) =>
      h(
        "ul.list",
        items.map((hit) => h("li", link(hit))),
      ),
    ),
  );
  return [h("div.columns.pairs", hits), list("runs", "Runs", "/runs", {}, runTable)];
}
