// Whose turn it is, and what to do.

import { button } from "../controls.js";
import { classes, html } from "../dom.js";
import { verdict } from "../values.js";
import { does, namesOf, whose } from "../words.js";

/** @import {Session} from "../session.js" */
/** @import {Tag} from "../types.js" */

/** A disc with the player's number: light for the first, dark for the second. @param {number} player */
export const playerMark = (player) =>
  html("span", { class: `mark player-${player}`, "aria-hidden": true }, String(player + 1));

/** The result: a recorded ending such as a resignation, or else the position's own. @param {Session} session */
function resultOf({ node: { ending, position }, awaitsSolver }) {
  const { over, winner } = position;
  return ending && !awaitsSolver ? { ...ending, over: true } : { over, winner, how: "" };
}

/** @param {Session} session */
function endingWords(session) {
  const { how, winner } = resultOf(session);
  const loser = winner === null ? "Both players" : session.names[1 - winner];
  const cause = session.node.ending?.cause;
  /** @type {Record<string, string>} */
  const words = {
    resign: `${loser} resigned.`,
    timeout: `${loser} ran out of time.`,
    forfeit: `${loser} forfeited${cause ? `: ${cause}` : ""}.`,
    draw: "The players agreed to it.",
    abandoned: "The game was abandoned.",
  };
  return how && `${words[how]} You can still play on from here.`;
}

/** What the solver had proven when it made the last move. @param {Session} session */
function proofWords({ node: { proof, position }, seats, people }) {
  if (typeof proof?.value !== "number" || position.over) return "";
  const { value, distance } = proof;
  const names = namesOf(seats, people);
  const known = {
    bounds: /** @type {[number, number]} */ ([value, value]),
    distance: distance && distance - 1,
    estimate: null,
  };
  const words = verdict(known, [names[1 - position.player], names[position.player]]);
  return `Proven: ${words.charAt(0).toLowerCase()}${words.slice(1)}.`;
}

/** @type {(session: Session, prompt: string) => string} */
const wordsOf = (session, prompt) =>
  endingWords(session) || `${prompt} ${proofWords(session)}`.trim();

/** @type {(title: string, prompt: string) => Tag[]} */
export const plainStatus = (title, prompt) => [
  html("div", { class: "headline" }, html("h2", {}, title)),
  html("p", { class: "prompt" }, prompt),
];

/** @param {Session} session */
function headline(session) {
  const { node, names, awaitsSolver } = session;
  const { player } = node.position;
  const { over, winner, how } = resultOf(session);
  if (how && how !== "draw" && winner === null) return "No result";
  if (over) return winner === null ? "A draw" : does(names[winner], "win", "wins");
  return awaitsSolver ? `${names[player]} is thinking` : `${whose(names[player])} turn`;
}

/** @type {(session: Session, prompt: string) => Tag[]} */
export function status(session, prompt) {
  const { node, awaitsSolver } = session;
  const { over, winner } = resultOf(session);
  const shown = over ? winner : node.position.player;
  const wake = button("Let it move", () => session.go(node, true));
  return [
    html(
      "div",
      { class: classes({ headline: true, over, thinking: awaitsSolver }) },
      html("span", {}, shown !== null && playerMark(shown)),
      html("h2", {}, headline(session)),
      session.level > 0 && !awaitsSolver && wake,
    ),
    html("p", { class: "prompt" }, wordsOf(session, prompt)),
  ];
}

/** For screen readers, after each move. @type {(session: Session, prompt: string) => string} */
export function announcement(session, prompt) {
  const { move, parent } = session.node;
  const played =
    move && parent
      ? `${session.names[parent.position.player]}: ${session.game.moveWords(move)}. `
      : "";
  return `${played}${headline(session)}. ${wordsOf(session, prompt)}`;
}
