"""FOUR in pixels. Player 0's cells have a dark dot, and player 1's a light one."""

from typing import Any

from .._core.pixels import disc, new_picture, square
from .._core.svg import FAINT, INK, PAPER
from .kernel import kernel
from .picture import FILLS
from .position import Four

CELL = 32


def middle_of(row: int, column: int) -> tuple[int, int]:
    first = CELL * kernel.MARGIN + CELL // 2
    return first + CELL * column, first + CELL * row


def paint(state: Four) -> Any:
    """The frame is that of the actions and arrays. The last piece has larger dots."""
    picture = new_picture(CELL * kernel.FRAME, CELL * kernel.FRAME)
    rows, columns = state.reach
    for middle in (middle_of(row, column) for row in rows for column in columns):
        square(picture, *middle, CELL // 2, FAINT)
        square(picture, *middle, CELL // 2 - 1, PAPER)
    for piece in state.pieces:
        for middle in (middle_of(*cell) for cell in piece.cells):
            square(picture, *middle, CELL // 2, FILLS[piece.colour])
            disc(picture, *middle, 9 if piece == state.last else 4, PAPER if piece.player else INK)
    return picture
