// Buttons, switches and icons.

import { html, svg } from "./dom.js";

/** @import {Attributes, Child, Tag} from "./types.js" */

const ICONS = {
  start: "M6 5v14M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  end: "M18 5v14M6 6l7 6-7 6",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  turn: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  zoomIn: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21M8 10.5h5M10.5 8v5",
  zoomOut: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21M8 10.5h5",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4L19 7",
  plus: "M12 5v14M5 12h14",
  puzzle: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  open: "M3 19V5h6l2 3h10v11z",
  save: "M12 4v11M7 10l5 5 5-5M5 20h14",
  rules: "M12 7c-2-2-5-2-9-2v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  theme: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );

/**
 * With `off`, it does nothing but keeps the focus, which `disabled` would drop.
 * @type {(label: Child | Child[], onclick: (event: MouseEvent) => void, more?: Attributes) => Tag}
 */
export function button(label, onclick, { off, ...more } = {}) {
  const state = off ? { "aria-disabled": true } : { onclick };
  return html("button", { type: "button", ...state, ...more }, label);
}

/** @type {(name: Icon, label: string, onclick: () => void, more?: Attributes) => Tag} */
export const iconButton = (name, label, onclick, more = {}) =>
  button(icon(name), onclick, { class: "quiet", "aria-label": label, title: label, ...more });

/** @type {(label: Child | Child[], checked: boolean, change: (checked: boolean) => void, more?: Attributes) => Tag} */
export function checkbox(label, checked, change, more = {}) {
  const onchange = () => change(!checked);
  const input = html("input", { type: "checkbox", checked, onchange, ...more });
  return html("label", { class: "check" }, input, html("span", {}, label));
}

/**
 * A checkbox for each choice. The last ticked one cannot be unticked.
 * @type {(legend: string, labels: [string, string][], chosen: string[], change: (chosen: string[]) => void) => Tag}
 */
export function someOf(legend, labels, chosen, change) {
  const boxes = labels.map(([name, label]) => {
    /** @type {(isOn: boolean) => void} */
    const toggle = (isOn) =>
      change(labels.map(([n]) => n).filter((n) => (n === name ? isOn : chosen.includes(n))));
    return checkbox(label, chosen.includes(name), toggle, { disabled: chosen.join() === name });
  });
  return html("fieldset", {}, html("legend", {}, legend), html("div", { class: "row" }, boxes));
}

/** Arrow keys on a closed menu fire a change for every item that they pass. */
let isPassing = false;
const PASSING = {
  onkeydown: (/** @type {KeyboardEvent} */ { key }) => (isPassing = !["Enter", " "].includes(key)),
  onkeyup: () => (isPassing = false),
  onblur: () => (isPassing = false),
};

/** @type {(label: string, choices: [number, string][], chosen: number, change: (choice: number, isPassing: boolean) => void) => Tag} */
export function select(label, choices, chosen, change) {
  /** @type {(event: {target: HTMLSelectElement}) => void} */
  const onchange = ({ target }) => change(Number(target.value), isPassing);
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  const menu = html("select", { "aria-label": label, onchange, ...PASSING }, options);
  return html("label", { class: "field" }, html("span", {}, label), menu);
}
