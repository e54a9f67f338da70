// Setting up Quarto: take a piece from anywhere, and put it anywhere.

import { button, checkbox } from "../controls.js";
import { html } from "../dom.js";
import { board, handContents, pool } from "./board.js";
import { pieceName } from "./pieces.js";

/** @import {Host, Scene} from "../types.js" */
/** @import {QuartoOptions, QuartoPosition} from "./types.js" */

const HAND = 16;

export class QuartoEditor {
  /** @type {number | null} */
  #held = null;

  /**
   * @param {Host} host
   * @param {QuartoPosition} position
   */
  constructor(host, position) {
    this.host = host;
    /** The cells, and then the hand. */
    this.places = [...position.board, position.hand];
    this.missed = position.missed;
  }

  draft() {
    return { board: this.places.slice(0, HAND), hand: this.places[HAND], missed: this.missed };
  }

  clear() {
    this.places.fill(null);
    this.missed = false;
    this.reset();
  }

  reset() {
    this.#held = null;
  }

  /** Puts down the piece that is held, or else lifts the one that is there. @param {number} place */
  #use(place) {
    const piece = this.#held;
    this.#held = piece === null ? this.places[place] : null;
    this.places[place] = piece;
    this.host.changed();
  }

  /** @type {(options: QuartoOptions) => Scene} */
  draw(options) {
    const held = this.#held;
    const hand = this.places[HAND];
    const cells = this.places
      .slice(0, HAND)
      .map((piece, cell) => ({ piece, choose: () => this.#use(cell) }));
    const slots = pool("Take", (piece) => ({
      isThere: !this.places.includes(piece),
      isChosen: piece === held,
      choose: () => {
        this.#held = piece === held ? null : piece;
        this.host.changed();
      },
    }));
    const miss = checkbox("A line was just missed", this.missed, (missed) => {
      this.missed = missed;
      this.host.changed();
    });
    return {
      prompt:
        held === null
          ? "Take a piece from the tray, or lift one from the board."
          : `Put the ${pieceName(held)} piece on a cell, or in the hand.`,
      board: board(cells),
      tray: html(
        "div",
        { class: "quarto-tray" },
        button(handContents("In hand, to place next", hand, "nothing"), () => this.#use(HAND), {
          class: "hand",
        }),
        html("div", { class: "giving" }, html("small", {}, "Not yet played"), slots),
        (options.calls || this.missed) && miss,
      ),
    };
  }
}
