/** Remembers, for each entry of the browser's history, how far the page was scrolled and which details were open. */

const KEPT_PLACES = 100;
const places = new Map(JSON.parse(sessionStorage.getItem("places") ?? "[]"));
let place = { top: 0, opened: [] };
let returning = false;

history.scrollRestoration = "manual";

export const keyOf = (node) => node.dataset.key ?? node.getAttribute("href") ?? node.ariaLabel ?? node.textContent;

/** @returns {[key: string, open: boolean][]} */
export const detailsIn = (element) =>
  [...element.querySelectorAll("summary")].map((summary) => [keyOf(summary), summary.parentNode.open]);

export const rememberedDetails = () => place.opened;

function leave() {
  if (!returning) Object.assign(place, { top: scrollY, opened: detailsIn(document) });
}

/** Call it once the address has changed, and before the old view goes. */
export function enterPlace() {
  leave();
  if (history.state === null) history.replaceState(`${Date.now()} ${Math.random()}`, "");
  returning = places.has(history.state);
  place = places.get(history.state) ?? { top: 0, opened: [] };
  places.set(history.state, place);
}

/** Call it whenever the view has grown. It stops once all has loaded, or the user takes over. */
export function returnToPlace() {
  if (!returning) return;
  scrollTo(0, place.top);
  returning = document.querySelector("main [aria-busy]") !== null;
}

for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(type, () => {
    returning = false;
  });
}

addEventListener("pagehide", () => {
  leave();
  sessionStorage.setItem("places", JSON.stringify([...places].slice(-KEPT_PLACES)));
});
