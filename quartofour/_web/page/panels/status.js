// Whose turn it is, and what to do.

import { button } from "../controls.js";
import { classes, html } from "../dom.js";
import { does, whose } from "../words.js";

/** @import {Session} from "../session.js" */
/** @import {Tag} from "../types.js" */

/** A disc with the player's number: light for the first, dark for the second. @param {number} player */
export const playerMark = (player) =>
  html("span", { class: `mark player-${player}`, "aria-hidden": true }, String(player + 1));

/** @param {Session} session */
function headline({ node, names, awaitsSolver }) {
  const { over, winner, player } = node.position;
  if (over) return winner === null ? "A draw" : does(names[winner], "win", "wins");
  return awaitsSolver ? `${names[player]} is thinking` : `${whose(names[player])} turn`;
}

/** @type {(session: Session, prompt: string) => Tag[]} */
export function status(session, prompt) {
  const { node, awaitsSolver } = session;
  const { over, winner, player } = node.position;
  const shown = over ? winner : player;
  const wake = button("Let it move", () => session.go(node, true));
  return [
    html(
      "div",
      { class: classes({ headline: true, over, thinking: awaitsSolver }) },
      html("span", {}, shown !== null && playerMark(shown)),
      html("h2", {}, headline(session)),
      session.level > 0 && !awaitsSolver && wake,
    ),
    html("p", { class: "prompt" }, prompt),
  ];
}

/** For screen readers, after each move. @type {(session: Session, prompt: string) => string} */
export function announcement(session, prompt) {
  const { move, parent } = session.node;
  const played =
    move && parent
      ? `${session.names[parent.position.player]}: ${session.game.moveWords(move)}. `
      : "";
  return `${played}${headline(session)}. ${prompt}`;
}
