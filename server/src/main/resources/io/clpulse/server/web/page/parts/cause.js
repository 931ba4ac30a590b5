import { h } from "../core/dom.js";
import { count, gist } from "../core/format.js";
import { empty, table } from "./layout.js";
import { pagedRegion } from "./region.js";
import { badge, markBadge, testName } from "./results.js";

/**
 * A cause as one line that opens.
 * @param {import("../core/dom.js").Content} aside at the end of the line
 */
export function causeDetails(cause, open, aside, content) {
  const others = cause.test_count > 1 && ` and ${count(cause.test_count - 1)} more`;
  return h(
    "details.group",
    { open },
    h(
      "summary",
      { "data-key": cause.id },
      h("span.marks", cause.status !== "incomplete" && markBadge(cause.mark), badge(cause.status)),
      h(
        "span.cause",
        h("span.mono.line", gist(cause)),
        h("span.muted.small.line", testName(cause.tests[0]), others, cause.location && ` · ${cause.location}`),
      ),
      aside,
    ),
    cause.message && h("pre", { tabindex: 0 }, cause.message),
    content,
  );
}

/**
 * Gives, for a cause that lists only its first tests, the way to all of them. Each such list loads when it is opened, and
 * outlasts the redrawing of its cause.
 */
export function allTestsOf(visit, path, parameters, columns) {
  const lists = new Map();
  return (cause) => {
    if (!lists.has(cause.id)) lists.set(cause.id, h("div"));
    const holder = lists.get(cause.id);
    const ontoggle = ({ target }) => {
      if (!target.open || holder.hasChildNodes()) return;
      holder.append(
        pagedRegion(visit, {
          path,
          parameters: () => ({ ...parameters, cause: cause.id }),
          key: `cause-${cause.id}`,
          render: (tests) => table(columns, tests),
          empty: () => empty("No test fails so any more"),
        }),
      );
    };
    const summary = h("summary", { "data-key": `all ${cause.id}` }, `All ${count(cause.test_count)} tests`);
    return h("details.padded", { ontoggle }, summary, holder);
  };
}
