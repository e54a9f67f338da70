// The move list with its side lines, and the buttons that step through it.

import { button, icon, iconButton } from "../controls.js";
import { classes, html } from "../dom.js";
import { faultOf } from "./judgement.js";

/** @import {Session} from "../session.js" */
/** @import {GameNode} from "../tree.js" */
/** @import {Tag} from "../types.js" */
/** @import {View} from "../view.js" */

/** @param {View} view */
export function stepper(view) {
  const { session } = view;
  const { node } = session;
  /** @param {unknown} isOn */
  const when = (isOn) => ({ class: "quiet", off: !isOn, "data-repeats": true });
  return [
    button([icon("undo"), "Undo"], () => view.undo(), when(view.canUndo)),
    iconButton("start", "To the start", () => session.go(node.path[0]), when(node.parent)),
    iconButton("back", "One move back", () => session.go(node.parent), when(node.parent)),
    iconButton("forward", "One move on", () => session.go(node.next), when(node.next)),
    iconButton("end", "To the end", () => session.go(node.end), when(node.next)),
    button(["Redo", icon("redo")], () => view.redo(), when(view.canRedo)),
  ];
}

/** @param {Session} session */
export function movesPanel(session) {
  const { node, restoreLine } = session;
  const [root] = node.path;
  const { sideLine } = node;
  const moves = root.next
    ? lineFrom(session, root.next)
    : html("ol", {}, aside(session, root.children));
  return html(
    "section",
    { class: "panel moves", "aria-label": "Moves" },
    html(
      "header",
      {},
      html("h2", {}, "Moves"),
      restoreLine && button("Restore line", restoreLine, { class: "small" }),
      sideLine && button("Make main line", () => session.makeMainLine(), { class: "small" }),
      sideLine && button("Delete line", () => session.deleteLine(), { class: "small" }),
    ),
    root.children.length
      ? html("div", { class: "record", "data-arrows": true }, moves)
      : html("p", { class: "hint" }, "None yet."),
  );
}

/** @type {(session: Session, first: GameNode) => Tag} */
function lineFrom(session, first) {
  const items = [];
  for (const node of first.end.path.slice(first.ply)) {
    const { parent } = node;
    items.push(html("li", { class: `by-${parent?.position.player}` }, entry(session, node)));
    if (parent?.next === node) items.push(...aside(session, parent.children.slice(1)));
    if (node.ending) items.push(...aside(session, node.children));
  }
  return html("ol", {}, items);
}

/** @type {(session: Session, sides: GameNode[]) => Tag[]} */
const aside = (session, sides) =>
  sides.map((side) =>
    html("li", { class: "side", "aria-label": "Side line" }, lineFrom(session, side)),
  );

/** @type {(session: Session, node: GameNode) => Tag} */
function entry(session, node) {
  const { game } = session;
  const fault = faultOf(session.judgementOf(node));
  const isCurrent = node === session.node;
  const label = [
    html("span", { class: "number" }, String(node.ply)),
    ...game.moveLabel(node.move),
    fault && html("span", { class: classes({ fault: true, proven: fault.isProven }) }, fault.sign),
  ];
  return button(label, () => session.go(node), {
    class: "move",
    title: node.move?.text,
    "aria-label": `Move ${node.ply}: ${game.moveWords(node.move)}${fault ? `, a ${fault.name}` : ""}`,
    "aria-current": isCurrent ? "step" : null,
    "data-item": isCurrent ? "first" : true,
  });
}

/** Scrolls the list, and never the page. */
export function revealCurrentMove() {
  const list = document.querySelector(".record");
  const move = list?.querySelector("[aria-current]");
  if (!list || !move) return;
  const [outer, inner] = [list.getBoundingClientRect(), move.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}
