"""Pictures of Quarto, seen from above. A tall piece is drawn large, and a hollow one as a ring."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._drawing import (
    FAINT,
    INK,
    PAPER,
    VALUE_FILLS,
    box,
    disc,
    document,
    element,
    label,
    moved,
    new_picture,
    square,
)
from .._model.solution import Solution
from .notation import QuartoMove

if TYPE_CHECKING:
    from .state import Quarto

CELL, EDGE, SIDE = 64, 28, 210
DARK, LIGHT = "#5b3a21", "#f1d9a7"
SIGNS = {1: "+", 0: "=", -1: "−", None: "?"}
KEY = "In a cell, each piece that can be given: + wins, = draws, − loses, ? is unproven."


def piece_at(x: float, y: float, piece: int, scale: float) -> str:
    radius = 27 if piece & 8 else 18
    fill, ink = (DARK, PAPER) if piece & 4 else (LIGHT, INK)
    corner = 3 if piece & 2 else radius
    parts = [box(-radius, -radius, 2 * radius, 2 * radius, fill, rx=corner, stroke=INK)]
    if piece & 1:
        parts.append(element("circle", r=11, fill=PAPER, stroke=INK, stroke_width=2))
    parts.append(label(0, 0, f"{piece:x}", 16, fill=INK if piece & 1 else ink))
    return moved(x, y, parts, scale)


def value_marks(values: Mapping[QuartoMove, Solution], cell: int, side: int) -> Iterator[str]:
    """Draw a cell's values, in a 4×4 grid by the piece given. A move that gives none fills it."""
    here = {move: solution.value for move, solution in values.items() if move.cell == cell}
    for move, value in here.items():
        if move.give is None:
            yield box(1, 1, side - 2, side - 2, VALUE_FILLS[value])
            yield label(side / 2, side / 2, f"{move} {SIGNS[value]}", 24)
            return
        x, y = side // 4 * (move.give % 4), side // 4 * (move.give // 4)
        yield box(x + 1, y + 1, side // 4 - 2, side // 4 - 2, VALUE_FILLS[value])
        yield label(x + side / 8, y + side / 8, f"{move.give:x}{SIGNS[value]}", 12)


def draw(state: Quarto, values: Mapping[QuartoMove, Solution]) -> str:
    side = 112 if values else CELL
    parts, winning = [], {cell for cells, _ in state.winning_lines for cell in cells}
    for index in range(4):
        middle = EDGE + side * (index + 0.5)
        parts += [label(middle, 14, "abcd"[index]), label(14, middle, str(index + 1))]
    for cell, piece in enumerate(state.board):
        content = [box(0, 0, side, side, PAPER, stroke=FAINT), *value_marks(values, cell, side)]
        if cell in winning:
            content.append(
                box(2, 2, side - 4, side - 4, VALUE_FILLS[1], stroke=INK, stroke_width=3)
            )
        if piece is not None:
            content.append(piece_at(side / 2, side / 2, piece, side / CELL))
        parts.append(moved(EDGE + side * (cell % 4), EDGE + side * (cell // 4), content))

    left, bottom = 2 * EDGE + 4 * side, EDGE + 4 * side
    if state.hand is not None:
        parts.append(label(left, EDGE + 28, "in hand", anchor="start"))
        parts.append(piece_at(left + 100, EDGE + 28, state.hand, 1))
    gifts = {move.give: solution.value for move, solution in values.items() if move.cell is None}
    for index, piece in enumerate(state.pieces_left):
        x, y = left + 18 + 44 * (index % 4), EDGE + 96 + (64 if values else 44) * (index // 4)
        parts.append(piece_at(x, y, piece, 0.7))
        if piece in gifts:
            parts.append(label(x, y + 29, SIGNS[gifts[piece]], 18))

    captions = [state._caption(), *state._reasons()]
    if values:
        captions += [f"Best: {next(iter(values))}", KEY]
    for number, caption in enumerate(captions, 1):
        parts.append(label(EDGE, bottom + 22 * number, caption, anchor="start"))
    width = max(bottom + SIDE, 2 * EDGE + 7 * max(map(len, captions)))
    return document(width, bottom + 22 * len(captions) + 18, state.notation(), parts)


def paint_piece(picture: Any, x: int, y: int, piece: int, side: int) -> None:
    shape, radius = square if piece & 2 else disc, side * (27 if piece & 8 else 18) // 64
    shape(picture, x, y, radius, INK)
    shape(picture, x, y, radius - 1, DARK if piece & 4 else LIGHT)
    if piece & 1:
        disc(picture, x, y, side // 7 + 1, INK)
        disc(picture, x, y, side // 7, PAPER)


def paint(state: Quarto) -> Any:
    """Paint the position as RGB. On the right is the piece in hand, above the remaining pieces."""
    picture, half = new_picture(7 * CELL, 4 * CELL), CELL // 2
    for cell, piece in enumerate(state.board):
        x, y = CELL * (cell % 4) + half, CELL * (cell // 4) + half
        square(picture, x, y, half, FAINT)
        square(picture, x, y, half - 1, PAPER)
        if piece is not None:
            paint_piece(picture, x, y, piece, CELL)
    if state.hand is not None:
        paint_piece(picture, 5 * CELL + half, CELL, state.hand, CELL)
    for piece in state.pieces_left:
        x, y = half * (9 + piece % 4), half * (4 + piece // 4)
        paint_piece(picture, x + half // 2, y + half // 2, piece, half)
    return picture
