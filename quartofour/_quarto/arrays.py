"""A position as planes of zeros and ones. docs/learning.md lists the planes."""

from typing import Any

from .position import Quarto


def to_array(state: Quarto) -> Any:
    import numpy as np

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
