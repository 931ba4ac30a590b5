const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const count = (number) => number.toLocaleString("en");

export const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;

export const words = (symbol) => symbol.replaceAll("_", " ");

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const percent = (fraction) => `${threeDigits.format(Math.round(fraction * 1000) / 10)}%`;

export const change = (before, after) => `${after >= before ? "+" : "−"}${percent(Math.abs(after / before - 1))}`;

export const moment = (iso) => dateTime.format(new Date(iso));

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function duration(ns) {
  if (ns == null) return "";
  const seconds = Math.round(ns / 1e9);
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
  if (seconds >= 120) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const [scale, unit] = TIME_UNITS.find(([least]) => Math.abs(ns) >= least) ?? TIME_UNITS.at(-1);
  return ns === 0 ? "0" : `${threeDigits.format(ns / scale)} ${unit}`;
}

export function quantity(value, unit) {
  if (value == null) return "";
  return unit === "ns" ? duration(value) : `${threeDigits.format(value)} ${unit}`;
}

export function ago(iso) {
  const minutes = Math.round((Date.now() - Date.parse(iso)) / 60_000);
  if (Math.abs(minutes) < 1) return "just now";
  if (minutes < 0 || minutes >= 7 * 24 * 60) return moment(iso);
  if (minutes < 60) return relative.format(-minutes, "minute");
  return minutes < 48 * 60
    ? relative.format(-Math.round(minutes / 60), "hour")
    : relative.format(-Math.round(minutes / (24 * 60)), "day");
}

/** A timing series's name and sizes. */
export const seriesName = (series) => [series.name, workSize(series)].filter(Boolean).join(" ");

/** A run's revision, position or id: the first that it has. Long commit hashes are cut as git cuts them. */
export function revisionOf(run) {
  const revision = run.revision?.replace(/^([0-9a-f]{12})[0-9a-f]{20,}$/, "$1");
  return revision ?? (run.position == null ? `run ${run.run_id.slice(-8)}` : `#${run.position}`);
}

export const laneName = ({ suite, device }) => (device === "unknown" ? suite : `${suite} on ${device}`);

export function workSize(launch) {
  if (launch.global_size)
    return launch.local_size ? `${launch.global_size} / ${launch.local_size}` : launch.global_size;
  return launch.size_bytes == null ? "" : plural(launch.size_bytes, "byte");
}

/** Whether a text holds every word of a search, as the server decides it. */
export function hasWords(text, search = "") {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/[\s›]+/)
    .every((word) => lower.includes(word));
}

/** The first few of some names. */
export function some(names, most = 3) {
  return names.length > most
    ? `${names.slice(0, most).join(", ")} and ${count(names.length - most)} more`
    : names.join(", ");
}

export const distinct = (values) => [...new Set(values)];

/** A message on one line. */
export const gist = ({ message, status }) =>
  message?.trim().replace(/\s+/g, " ").slice(0, 300) || `${words(status)}, with no message`;
