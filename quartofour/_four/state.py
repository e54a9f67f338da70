"""A position of FOUR: what it holds, its moves and its text."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, Self

from .._kernels.search import Search
from .._model.state import State
from .._model.words import player_name
from .._phrases import Phrase
from . import book
from .estimates import FourEstimator
from .kernel import kernel
from .notation import (
    FixedFrame,
    cells_phrase,
    checked_shapes,
    checked_size,
    likeness,
    read_position,
    shape_phrase,
)
from .picture import draw, paint
from .pieces import (
    COLOUR_NAMES,
    COLOURS,
    FORMS,
    FRAME,
    MARGIN,
    SHAPES,
    SIZE,
    FourMove,
    FourPiece,
    beside,
    cell_names,
    corner_of,
    count_placed,
    extent_of,
    form_of,
    last_of,
    move_of,
    options_of,
    pack,
    pieces_of,
    read_move,
    shapes_of,
)
from .reasons import why_over

kernel.set_book(book.look_up, book.MOST_PIECES)


class Four(State[FourMove]):
    """A position of FOUR. `Four()` is the start, and `Four.parse` reads any other.

    Args:
        size: The side of the square that all the pieces must fit, from 3 to 9.
        shapes: Those of "1", "2", "3L" and "4O" that are in play.
    """

    __slots__ = ()

    ACTION_COUNT = kernel.ACTION_COUNT
    _MOVE_TYPE = FourMove
    _kernel = kernel
    _HAS_LONG_SEARCHES = True
    _move_of = staticmethod(move_of)
    _read_move = staticmethod(read_move)
    _why_over = staticmethod(why_over)
    _draw = draw
    _paint = paint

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
        """Read `text`, such as `RR./Rg./.gB c3`, with the errors of `quartofour.parse`."""
        return cls._of(read_position(text))

    @property
    def size(self) -> int:
        """The side of the square that all the pieces must fit."""
        return self._packed[SIZE]

    @property
    def shapes(self) -> tuple[str, ...]:
        """The shapes in play."""
        return shapes_of(self._packed)

    @property
    def pieces(self) -> tuple[FourPiece, ...]:
        """The pieces on the grid, by player, colour and shape."""
        return pieces_of(self._packed)

    @property
    def last(self) -> FourPiece | None:
        """The piece that was played last, or None at the start."""
        return last_of(self._packed)

    def pieces_left(self, player: int) -> tuple[tuple[str, str], ...]:
        """The colour and shape of each piece that `player`, 0 or 1, still holds."""
        if player not in (0, 1):
            raise ValueError(f"the players are 0 and 1, not {player!r}")
        placed = {(piece.colour, piece.shape) for piece in self.pieces if piece.player == player}
        return tuple(pair for pair in product(COLOURS, self.shapes) if pair not in placed)

    @property
    def reach(self) -> tuple[range, range]:
        """The rows and the columns that the next piece may use."""
        cells = [cell for piece in self.pieces for cell in piece.cells]
        if not cells:
            return range(2), range(2)
        rows, columns = (
            range(max(-kernel.MARGIN, extent - self.size), min(extent + kernel.MARGIN, self.size))
            for extent in extent_of(cells)
        )
        return rows, columns

    def notation(self) -> str:
        last = self.last
        words = ["/".join(self._rows()), cell_names(last.cells[:1])] if last else ["-", "-"]
        return " ".join(words + self._option_words())

    def __str__(self) -> str:
        rows = self._rows()
        lines = [f"{number} {' '.join(row)}" for number, row in enumerate(rows, 1)]
        header = "  " + " ".join("abcdefghi"[: len(rows[0])]) if rows else "(no pieces)"
        return "\n".join([header, *lines, self._caption()])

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

    def _option_words(self) -> list[str]:
        size = [f"size={self.size}"] if self.size != 9 else []
        return size + ([f"shapes={','.join(self.shapes)}"] if self.shapes != SHAPES else [])

    def _caption(self) -> str:
        last = self.last
        after = f", after {last.colour}:{cell_names(last.cells)}" if last else ""
        return self._status_line(after)

    def _action_of(self, move: FourMove) -> int:
        form = form_of(move.cells)
        # The first piece has the same action wherever it is put, since the grid has no origin.
        corner = corner_of(move.cells) if count_placed(self._packed) else (0, 0)
        top, left = (MARGIN + start for start in corner)
        if form is None or top not in range(FRAME) or left not in range(FRAME):
            return -1
        kind = len(FORMS) * COLOURS.index(move.colour) + FORMS.index(form)
        return (kind * FRAME + top) * FRAME + left

    def _why_illegal(self, move: FourMove) -> str:
        if form_of(move.cells) is None:
            shapes = ", ".join(self.shapes)
            return Phrase(
                "those cells are no shape of the game ({shapes})", "no shape", shapes=shapes
            )
        piece = FourPiece(player=self.player, colour=move.colour, cells=move.cells)
        shape = shape_phrase(piece.shape)
        if piece.shape not in self.shapes:
            return Phrase("the shape {shape} is not in play", "shape not in play", shape=shape)
        if self.last is None:
            return "the action of a first piece has its bounding box at a1"
        occupied = {cell for other in self.pieces for cell in other.cells}
        if overlap := occupied.intersection(move.cells):
            return Phrase("{cells} is occupied", cells=cells_phrase(overlap))
        if alike := likeness(piece, self.last):
            return f"it has the {alike} of the last piece that the opponent played"
        if (piece.colour, piece.shape) not in self.pieces_left(self.player):
            who, colour = player_name(self.player), COLOUR_NAMES[piece.colour]
            rule = "{who} has already played the {colour} {shape}"
            return Phrase(rule, who=who, colour=colour, shape=shape)
        touched = [other for other in self.pieces if beside(move.cells).intersection(other.cells)]
        if not touched:
            return "it must touch another piece along an edge"
        for other in touched:
            if alike := likeness(piece, other):
                rule = "it touches a piece of its own {alike}, on {cells}"
                return Phrase(rule, alike=alike, cells=cells_phrase(other.cells))
        rule = "the bounding box would outgrow the size, {size} cells each way"
        return Phrase(rule, "would outgrow", size=self.size)

    @property
    def _rules(self) -> object:
        return kernel, options_of(self._packed)

    @property
    def _most_moves_left(self) -> int:
        return 8 * len(self.shapes) - count_placed(self._packed)

    def _book_value(self) -> int | None:
        return book.value_of(self._packed)

    def _record_reader(self) -> Callable[[Any, Any], FourMove]:
        return FixedFrame().read

    def _nodes_to_prove(self) -> float:
        return kernel.nodes_to_prove(self._packed)

    def _estimator(self, *, for_every_move: bool) -> FourEstimator:
        return FourEstimator(self, for_every_move)

    def _leads(self, search: Search) -> list[tuple[int, bool | None, float, float]]:
        return kernel.leads(search, self._packed)


kernel.set_contradiction(lambda packed, finding: Four._of(packed)._contradiction(finding))
