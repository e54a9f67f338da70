// A draft's pieces as text, such as `R:F6,G6 g:F7*`. The second player's colours are small letters,
// and * follows the piece that was played last.

import { boxOf, cellName, extentOf, formOf, isSameForm, moved, turned } from "./cells.js";
import { SHAPES } from "./pieces.js";

/** @import {Box, Cell, FourPiece, FourPosition} from "./types.js" */

const SIDE = 13; // the largest game, and slack for one who starts copying it off centre
/** @type {Box} */
export const TABLE = [
  [0, 0],
  [SIDE - 1, SIDE - 1],
];
export const NO_PIECES = "-";
const WORD = /^[RGBYrgby]:/;
const CELL = /^[A-M]([1-9]|1[0-3])$/;

/** @param {FourPiece[]} pieces */
export function textOf(pieces) {
  const words = pieces.map(({ player, colour, cells, last }) => {
    return `${player ? colour.toLowerCase() : colour}:${cells.map(cellName)}${last ? "*" : ""}`;
  });
  return words.join(" ") || NO_PIECES;
}

/** Reads one piece of a draft. Its shape is "" if the word is no piece. @type {(word: string) => FourPiece} */
function pieceIn(word) {
  const names = word.slice(2).replace(/\*$/, "").split(",");
  /** @type {Cell[]} */
  const cells = names.map((name) => [Number(name.slice(1)) - 1, name.charCodeAt(0) - 65]);
  const isWritten = WORD.test(word) && names.every((name) => CELL.test(name));
  const turns = [formOf(cells)];
  while (turns.length < 4) turns.push(turned(turns[turns.length - 1]));
  const shape = Object.keys(SHAPES).find((s) => turns.some((t) => isSameForm(t, SHAPES[s].form)));
  const colour = word.charAt(0).toUpperCase();
  const player = word.startsWith(colour) ? 0 : 1;
  return { player, colour, shape: (isWritten && shape) || "", cells, last: word.endsWith("*") };
}

/** @param {string} text */
export const piecesIn = (text) => (text === NO_PIECES ? [] : text.split(" ").map(pieceIn));

/** @param {string} text */
export const isDraft = (text) => piecesIn(text).every(({ shape }) => shape);

/** A position as a draft, with its pieces in the middle of the table. @param {FourPosition} position */
export function draftOf({ pieces }) {
  const box = boxOf(pieces.flatMap(({ cells }) => cells));
  const [down, right] = extentOf(box).map((extent, axis) => ((SIDE - extent) >> 1) - box[0][axis]);
  return textOf(pieces.map((piece) => ({ ...piece, cells: moved(piece.cells, down, right) })));
}
