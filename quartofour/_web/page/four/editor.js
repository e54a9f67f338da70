// Setting up FOUR: lay the pieces of both players, in any order. A piece that is lifted stays in
// the draft until it has another place.

import { button, select } from "../controls.js";
import { html } from "../dom.js";
import { sideName } from "../words.js";
import { board, pool } from "./board.js";
import { boxOf, cellName, covers, formOf, heldAt, isSameForm } from "./cells.js";
import { NO_PIECES, TABLE, piecesIn, textOf } from "./draft.js";
import { Grip, isTap } from "./grip.js";
import { isSameKind, pieceName } from "./pieces.js";

/** @import {Draft, Host, Scene} from "../types.js" */
/** @import {Cell, FourPiece} from "./types.js" */

export class FourEditor {
  empty = NO_PIECES;
  /** The pieces of the draft on show. @type {FourPiece[]} */
  #pieces = [];
  /** The cell at which the piece that is held was lifted. @type {Cell | null} */
  #liftedAt = null;

  /**
   * @param {Host} host
   * @param {(board: string) => void} change
   */
  constructor(host, change) {
    this.host = host;
    this.grip = new Grip(host);
    /** @param {FourPiece[]} pieces */
    this.change = (pieces) => change(textOf(pieces));
  }

  /** @param {Draft} draft */
  parts({ board }) {
    const pieces = piecesIn(board);
    const last = pieces.findIndex(({ last }) => last);
    return { pieces, last: last < 0 ? null : last };
  }

  get isHalfMade() {
    return this.grip.piece !== null;
  }

  reset() {
    this.grip.drop();
  }

  /** @param {string} key */
  press(key) {
    if (!["Delete", "Backspace"].includes(key) || !this.isHalfMade) return this.grip.press(key);
    this.change(this.#lying);
    return true;
  }

  /** The piece that is held, as it lay on the table. */
  get #lifted() {
    return this.#pieces.find((piece) => this.grip.formOf(piece.player, piece));
  }

  get #lying() {
    const lifted = this.#lifted;
    return this.#pieces.filter((piece) => piece !== lifted);
  }

  /** The piece that is held, as it would lie. @param {Cell | null} cell */
  #ghost(cell) {
    const { piece } = this.grip;
    if (!piece || !cell) return null;
    const cells = heldAt(piece.cells, cell, TABLE, this.#handle(piece));
    const taken = cells.find((own) => this.#lying.some((other) => covers(other.cells, own)));
    return { piece: { ...piece, cells }, isRefused: Boolean(taken), taken };
  }

  /** The cell of the held piece that follows the pointer: the one clicked, until it is turned. @type {(held: FourPiece) => Cell | undefined} */
  #handle(held) {
    const [lifted, cell] = [this.#lifted, this.#liftedAt];
    if (!lifted || !cell || !isSameForm(lifted.cells, held.cells)) return undefined;
    const [[top, left]] = boxOf(lifted.cells);
    return [cell[0] - top, cell[1] - left];
  }

  /** Lays the piece that is held, or else lifts the one that is there. @type {(cell: Cell, click: MouseEvent) => void} */
  #choose(cell, click) {
    const { grip } = this;
    const ghost = this.#ghost(isTap(click) ? grip.cell : cell);
    const there = !grip.piece && this.#pieces.find(({ cells }) => covers(cells, cell));
    if (there) {
      this.#liftedAt = cell;
      grip.take(there.player, there, formOf(there.cells));
    } else if (ghost && !ghost.isRefused && (!isTap(click) || covers(ghost.piece.cells, cell))) {
      this.#lay(ghost.piece);
    }
    grip.point(cell);
  }

  /** A new piece is the one played last. Moving a piece does not change which is last. @param {FourPiece} held */
  #lay(held) {
    const [pieces, lifted] = [this.#pieces, this.#lifted];
    if (lifted) this.change(pieces.with(pieces.indexOf(lifted), { ...lifted, cells: held.cells }));
    else this.change(withLast([...pieces, held], pieces.length));
  }

  /** @type {(draft: Draft) => Scene} */
  draw({ board: text, options: { shapes } }) {
    const { grip } = this;
    const pieces = (this.#pieces = piecesIn(text));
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
    const putAway = button("Put away", () => this.change(this.#lying), { off: !grip.piece });
    const ghost = this.#ghost(grip.cell);
    const refusal = ghost?.taken ? `${cellName(ghost.taken)} is taken. ` : "";
    return {
      prompt: grip.piece
        ? `${refusal}Lay the ${pieceName(grip.piece)} on free cells.`
        : "Take a piece of either player, or lift one from the board.",
      board: board({
        view: TABLE,
        room: TABLE,
        pieces: this.#lying,
        lifted: this.#lifted,
        spots: [],
        ghost,
        choose: (cell, click) => this.#choose(cell, click),
        point: (cell) => grip.point(cell),
        turn: () => grip.turn(),
      }),
      tray: html(
        "div",
        { class: "four-tray" },
        pools,
        html("div", { class: "actions" }, grip.turnButton(), putAway, this.#lastChoice()),
      ),
    };
  }

  #lastChoice() {
    const pieces = this.#pieces;
    const last = pieces.findIndex(({ last }) => last);
    /** @type {[number, string][]} */
    const choices = pieces.map((piece, index) => [
      index,
      `${pieceName(piece)}, ${cellName(piece.cells[0])}`,
    ]);
    if (last < 0) choices.push([last, "none"]);
    return select("Played last", choices, last, (index) => this.change(withLast(pieces, index)));
  }
}

/** @type {(pieces: FourPiece[], last: number) => FourPiece[]} */
const withLast = (pieces, last) =>
  pieces.map((piece, index) => ({ ...piece, last: index === last }));
