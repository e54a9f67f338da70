"""Quarto in pixels, from above. The piece in hand lies to the right, over those that are left."""

from typing import Any

from .._core.pixels import disc, new_picture, square
from .._core.svg import FAINT, INK, PAPER
from .picture import DARK, LIGHT
from .position import Quarto

CELL = 64


def paint_piece(picture: Any, x: int, y: int, piece: int, side: int) -> None:
    shape, radius = square if piece & 2 else disc, side * (27 if piece & 8 else 18) // 64
    shape(picture, x, y, radius, INK)
    shape(picture, x, y, radius - 1, DARK if piece & 4 else LIGHT)
    if piece & 1:
        disc(picture, x, y, side // 7 + 1, INK)
        disc(picture, x, y, side // 7, PAPER)


def paint(state: Quarto) -> Any:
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
