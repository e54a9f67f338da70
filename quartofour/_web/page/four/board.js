// The table and the trays, for both play and set-up.

import { button } from "../controls.js";
import { classes, html, svg } from "../dom.js";
import { small } from "../screen.js";
import { badge, boardBadge, describe } from "../values.js";
import { sideName } from "../words.js";
import { cellName, columnName, extentOf, gripOf, isInside } from "./cells.js";
import { isTouching } from "./grip.js";
import { CELL, COLOURS, outline, pieceName, piecePicture, pieceShape } from "./pieces.js";

/** @import {Tag, Value} from "../types.js" */
/** @import {Box, Cell, FourPiece, Kind} from "./types.js" */

/**
 * @typedef {object} Layout
 * @property {Box} view The part of the table that is on show.
 * @property {Box} room
 * @property {FourPiece[]} pieces
 * @property {FourPiece} [lifted] Where the piece that is held lay.
 * @property {{cells: Cell[], value: Value | null}[]} spots Where the piece that is held may go.
 * @property {{piece: FourPiece, isRefused?: boolean, value?: Value | null} | null} ghost
 * @property {((cell: Cell, click: MouseEvent) => void) | null} choose
 * @property {(cell: Cell | null) => void} point
 * @property {() => void} turn
 */

/** @type {(first: number, last: number) => number[]} */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** @type {(box: Box, margin?: number) => {x: number, y: number, width: number, height: number}} */
function areaOf(box, margin = 0) {
  const [height, width] = extentOf(box).map((cells) => CELL * cells + 2 * margin);
  return { x: CELL * box[0][1] - margin, y: CELL * box[0][0] - margin, width, height };
}

/** @param {Layout} layout */
export function board(layout) {
  const { view, pieces, lifted, spots, ghost } = layout;
  const [rows, columns] = [0, 1].map((axis) => range(view[0][axis], view[1][axis]));
  // The labels keep their size at any zoom, so a small board needs a wider margin.
  const margin = (small.matches ? 2.6 : 1.9) * rows.length + 3;
  const fontSize = (small.matches ? 0.66 : 0.46) * margin;
  const slab = areaOf(view, margin);
  const labels = [
    ...columns.map((column) =>
      svg(
        "text",
        { x: CELL * (column + 0.5), y: slab.y + 0.54 * margin + 0.35 * fontSize },
        columnName(column),
      ),
    ),
    ...rows.map((row) =>
      svg(
        "text",
        { x: slab.x + 0.52 * margin, y: CELL * (row + 0.5) + 0.35 * fontSize },
        `${row + 1}`,
      ),
    ),
  ];
  const target = targetsOf(layout);
  const grid = rows.map((row) =>
    svg(
      "g",
      { role: "row" },
      columns.map((column) => target([row, column])),
    ),
  );
  return svg(
    "svg",
    {
      class: classes({ "four-board": true, open: layout.choose }),
      viewBox: Object.values(slab).join(" "),
      role: "grid",
      "aria-label": "Board",
      "data-arrows": true,
      "data-repeats": isTouching(), // a second tap, on any of its cells, lays the piece
      onpointerleave: (event) => event.pointerType === "mouse" && layout.point(null),
      oncontextmenu: (event) => {
        if (!ghost) return;
        event.preventDefault();
        layout.turn();
      },
    },
    svg(
      "g",
      { "aria-hidden": true },
      svg("rect", { class: "slab", ...slab, rx: 0.046 * slab.width }),
      svg("g", { class: "labels", "font-size": fontSize }, labels),
    ),
    grid,
    svg(
      "g",
      { class: "pieces", "aria-hidden": true },
      svg("g", {}, pieces.filter(({ last }) => !last).map(pieceShape)),
      svg("g", {}, pieces.filter(({ last }) => last).map(ringed)),
      svg("g", { class: "lifted" }, lifted && pieceShape(lifted)),
      svg("g", {}, spots.map(spotMark)),
      svg(
        "g",
        { class: classes({ ghost: true, refused: ghost?.isRefused }) },
        ghost && [
          pieceShape(ghost.piece),
          ghost.isRefused
            ? cross(ghost.piece.cells)
            : svg("path", { class: "edge", d: outline(ghost.piece.cells) }),
        ],
        ghost?.value && spotMark({ cells: ghost.piece.cells, value: ghost.value }),
      ),
      svg("rect", { class: "cursor", width: CELL, height: CELL, rx: 6, ...focusedCell() }),
    ),
  );
}

/** The cell with the keyboard's focus lies under the pieces, so its ring is drawn apart. */
function focusedCell() {
  const cell = document.querySelector(".four-board .cell:focus");
  return cell ? { x: cell.getAttribute("x"), y: cell.getAttribute("y") } : { visibility: "hidden" };
}

/** @type {(layout: Layout) => (cell: Cell) => Tag} */
function targetsOf({ room, pieces, spots, view, choose, point }) {
  const pieceOn = new Map(
    pieces.flatMap((piece) => piece.cells.map((own) => [cellName(own), piece])),
  );
  const spotOn = new Map(spots.map((spot) => [cellName(gripOf(spot.cells)), spot]));
  const possible = new Set(spots.flatMap(({ cells }) => cells.map(cellName)));
  return (cell) => {
    const name = cellName(cell);
    const [piece, spot] = [pieceOn.get(name), spotOn.get(name)];
    const isInRoom = isInside(room, cell);
    const words = [
      name,
      piece
        ? `${sideName(piece.player)}’s ${pieceName(piece)}`
        : isInRoom
          ? "empty"
          : "out of room",
      piece?.last && "played last",
      spot && "fits here",
      spot?.value && describe(spot.value).words,
    ];

    const isMiddle = cell.every((index, axis) => index === (view[0][axis] + view[1][axis]) >> 1);
    return svg("rect", {
      ...areaOf([cell, cell]),
      class: classes({ cell: true, room: isInRoom, possible: possible.has(name) }),
      rx: 7,
      role: "gridcell",
      "aria-label": words.filter(Boolean).join(", "),
      "data-item": (spots.length ? spot : isMiddle) ? "first" : true,
      "data-spot": Boolean(spot),
      onclick: (click) => choose?.(cell, click),
      onpointerenter: (event) => event.pointerType === "mouse" && point(cell),
      onfocus: () => point(cell),
      onblur: () => point(null),
    });
  };
}

/** @param {FourPiece} piece */
const ringed = (piece) =>
  svg(
    "g",
    { class: "landing", "data-key": `${piece.cells}` },
    svg("path", { class: "ring", d: outline(piece.cells) }),
    pieceShape(piece),
  );

/** @param {Layout["spots"][number]} spot */
function spotMark({ cells, value }) {
  const [y, x] = gripOf(cells).map((index) => CELL * (index + 0.5));
  return value ? boardBadge(value, x, y, 22) : svg("circle", { class: "spot", cx: x, cy: y, r: 6 });
}

/** @param {Cell[]} cells */
function cross(cells) {
  const [y, x] = gripOf(cells).map((index) => CELL * (index + 0.5));
  return svg("path", { class: "cross", d: `M${x - 9} ${y - 9}l18 18m0-18l-18 18` });
}

/**
 * @typedef {object} Slot
 * @property {boolean} isThere
 * @property {Cell[]} [form] How it is turned, if it is held.
 * @property {boolean} [isStuck] Whether it has no place.
 * @property {boolean} [isBest]
 * @property {Value | null} [value]
 * @property {(click: MouseEvent) => void} [choose]
 */

/**
 * One player's pieces. Each keeps its place.
 * @type {(player: number, shapes: string[], slotOf: (kind: Kind) => Slot) => Tag}
 */
export function pool(player, shapes, slotOf) {
  const kinds = shapes.flatMap((shape) =>
    Object.keys(COLOURS).map((colour) => ({ colour, shape })),
  );
  const slots = kinds.map((kind) => {
    const { isThere, form, isStuck, isBest, value, choose } = slotOf(kind);
    if (!isThere) return html("span", { class: "slot used" }, piecePicture(kind));
    const picture = piecePicture({ ...kind, cells: form, player });
    const words = [pieceName(kind), isStuck && "fits nowhere", value && describe(value).words];
    const label = words.filter(Boolean).join(", ");
    return button([picture, value && badge(value)], (click) => choose?.(click), {
      class: classes({ slot: true, stuck: isStuck, best: isBest }),
      off: !choose,
      title: label,
      "aria-label": label,
      "aria-pressed": Boolean(form),
      "data-item": isStuck ? true : "first",
      "data-repeats": true, // another click turns it
    });
  });
  const label = `${sideName(player)}’s pieces`;
  return html(
    "div",
    { class: "pool", role: "group", "aria-label": label, "data-arrows": true },
    slots,
  );
}
