import { apiUrl } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, plural, words } from "../core/format.js";
import { card, facts, problem, table } from "./layout.js";
import { pagedRegion } from "./region.js";
import { badge, kernelLink, runUrl, testLink } from "./results.js";

const SHOWN_BYTES = 2 << 20;
const SHOWN_KERNELS = 8;

const pieceUrl = (runId, piece) => apiUrl(`${runUrl(runId)}/evidence/${encodeURIComponent(piece.hash)}`);
const isStored = (piece) => piece?.state === "stored";
const owner = (runId, row) => (row.test == null ? h("span.muted", "outside tests") : testLink(runId, row));

/**
 * Each of these is a card, or nothing where there is nothing to show.
 * @typedef {object} Subject
 * @property {string} runId
 * @property {{test?: string, subtest?: string, iteration?: number}} [of] the whole run without it
 * @property {boolean} [ownPage] the page is that test's, so it need not be named
 * @property {() => boolean} [mayChange]
 */
function listCard(visit, { runId, of = {}, mayChange }, part, title, render, options = {}) {
  return pagedRegion(visit, {
    path: `${runUrl(runId)}/${part}`,
    parameters: () => ({ ...of, ...options.parameters }),
    key: part,
    limit: options.limit ?? 10,
    render: (items) => card(title, render(items)),
    empty: () => null,
    mayChange,
  });
}

/** @param {Subject} subject */
export function findingsCard(visit, subject) {
  const render = (findings) => findingList(findings, !subject.ownPage);
  return listCard(visit, { ...subject, of: { test: subject.of?.test } }, "findings", "Explained", render);
}

export function findingList(findings, named) {
  return h(
    "ul.list.evidence",
    findings.map((finding, index) => findingItem(finding, named, index === 0)),
  );
}

/** @param {import("../core/dom.js").Content} [origin] the run that it is of, in a list that spans runs */
export function findingItem(finding, named, first, origin) {
  const { run_id: runId, reproducer } = finding;
  const download =
    isStored(reproducer) &&
    h("a.button", { href: pieceUrl(runId, reproducer), download: "" }, "Download the reproducer");
  return h(
    "li",
    h(
      "div.spread",
      h(
        "div.cause",
        badge(
          finding.kind === "none" ? "info" : "fail",
          finding.kind === "none" ? "nothing found" : words(finding.kind),
        ),
        finding.kernel && h("strong", kernelLink(finding.kernel)),
        named && [" in ", testLink(runId, finding)],
        origin,
      ),
      download,
    ),
    h("p", finding.summary),
    facts(
      [
        ["Launch", finding.launch_index != null && count(finding.launch_index)],
        ["Compared with", finding.reference],
      ],
      "inline-facts",
    ),
    finding.notes?.split("\n").map((note) => h("p.muted.small", note)),
    text(runId, finding.detail, "Detail", first),
    text(runId, finding.source, "Source", first, finding.kernel),
    missing({ detail: finding.detail, source: finding.source, reproducer }),
  );
}

/** @param {Subject} subject */
export function stacksCard(visit, subject) {
  const item = (stack, index) =>
    h(
      "li",
      h(
        "div",
        !subject.ownPage && [owner(subject.runId, stack), " "],
        stack.api_call ? ["in ", h("strong.mono", stack.api_call)] : "in no OpenCL call that was seen",
        stack.count > 1 && h("span.muted", `, ${plural(stack.count, "time")}`),
      ),
      stack.stack &&
        h(
          "details",
          { open: index === 0 },
          h("summary", { "data-key": `stack ${index}` }, "Stack"),
          h("pre", { tabindex: 0 }, stack.stack),
        ),
    );
  return listCard(visit, subject, "stacks", "Where it died", (stacks) => h("ul.list.evidence", stacks.map(item)));
}

/** @param {Subject} subject @param {"all" | "failed"} which */
export function buildsCard(visit, subject, which) {
  const item = (build, index) => {
    const builder = !(subject.ownPage && build.test === subject.of.test) && [
      h("span.muted", " · built by "),
      owner(subject.runId, build),
    ];
    return programItem(subject.runId, build, builder, { log: index === 0 && hasFailed(build) });
  };
  const render = (builds) => h("ul.list.evidence", builds.map(item));
  return listCard(visit, subject, "builds", which === "all" ? "Programs" : "Failed builds", render, {
    parameters: { which },
  });
}

const hasFailed = (build) => build.error != null || build.in_flight;

/** @param {{log?: boolean, source?: boolean, kernel?: string}} shown the texts to open, and the kernel to mark */
export function programItem(runId, build, origin, shown) {
  const more = build.kernels.length - SHOWN_KERNELS;
  const kernels = build.kernels.slice(0, SHOWN_KERNELS).flatMap((name, index) => [index > 0 && ", ", kernelLink(name)]);
  return h(
    "li",
    h(
      "div",
      hasFailed(build) && badge("fail", build.error_name ?? "never returned"),
      h("strong.mono", kernels.length > 0 ? kernels : build.api_call),
      more > 0 && ` and ${count(more)} more`,
      h("span.muted", ` from ${build.form === "il" ? "IL" : build.form}`),
      origin,
      build.test_count > 1 && h("span.muted", ` and ${plural(build.test_count - 1, "more test")}`),
    ),
    text(runId, build.log, "Build log", shown.log),
    text(runId, build.options, "Options", false),
    text(runId, build.source, build.form === "il" ? "IL" : "Source", shown.source, shown.kernel ?? build.kernels[0]),
    build.form === "binary" && !build.source && h("p.muted.small", "A binary, as from a kernel cache, has no source."),
    missing({ "build log": build.log, options: build.options, source: build.source }),
  );
}

/** @param {Subject} subject */
export function apiErrorsCard(visit, subject) {
  const columns = [
    ["Test", (error) => !subject.ownPage && owner(subject.runId, error)],
    ["Call", (error) => h("span.mono", error.api_call)],
    ["Error", (error) => h("span.mono", error.error_name)],
    ["Times", (error) => count(error.count), "number"],
  ];
  const render = (errors) => table(columns, errors);
  return listCard(visit, subject, "api-errors", "OpenCL calls that returned an error", render, { limit: 20 });
}

/** One line for each reason. */
function missing(pieces) {
  const absent = Object.entries(pieces).filter(([, piece]) => piece && !isStored(piece));
  return [...new Set(absent.map(([, piece]) => piece.why_missing))].map((reason) => {
    const names = absent.filter(([, piece]) => piece.why_missing === reason).map(([name]) => name);
    return h("p.missing", `Missing ${names.join(", ")}: ${reason}.`);
  });
}

function unreachable(cause) {
  throw new Error("The server cannot be reached.", { cause });
}

/** It is fetched when it is first opened. */
function text(runId, piece, title, open, kernel) {
  if (!isStored(piece)) return null;
  const url = pieceUrl(runId, piece);
  const body = h("div");
  const load = async () => {
    const response = piece.size_bytes > SHOWN_BYTES ? null : await fetch(url).catch(unreachable);
    if (response && !response.ok) throw new Error((await response.json()).error);
    if (!response?.headers.get("Content-Type").startsWith("text/")) {
      fill(body, h("a", { href: url, download: "" }, `Download its ${plural(piece.size_bytes, "byte")}`));
      return;
    }
    const block = h("pre", { tabindex: 0 }, withKernelMarked((await response.text()).replaceAll("\0", ""), kernel));
    fill(body, [block, title === "Source" && h("a.small", { href: url }, "As plain text")]);
    const mark = block.querySelector("mark");
    if (mark) block.scrollTop = mark.offsetTop - 60;
  };
  const ontoggle = ({ target }) => {
    if (target.open && !body.querySelector("pre, a")) load().catch((error) => fill(body, problem(error)));
  };
  return h("details", { open, ontoggle }, h("summary", { "data-key": `${title} ${piece.hash}` }, title), body);
}

function withKernelMarked(source, kernel) {
  const found = /^\w+$/.test(kernel ?? "") && new RegExp(`\\b(void\\s+)${kernel}\\s*\\(`).exec(source);
  if (!found) return source;
  const start = found.index + found[1].length;
  return [source.slice(0, start), h("mark", kernel), source.slice(start + kernel.length)];
}
