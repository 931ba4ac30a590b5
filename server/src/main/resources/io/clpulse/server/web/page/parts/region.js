import { get } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { count } from "../core/format.js";
import { news } from "../core/live.js";
import { updateQuery } from "../core/router.js";
import { problem } from "./layout.js";

/**
 * A part of a view that loads its own data, loads it again when there is news, and redraws only on a change.
 * @template Data
 * @param {import("../core/router.js").Visit} visit
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => import("../core/dom.js").Content} render
 * @param {(data: Data) => boolean} mayChange false for data that no news can alter
 */
export function region(visit, load, render, mayChange = () => true) {
  const element = h("div.region", { tabindex: -1 }, h("p.loading", "Loading…"));
  let drawn = null;
  let settled = false;
  let stale = false;
  let resting = false;
  let latest = 0;
  element.show = (data) => {
    // The minute is part of it, since times are shown as "5 min ago".
    const state = JSON.stringify([data, visit.query, new Date().getMinutes()]);
    if (state !== drawn) refill(element, render(data));
    drawn = state;
  };
  element.reload = async () => {
    const request = ++latest;
    const startedMs = performance.now();
    const isWanted = () => request === latest && !visit.signal.aborted;
    element.ariaBusy = "true";
    try {
      const data = await load();
      if (isWanted()) element.show(data);
      settled = !mayChange(data);
    } catch (error) {
      if (!isWanted()) return;
      refill(element, problem(error));
      drawn = null;
      settled = false;
    } finally {
      if (request === latest) {
        element.ariaBusy = null;
        // A server that is slow to answer gets as long a rest.
        resting = true;
        setTimeout(() => {
          resting = false;
          if (stale) refresh();
        }, performance.now() - startedMs);
      }
    }
  };
  const refresh = () => {
    stale = resting || element.ariaBusy !== null;
    if (!stale && !settled && element.isConnected) element.reload();
  };
  element.refresh = refresh;
  news.addEventListener("refresh", refresh, { signal: visit.signal });
  element.reload();
  return element;
}

/**
 * A region over a paged route, with its place kept in the address.
 * @param {object} list
 * @param {string} list.path
 * @param {() => object} [list.parameters]
 * @param {(items: object[], page: object) => import("../core/dom.js").Content} list.render
 * @param {(page: object) => import("../core/dom.js").Content} list.empty
 * @param {string} [list.key] the query parameter for the offset, where a view has several lists
 */
export function pagedRegion(
  visit,
  { path, parameters = () => ({}), render, empty, limit = 50, key = "offset", mayChange },
) {
  const offset = () => Number(visit.query[key] ?? 0);
  const turn = (label, to) => {
    const onclick = () => {
      updateQuery(visit, { [key]: to || null });
      element.reload();
    };
    return h("button", { type: "button", disabled: to == null, onclick }, label);
  };
  const pager = (page) =>
    h(
      "div.pager",
      page.items.length > 0 && h("span.muted", `${count(offset() + 1)} to ${count(offset() + page.items.length)}`),
      turn("Previous", offset() > 0 ? Math.max(0, offset() - limit) : null),
      turn("Next", page.next_offset),
    );
  const element = region(
    visit,
    () => get(path, { ...parameters(), limit, offset: offset() }, visit.signal),
    (page) => [
      page.items.length > 0 ? render(page.items, page) : empty(page),
      (offset() > 0 || page.next_offset != null) && pager(page),
    ],
    mayChange,
  );
  return element;
}
