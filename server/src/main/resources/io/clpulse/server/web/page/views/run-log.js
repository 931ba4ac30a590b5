import { apiUrl, command, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { updateQuery } from "../core/router.js";
import { searchBox } from "../parts/filters.js";
import { card, empty } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { runUrl } from "../parts/results.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODES = /\u001b\[[0-9;]*[A-Za-z]/g;
const MOST_MARKS = 2000;

/** A passage of the log. Its end follows a running test, and stands still once the user has scrolled up. */
export function rawLog(visit, run) {
  const path = `${runUrl(run.run_id)}/log`;
  const text = h("pre.log", { tabindex: 0, role: "log", "aria-live": "off", "aria-label": "Raw log", hidden: true });
  const box = searchBox(visit, "Find in the log");
  const { query } = visit;
  let shown = null;
  let match = 0;
  const go = (place) => {
    updateQuery(visit, { before: null, after: null, search: null, ...place });
    shown = null;
    passage.forget();
    passage.reload();
  };
  const turn = (label, place, enabled) =>
    h("button", { type: "button", disabled: !enabled, onclick: () => go(place) }, label);
  const showMatch = (index) => {
    const marks = text.querySelectorAll("mark");
    marks[match]?.classList.remove("current");
    match = index;
    marks[match]?.classList.add("current");
    if (marks[match]) text.scrollTop = marks[match].offsetTop - 60;
    return marks[match] !== undefined;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const search = box.value.trim();
    if (search !== query.search) go({ search });
    else if (!showMatch(match + 1)) go({ search, after: shown?.later });
  };
  const draw = (page) => {
    const isFirst = shown === null;
    shown = page;
    fill(text, withMarks(page.text.replace(COLOUR_CODES, ""), query.search));
    text.hidden = page.text === "";
    if (isFirst || isFollowing()) text.scrollTop = query.after != null || query.search ? 0 : text.scrollHeight;
    if (isFirst) showMatch(0);
  };
  const isFollowing = () => query.before == null && query.after == null && !query.search;
  const load = async () => {
    const atEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 20;
    if (shown?.text && !(isFollowing() && atEnd)) return { ...shown, held: !run.settled };
    return get(path, { before: query.before, after: query.after, find: query.search }, visit.signal);
  };
  const render = (page) => {
    if (!page.held && (shown === null || page.text !== shown.text)) draw(page);
    if (page.text === "" && isFollowing()) {
      const hint = "A failure's own output is on its test's page. The whole log is kept by:";
      return empty("No log is kept for this run", hint, command("exec -- ./my_test"));
    }
    return [
      page.text === "" && empty(query.search ? "The log has no such text from here on" : "The log has nothing here"),
      h(
        "div.pager",
        page.held && h("span.muted", "Paused while you read"),
        h("a", { href: apiUrl(`${path}.txt`), download: `${run.run_id}.log` }, "Download the whole log"),
        turn("Earlier", { before: page.earlier }, page.earlier != null),
        turn("Later", { after: page.later }, page.later != null),
        turn("To the end", {}, !isFollowing() || page.held),
      ),
    ];
  };
  const passage = region(visit, load, render, () => !run.settled);
  return card("Raw log", [h("form.filters", { onsubmit }, box, h("button", "Find next")), text, passage]);
}

function withMarks(text, search) {
  if (!search) return text;
  const pieces = text.split(
    new RegExp(`(${search.replace(/[^\w\s]/g, (sign) => (sign < "\x7f" ? `\\${sign}` : sign))})`, "i"),
  );
  const marked = pieces.slice(0, 2 * MOST_MARKS).map((piece, index) => (index % 2 ? h("mark", piece) : piece));
  return [marked, pieces.slice(2 * MOST_MARKS).join("")];
}
