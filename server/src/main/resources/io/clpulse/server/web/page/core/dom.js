import { detailsIn, keyOf, rememberedDetails } from "./place.js";

/** @typedef {Node | string | number | false | null | undefined | Content[]} Content */

/**
 * Makes an element. Children that are not nodes become text, never markup.
 * @param {string} spec a tag with optional classes, as in "span.muted.small"
 * @param {...(Content | Record<string, unknown>)} children the first may be attributes and "on..." listeners
 */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

/** @param {Element} element @param {Content} content */
export function fill(element, content) {
  element.replaceChildren(...[content].flat(Infinity).filter((child) => child !== false && child != null));
}

/**
 * Replaces content, leaving the keyboard's focus and the open details where the user had them. Content that takes over
 * some of the present elements must come from a function, since moving an element takes its focus away.
 */
export function refill(element, content) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const caret = focused?.selectionStart;
  const opened = new Map([...rememberedDetails(), ...detailsIn(element)]);
  fill(element, typeof content === "function" ? content() : content);
  for (const summary of element.querySelectorAll("summary")) {
    summary.parentNode.open = opened.get(keyOf(summary)) ?? summary.parentNode.open;
  }
  if (focused === null) return;
  const controls = [...element.querySelectorAll("a, button:enabled, input, select, summary")];
  const same = focused.isConnected ? focused : controls.find((node) => keyOf(node) === keyOf(focused));
  (same ?? element).focus({ preventScroll: true });
  if (same && caret != null) same.setSelectionRange(caret, caret);
}

/** Runs the action at once, then never while it is under way or within the pause after; the last call is not lost. */
export function throttled(action, pauseMs) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        await action();
        await new Promise((resume) => setTimeout(resume, pauseMs));
      }
    } finally {
      busy = false;
    }
  };
}
