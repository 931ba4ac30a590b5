import { h } from "./dom.js";

/** The server's templates for other sites: commit, compare and job. */
export const templates = {};

/** A slash stays one, as in "folder/42", unless the value could climb out of the template's path. */
function encode(value) {
  const steps = value.split("/");
  const climbs = steps.some((step) => /^\.{0,2}$/.test(step));
  return climbs ? encodeURIComponent(value) : steps.map(encodeURIComponent).join("/");
}

export const outsideLink = (href, label) => h("a.outside", { href, rel: "noreferrer" }, label);

/** Nothing where the template is not configured, or a value is unknown. */
export function linkOut(name, values, label) {
  if (!templates[name] || Object.values(values).some((value) => value == null || /^\.*$/.test(value))) return null;
  return outsideLink(
    templates[name].replace(/\{(\w+)\}/g, (_, key) => encode(values[key])),
    label,
  );
}

export const commitLink = (run) => linkOut("commit", { revision: run.revision }, "Commit");

export const jobLink = (job) => linkOut("job", { job }, "CI job");

export const compareLink = (before, after) =>
  before?.revision === after?.revision
    ? null
    : linkOut("compare", { from: before?.revision, to: after?.revision }, "Commits between");
