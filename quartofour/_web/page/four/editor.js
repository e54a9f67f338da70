// Setting up FOUR: lay the pieces of both players, in any order.

import { select } from "../controls.js";
import { html } from "../dom.js";
import { sideName } from "../words.js";
import { board, pool } from "./board.js";
import { boxOf, cellName, covers, extentOf, formOf, heldAt, moved } from "./cells.js";
import { Grip, isTap } from "./grip.js";
import { isSameKind, pieceName } from "./pieces.js";

/** @import {Host, Scene} from "../types.js" */
/** @import {Box, Cell, FourOptions, FourPiece, FourPosition} from "./types.js" */

const SIDE = 13; // the largest game, and slack for one who starts copying it off centre
/** @type {Box} */
const TABLE = [
  [0, 0],
  [SIDE - 1, SIDE - 1],
];

export class FourEditor {
  /** @type {FourPiece[]} */
  #pieces;
  /** Which of them was played last: the newest, unless the user says otherwise. */
  #last;

  /**
   * @param {Host} host
   * @param {FourPosition} position
   */
  constructor(host, { pieces }) {
    this.host = host;
    this.grip = new Grip(host);
    const box = boxOf(pieces.flatMap(({ cells }) => cells));
    const [down, right] = extentOf(box).map(
      (extent, axis) => ((SIDE - extent) >> 1) - box[0][axis],
    );
    this.#pieces = pieces.map((piece) => ({ ...piece, cells: moved(piece.cells, down, right) }));
    this.#last = pieces.findIndex(({ last }) => last);
  }

  draft() {
    return { pieces: this.#pieces, last: this.#last };
  }

  clear() {
    this.#pieces = [];
    this.reset();
  }

  reset() {
    this.grip.drop();
  }

  /** @param {string} key */
  press(key) {
    return this.grip.press(key);
  }

  /** The piece that is held, as it would lie. @param {Cell | null} cell */
  #ghost(cell) {
    const { piece } = this.grip;
    if (!piece || !cell) return null;
    const cells = heldAt(piece.cells, cell, TABLE);
    const isRefused = this.#pieces.some((other) => cells.some((own) => covers(other.cells, own)));
    return { piece: { ...piece, cells }, isRefused };
  }

  /** Lays the piece that is held, or else lifts the one that is there. @type {(cell: Cell, click: MouseEvent) => void} */
  #choose(cell, click) {
    const { grip } = this;
    const ghost = this.#ghost(isTap(click) ? grip.cell : cell);
    const lifted = !grip.piece && this.#pieces.find(({ cells }) => covers(cells, cell));
    if (lifted) {
      const last = this.#pieces[this.#last];
      this.#pieces = this.#pieces.filter((piece) => piece !== lifted);
      this.#last = last === lifted ? this.#pieces.length - 1 : this.#pieces.indexOf(last);
      grip.take(lifted.player, lifted, formOf(lifted.cells));
    } else if (ghost && !ghost.isRefused && (!isTap(click) || covers(ghost.piece.cells, cell))) {
      this.#last = this.#pieces.push(ghost.piece) - 1;
      grip.drop();
    }
    grip.point(cell);
  }

  /** @type {(options: FourOptions) => Scene} */
  draw({ shapes }) {
    const { grip } = this;
    const pieces = this.#pieces.map((piece, index) => ({ ...piece, last: index === this.#last }));
    const pools = [0, 1].map((player) =>
      html(
        "div",
        { class: "own" },
        html("small", {}, sideName(player)),
        pool(player, shapes, (kind) => ({
          isThere: !pieces.some((piece) => piece.player === player && isSameKind(piece, kind)),
          form: grip.formOf(player, kind),
          choose: () => grip.take(player, kind),
        })),
      ),
    );
    return {
      prompt: grip.piece
        ? `Lay the ${pieceName(grip.piece)} on free cells.`
        : "Take a piece of either player, or lift one from the board.",
      board: board({
        view: TABLE,
        room: TABLE,
        pieces,
        spots: [],
        ghost: this.#ghost(grip.cell),
        choose: (cell, click) => this.#choose(cell, click),
        point: (cell) => grip.point(cell),
        turn: () => grip.turn(),
      }),
      tray: html(
        "div",
        { class: "four-tray" },
        pools,
        html("div", { class: "actions" }, grip.turnButton(), this.#lastChoice()),
      ),
    };
  }

  #lastChoice() {
    /** @type {[number, string][]} */
    const choices = this.#pieces.map((piece, index) => [
      index,
      `${pieceName(piece)}, ${cellName(piece.cells[0])}`,
    ]);
    return select("Played last", choices, this.#last, (index) => {
      this.#last = index;
      this.host.changed();
    });
  }
}
