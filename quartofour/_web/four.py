"""FOUR for the page, in coordinates that stay fixed as the pieces spread.

The library counts cells from the corner of the pieces' bounding box, which moves. The page counts
them from the corner of a table that is large enough for any game from the start position.
"""

from collections.abc import Iterable
from typing import Self

from .. import Four, FourMove, FourPiece, InvalidPositionError
from .._four.notation import check_box, check_pieces, check_turns
from .._four.pieces import Cell, pack
from .._four.reasons import SHAPE_NAMES
from .._model.words import cell_name
from .._phrases import Wording
from .view import PLAYER_WORDS, Json, View, checked, field, items, number

FARTHEST = 25  # the last row or column that the page may send, so that each has a letter


class FourView(View):
    NAME = "four"
    WORDING = {
        **PLAYER_WORDS,
        "shape": lambda shape: SHAPE_NAMES[shape],
        "shape not in play": "the {shape} is not in play",
        "piece not in play": "the {shape} on {cells} is not in play",
        "no shape": "those cells are no shape of the game",
        "would outgrow": "the pieces would no longer fit in {size}×{size} cells",
        "too large": "the pieces span {width}×{height} cells, but must fit in {size}×{size} cells",
    }
    state: Four

    def __init__(self, state: Four, origin: Cell | None = None) -> None:
        """`origin` is where the library's a1 lies. By default, the pieces are in the middle."""
        self.state = state
        cells = [cell for piece in state.pieces for cell in piece.cells] or [(0, 0)]
        self._far_corner = max(row for row, _ in cells), max(column for _, column in cells)
        top, left = (state.size - 1 - far // 2 for far in self._far_corner)
        self._origin = origin or (top, left)

    @classmethod
    def set_up(cls, options: Json, draft: Json | None) -> Self:
        start = Four(size=field(options, "size", int), shapes=items(options, "shapes", str))
        pieces = [piece_of(parts) for parts in items(draft, "pieces", dict)] if draft else []
        if not draft or not pieces:
            return cls(start)
        if draft.get("last") is None:
            raise InvalidPositionError("say which piece was played last")
        last = pieces[number(draft, "last", 0, len(pieces) - 1)]
        try:
            check_box([cell for piece in pieces for cell in piece.cells], start.size)
            check_pieces(pieces, start.shapes)
            check_turns(pieces, last)
        except InvalidPositionError as error:  # its cells are those of the table already
            raise InvalidPositionError("".join(cls(start, (0, 0)).say(error))) from None
        return cls(Four._of(pack(start.size, start.shapes, pieces, last)))

    def after(self, move: FourMove) -> Self:
        state = self.state.play(move)
        assert state.last is not None
        (row, column), (new_row, new_column) = self._on_table(move.cells)[0], state.last.cells[0]
        return type(self)(state, (row - new_row, column - new_column))

    def parts(self) -> Json:
        state, size = self.state, self.state.size
        rows, columns = state.reach
        bottom, right = self._far_corner
        return {
            "options": {"size": size, "shapes": state.shapes},
            "pieces": [
                {"player": piece.player, "last": piece == state.last, **self.move_parts(piece)}
                for piece in state.pieces
            ],
            "left": [
                [{"colour": colour, "shape": shape} for colour, shape in state.pieces_left(player)]
                for player in (0, 1)
            ],
            # Two boxes, by their corners: where the next piece may go, and any later one.
            "reach": self._on_table([(rows.start, columns.start), (rows[-1], columns[-1])]),
            "room": self._on_table([(bottom + 1 - size, right + 1 - size), (size - 1, size - 1)]),
        }

    def move_parts(self, move: FourMove | FourPiece) -> Json:
        shape = FourPiece(player=0, colour=move.colour, cells=move.cells).shape
        return {"colour": move.colour, "shape": shape, "cells": self._on_table(move.cells)}

    def move_of(self, parts: Json) -> FourMove:
        top, left = self._origin
        cells = moved(cells_of(parts), -top, -left)
        return FourMove(colour=field(parts, "colour", str), cells=cells)

    def board_wording(self) -> Wording:
        """One cell of a piece is enough. The table's labels are capitals, unlike the notation's."""
        return {
            "cells": lambda names, first: cell_name(*self._on_table([first])[0]).upper(),
            "last move": "In the end",
        }

    def _on_table(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        return moved(cells, *self._origin)


def moved(cells: Iterable[Cell], down: int, right: int) -> tuple[Cell, ...]:
    return tuple((row + down, column + right) for row, column in cells)


def cells_of(parts: Json) -> tuple[Cell, ...]:
    cells = [[checked(n, int, "cells[][]") for n in cell] for cell in items(parts, "cells", list)]
    is_on_table = all(len(cell) == 2 and 0 <= min(cell) <= max(cell) <= FARTHEST for cell in cells)
    if not is_on_table or not 1 <= len(cells) <= 4:
        raise ValueError(f"'cells' must be one to four pairs of numbers from 0 to {FARTHEST}")
    return tuple(sorted((row, column) for row, column in cells))


def piece_of(parts: Json) -> FourPiece:
    move = FourMove(colour=field(parts, "colour", str), cells=cells_of(parts))
    return FourPiece(player=number(parts, "player", 0, 1), colour=move.colour, cells=move.cells)
