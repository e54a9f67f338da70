"""The conventions of other Quarto programs: how they write a board, and how their agents move.

They give a piece as a number, as four bits, or under a name of their own, which is its label here.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import permutations
from typing import Any

from .._model.checks import quoted
from ..errors import InvalidPositionError
from .kernel import kernel
from .notation import CELL_NAMES, QuartoMove

# Maps each label to its piece. The first sixteen keys are the labels to write, in order.
PieceLabels = dict[Any, int]
NOT_A_PIECE = 16


def read_piece(labels: PieceLabels, empty: Any, given: Any) -> int:
    """Return the piece in a cell, or NO_PIECE if it is empty, or NOT_A_PIECE if it is unknown."""
    value = plain(given)
    if value in labels:
        return labels[value]
    if is_blank(value, empty):
        return kernel.NO_PIECE
    digits = ("0", "1") if isinstance(value, str) else (0, 1)
    if isinstance(value, str | tuple) and len(value) == 4 and all(bit in digits for bit in value):
        return sum(int(bit) << 3 - place for place, bit in enumerate(value))  # height comes first
    return NOT_A_PIECE


def read_board(
    board: Any, hand: Any, empty: Any, pieces: Any
) -> tuple[list[int | None], int | None]:
    """Return the piece on each cell and the piece in hand, as our numbers."""
    labels, empty = labels_for(empty, pieces), plain(empty)

    def piece_of(given: Any, where: str) -> int | None:
        if (piece := read_piece(labels, empty, given)) == NOT_A_PIECE:
            fault = why_unknown(plain(given), labels, pieces)
            raise InvalidPositionError(f"{where} holds {quoted(str(given))}, {fault}")
        return None if piece == kernel.NO_PIECE else piece

    placed = [piece_of(*pair) for pair in zip(flatten(board), CELL_NAMES, strict=True)]
    held = piece_of(hand, "the hand")
    if held is not None and held in placed:
        raise InvalidPositionError(
            f"the piece in hand, {hand}, is already on {CELL_NAMES[placed.index(held)]}; "
            "pass hand=None if it has been placed"
        )
    return placed, held


def labels_for(empty: Any, pieces: Any) -> PieceLabels:
    """Check `from_board`'s options `empty` and `pieces`, and return the labels that they define."""
    empty = plain(empty)
    if pieces is None:
        if empty in range(1, 16):
            raise ValueError(f"empty={empty} is the number of a piece; use -1, 0, None or NaN")
        return {piece + (empty == 0): piece for piece in range(16)}
    if not isinstance(pieces, Iterable):
        raise TypeError(f"pieces must be labels or letters, not {type(pieces).__name__}")
    if isinstance(pieces, dict | set | frozenset):
        raise TypeError("pieces must list the labels of our pieces 0 to 15, in that order")
    words = pieces.replace(",", " ").split() if isinstance(pieces, str) else list(pieces)
    if len(words) == 4 and all(isinstance(word, str) and len(word) == 2 for word in words):
        return names_of_letters(words)
    given = list(words[0]) if isinstance(pieces, str) and len(words) == 1 else words
    labels = {plain(label): piece for piece, label in enumerate(given)}
    if not len(given) == len(labels) == 16:
        raise ValueError(
            "pieces must be sixteen different labels, for our pieces 0 to 15, or four pairs of "
            "letters such as 'BS DL PC EF'"
        )
    if any(label is None or label != label or label == empty for label in labels):
        raise ValueError(f"a label in pieces also marks an empty cell (empty={empty!r})")
    return labels


def names_of_letters(pairs: list[str]) -> PieceLabels:
    """Name each piece by one letter from each pair. Another order or case of the letters is also
    accepted, unless it could name two pieces."""
    if any(pair[0] == pair[1] for pair in pairs):
        raise ValueError("each pair in pieces needs two different letters")
    names = [
        "".join(pair[~piece >> 3 - n & 1] for n, pair in enumerate(pairs)) for piece in range(16)
    ]
    readings: dict[str, set[int]] = {}
    for piece, name in enumerate(names):
        for reordered in map("".join, permutations(name)):
            for spelling in (reordered, reordered.lower(), reordered.upper()):
                readings.setdefault(spelling, set()).add(piece)
    clear = {name: min(found) for name, found in readings.items() if len(found) == 1}
    own = {name: piece for piece, name in enumerate(names)}
    return own | {name: piece for name, piece in clear.items() if name not in own}


def plain(value: Any) -> Any:
    """Make a value usable as a key: NumPy's types become Python's, and sequences become tuples."""
    if type(value).__name__ == "NAType":  # pandas.NA, which cannot be compared
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return tuple(map(plain, value)) if is_sequence(value) else value


def is_blank(value: Any, empty: Any) -> bool:
    if isinstance(value, tuple) and value != empty:
        return len(value) == 4 and all(is_blank(bit, -1) for bit in value)
    return value is None or value != value or value == empty


def why_unknown(value: Any, labels: PieceLabels, pieces: Any) -> str:
    if isinstance(value, tuple):
        return "but a piece's bits are four 0s or 1s, and an empty cell's four -1s or NaNs"
    if pieces is not None:
        return "which pieces= does not name; if it marks an empty cell, pass it as empty="
    numbers = f"but pieces run from {min(labels)} to {max(labels)}"
    if isinstance(value, str):
        return f"{numbers}; for names pass pieces=, and for an empty cell's mark empty="
    return f"{numbers}; pass empty=0 if they run from 1 to 16" if value == 16 else numbers


def is_sequence(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def flatten(board: Any) -> list[Any]:
    if not (is_sequence(board) or isinstance(board, bytes)) or isinstance(board, Mapping | set):
        raise TypeError(f"expected a board of 4×4 or 16 numbers, not {type(board).__name__}")
    if hasattr(board, "to_numpy"):  # iterating over a DataFrame would give its column names
        board = board.to_numpy()
    cells = list(board.tolist() if hasattr(board, "tolist") else board)
    if len(cells) == 4 and all(map(is_sequence, cells)):
        rows = [list(row) for row in cells]
        if all(len(row) == 4 for row in rows):
            return [value for row in rows for value in row]
    elif len(cells) == 16:
        return cells
    raise InvalidPositionError("a board has 4 rows of 4 cells, or 16 cells in one row")


def without_gift(move: QuartoMove) -> QuartoMove:
    """Drop the piece that many agents give even when their placement ends the game."""
    return replace(move, give=None)


def random_actions(batch: Any, generator: Any) -> Any:
    """Choose a random cell and then a random piece for each row, as the agents of courses do.

    A legal choice scores from 1 to 2, an illegal one below 1, and a legal call above them all.
    """
    import numpy as np

    legal = batch.action_mask().reshape(-1, kernel.NO_CELL + 1, kernel.ACTIONS_PER_CELL)
    cells = (generator.random(legal.shape[:2]) + legal.any(axis=2)).argmax(axis=1)
    follow_ups = legal[np.arange(len(legal)), cells]
    scores = generator.random(follow_ups.shape) + follow_ups
    scores[:, kernel.CALL] += follow_ups[:, kernel.CALL]
    actions = kernel.ACTIONS_PER_CELL * cells + scores.argmax(axis=1)
    return np.where(follow_ups.any(axis=1), actions, -1)
