// The wooden pieces, seen from a little above. A piece stands on the origin.

import { svg } from "../dom.js";

const [TALL, DARK, SQUARE, HOLLOW] = [8, 4, 2, 1];
const [RADIUS, DEPTH] = [23, 10.5]; // of a round piece's top
const GROOVE = 15; // its height above the board

/** Light before dark, and in each half the tall before the short. */
export const PIECES = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];

/** @param {number} piece */
export const pieceName = (piece) =>
  [
    piece & TALL ? "tall" : "short",
    piece & DARK ? "dark" : "light",
    piece & SQUARE ? "square" : "round",
    piece & HOLLOW ? "hollow" : "solid",
  ].join(" ");

/** @param {number} height */
function round(height) {
  const arc = `a${RADIUS} ${DEPTH} 0 0 0 ${2 * RADIUS} 0`;
  return [
    svg("path", { class: "barrel", d: `M${-RADIUS} ${-height}V0${arc}V${-height}z` }),
    svg("path", { class: "groove", d: `M${-RADIUS} ${-GROOVE}${arc}` }),
    svg("ellipse", { class: "top", cy: -height, rx: RADIUS, ry: DEPTH }),
  ];
}

/** @param {number} height */
function square(height) {
  return [
    svg("path", { class: "lit", d: `M-27 -5l16 17v${-height}l-16-17z` }),
    svg("path", { class: "shaded", d: `M-11 12l38-7v${-height}l-38 7z` }),
    svg("path", { class: "groove", d: `M-27 ${-5 - GROOVE}l16 17 38-7` }),
    svg("path", { class: "top", d: `M-27 ${-5 - height}l16 17 38-7-16-17z` }),
  ];
}

/** @param {number} piece */
export function pieceShape(piece) {
  const height = piece & TALL ? 62 : 30;
  return svg(
    "g",
    { class: `wood ${piece & DARK ? "dark" : "light"}` },
    svg("ellipse", { class: "shadow", cx: 5, cy: 4, rx: 34, ry: 16 }),
    piece & SQUARE ? square(height) : round(height),
    Boolean(piece & HOLLOW) && svg("ellipse", { class: "hole", cy: -height, rx: 13, ry: 6 }),
  );
}

/** A piece in a picture of its own, or an empty place. @param {number | null} piece */
export const piecePicture = (piece) =>
  svg(
    "svg",
    { class: "quarto-piece", viewBox: "-36 -78 72 96", "aria-hidden": true },
    piece === null ? svg("ellipse", { class: "place", rx: 22, ry: 10 }) : pieceShape(piece),
  );
