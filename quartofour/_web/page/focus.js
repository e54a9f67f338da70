// A board or a tray (`data-arrows`) is one stop for Tab, and the arrow keys move among its items
// (`data-item`). An item's `data-item` is "first" if Tab should arrive there.

import { byId } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(group: Element) => (HTMLElement | SVGElement)[]} */
const itemsOf = (group) =>
  /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[data-item]")]);

export function settleTabStops() {
  for (const group of document.querySelectorAll("[data-arrows]")) {
    const items = itemsOf(group);
    const stop =
      items.find((item) => item === document.activeElement) ??
      items.find((item) => item.dataset.item === "first") ??
      items[0];
    for (const item of items) {
      const index = item === stop ? "0" : "-1";
      if (item.getAttribute("tabindex") !== index) item.setAttribute("tabindex", index);
    }
  }
}

/** A click leaves no focus on an item, so that the arrows go on stepping through the game. @param {MouseEvent} event */
export function keepFocusOff(event) {
  if (!(event.target instanceof Element) || !event.target.closest("[data-item]")) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}

/** Draws, and moves the focus to a nearby element if the focused one is removed. @param {() => void} draw */
export function keepingFocus(draw) {
  const held = document.activeElement;
  const [isByKeys, part] = [held?.matches(":focus-visible"), held?.closest("section")];
  draw();
  settleTabStops();
  if (!held || held.isConnected) return;
  const near =
    part?.isConnected && part.querySelector("button:not([aria-disabled], [tabindex='-1'])");
  // On the stage itself, the arrows go on stepping through the game.
  const home = isByKeys && (near || document.querySelector("#board [tabindex='0']"));
  /** @type {HTMLElement} */ (home || byId("stage")).focus({ preventScroll: true });
}

/** Says whether the key was one for a board or a tray. @param {KeyboardEvent} event */
export function steer(event) {
  const item = event.target;
  if (!(item instanceof Element) || !item.hasAttribute("data-item")) return false;
  if (item instanceof SVGElement && (event.key === "Enter" || event.key === " ")) {
    item.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    return true;
  }
  const group = item.closest("[data-arrows]");
  if (!group || !(event.key in ARROWS)) return false;
  const [items, way] = [itemsOf(group), ARROWS[event.key]];
  // A tray has gaps, so there left and right follow the reading order, which reaches every item.
  const isInOrder = way[0] && group.getAttribute("role") !== "grid";
  const index = items.findIndex((other) => other === item);
  (isInOrder ? items[index + way[0]] : neighbour(item, items, way))?.focus();
  return true;
}

/** @type {<T extends Element>(from: Element, items: T[], way: [number, number]) => T | undefined} */
function neighbour(from, items, [right, down]) {
  const start = from.getBoundingClientRect();
  const costs = items.map((item) => {
    const box = item.getBoundingClientRect();
    const [x, y] = [box.x - start.x, box.y - start.y];
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > start.width / 4 ? ahead + 10 * aside : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? items[costs.indexOf(least)] : undefined;
}

/** Whether a click came from a key. @param {MouseEvent} click */
export const isFromKeyboard = (click) => click.detail === 0;
