// The piece that is held over the table, for both play and set-up.

import { button, icon } from "../controls.js";
import { isFromKeyboard } from "../focus.js";
import { isSameForm, turned } from "./cells.js";
import { SHAPES, isSameKind } from "./pieces.js";

/** @import {Host} from "../types.js" */
/** @import {Cell, FourPiece, Kind} from "./types.js" */

// Not every browser tells which pointer made a click.
let lastPointer = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
addEventListener("pointerdown", (event) => (lastPointer = event.pointerType));

/** A finger cannot hover, so its first tap shows the piece, and its second one lays it. */
export const isTouching = () => lastPointer !== "mouse";

/** @param {MouseEvent} click */
export const isTap = (click) => isTouching() && !isFromKeyboard(click);

export class Grip {
  /** The held piece. Its cells start at 0, so they give only its shape and rotation. @type {FourPiece | null} */
  piece = null;
  /** The cell that it is over. @type {Cell | null} */
  cell = null;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /** The form of this piece, if it is the one that is held. @type {(player: number, kind: Kind) => Cell[] | undefined} */
  formOf(player, kind) {
    const { piece } = this;
    return piece?.player === player && isSameKind(piece, kind) ? piece.cells : undefined;
  }

  /** Takes a piece, or turns it if it is held already. @type {(player: number, kind: Kind, form?: Cell[]) => void} */
  take(player, kind, form = SHAPES[kind.shape].form) {
    if (this.formOf(player, kind)) return this.turn();
    this.piece = { player, colour: kind.colour, shape: kind.shape, cells: form };
    this.point(null);
  }

  turn() {
    if (this.piece) this.piece = { ...this.piece, cells: turned(this.piece.cells) };
    this.host.changed();
  }

  /** @param {Cell | null} cell */
  point(cell) {
    this.cell = cell;
    this.host.changed();
  }

  drop() {
    this.piece = null;
  }

  /** @param {string} key */
  press(key) {
    if (key === "r") this.turn();
    return key === "r";
  }

  turnButton() {
    const form = this.piece?.cells;
    const off = !form || isSameForm(form, turned(form));
    return button([icon("turn"), "Turn"], () => this.turn(), {
      off,
      title: "Turn the piece (R)",
      "data-repeats": true,
    });
  }
}
