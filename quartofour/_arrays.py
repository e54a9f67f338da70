"""Positions as planes of zeros and ones, for learning code. docs/learning.md lists the planes."""

import numpy as np
from numpy.typing import NDArray

from ._four import FRAME, MARGIN, Four
from ._four_pieces import COLOURS, SHAPES
from ._quarto import Quarto


def quarto_array(state: Quarto) -> NDArray[np.int8]:
    planes = np.zeros((16, 13), np.int8)
    for cell, piece in enumerate(state.board):
        if piece is not None:
            planes[cell, :5] = presence_and_attributes(piece)
    if state.hand is not None:
        planes[:, 5:10] = presence_and_attributes(state.hand)
    planes[:, 10:] = state.squares, state.calls, state._is_missed
    return planes.reshape(4, 4, -1)


def presence_and_attributes(piece: int) -> list[bool]:
    return [True, *(bool(piece & attribute) for attribute in (8, 4, 2, 1))]


def four_array(state: Four) -> NDArray[np.int8]:
    planes = np.zeros((FRAME, FRAME, 51), np.int8)
    for piece in state.pieces:
        marks = [COLOURS.index(piece.colour), 4 + SHAPES.index(piece.shape)]
        marks += [8 if piece.player == state.player else 9] + [10] * (piece == state.last)
        for row, column in piece.cells:
            planes[MARGIN + row, MARGIN + column, marks] = 1
    rows, columns = (slice(MARGIN + reach.start, MARGIN + reach.stop) for reach in state._reach())
    planes[rows, columns, 11] = 1
    for first, player in ((12, state.player), (28, 1 - state.player)):
        for colour, shape in state.pieces_left(player):
            planes[:, :, first + 4 * COLOURS.index(colour) + SHAPES.index(shape)] = 1
    planes[:, :, 44 + state.size - 3] = 1
    return planes
