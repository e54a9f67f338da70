// Playing Quarto: put the piece on a cell, and then give one.

import { button } from "../controls.js";
import { html } from "../dom.js";
import { isFromKeyboard } from "../focus.js";
import { bestMove, valueAmong } from "../values.js";
import { board, cellName, handContents, pool } from "./board.js";
import { pieceName } from "./pieces.js";

/** @import {Host, Scene, Turn} from "../types.js" */
/** @import {Cell} from "./board.js" */
/** @import {Danger, QuartoMove, QuartoPosition} from "./types.js" */
/** @typedef {Turn<QuartoPosition, QuartoMove>} QuartoTurn */

const list = new Intl.ListFormat("en-GB");

/** @param {QuartoPosition} position */
function whyWon({ lines, mark, wraps, mayBeDead }) {
  const words = [
    mark === "claimed" ? "A line was completed but not called, so the claim wins." : "Quarto!",
    ...lines.map(
      ({ cells, traits }) => `${list.format(cells.map(cellName))} are all ${list.format(traits)}.`,
    ),
    wraps && "On the torus, a line wraps round the edges.",
    mayBeDead && "Only the last of them to be completed counts.",
  ];
  return words.filter(Boolean).join(" ");
}

/** The threats once the piece in hand is on a cell, or without a cell the present ones. @type {(turn: QuartoTurn, cell: number | null) => Danger} */
function dangerAfter({ position, showsThreats }, cell) {
  if (!showsThreats) return { threats: [], unsafe: [] };
  return position.dangers[cell ?? -1] ?? position.danger;
}

export class QuartoTable {
  /** Where the piece in hand stands until the move is complete. @type {number | null} */
  #placed = null;
  /** The cell under the mouse. @type {number | null} */
  #pointed = null;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  get isHalfMade() {
    return this.#placed !== null;
  }

  reset() {
    this.#placed = null;
  }

  /** @type {(turn: QuartoTurn) => Scene} */
  draw(turn) {
    const { position } = turn;
    const inHand = this.#placed === null ? position.hand : null;
    const otherwise = this.#placed === null ? "nothing" : `placed on ${cellName(this.#placed)}`;
    return {
      prompt: this.#prompt(turn),
      board: board(position.board.map((_, cell) => this.#cell(turn, cell))),
      tray: html(
        "div",
        { class: "quarto-tray" },
        html("div", { class: "hand" }, handContents("In hand", inHand, otherwise)),
        this.#pool(turn),
        position.options.calls && this.#calls(turn),
      ),
    };
  }

  /** @param {QuartoTurn} turn */
  #prompt({ position, open }) {
    const { over, winner, hand, left, options } = position;
    if (over) return winner === null ? "The board is full." : whyWon(position);
    if (!open) return "";
    if (hand === null) return "Choose a piece for your opponent to place.";
    if (this.#placed === null) return `Place the ${pieceName(hand)} piece.`;
    if (!left.length) return "Call Quarto, or end the game without a call.";
    return options.calls ? "Give a piece, or call Quarto." : "Now choose a piece to give.";
  }

  /**
   * The cell whose threats the board shows: where the piece in hand stands, or is shown in outline
   * by the analysis or a refutation. A move that ends the game leaves the threats as they are.
   * @param {QuartoTurn} turn
   */
  #tried({ preview, values }) {
    if (this.#placed !== null) return this.#placed;
    if (preview) return preview.give === null ? null : preview.cell;
    return values ? this.#pointed : null;
  }

  /** @type {(turn: QuartoTurn, cell: number) => Cell} */
  #cell(turn, cell) {
    const { position, last, open, values, preview } = turn;
    const { hand, lines, moves } = position;
    const { threats } = dangerAfter(turn, this.#tried(turn));
    const isPlaced = cell === this.#placed;
    const isWinning = lines.some(({ cells }) => cells.includes(cell));
    const isPointed = cell === (preview ? preview.cell : this.#pointed);
    return {
      piece: isPlaced ? hand : position.board[cell],
      ghost: isPointed && (preview || (open && this.#placed === null)) ? hand : null,
      threats: threats.filter((threat) => threat.cell === cell),
      isInThreat: threats.some(({ cells }) => cells.includes(cell)),
      mark: isWinning ? "winning" : isPlaced ? "placed" : last?.cell === cell ? "last" : null,
      value: valueAmong(
        values,
        moves.filter((move) => move.cell === cell),
      ),
      isBest: bestMove(values, moves)?.cell === cell,
      choose: open ? (click) => this.#place(position, cell, click) : undefined,
      point: (isOver) => {
        this.#pointed = isOver ? cell : null;
        this.host.changed();
      },
    };
  }

  /** @type {(position: QuartoPosition, cell: number, click: MouseEvent) => void} */
  #place({ moves, options }, cell, click) {
    const here = moves.filter((move) => move.cell === cell);
    // Either the game ends here, or the server has a reason why the piece cannot stand here.
    if (!here.length || (!options.calls && here[0].give === null)) {
      this.host.play({ cell, give: null, call: false });
      return;
    }
    this.#placed = cell === this.#placed ? null : cell;
    if (this.#placed !== null && isFromKeyboard(click))
      this.host.focus("#tray button:not([aria-disabled])");
    this.host.changed();
  }

  /** The pieces show their values, and with those their danger, for the cell that is chosen, pointed at, or best. @param {QuartoTurn} turn */
  #pool(turn) {
    const { position, open, values, preview } = turn;
    const { moves, hand, left } = position;
    const best = bestMove(values, moves);
    const pointed = moves.find((move) => move.cell === this.#pointed && move.cell !== null)?.cell;
    const cell = preview?.cell ?? this.#placed ?? pointed ?? best?.cell ?? null;
    const { unsafe } = dangerAfter(turn, values ? cell : this.#tried(turn));
    const gives = moves.filter((move) => move.cell === cell && move.give !== null);
    const mayGive = hand === null || this.#placed !== null;
    const title =
      values && cell !== null && gives.length ? `To give after ${cellName(cell)}` : "To give";
    return html(
      "div",
      { class: open && mayGive ? "giving due" : "giving" },
      html("small", {}, title),
      pool("Give", (piece) => ({
        isThere: left.includes(piece),
        isUnsafe: unsafe.includes(piece),
        isBest: (preview ?? best)?.give === piece && (preview ?? best)?.cell === cell,
        value: valueAmong(
          values,
          gives.filter((move) => move.give === piece),
        ),
        choose: open ? (click) => this.#give(piece, click) : undefined,
      })),
    );
  }

  /** @type {(piece: number, click: MouseEvent) => void} */
  #give(piece, click) {
    this.host.play({ cell: this.#placed, give: piece, call: false });
    if (isFromKeyboard(click)) {
      this.host.focus("#board [tabindex='0']");
      this.host.changed();
    }
  }

  /** The buttons to call and claim. They look the same with no line, so they give no hint. @param {QuartoTurn} turn */
  #calls({ position, open }) {
    const cell = this.#placed;
    /** @type {(call: boolean) => () => void} */
    const say = (call) => () => this.host.play({ cell, give: null, call });
    const isLastCell = cell !== null && !position.left.length;
    return html(
      "div",
      { class: "actions" },
      button("Call Quarto!", say(true), { off: !open || cell === null }),
      isLastCell
        ? button("End without a call", say(false))
        : button("Claim a missed line", say(true), { off: !open || cell !== null }),
    );
  }
}
