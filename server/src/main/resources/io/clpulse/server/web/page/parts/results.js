import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, count, duration, moment, plural, revisionOf, sum, words } from "../core/format.js";

/** The colour of each status, outcome and mark. What is not listed is never shown as good. */
const TONES = {
  bad: [
    "fail",
    "crash",
    "timeout",
    "unexpected_pass",
    "failed",
    "failure",
    "new",
    "new_failure",
    "broken",
    "open",
    "slower",
  ],
  good: ["pass", "warn", "passed", "fixed", "resolved", "faster"],
  quiet: [
    "skip",
    "disabled",
    "expected_fail",
    "known",
    "stable",
    "muted",
    "acknowledged",
    "info",
    "added",
    "stored",
    "replaced",
  ],
  flaky: ["flaky", "new_flake"],
  busy: ["running", "waiting", "sending"],
  absent: ["awaited"],
};
export const STATUSES = [
  ...["crash", "timeout", "fail", "unexpected_pass", "incomplete", "not_run"],
  ...["expected_fail", "warn", "pass", "skip", "disabled"],
];

export function toneOf(symbol) {
  return Object.keys(TONES).find((tone) => TONES[tone].includes(symbol)) ?? "unsure";
}

export function badge(symbol, label = words(symbol)) {
  return h(`span.badge.${toneOf(symbol)}`, label);
}

/** One square of a grid or history. Its mark tells the tone without colour. */
export function cell(symbol, title, href, attributes) {
  const role = href ? {} : title ? { role: "img" } : { "aria-hidden": "true" };
  return h(`${href ? "a" : "span"}.cell.${toneOf(symbol)}`, {
    href,
    title,
    "aria-label": title,
    ...role,
    ...attributes,
  });
}

export function time(iso) {
  return iso && h("time", { datetime: iso, title: moment(iso) }, ago(iso));
}

export const runUrl = (runId) => `/runs/${encodeURIComponent(runId)}`;

export function testUrl(runId, { test, subtest }, iteration) {
  return withQuery(`${runUrl(runId)}/test`, { test, subtest, iteration });
}

export function runLink(run) {
  return h("a.mono.revision", { href: runUrl(run.run_id), title: run.revision }, revisionOf(run));
}

/** Takes a side of a diff. A run stands for its revision, else its position, else its job. */
export const buildUrl = (of) => withQuery("/build", { of });

export function buildLink(run) {
  return h("a.mono.revision", { href: buildUrl(`run:${run.run_id}`), title: run.revision }, revisionOf(run));
}

export const lanesUrl = ({ test, subtest }, suite) => withQuery("/test", { test, subtest, suite });

export const kernelLink = (name) => h("a.mono", { href: withQuery("/kernel", { name }) }, name);

const MARKS = {
  new: "Nothing excuses it, so it fails the gate",
  known: "It was expected, or failed in the same way before",
  flaky: "It passes and fails with no change to explain it",
  unmarked: "Its run is not judged yet, or was judged before failures had marks",
};

export function markBadge(mark) {
  return h("span", { title: MARKS[mark ?? "unmarked"] }, badge(mark ?? "unmarked"));
}

export function testName({ test, subtest }) {
  return [test, subtest != null && h("span.subtest", ` › ${subtest}`)];
}

export function testLink(runId, row, iteration) {
  return h("a.mono", { href: testUrl(runId, row, iteration) }, testName(row));
}

export function excerpt(message) {
  return message && h("span.excerpt", { title: message.slice(0, 1000) }, message.slice(0, 300));
}

const present = (counts) => STATUSES.filter((status) => counts[status] > 0);

export const total = (counts) => sum(Object.values(counts));

/** Verdicts by status, with the part that is still to come left empty. */
export function countsBar(counts, planned) {
  const parts = present(counts).map((status) => h(`span.${toneOf(status)}`, { style: { flexGrow: counts[status] } }));
  const waiting = (planned ?? 0) - total(counts);
  return h("div.bar", { "aria-hidden": "true" }, parts, waiting > 0 && h("span", { style: { flexGrow: waiting } }));
}

/** @param {Record<string, number>} [tests] by status, where some ran more than once */
export function countsText(counts, href, tests) {
  const part = (status) => {
    const among = tests?.[status] < counts[status] ? ` in ${plural(tests[status], "test")}` : "";
    const text = `${count(counts[status])} ${words(status)}${among}`;
    return h(`${href ? "a" : "span"}.${toneOf(status)}`, { href: href?.(status) }, text);
  };
  return h("span.counts", total(counts) === 0 ? h("span.quiet", "no verdicts") : present(counts).map(part));
}

/** When its events began, which a version 7 UUID tells. A log's own start may be days before it is read. */
function openedAtMs(run) {
  const time = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(run.run_id);
  return time ? Number.parseInt(time[1] + time[2], 16) : Date.parse(run.started_at);
}

/** How far a running run has got, and how long the rest will take at its pace so far. */
export function progressText(run) {
  const done = total(run.test_counts);
  if (!run.planned_tests || done > run.planned_tests) return `${plural(done, "verdict")} so far`;
  const elapsedMs = Date.parse(run.last_event_at) - openedAtMs(run);
  const leftSeconds = Math.ceil((elapsedMs / 1000 / done) * (run.planned_tests - done));
  const eta = Number.isFinite(leftSeconds) && leftSeconds > 0 ? `, about ${duration(leftSeconds * 1e9)} left` : "";
  return `${count(done)} of ${count(run.planned_tests)}${eta}`;
}
