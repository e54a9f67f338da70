// The pieces. Each bears its colour's letter, on a light disc for the first player and a dark one
// for the second.

import { svg } from "../dom.js";
import { boxOf, covers, extentOf, gripOf } from "./cells.js";

/** @import {Cell, Kind, Placement} from "./types.js" */

export const CELL = 40;
const GAP = 6; // between a cell's edge and the line that a piece's thick round stroke follows

/** @type {Record<string, string>} */
export const COLOURS = { R: "red", G: "green", B: "blue", Y: "yellow" };

/** @type {Record<string, {name: string, form: Cell[]}>} */
// prettier-ignore
export const SHAPES = {
  "1": { name: "single", form: [[0, 0]] },
  "2": { name: "domino", form: [[0, 0], [0, 1]] },
  "3L": { name: "L", form: [[0, 0], [1, 0], [1, 1]] },
  "4O": { name: "square", form: [[0, 0], [0, 1], [1, 0], [1, 1]] },
};

/** @type {(kind: Kind) => string} */
export const pieceName = ({ colour, shape }) => `${COLOURS[colour]} ${SHAPES[shape].name}`;

/** @type {(one: Kind, other: Kind) => boolean} */
export const isSameKind = (one, other) => one.colour === other.colour && one.shape === other.shape;

/** The path round some cells, which have no hole. @param {Cell[]} cells */
export function outline(cells) {
  const [[top, left], [bottom, right]] = boxOf(cells);
  /** @type {[Cell, number, number][]} The box's corners, clockwise, and the way inwards. */
  const corners = [
    [[top, left], 1, 1],
    [[top, right], 1, -1],
    [[bottom, right], -1, -1],
    [[bottom, left], -1, 1],
  ];
  const points = corners.flatMap(([[row, column], down, across]) => {
    const x = CELL * (column + 0.5) - across * (CELL / 2 - GAP);
    const y = CELL * (row + 0.5) - down * (CELL / 2 - GAP);
    if (covers(cells, [row, column])) return [[x, y]];
    const [innerX, innerY] = [x + across * CELL, y + down * CELL];
    const notch = [[x, innerY], [innerX, innerY], [innerX, y]]; // prettier-ignore
    return down === across ? notch : notch.reverse();
  });
  return `M${points.join("L")}z`;
}

/** Without a player, the letter has no disc. @param {Placement & {player?: number}} piece */
export function pieceShape({ colour, cells, player }) {
  const d = outline(cells);
  const isBlock = cells.length === 4;
  const [y, x] = gripOf(cells).map((index) => CELL * (index + (isBlock ? 1 : 0.5)));
  return svg(
    "g",
    { class: `tile ${COLOURS[colour]}` },
    svg("path", { class: "edge", d, transform: "translate(0 1.5)" }),
    svg("path", { class: "face", d, transform: "translate(0 -1)" }),
    svg(
      "g",
      { class: `letter player-${player ?? "none"}`, transform: `translate(${x} ${y - 1})` },
      player !== undefined && svg("circle", { r: 11 }),
      svg("text", { y: player === undefined ? 9 : 5 }, colour),
    ),
  );
}

/** A piece in a picture of its own. @param {Kind & {cells?: Cell[], player?: number}} piece */
export function piecePicture({ cells, ...kind }) {
  const shown = cells ?? SHAPES[kind.shape].form;
  const box = boxOf(shown);
  const [top, left] = extentOf(box).map((extent, axis) => CELL * (box[0][axis] + extent / 2 - 1));
  return svg(
    "svg",
    { class: "four-piece", viewBox: `${left} ${top} ${2 * CELL} ${2 * CELL}`, "aria-hidden": true },
    pieceShape({ ...kind, cells: shown }),
  );
}
