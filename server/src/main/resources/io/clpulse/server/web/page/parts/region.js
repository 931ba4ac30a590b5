import { get } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { count, moment } from "../core/format.js";
import { news } from "../core/live.js";
import { returnToPlace } from "../core/place.js";
import { updateQuery } from "../core/router.js";
import { empty as emptyNote, problem } from "./layout.js";

/**
 * A part of a view that loads its own data, loads it again when there is news, and redraws only on a change.
 * @template Data
 * @param {import("../core/router.js").Visit} visit
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => import("../core/dom.js").Content} render
 * @param {(data: Data) => boolean} mayChange false for data that no news can alter
 * @param {(error: Error) => import("../core/dom.js").Content} refused for a request that the server finds wrong
 */
export function region(visit, load, render, mayChange = () => true, refused = problem) {
  const element = h("div.region", { tabindex: -1 }, h("p.loading", "Loading…"));
  const oldNote = h("p.old", { role: "status" });
  let loadedAt = null;
  let drawn = null;
  let settled = false;
  let stale = false;
  let resting = false;
  let latest = 0;
  element.show = (data) => {
    // The minute is part of it, since times are shown as "5 min ago".
    const state = JSON.stringify([data, visit.query, new Date().getMinutes()]);
    if (state !== drawn) refill(element, () => render(data));
    drawn = state;
  };
  const fail = (error) => {
    const isRefusal = error.status >= 400 && error.status < 500 && error.status !== 429;
    if (isRefusal || drawn === null) {
      refill(element, isRefusal ? refused(error) : problem(error));
      drawn = null;
    } else if (element.textContent !== "") {
      oldNote.textContent = `As of ${moment(loadedAt)}, and may be old. ${error.message}`;
      element.prepend(oldNote);
    }
  };
  element.reload = async () => {
    const request = ++latest;
    const startedMs = performance.now();
    const isWanted = () => request === latest && !visit.signal.aborted;
    element.ariaBusy = "true";
    try {
      const data = await load();
      if (isWanted()) {
        oldNote.remove();
        element.show(data);
        loadedAt = new Date();
      }
      settled = !mayChange(data);
    } catch (error) {
      if (!isWanted()) return;
      fail(error);
      settled = false;
    } finally {
      if (request === latest) {
        element.ariaBusy = null;
        returnToPlace();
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
  element.forget = () => {
    drawn = null;
  };
  news.addEventListener("refresh", refresh, { signal: visit.signal });
  element.reload();
  return element;
}

/**
 * The place in a paged list, kept in the address.
 * @param {() => HTMLElement} list the region to reload, and to scroll to
 * @param {number} start the offset of an address that names none
 */
export function paging(visit, list, key, limit, start = 0) {
  const offset = () => {
    const asked = Number(visit.query[key] ?? start);
    return Number.isInteger(asked) && asked >= 0 && asked < 2 ** 31 ? asked : start;
  };
  const turn = (label, to) => {
    const onclick = async () => {
      updateQuery(visit, { [key]: to === start ? null : to });
      await list().reload();
      if (list().getBoundingClientRect().top < 0) list().scrollIntoView();
    };
    return h("button", { type: "button", disabled: to == null, "data-key": `${key} ${label}`, onclick }, label);
  };
  return {
    parameters: () => ({ limit, offset: offset() }),
    /** Nothing for a list of one page. */
    pager: ({ items, next_offset: next, total }) =>
      (offset() > 0 || next != null) &&
      h(
        "div.pager",
        h("span.muted", `${count(offset() + 1)} to ${count(offset() + items.length)}`, total && ` of ${count(total)}`),
        turn("Previous", offset() > 0 ? Math.max(0, offset() - limit) : null),
        turn("Next", next),
      ),
    /** For a pager of the caller's own. */
    turn,
    offset,
    /** Nothing unless the page is empty because the list ends before it. */
    pastTheEnd: (isEmpty) =>
      isEmpty && offset() > 0 && emptyNote("The list ends before this page", turn("Go to its start", 0)),
  };
}

/**
 * A region over a paged route.
 * @param {object} list
 * @param {string} list.path
 * @param {() => object} [list.parameters]
 * @param {(items: object[], page: object) => import("../core/dom.js").Content} list.render
 * @param {(page: object) => import("../core/dom.js").Content} list.empty
 * @param {string} [list.key] the query parameter for the offset, where a view has several lists
 * @param {(page: object) => object} [list.arrange] changes a page before it is drawn
 */
export function pagedRegion(
  visit,
  { path, parameters = () => ({}), render, empty, limit = 50, key = "offset", start, mayChange, refused, arrange },
) {
  const place = paging(visit, () => element, key, limit, start);
  const element = region(
    visit,
    () => get(path, { ...parameters(), ...place.parameters() }, visit.signal).then(arrange),
    (page) =>
      page.items.length > 0 ? [render(page.items, page), place.pager(page)] : place.pastTheEnd(true) || empty(page),
    mayChange,
    refused,
  );
  element.offsetKey = key;
  return element;
}
