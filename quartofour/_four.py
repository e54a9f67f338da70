"""FOUR's positions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Self

from ._four_input import (
    HEADER,
    NO_LAST,
    checked_shapes,
    checked_size,
    likeness,
    pack,
    read_position,
)
from ._four_pieces import (
    COLOUR_NAMES,
    COLOURS,
    SHAPES,
    FourMove,
    FourPiece,
    beside,
    cell_names,
    cells_of,
    corner_of,
    extent_of,
    form_of,
    read_move,
)
from ._kernels import kernels
from ._state import State

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# An action is a colour, a form, and a corner in a frame with a margin above and left of the box.
FORMS = kernels.FOUR_FORMS
FRAME, MARGIN = 11, 2


class Four(State[FourMove]):
    """A position of FOUR. `Four()` is the start, and `Four.parse` reads any other.

    The pieces must fit a box of `size` cells each way, and `shapes` are the ones in play.
    """

    __slots__ = ()
    _packed: bytes

    ACTION_COUNT = len(COLOURS) * len(FORMS) * FRAME * FRAME
    _MOVE_TYPE = FourMove
    _CAN_DRAW = False
    _list_actions = kernels.four_moves
    _packed_after = kernels.four_after
    _packed_canonical = kernels.four_canonical
    _find_action = kernels.four_move_to
    _perft = kernels.four_perft
    _ask = kernels.four_ask
    _read_move = staticmethod(read_move)

    def __init__(self, *, size: int = 9, shapes: Iterable[str] = SHAPES) -> None:
        object.__setattr__(
            self, "_packed", pack(checked_size(size), checked_shapes(shapes), (), None)
        )

    @classmethod
    def beginner(cls) -> Self:
        """The start of the beginner game: 7×7, without the squares."""
        return cls.parse("four-beginner")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a position such as `RR./Rg./.gB c3`."""
        return cls._of(read_position(text))

    @property
    def size(self) -> int:
        return self._packed[0]

    @property
    def shapes(self) -> tuple[str, ...]:
        return tuple(shape for bit, shape in enumerate(SHAPES) if self._packed[1] >> bit & 1)

    @property
    def pieces(self) -> tuple[FourPiece, ...]:
        """The pieces on the grid, by player, colour and shape."""
        return tuple(self._piece(slot) for slot, form in enumerate(self._forms) if form)

    @property
    def last(self) -> FourPiece | None:
        """The piece that was played last."""
        return None if self._packed[2] == NO_LAST else self._piece(self._packed[2])

    def pieces_left(self, player: int) -> tuple[tuple[str, str], ...]:
        """The colour and shape of each piece that a player still holds."""
        if player not in (0, 1):
            raise ValueError(f"the players are 0 and 1, not {player!r}")
        return tuple(
            (COLOURS[piece // 4], SHAPES[piece % 4])
            for piece in range(16)
            if self._packed[1] >> piece % 4 & 1 and not self._forms[16 * player + piece]
        )

    @property
    def player(self) -> int:
        return int(self._packed[2] < 16)

    @property
    def is_over(self) -> bool:
        return kernels.four_is_over(self._packed)

    @property
    def winner(self) -> int | None:
        return 1 - self.player if self.is_over else None

    def notation(self) -> str:
        last = self.last
        words = ["/".join(self._rows()), cell_names(last.cells[:1])] if last else ["-", "-"]
        return " ".join(words + self._options())

    def __str__(self) -> str:
        rows = self._rows()
        lines = [f"{number} {' '.join(row)}" for number, row in enumerate(rows, 1)]
        header = "  " + " ".join("abcdefghi"[: len(rows[0])]) if rows else "(no pieces)"
        return "\n".join([header, *lines, self._caption()])

    def svg(self) -> str:
        from ._pictures import draw

        return draw(self)

    def to_array(self) -> NDArray[np.int8]:
        from ._arrays import four_array

        return four_array(self)

    @property
    def _forms(self) -> bytes:
        return self._packed[HEADER::3]

    @property
    def _rules(self) -> object:
        return self._packed[:2]

    def _reach(self) -> tuple[range, range]:
        """The rows and the columns that the next piece may use."""
        cells = [cell for piece in self.pieces for cell in piece.cells]
        if not cells:
            return range(2), range(2)
        rows, columns = (
            range(max(-MARGIN, extent - self.size), min(extent + MARGIN, self.size))
            for extent in extent_of(cells)
        )
        return rows, columns

    def _piece(self, slot: int) -> FourPiece:
        form, left, top = self._packed[HEADER + 3 * slot :][:3]
        colour = COLOURS[slot // 4 % 4]
        return FourPiece(player=slot // 16, colour=colour, cells=cells_of(form, top, left))

    def _rows(self) -> list[str]:
        letters = {
            cell: piece.colour.lower() if piece.player else piece.colour
            for piece in self.pieces
            for cell in piece.cells
        }
        height, width = extent_of(letters) if letters else (0, 0)
        return [
            "".join(letters.get((row, column), ".") for column in range(width))
            for row in range(height)
        ]

    def _options(self) -> list[str]:
        size = [f"size={self.size}"] if self.size != 9 else []
        return size + ([f"shapes={','.join(self.shapes)}"] if self.shapes != SHAPES else [])

    def _caption(self) -> str:
        last = self.last
        after = f", after {last.colour}:{cell_names(last.cells)}" if last else ""
        return (
            self._status() + after + (f" ({' '.join(self._options())})" if self._options() else "")
        )

    def _most_moves_left(self) -> int:
        return self._forms.count(0) - 8 * (len(SHAPES) - len(self.shapes))

    def _is_searchable(self) -> bool:
        return self._packed[2] != NO_LAST and not self.is_over

    @staticmethod
    @cache
    def _move_of(action: int) -> FourMove:
        kind, corner = divmod(action, FRAME * FRAME)
        colour, form = divmod(kind, len(FORMS))
        top, left = divmod(corner, FRAME)
        cells = cells_of(FORMS[form], top - MARGIN, left - MARGIN)
        return FourMove(colour=COLOURS[colour], cells=cells)

    def _action_of(self, move: FourMove) -> int:
        form = form_of(move.cells)
        top, left = (MARGIN + start for start in corner_of(move.cells))
        if form is None or top not in range(FRAME) or left not in range(FRAME):
            return -1
        kind = len(FORMS) * COLOURS.index(move.colour) + FORMS.index(form)
        return (kind * FRAME + top) * FRAME + left

    def _why_illegal(self, move: FourMove) -> str:
        if form_of(move.cells) is None:
            return f"those cells are no shape of the game ({', '.join(self.shapes)})"
        piece = FourPiece(player=self.player, colour=move.colour, cells=move.cells)
        if piece.shape not in self.shapes:
            return f"the shape {piece.shape} is not in play"
        if self.last is None:
            return "the first piece is written with its bounding box at a1"
        occupied = {cell for other in self.pieces for cell in other.cells}
        if overlap := occupied.intersection(move.cells):
            return f"{cell_names(overlap)} is occupied"
        if alike := likeness(piece, self.last):
            return f"it has the {alike} of the last piece that the opponent played"
        if (piece.colour, piece.shape) not in self.pieces_left(self.player):
            name = f"{COLOUR_NAMES[piece.colour]} {piece.shape}"
            return f"player {self.player} has already played the {name}"
        touched = [other for other in self.pieces if beside(move.cells).intersection(other.cells)]
        if not touched:
            return "it must touch another piece along an edge"
        for other in touched:
            if alike := likeness(piece, other):
                return f"it touches a piece of its own {alike}, on {cell_names(other.cells)}"
        return f"the bounding box would outgrow the size, {self.size} cells each way"
