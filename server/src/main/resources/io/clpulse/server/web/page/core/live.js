import { apiUrl } from "./api.js";
import { throttled } from "./dom.js";

/** Carries "run", "alert" and "judged" from the server, "theme", and "refresh" when what is shown may be old. */
export const news = new EventTarget();

const RECONNECT_MS = 3000;
const IDLE_REFRESH_MS = 30_000;
/** The archive, which answers every query, has an event a little after the stream does. */
const ARCHIVE_DELAYS_MS = [300, 2000, 6000];

export function refreshNow() {
  if (!document.hidden) news.dispatchEvent(new Event("refresh"));
}

const paced = throttled(refreshNow, 1000);
const refreshSoon = throttled(() => {
  for (const delay of ARCHIVE_DELAYS_MS) setTimeout(paced, delay);
}, 1000);

for (const type of ["run", "alert", "judged"]) news.addEventListener(type, refreshSoon);
document.addEventListener("visibilitychange", refreshNow);
setInterval(refreshNow, IDLE_REFRESH_MS);

/**
 * Follows an event stream while the tab is visible: a browser has only six connections to a server for all its tabs.
 * @param {Record<string, (data: object) => void>} handlers by event name
 * @param {AbortSignal | null} signal
 */
export function follow(path, parameters, handlers, signal, onConnection = () => {}) {
  let source = null;
  let lost = false;
  const connect = () => {
    source?.close();
    if (document.hidden || signal?.aborted) return;
    source = new EventSource(apiUrl(path, { ...parameters, types: Object.keys(handlers).join(",") }));
    for (const [type, handler] of Object.entries(handlers)) {
      source.addEventListener(type, (event) => handler(JSON.parse(event.data)));
    }
    source.addEventListener("open", () => {
      onConnection(true);
      if (lost) refreshNow();
      lost = false;
    });
    source.addEventListener("error", () => {
      // The page has no use for a replay: it asks the archive again.
      source.close();
      if (!lost) refreshNow();
      lost = true;
      onConnection(false);
      setTimeout(connect, RECONNECT_MS);
    });
  };
  document.addEventListener("visibilitychange", connect, signal ? { signal } : {});
  signal?.addEventListener("abort", connect);
  connect();
}
