import { apiUrl, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { updateQuery } from "../core/router.js";
import { card, empty } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { runUrl } from "../parts/results.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODES = /\u001b\[[0-9;]*[A-Za-z]/g;

/** The end of the log, which follows a running test unless the user has scrolled up. */
export function rawLog(visit, run) {
  const path = `${runUrl(run.run_id)}/log`;
  const text = h("pre.log", { tabindex: 0, "aria-label": "Raw log" });
  const turn = (label, before, enabled) => {
    const onclick = () => {
      updateQuery(visit, { before });
      text.textContent = "";
      tail.reload();
    };
    return h("button", { type: "button", disabled: !enabled, onclick }, label);
  };
  const render = (page) => {
    const atEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 20;
    text.textContent = page.text.replace(COLOUR_CODES, "");
    text.hidden = page.text === "";
    if (atEnd) text.scrollTop = text.scrollHeight;
    if (text.hidden) {
      const hint = "A failure's own output is on its test's page. The whole log is kept by:";
      return empty("No log is kept for this run", hint, "clpulse exec -- ./my_test");
    }
    return h(
      "div.pager",
      h("a", { href: apiUrl(`${path}.txt`), download: `${run.run_id}.log` }, "Download the whole log"),
      turn("Earlier", page.earlier, page.earlier != null),
      turn("To the end", null, visit.query.before != null),
    );
  };
  const load = () => get(path, { before: visit.query.before }, visit.signal);
  const tail = region(visit, load, render, () => !run.settled);
  text.hidden = true;
  return card("Raw log", [text, tail]);
}
