// What is known of a move or a position, in short and in words.

import { html, svg } from "./dom.js";
import { small } from "./screen.js";
import { does } from "./words.js";

/** @import {Judgement, Move, Tag, Value} from "./types.js" */

/** @type {(value: Value) => number | null} */
export const proven = ({ bounds: [lowest, highest] }) => (lowest === highest ? lowest : null);

/** @type {(analysis: {values: Value[]}) => number} */
export const provenCount = ({ values }) => values.filter((value) => proven(value) !== null).length;

/** Whether a move's review is missing, or lacks a value. @param {Judgement | null} judgement */
export const isUnproven = (judgement) =>
  !judgement || judgement.before.value === null || judgement.after.value === null;

/** Whether a move lacks a value, and no finished review has covered it. @param {Judgement | null} judgement */
export const isUnjudged = (judgement) =>
  isUnproven(judgement) && (judgement?.isRough ?? !judgement);

/**
 * The value of a choice among moves. It claims no more than is proven of all of them.
 * @type {(values: Value[]) => Value}
 */
export function bestOf(values) {
  const [lowest, highest] = [0, 1].map((end) => Math.max(...values.map((v) => v.bounds[end])));
  const estimates = values.flatMap(({ estimate }) => estimate ?? []);
  // An unproven move may win sooner, or lose later, than the proven ones.
  const rivals = values.filter(({ bounds }) => bounds[1] >= lowest);
  const distances = rivals.flatMap(({ distance }) => distance ?? []);
  const isKnown = distances.length === rivals.length;
  const soonest = lowest === 1 && distances.length ? Math.min(...distances) : null;
  return {
    bounds: [lowest, highest],
    distance: soonest ?? (isKnown ? Math.max(...distances) : null),
    maybeSooner: !isKnown && soonest !== null && soonest > 1,
    estimate: estimates.length === values.length ? Math.max(...estimates) : null,
  };
}

/** @type {(values: Map<string, Value> | null, moves: Move[]) => Value | null} */
export function valueAmong(values, moves) {
  const found = moves.flatMap((move) => values?.get(move.text) ?? []);
  return found.length ? bestOf(found) : null;
}

/** Whether enough is known of the first move in an analysis to recommend it. @param {Value} value */
export const isPromising = (value) => value.bounds[0] > -1 || value.estimate !== null;

/** @type {<M extends Move>(values: Map<string, Value> | null, moves: M[]) => M | undefined} */
export function bestMove(values, moves) {
  const [text, value] = values?.entries().next().value ?? [];
  return value && isPromising(value) ? moves.find((move) => move.text === text) : undefined;
}

/** The chance of a win, which only a proof may call 0 or 100. @param {number} estimate */
export const percent = (estimate) => Math.min(99, Math.max(1, Math.round(50 * (estimate + 1))));

/** @type {(value: Value) => {kind: string, short: string, words: string}} */
export function describe(value) {
  const { bounds, distance, maybeSooner, estimate } = value;
  const kind = ["loss", "draw", "win"][(proven(value) ?? NaN) + 1];
  if (kind && !distance) return { kind, short: kind, words: kind };
  if (kind) {
    const short = `${kind[0].toUpperCase()}${maybeSooner ? "≤" : ""}${distance}`;
    return { kind, short, words: `${kind} ${maybeSooner ? "within" : "in"} ${distance}` };
  }
  if (bounds[0] === 0) return { kind: "unproven", short: "W/D", words: "win or draw, unproven" };
  if (bounds[1] === 0) return { kind: "unproven", short: "D/L", words: "draw or loss, unproven" };
  if (estimate === null) return { kind: "unproven", short: "?", words: "unproven" };
  const chance = `${percent(estimate)}%`;
  return { kind: "unproven", short: chance, words: `about ${chance} to win, unproven` };
}

/**
 * @param {Value} value
 * @param {string[]} names The player to move, and the other.
 */
export function verdict(value, [mover, other]) {
  const { bounds, distance, maybeSooner, estimate } = value;
  const count = `${maybeSooner ? "within" : "in"} ${distance} moves`;
  const when = distance === 1 ? "at once" : distance ? count : "by force";
  if (bounds[0] === 1) return `${mover} can win ${when}`;
  if (bounds[1] === -1) return `${other} can win ${when}`;
  if (proven(value) === 0) return "A draw with best play";
  if (bounds[0] === 0) return `${does(mover, "have", "has")} at least a draw`;
  if (bounds[1] === 0) return `${does(other, "have", "has")} at least a draw`;
  if (estimate === null) return "Not proven yet";
  return `${mover}: about ${percent(estimate)}% to win`;
}

/** @param {Value} value */
export function badge(value) {
  const { kind, short } = describe(value);
  return html("span", { class: `badge ${kind}`, "aria-hidden": true }, short);
}

/**
 * A badge on a board. On a phone its letters are larger, and are squeezed into `widest`.
 * @type {(value: Value, x: number, y: number, height: number, widest?: number) => Tag}
 */
export function boardBadge(value, x, y, height, widest = 38) {
  const { kind, short } = describe(value);
  const size = small.matches ? 18 : 12.5;
  const wanted = 13 + 0.6 * size * short.length;
  const width = Math.min(widest, wanted);
  const isSqueezed = small.matches && wanted > widest;
  const squeezed = { textLength: width - 6, lengthAdjust: "spacingAndGlyphs" };
  return svg(
    "g",
    { class: `badge ${kind}`, transform: `translate(${x} ${y}) scale(${height / 22})` },
    svg("rect", { x: -width / 2, y: -11, width, height: 22, rx: kind === "unproven" ? 4 : 11 }),
    svg("text", { y: 0.36 * size, "font-size": size, ...(isSqueezed && squeezed) }, short),
  );
}
