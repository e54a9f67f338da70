// The analysis' lists of moves, and the one that is pointed at.

/** @import {GameNode} from "./tree.js" */
/** @import {Analysis, Move} from "./types.js" */

/** Stands for the first move of the best line, whichever that is by now. */
export const BEST = "best";

export class Listing {
  /** Whether every move is listed. */
  isOpen = false;
  /** BEST, a move's notation, or null. @type {string | null} */
  #pointed = null;
  /** The list's order, frozen while the user is in it, so that no move shifts away. @type {string[] | null} */
  #order = null;

  reset() {
    this.#pointed = this.#order = null;
  }

  /** @type {(pointed: string | null, node: GameNode) => void} */
  pointAt(pointed, { analysis }) {
    this.#pointed = pointed;
    if (pointed && pointed !== BEST)
      this.#order ??= analysis?.values.map(({ move }) => move) ?? null;
  }

  /** @param {Analysis["values"]} values */
  ordered(values) {
    const order = this.#order;
    return order
      ? values.toSorted((a, b) => order.indexOf(a.move) - order.indexOf(b.move))
      : values;
  }

  /** The move that the board shows, which is the one that a click would play. @type {(node: GameNode) => Move | null} */
  preview({ analysis, position }) {
    const text = this.#pointed === BEST ? analysis?.line[0]?.text : this.#pointed;
    return position.moves.find((move) => move.text === text) ?? null;
  }
}
