import { withQuery } from "./api.js";
import { fill, h } from "./dom.js";
import { enterPlace, returnToPlace } from "./place.js";

/**
 * One visit to a view.
 * @typedef {object} Visit
 * @property {(string | undefined)[]} parts what the route's pattern captured
 * @property {Record<string, string>} query
 * @property {AbortSignal} signal aborts when the user leaves
 */

let routes = [];
let leaving = new AbortController();
let shown = null;

/** @param {[RegExp, (visit: Visit) => import("./dom.js").Content][]} table */
export function startRouter(table) {
  routes = table;
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (link && !modified && !link.pathname.startsWith("/api/")) {
      event.preventDefault();
      navigate(link.href);
    }
  });
  addEventListener("popstate", () => shown !== location.pathname + location.search && show());
  show();
}

export function navigate(url) {
  history.pushState(null, "", url);
  show();
  scrollTo(0, 0);
  document.getElementById("view").focus({ preventScroll: true });
}

/** Changes the visit's query and the address with it, so that a filtered view can be shared. */
export function updateQuery(visit, changes) {
  Object.assign(visit.query, changes);
  history.replaceState(history.state, "", withQuery(location.pathname, visit.query));
  shown = location.pathname + location.search;
}

export function setTitle(title) {
  document.title = `${title} · clpulse`;
}

function show() {
  enterPlace();
  leaving.abort();
  leaving = new AbortController();
  shown = location.pathname + location.search;
  const section = `/${location.pathname.split("/")[1]}`;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.pathname === section ? "page" : null;
  }
  const [pattern, view] = routes.find(([candidate]) => candidate.test(location.pathname)) ?? [/^/, missingView];
  const visit = {
    parts: pattern.exec(location.pathname).slice(1),
    query: Object.fromEntries(new URLSearchParams(location.search)),
    signal: leaving.signal,
  };
  fill(document.getElementById("view"), view(visit));
  returnToPlace();
}

function missingView() {
  setTitle("No such page");
  return [h("h1", "No such page"), h("p", h("a", { href: "/" }, "Go to the overview"))];
}
