"""A position as planes of zeros and ones. docs/learning.md lists the planes."""

from typing import Any

from .kernel import kernel
from .pieces import COLOURS, SHAPES
from .position import Four

FRAME, MARGIN = kernel.FRAME, kernel.MARGIN


def to_array(state: Four) -> Any:
    import numpy as np

    planes = np.zeros((FRAME, FRAME, 51), np.int8)
    for piece in state.pieces:
        marks = [COLOURS.index(piece.colour), 4 + SHAPES.index(piece.shape)]
        marks += [8 if piece.player == state.player else 9] + [10] * (piece == state.last)
        for row, column in piece.cells:
            planes[MARGIN + row, MARGIN + column, marks] = 1
    rows, columns = (slice(MARGIN + reach.start, MARGIN + reach.stop) for reach in state.reach)
    planes[rows, columns, 11] = 1
    for first, player in ((12, state.player), (28, 1 - state.player)):
        for colour, shape in state.pieces_left(player):
            planes[:, :, first + 4 * COLOURS.index(colour) + SHAPES.index(shape)] = 1
    planes[:, :, 44 + state.size - 3] = 1
    return planes
