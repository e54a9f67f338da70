// Playing FOUR: take a piece, turn it, and lay it on a spot, which is a legal placement.

import { button, icon } from "../controls.js";
import { html } from "../dom.js";
import { isFromKeyboard } from "../focus.js";
import { small } from "../screen.js";
import { bestMove, valueAmong } from "../values.js";
import { counted, does, whose } from "../words.js";
import { board, pool } from "./board.js";
import {
  boxOf,
  covers,
  extentOf,
  formOf,
  gripOf,
  heldAt,
  isInside,
  isSameCell,
  isSameForm,
  squareAround,
} from "./cells.js";
import { Grip, isTap, isTouching } from "./grip.js";
import { isSameKind, pieceName, piecePicture } from "./pieces.js";

/** @import {Host, Scene, Turn} from "../types.js" */
/** @import {Layout} from "./board.js" */
/** @import {Box, Cell, FourMove, FourPosition, Kind} from "./types.js" */
/** @typedef {Turn<FourPosition, FourMove>} FourTurn */

const DOT_REACH = 0.3; // of a cell's side, from its middle: it stops short of a square's letter

/** @param {MouseEvent} click On a cell. */
function isOnDot({ target, clientX, clientY }) {
  const { x, y, width } = /** @type {Element} */ (target).getBoundingClientRect();
  return Math.hypot(clientX - x - width / 2, clientY - y - width / 2) <= DOT_REACH * width;
}

export class FourTable {
  /** The part of the table on show, while it is zoomed in. @type {Box | null} */
  #view = null;
  #isZoomed = false;
  /** Whether the user has chosen to zoom in, or null before any choice. @type {boolean | null} */
  #wish = null;
  /** The cell that was chosen last. @type {Cell | null} */
  #chosen = null;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.grip = new Grip(host);
  }

  get isHalfMade() {
    return this.grip.piece !== null;
  }

  reset() {
    this.grip.drop();
  }

  /** @param {string} key */
  press(key) {
    if (key !== "n") return this.grip.press(key);
    const spots = [...document.querySelectorAll("#board [data-spot]")];
    const next = spots[(spots.indexOf(document.activeElement ?? document.body) + 1) % spots.length];
    if (next instanceof SVGElement) next.focus();
    return true;
  }

  /** @type {(turn: FourTurn) => Scene} */
  draw(turn) {
    const { position, values, open } = turn;
    const spots = this.#spots(position);
    const view = this.#settleView(turn);
    return {
      prompt: this.#prompt(turn, spots),
      board: board({
        view,
        room: position.room,
        pieces: position.pieces,
        spots: spots.map((move) => ({ cells: move.cells, value: valueAmong(values, [move]) })),
        ghost: this.#ghost(turn, view),
        choose: open ? (cell, click) => this.#choose(turn, view, cell, click) : null,
        point: (cell) => this.grip.point(cell),
        turn: () => this.grip.turn(),
      }),
      tray: this.#tray(turn),
    };
  }

  /**
   * The view takes in all the room that the game began with, so no move ever shifts it. Zoomed in,
   * it moves when the next piece could lie outside.
   * @param {FourTurn} turn
   */
  #settleView({ position: { reach, options }, start, isStudied }) {
    // On a phone, the cells of the whole table are too small to study.
    this.#isZoomed = this.#wish ?? (small.matches && isStudied);
    /** @param {Box} box */
    const around = (box) => squareAround(box, options.size, 2 * options.size - 1);
    const view = this.#view;
    const isFit = view && reach.every((corner) => isInside(view, corner));
    this.#view = this.#isZoomed ? (isFit ? view : around(reach)) : null;
    return this.#view ?? around(start.room);
  }

  /** The legal moves of the piece that is held, as it is turned. @param {FourPosition} position */
  #spots({ moves }) {
    const { piece } = this.grip;
    return moves.filter(
      (move) => piece && isSameKind(move, piece) && isSameForm(move.cells, piece.cells),
    );
  }

  /**
   * Where the piece that is held would lie: on a spot if one covers the cell. The first piece has
   * one spot only, since the table is laid out round it.
   * @type {(position: FourPosition, view: Box, cell: Cell) => {cells: Cell[], move?: FourMove}}
   */
  #landing(position, view, cell) {
    const spots = this.#spots(position);
    const move =
      spots.find(({ cells }) => isSameCell(gripOf(cells), cell)) ??
      spots.find(({ cells }) => covers(cells, cell) || !position.pieces.length);
    return { move, cells: move?.cells ?? heldAt(this.grip.piece?.cells ?? [], cell, view) };
  }

  /** @type {(turn: FourTurn, view: Box) => Layout["ghost"]} */
  #ghost({ position, preview, values }, view) {
    const { piece, cell } = this.grip;
    const shown = piece ? !cell && preview : (preview ?? bestMove(values, position.moves));
    if (shown)
      return { piece: { ...shown, player: position.player }, value: valueAmong(values, [shown]) };
    if (!piece || !cell) return null;
    const { cells, move } = this.#landing(position, view, cell);
    return {
      piece: { ...piece, cells },
      isRefused: !move,
      value: move && valueAmong(values, [move]),
    };
  }

  /** @type {(turn: FourTurn, view: Box, cell: Cell, click: MouseEvent) => void} */
  #choose({ position, values, preview }, view, cell, click) {
    const { piece, cell: before } = this.grip;
    const isAgain = this.#chosen && isSameCell(this.#chosen, cell);
    this.#chosen = cell;
    if (!piece)
      return this.#chooseOutline(
        position,
        preview ?? bestMove(values, position.moves),
        cell,
        click,
      );
    const shown = before ? this.#landing(position, view, before) : null;
    // The piece on show may cover other dots. Only a tap right on one of them chooses it.
    const dotted = this.#spots(position).find(({ cells }) => isSameCell(gripOf(cells), cell));
    const meansOther = dotted && dotted !== shown?.move && !isAgain && isOnDot(click);
    const isOnShown = shown?.move && covers(shown.cells, cell) && !meansOther;
    const isConfirmed = isTap(click) && shown && isOnShown;
    const { cells, move } = isConfirmed ? shown : this.#landing(position, view, cell);
    // An illegal placement is sent too, so that the server says why it is illegal.
    if (!move || isConfirmed || !isTap(click)) this.host.play({ colour: piece.colour, cells });
    if (move && isFromKeyboard(click)) this.host.focus("#tray [tabindex='0']");
    this.grip.point(isConfirmed ? null : cell);
  }

  /**
   * With no piece held, a click plays the move that is shown in outline. A tap only takes its piece.
   * @type {(position: FourPosition, move: FourMove | undefined, cell: Cell, click: MouseEvent) => void}
   */
  #chooseOutline({ player }, move, cell, click) {
    if (!move || !covers(move.cells, cell)) {
      if (isFromKeyboard(click)) this.host.focus("#tray [tabindex='0']");
    } else if (isTap(click)) {
      this.grip.take(player, move, formOf(move.cells));
      this.grip.point(gripOf(move.cells));
    } else this.host.play(move.text);
    this.host.changed();
  }

  /** @type {(turn: FourTurn, spots: FourMove[]) => string} */
  #prompt({ position, open, names }, spots) {
    const { over, player, left, moves } = position;
    const { piece, cell } = this.grip;
    if (over)
      return `${does(names[player], "have", "has")} no ${left[player].length ? "move" : "piece"} left.`;
    if (!open) return "";
    if (!piece) return "Take one of your pieces.";
    if (
      isTouching() &&
      cell &&
      spots.some(({ cells }) => covers(cells, cell) || !position.pieces.length)
    )
      return "Tap the piece again to lay it there.";
    if (!position.pieces.length)
      return `Lay the ${pieceName(piece)}. The first piece goes in the middle.`;
    const all = moves.filter((move) => isSameKind(move, piece)).length;
    if (!all) return `The ${pieceName(piece)} fits nowhere. Try a place to learn why.`;
    const more = all > spots.length ? `, and ${all - spots.length} if you turn it` : "";
    return `The ${pieceName(piece)} has ${counted(spots.length, "place")}${more}.`;
  }

  /** Takes a piece, turned as for its best or its first legal move. @type {(turn: FourTurn, kind: Kind, click: MouseEvent) => void} */
  #take({ position, values }, kind, click) {
    const own = position.moves.filter((move) => isSameKind(move, kind));
    const best = [...(values?.keys() ?? [])].find((text) => own.some((move) => move.text === text));
    const move = own.find(({ text }) => text === best) ?? own[0];
    if (isFromKeyboard(click)) this.host.focus("#board [tabindex='0']");
    this.grip.take(position.player, kind, move && formOf(move.cells));
  }

  /** @param {FourTurn} turn */
  #tray(turn) {
    const { position, values, open, names, preview, viewer: player } = turn;
    const { left, options } = position;
    const isToMove = player === position.player;
    const moves = isToMove ? position.moves : [];
    const best = preview ?? bestMove(values, moves);
    const slots = pool(player, options.shapes, (kind) => {
      const own = moves.filter((move) => isSameKind(move, kind));
      return {
        isThere: left[player].some((other) => isSameKind(other, kind)),
        form: this.grip.formOf(player, kind),
        isStuck: isToMove && !own.length,
        isBest: best && isSameKind(best, kind),
        value: valueAmong(values, own),
        choose: open ? (click) => this.#take(turn, kind, click) : undefined,
      };
    });
    const theirs = left[1 - player];
    const theirsInWords = { role: "img", "aria-label": theirs.map(pieceName).join(", ") || "none" };
    return html(
      "div",
      { class: "four-tray" },
      html("div", { class: "own" }, html("small", {}, `${whose(names[player])} pieces`), slots),
      html("div", { class: "actions" }, this.grip.turnButton(), this.#zoomButton()),
      html(
        "div",
        { class: "theirs" },
        html("small", {}, `${whose(names[1 - player])} pieces`),
        html("div", theirsInWords, theirs.map(piecePicture)),
      ),
      html("p", { class: "room-left" }, roomLeft(position)),
    );
  }

  #zoomButton() {
    const toggle = () => {
      this.#wish = !this.#isZoomed;
      this.host.changed();
    };
    return button(
      this.#isZoomed ? [icon("zoomOut"), "Zoom out"] : [icon("zoomIn"), "Zoom in"],
      toggle,
    );
  }
}

/** @param {FourPosition} position */
function roomLeft({ pieces, options: { size } }) {
  if (!pieces.length) return `All the pieces must fit in ${size}×${size} cells.`;
  const [height, width] = extentOf(boxOf(pieces.flatMap(({ cells }) => cells)));
  if (width === size && height === size) return `The pieces span all ${size}×${size} cells.`;
  return `Room left: ${counted(size - width, "column")} and ${counted(size - height, "row")}.`;
}
