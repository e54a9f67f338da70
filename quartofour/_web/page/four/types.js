// FOUR's parts of what the server sends. Cells count from the corner of a table that never moves.

/** @import {Move, Position} from "../types.js" */

/**
 * @typedef {[number, number]} Cell A row and a column.
 * @typedef {[Cell, Cell]} Box Its first and last cell.
 * @typedef {{size: number, shapes: string[]}} FourOptions
 * @typedef {{colour: string, shape: string}} Kind
 * @typedef {Kind & {cells: Cell[]}} Placement
 * @typedef {Placement & {player: number, last?: boolean}} FourPiece
 * @typedef {Move & Placement} FourMove
 *
 * @typedef {object} FourParts
 * @property {FourOptions} options
 * @property {FourMove[]} moves
 * @property {FourPiece[]} pieces
 * @property {Kind[][]} left For each player.
 * @property {Box} reach The cells that the next piece may use.
 * @property {Box} room The cells that any piece to come may use.
 *
 * @typedef {Omit<Position, keyof FourParts> & FourParts} FourPosition
 */

export {};
