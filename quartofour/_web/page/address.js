// The page's state, whose one home is its address, as in
//   #start=quarto&moves=:7+b2:c+(+a1:3+*+)+c3:0&players=person,3&analysis=on
// Brackets hold a side line in place of the move before them, and * follows the move on show.
// Other parts name a move by counting the moves as they are written. docs/web.md lists them all.

import { games } from "./games.js";
import { sealed, trimmed } from "./links.js";
import { areOptions, optionsIn, wordsOf } from "./options.js";
import * as requests from "./requests.js";
import { GameNode } from "./tree.js";

/** @import {Draft, Ending, Study} from "./types.js" */

export const PERSON = 0;
export const LEVELS = [1, 2, 3, 4, 5];
const NAME_PARTS = ["first", "second"];
const LONGEST_NAME = 40;
const LONGEST_QUOTE = 40;
const ENDINGS = ["resign", "timeout", "draw", "abandoned", "forfeit"];
const WITHOUT_WINNER = ["draw", "abandoned", "forfeit"]; // both players may forfeit
const LONGEST_CAUSE = 300;

/**
 * @typedef {object} Place All that decides what the page shows, saves and does next.
 * @property {GameNode} node The position on show.
 * @property {number[]} seats For each player, the solver's level or PERSON.
 * @property {string[]} people The players' own names, or "".
 * @property {boolean} isLive Whether the solver, at its turn, moves now.
 * @property {boolean} isAnalysing
 * @property {boolean} showsThreats
 * @property {Study | null} lesson
 * @property {GameNode | null} reviewed The end of the line that is under review.
 * @property {Draft | null} draft The position that is being set up.
 */

/** @typedef {Pick<Place, "seats" | "isAnalysing" | "showsThreats">} Settings What the next game takes over. */

/** A position in which the solver waits. @type {(node: GameNode, settings: Settings) => Place} */
export const placeAt = (node, { seats, isAnalysing, showsThreats }) => ({
  node,
  seats,
  people: ["", ""],
  isLive: false,
  isAnalysing,
  showsThreats,
  lesson: null,
  reviewed: null,
  draft: null,
});

/** @param {Place} place */
export function addressOf(place) {
  const { node, seats, people, isLive, reviewed, draft, lesson } = place;
  const [root] = node.path;
  const ended = root.written.find(({ ending }) => ending);
  const isSolversTurn = !node.position.over && seats[node.position.player] !== PERSON;
  // Where there is a *, the solver waits, unless the address says that it is thinking.
  const isLast = node.endsMainLine && !node.children.length;
  const isMarked = !isLast || (isSolversTurn && (!isLive || node === ended));
  /** @type {(at: GameNode) => string[]} */
  const own = (at) => [at.move?.text ?? "", isMarked && at === node ? "*" : ""].filter(Boolean);
  /** @type {(at: GameNode) => string[]} */
  const after = ({ children: [main, ...sides] }) => {
    const aside = sides.flatMap((side) => ["(", ...own(side), ...after(side), ")"]);
    return main ? [...own(main), ...aside, ...after(main)] : [];
  };
  const parts = {
    start: root.position.notation,
    moves: [...own(root), ...after(root)].join(" "),
    players: seats.map((level) => level || "person").join(),
    ...Object.fromEntries(NAME_PARTS.map((part, player) => [part, people[player]])),
    thinking: isMarked && isSolversTurn && isLive && "on",
    ended: ended?.ending && endedPart(ended.ending, root.written.indexOf(ended)),
    cause: ended?.ending?.cause,
    analysis: place.isAnalysing && "on",
    threats: place.showsThreats && "on",
    review: reviewed && root.written.indexOf(reviewed),
    ...(lesson && { [lesson.kind]: lesson.kind === "learn" ? "on" : `${lesson.count}` }),
    better: lesson?.isBetter && "on",
    setup: draft?.board,
    options: draft && wordsOf(draft.options),
  };
  return joined(parts);
}

/** An address of the parts that have a value. @param {Record<string, unknown>} parts */
export function joined(parts) {
  const given = Object.entries(parts).flatMap(([name, value]) =>
    value ? [[name, `${value}`]] : [],
  );
  return sealed(`#${new URLSearchParams(given)}`.replace(/%(2[189CF]|3A)/g, decodeURIComponent));
}

/** @type {(ending: Ending, moves: number) => string} */
export const endedPart = ({ how, winner }, moves) =>
  [moves, how, ...(winner === null ? [] : [NAME_PARTS[winner]])].join();

/**
 * What an address holds. A bad move ends its line, and a part that cannot be read is left out.
 * Either is the `fault`.
 * @param {string} address
 * @returns {Promise<Place & {fault: string | null}>}
 */
export async function placeOf(address) {
  const parts = new URLSearchParams(trimmed(address).slice(1));
  const unread = new Map([...parts].filter(([name]) => !["start", "moves"].includes(name)));
  /** `reader` gives null for a text that it cannot read. @type {Read} */
  const read = (name, reader) => {
    const text = parts.get(name);
    const value = text === null ? null : reader(text);
    if (value !== null) unread.delete(name);
    return value;
  };

  const root = new GameNode(await requests.start(parts.get("start") ?? "quarto"));
  const words = (parts.get("moves") ?? "").split(/\s+/).filter(Boolean);
  const grown = await grow(root, words);
  const broken = grown.fault ?? (words.length ? "its moves close a bracket too many" : null);
  const node = grown.marked ?? root.end;
  const written = broken ? [] : root.written; // after a bad move, the counts are wrong
  const ended = read("ended", (text) => endingIn(text, written));
  if (ended) ended.node.ending = ended.ending;
  if (ended?.ending.how === "forfeit") {
    ended.ending.cause = read("cause", (text) => text.slice(0, LONGEST_CAUSE)) ?? "";
  }
  const reviewed = read("review", (text) => written[countIn(text) || -1] ?? null);
  const isThinking = read("thinking", switchIn) ?? false;
  const game = games[root.position.game];
  const board = read("setup", (text) => (game.isDraft(text) ? text : null));
  const options = read("options", (text) => (areOptions(text, game.options) ? text : null));
  const place = {
    node,
    seats: read("players", seatsIn) ?? [PERSON, PERSON],
    people: NAME_PARTS.map((part) => read(part, (text) => text.slice(0, LONGEST_NAME)) ?? ""),
    isAnalysing: read("analysis", switchIn) ?? false,
    showsThreats: read("threats", switchIn) ?? false,
    lesson: broken ? null : lessonIn(read, node, reviewed),
    reviewed,
    draft: board === null ? null : { board, options: optionsIn(options ?? "", game.options) },
  };
  const fault = broken ?? unreadWords(unread);
  return { ...place, fault, isLive: !fault && (isThinking || !(grown.marked || node.ending)) };
}

/** @typedef {<T>(name: string, reader: (text: string) => T | null) => T | null} Read */

/** @param {string} text */
const countIn = (text) => (/^\d+$/.test(text) ? Number(text) : null);

/** @param {string} text */
const switchIn = (text) => (["on", ""].includes(text) ? true : null);

/** @param {string} text */
function seatsIn(text) {
  const seats = text.split(",").map((word) => (word === "person" ? PERSON : (countIn(word) ?? -1)));
  return seats.length === 2 && seats.every((seat) => [PERSON, ...LEVELS].includes(seat))
    ? seats
    : null;
}

/** @type {(text: string, written: GameNode[]) => {node: GameNode, ending: Ending} | null} */
function endingIn(text, written) {
  const [count, how, ...sides] = text.split(",");
  const node = written[countIn(count) ?? -1];
  const side = NAME_PARTS.indexOf(sides.join());
  const fits = sides.length ? side >= 0 && how !== "draw" : WITHOUT_WINNER.includes(how);
  if (!node || node.position.over || !ENDINGS.includes(how) || !fits) return null;
  return { node, ending: { how, winner: sides.length ? side : null } };
}

/** @type {(read: Read, node: GameNode, reviewed: GameNode | null) => Study | null} */
function lessonIn(read, { parent }, reviewed) {
  const length = read("puzzle", (text) => countIn(text) || null);
  if (length) return { kind: "puzzle", count: length };
  const step = parent && read("why", countIn);
  if (step !== null)
    return { kind: "why", count: step, isBetter: read("better", switchIn) ?? false };
  return parent && reviewed && read("learn", switchIn) ? { kind: "learn", count: 0 } : null;
}

/** @param {Map<string, string>} unread */
function unreadWords(unread) {
  const parts = [...unread].map(([name, text]) =>
    name === "setup" ? "its set-up" : `“${`${name}=${text}`.slice(0, LONGEST_QUOTE)}”`,
  );
  return parts.length ? `${parts.join(" and ")} cannot be read` : null;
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
      const { steps, refusal } = await requests.play(node.line, moves);
      node = node.after(steps);
      isBroken = refusal !== null;
      if (isBroken) fault ||= `move ${node.ply + 1} is refused: ${refusal}`;
    }
  }
  return { marked, fault: fault || null };
}
