"""Quarto: its starts, and all that generic code asks of a game."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from . import book
from .boards import read_board
from .kernel import kernel
from .legality import action_of, why_illegal
from .moves import QuartoMove, move_of, read_move
from .notation import checked_position, read_position
from .options import ATTRIBUTES, rules_byte
from .packing import RULES_BYTE, unpack
from .picture import draw, paint
from .position import QuartoPosition
from .reasons import why_over

kernel.set_book(book.look_up, book.MOST_PIECES)


class Quarto(QuartoPosition):
    """A position of Quarto. `Quarto()` is the start, and `Quarto.parse` reads any other.

    A piece is the sum of 8 for tall, 4 for dark, 2 for square and 1 for hollow.

    Args:
        squares: The 2×2 blocks count as lines too.
        torus: Lines go on round the edges.
        attributes: Those of "height", "colour", "shape" and "fill" that make a line complete.
        calls: A line wins only if it is called.
    """

    __slots__ = ()

    ACTION_COUNT = kernel.ACTION_COUNT
    _MOVE_TYPE = QuartoMove
    _kernel = kernel
    _move_of = staticmethod(move_of)
    _read_move = staticmethod(read_move)
    _action_of = action_of
    _why_illegal = why_illegal
    _why_over = staticmethod(why_over)
    _draw = draw
    _paint = paint

    def __init__(
        self,
        *,
        squares: bool = False,
        torus: bool = False,
        attributes: Iterable[str] = ATTRIBUTES,
        calls: bool = False,
    ) -> None:
        rules = rules_byte(attributes, squares=squares, torus=torus)
        packed = checked_position([None] * 16, None, rules, calls, kernel.QUIET)
        object.__setattr__(self, "_packed", packed)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `text`, such as `..4./..../3b../.c85 2`, with the errors of `quartofour.parse`."""
        return cls._of(read_position(text))

    @classmethod
    def from_board(
        cls,
        board: Any,
        hand: Any = None,
        *,
        empty: Any = -1,
        pieces: Any = None,
        squares: bool = False,
        torus: bool = False,
        attributes: Iterable[str] = ATTRIBUTES,
        calls: bool = False,
    ) -> Self:
        """Read another program's board, with the rules `squares`, `torus`, `attributes`, `calls`.

        A piece is four bits (tall, dark, square, hollow), or the number from 0 to 15 that they
        spell. Numbers that mean something else are misread without an error, unless `pieces` is
        given.

        Args:
            board: 4×4 or 16 cells, in lists or an array.
            hand: The piece to place, if there is one.
            empty: What marks an empty cell, beside None and NaN. With 0, pieces run from 1 to 16.
            pieces: The labels of our pieces 0 to 15, or a pair of letters for each attribute, as
                in "BS DL PC EF".

        Raises:
            InvalidPositionError: If a cell holds something unknown, or the board breaks the rules.

        Example:
            >>> Quarto.from_board([1, 16] + [0] * 14, 3, empty=0)
            Quarto.parse('0f../..../..../.... 2')
        """
        rules = rules_byte(attributes, squares=squares, torus=torus)
        placed, held = read_board(board, hand, empty, pieces)
        return cls._of(checked_position(placed, held, rules, calls, kernel.QUIET))

    @property
    def _rules(self) -> object:
        return kernel, self._packed[RULES_BYTE:]

    @property
    def _most_moves_left(self) -> int:
        return unpack(self._packed).empty.bit_count() + (self.hand is None)

    def _book_value(self) -> int | None:
        entry = book.entry_of(self._packed)
        return None if entry is None else entry.distance and (1 if entry.distance % 2 else -1)


kernel.set_contradiction(lambda packed, finding: Quarto._of(packed)._contradiction(finding))
