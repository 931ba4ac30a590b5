import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { news } from "../core/live.js";
import { updateQuery } from "../core/router.js";

const TYPING_PAUSE_MS = 200;

/** Controls that keep their values in the address, and reload a region from its first page when they change. */
export function filters(visit, target, ...controls) {
  let timer;
  const oninput = ({ target: control }) => {
    clearTimeout(timer);
    updateQuery(visit, { [control.name]: control.value, [target.offsetKey ?? "offset"]: null });
    timer = setTimeout(() => target.reload(), control.type === "search" ? TYPING_PAUSE_MS : 0);
  };
  return h("div.filters", { oninput }, controls);
}

export function searchBox(visit, hint) {
  const value = visit.query.search;
  return h("input", { type: "search", name: "search", placeholder: `${hint}  ( / )`, "aria-label": hint, value });
}

/** @param {[value: string, label: string][]} options the first is the choice of an address that names none */
export function choice(visit, name, options) {
  const chosen = visit.query[name] ?? "";
  const all = chosen === "" || options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return h(
    "select",
    { name, "aria-label": name },
    all.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** A choice of suite and one of device. They fill as lanes become known. */
export function laneChoices(visit) {
  const lanes = get("/lanes", { limit: 1000 }, visit.signal);
  return ["suite", "device"].map((name) => {
    const select = choice(visit, name, [["", `All ${name}s`]]);
    const add = ({ [name]: value }) => {
      const options = [...select.options];
      if (options.some((option) => option.value === value)) return;
      select.add(
        h("option", { value }, value),
        options.find((option) => option.value > value),
      );
    };
    lanes.then(
      ({ items }) => items.forEach(add),
      () => select.append(h("option", { disabled: true }, "The list did not load")),
    );
    // A run learns its lane as it goes, so an open one may still be "unknown".
    const onRun = ({ detail: run }) => (run.ending || run[name] !== "unknown") && add(run);
    news.addEventListener("run", onRun, { signal: visit.signal });
    return select;
  });
}
