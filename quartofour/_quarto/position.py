"""Quarto's positions."""

from __future__ import annotations

from typing import Any, Self

from .._core.state import State
from .kernel import kernel
from .moves import QuartoMove
from .notation import MARKS, checked_position, read_board, read_position
from .packing import unpack


class Quarto(State[QuartoMove]):
    """A position of Quarto. `Quarto()` is the start, and `Quarto.parse` reads any other.

    With `squares`, the 2×2 blocks count as lines. With `calls`, a line wins only if it is called.
    """

    __slots__ = ()

    ACTION_COUNT = kernel.ACTION_COUNT
    _MOVE_TYPE = QuartoMove

    def __init__(self, *, squares: bool = False, calls: bool = False) -> None:
        object.__setattr__(
            self, "_packed", checked_position([None] * 16, None, squares, calls, kernel.QUIET)
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a position such as `..4./..../3b../.c85 2`."""
        return cls._of(read_position(text))

    @classmethod
    def from_board(
        cls,
        board: Any,
        hand: int | None = None,
        *,
        empty: float | None = -1,
        squares: bool = False,
        calls: bool = False,
    ) -> Self:
        """Read 4×4 or 16 numbers, in lists or an array.

        Pieces run from 0 to 15, and `empty`, None or NaN marks an empty cell. With `empty=0`,
        pieces run from 1 to 16, the one in `hand` too.
        """
        return cls._of(
            checked_position(*read_board(board, hand, empty), squares, calls, kernel.QUIET)
        )

    @property
    def board(self) -> tuple[int | None, ...]:
        """The piece on each of the 16 cells in reading order, or None."""
        planes, empty = unpack(self._packed)[:2]
        return tuple(
            None
            if empty >> cell & 1
            else sum((planes >> 16 * attribute + cell & 1) << attribute for attribute in range(4))
            for cell in range(16)
        )

    @property
    def hand(self) -> int | None:
        """The piece that the mover must place."""
        hand = unpack(self._packed).hand
        return None if hand == kernel.NO_PIECE else hand

    @property
    def pieces_left(self) -> tuple[int, ...]:
        """The pieces that can still be given."""
        used = {*self.board, self.hand}
        return tuple(piece for piece in range(16) if piece not in used)

    @property
    def squares(self) -> bool:
        return unpack(self._packed).squares

    @property
    def calls(self) -> bool:
        return unpack(self._packed).calls

    @property
    def player(self) -> int:
        if self.winner is not None:
            return 1 - self.winner
        in_mid_move = self.hand is None and not self.is_over
        return (self._placed + (not in_mid_move)) % 2

    @property
    def is_over(self) -> bool:
        parts = unpack(self._packed)
        return parts.mark >= kernel.CALLED or not parts.empty

    @property
    def winner(self) -> int | None:
        mark = unpack(self._packed).mark
        return (self._placed + (mark == kernel.CLAIMED)) % 2 if mark >= kernel.CALLED else None

    def notation(self) -> str:
        words = ["/".join(self._rows()), "-" if self.hand is None else f"{self.hand:x}"]
        return " ".join(words + self._options())

    def __str__(self) -> str:
        rows = [f"{number} {' '.join(row)}" for number, row in enumerate(self._rows(), 1)]
        return "\n".join(["  a b c d", *rows, self._caption()])

    @property
    def _placed(self) -> int:
        return 16 - unpack(self._packed).empty.bit_count()

    @property
    def _is_missed(self) -> bool:
        return unpack(self._packed).mark == kernel.MISSED

    def _rows(self) -> list[str]:
        digits = "".join("." if piece is None else f"{piece:x}" for piece in self.board)
        return [digits[start : start + 4] for start in range(0, 16, 4)]

    def _options(self) -> list[str]:
        marks = [word for word, mark in MARKS.items() if mark == unpack(self._packed).mark]
        return ["squares"] * self.squares + ["calls", *marks] * self.calls

    def _caption(self) -> str:
        hand = "" if self.hand is None else f", holding {self.hand:x}"
        return self.status + hand + (f" ({' '.join(self._options())})" if self._options() else "")
