import { send, session } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { laneName, moment, words } from "../core/format.js";
import { refreshNow } from "../core/live.js";
import { problem } from "./layout.js";
import { badge, runLink, time } from "./results.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const TONE_OF_KIND = { new_failure: "fail", new_flake: "flaky" };

export const alertUrl = (alert) => `/alerts/${encodeURIComponent(alert.alert_id)}`;

export function kindBadge(alert) {
  return badge(TONE_OF_KIND[alert.kind] ?? "incomplete", words(alert.kind));
}

export function stateBadge(alert) {
  return badge(alert.state, alert.muted_until ? `muted until ${moment(alert.muted_until)}` : alert.state);
}

export function alertSummary(alert) {
  return h(
    "div.cause",
    h(
      "div",
      kindBadge(alert),
      alert.state !== "open" && stateBadge(alert),
      h("a.strong", { href: alertUrl(alert) }, alert.title),
    ),
    h(
      "div.muted.small",
      `${laneName(alert)} · since `,
      runLink(alert.first_bad),
      " · ",
      time(alert.raised_at),
      alert.note && ` · “${alert.note}”`,
    ),
  );
}

/** @param {() => string | undefined} note what to record with the action */
export function alertActions(alert, note = () => undefined) {
  if (session.access !== "write" || alert.state === "resolved") return null;
  const outcome = h("div");
  const button = (label, action, parameters) => {
    const onclick = () =>
      send("POST", `${alertUrl(alert)}/${action}`, parameters()).then(refreshNow, (error) =>
        fill(outcome, problem(error)),
      );
    return h("button", { type: "button", "data-key": `${alert.alert_id} ${label}`, onclick }, label);
  };
  const week = () => new Date(Date.now() + 7 * DAY_MS).toISOString();
  return h(
    "div.actions",
    alert.state === "open"
      ? button("Acknowledge", "ack", () => ({ note: note() }))
      : button("Reopen", "clear", () => ({})),
    alert.state !== "muted" && [
      button("Mute for a week", "mute", () => ({ note: note(), until: week() })),
      button("Mute", "mute", () => ({ note: note() })),
    ],
    outcome,
  );
}
