// The game in the page's address, as in
//   #start=quarto&moves=:7+b2:c+(+a1:3+*+)+c3:0&players=person,3&analysis=on
// Brackets hold a side line in place of the move before them, and * follows the move on show.

import * as server from "./server.js";
import { GameNode } from "./tree.js";

export const PERSON = 0;
export const LEVELS = [1, 2, 3, 4, 5];

/**
 * @typedef {object} Place
 * @property {GameNode} node
 * @property {number[]} seats For each player, the solver's level or PERSON.
 * @property {boolean} isAnalysing
 */

/** @param {Place} place */
export function addressOf({ node, seats, isAnalysing }) {
  const [root] = node.path;
  const isMarked = node.children.length > 0 || node.sideLine;
  /** @type {(at: GameNode) => string[]} */
  const own = (at) => [at.move?.text ?? "", isMarked && at === node ? "*" : ""].filter(Boolean);
  /** @type {(at: GameNode) => string[]} */
  const after = ({ children: [main, ...sides] }) => {
    const aside = sides.flatMap((side) => ["(", ...own(side), ...after(side), ")"]);
    return main ? [...own(main), ...aside, ...after(main)] : [];
  };
  const parts = new URLSearchParams({ start: root.position.notation });
  if (root.children.length) parts.set("moves", [...own(root), ...after(root)].join(" "));
  parts.set("players", seats.map((level) => level || "person").join());
  if (isAnalysing) parts.set("analysis", "on");
  return `#${parts}`.replace(/%(2[189CF]|3A)/g, decodeURIComponent);
}

/**
 * What an address holds. A bad move ends its line, and is the `fault`.
 * @param {string} address
 * @returns {Promise<Place & {fault: string | null}>}
 */
export async function placeOf(address) {
  const parts = new URLSearchParams(address.slice(1));
  const root = new GameNode(await server.start(parts.get("start") ?? "quarto"));
  const words = (parts.get("moves") ?? "").split(/\s+/).filter(Boolean);
  const { marked, fault } = await grow(root, words);
  const players = (parts.get("players") ?? "").split(",").map(Number);
  return {
    node: marked ?? root.end,
    seats: [0, 1].map((player) => (LEVELS.includes(players[player]) ? players[player] : PERSON)),
    isAnalysing: parts.has("analysis"),
    fault,
  };
}

/**
 * Plays the words from `from`, up to the bracket that closes their line.
 * @param {GameNode} from
 * @param {string[]} words They are used up.
 * @returns {Promise<{marked: GameNode | null, fault: string | null}>}
 */
async function grow(from, words) {
  let [node, marked, fault] = [from, /** @type {GameNode | null} */ (null), ""];
  let isBroken = false;
  for (let word = words.shift(); word && word !== ")"; word = words.shift()) {
    if (word === "*") marked = node;
    else if (word === "(") {
      const side = await grow(node.parent ?? node, words);
      marked ??= side.marked;
      fault ||= side.fault ?? "";
    } else if (!isBroken) {
      const moves = [word];
      while (words.length && !["(", ")", "*"].includes(words[0])) moves.push(...words.splice(0, 1));
      const { steps, refusal } = await server.play(node.line, moves);
      node = node.after(steps);
      isBroken = refusal !== null;
      if (isBroken) fault ||= `move ${node.ply + 1} is refused: ${refusal}`;
    }
  }
  return { marked, fault: fault || null };
}
