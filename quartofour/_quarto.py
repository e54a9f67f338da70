"""Quarto's positions and moves."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from ._errors import NotationError, quoted
from ._kernels import kernels
from ._quarto_input import (
    CALLED,
    CELL_NAMES,
    CLAIMED,
    MARKS,
    MISSED,
    NO_PIECE,
    QUIET,
    pack,
    read_board,
    read_position,
)
from ._state import Move, State

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# An action is 18 * cell + what follows the placement.
NO_CELL, NOTHING, CALL, ACTIONS_PER_CELL = 16, 16, 17, 18
MOVE_PATTERN = re.compile(r"([a-d][1-4])?(?::([0-9a-f])|(!))?")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class QuartoMove(Move):
    """Place the piece in hand on `cell` (0 to 15), then `give` a piece or `call` "Quarto!"."""

    cell: int | None = None
    give: int | None = None
    call: bool = False

    def __post_init__(self) -> None:
        if not all(part is None or part in range(16) for part in (self.cell, self.give)):
            raise ValueError("cells and pieces run from 0 to 15")
        if self.call and self.give is not None:
            raise ValueError("a move that calls gives no piece")

    def __str__(self) -> str:
        cell = "" if self.cell is None else CELL_NAMES[self.cell]
        return cell + ("!" if self.call else "" if self.give is None else f":{self.give:x}")


class Quarto(State[QuartoMove]):
    """A position of Quarto. `Quarto()` is the start, and `Quarto.parse` reads any other.

    With `squares`, the 2×2 blocks count as lines. With `calls`, a line wins only if it is called.
    """

    __slots__ = ()
    _packed: tuple[int, int, int, bool, bool, int]  # planes, empty, hand, squares, calls, mark

    ACTION_COUNT = (NO_CELL + 1) * ACTIONS_PER_CELL
    _MOVE_TYPE = QuartoMove
    _CAN_DRAW = True
    _list_actions = kernels.quarto_moves
    _packed_after = kernels.quarto_after
    _packed_canonical = kernels.quarto_canonical
    _find_action = kernels.quarto_move_to
    _perft = kernels.quarto_perft
    _ask = kernels.quarto_ask

    def __init__(self, *, squares: bool = False, calls: bool = False) -> None:
        object.__setattr__(self, "_packed", pack([None] * 16, None, squares, calls, QUIET))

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
        return cls._of(pack(*read_board(board, hand, empty), squares, calls, QUIET))

    @property
    def board(self) -> tuple[int | None, ...]:
        """The piece on each of the 16 cells in reading order, or None."""
        planes, empty = self._packed[:2]
        return tuple(
            None
            if empty >> cell & 1
            else sum((planes >> 16 * attribute + cell & 1) << attribute for attribute in range(4))
            for cell in range(16)
        )

    @property
    def hand(self) -> int | None:
        """The piece that the mover must place."""
        return None if self._packed[2] == NO_PIECE else self._packed[2]

    @property
    def pieces_left(self) -> tuple[int, ...]:
        """The pieces that can still be given."""
        used = {*self.board, self.hand}
        return tuple(piece for piece in range(16) if piece not in used)

    @property
    def squares(self) -> bool:
        return self._packed[3]

    @property
    def calls(self) -> bool:
        return self._packed[4]

    @property
    def player(self) -> int:
        if self.winner is not None:
            return 1 - self.winner
        in_mid_move = self.hand is None and not self.is_over
        return (self._placed + (not in_mid_move)) % 2

    @property
    def is_over(self) -> bool:
        return self._packed[5] >= CALLED or not self._packed[1]

    @property
    def winner(self) -> int | None:
        mark = self._packed[5]
        return (self._placed + (mark == CLAIMED)) % 2 if mark >= CALLED else None

    def notation(self) -> str:
        words = ["/".join(self._rows()), "-" if self.hand is None else f"{self.hand:x}"]
        return " ".join(words + self._options())

    def __str__(self) -> str:
        rows = [f"{number} {' '.join(row)}" for number, row in enumerate(self._rows(), 1)]
        return "\n".join(["  a b c d", *rows, self._caption()])

    def svg(self) -> str:
        from ._pictures import draw

        return draw(self)

    def to_array(self) -> NDArray[np.int8]:
        from ._arrays import quarto_array

        return quarto_array(self)

    @property
    def _rules(self) -> object:
        return self._packed[3:5]

    @property
    def _placed(self) -> int:
        return 16 - self._packed[1].bit_count()

    @property
    def _is_missed(self) -> bool:
        return self._packed[5] == MISSED

    def _rows(self) -> list[str]:
        digits = "".join("." if piece is None else f"{piece:x}" for piece in self.board)
        return [digits[start : start + 4] for start in range(0, 16, 4)]

    def _options(self) -> list[str]:
        marks = [word for word, mark in MARKS.items() if mark == self._packed[5]]
        return ["squares"] * self.squares + ["calls", *marks] * self.calls

    def _caption(self) -> str:
        hand = "" if self.hand is None else f", holding {self.hand:x}"
        return (
            self._status() + hand + (f" ({' '.join(self._options())})" if self._options() else "")
        )

    def _most_moves_left(self) -> int:
        return self._packed[1].bit_count() + (self.hand is None)

    def _is_searchable(self) -> bool:
        return self._packed[2] != NO_PIECE  # no finished game has a piece in hand

    @staticmethod
    @cache
    def _move_of(action: int) -> QuartoMove:
        cell, ending = divmod(action, ACTIONS_PER_CELL)
        return QuartoMove(
            cell=None if cell == NO_CELL else cell,
            give=ending if ending < NOTHING else None,
            call=ending == CALL,
        )

    @staticmethod
    def _read_move(text: str) -> QuartoMove:
        match = MOVE_PATTERN.fullmatch("".join(text.split()).lower())
        if not match or not match[0]:
            raise NotationError(
                f"{quoted(text)} is not a Quarto move; expected a cell from a1 to d4, a colon and "
                "a piece from 0 to f, as in b2:7 (or :7, b2, b2! or !)"
            )
        cell, give, call = match.groups()
        return QuartoMove(
            cell=CELL_NAMES.index(cell) if cell else None,
            give=int(give, 16) if give else None,
            call=bool(call),
        )

    def _action_of(self, move: QuartoMove) -> int:
        first = ACTIONS_PER_CELL * (NO_CELL if move.cell is None else int(move.cell))
        if move.give is not None:
            return first + int(move.give)
        # Without the option, every line is taken as called.
        is_plain = not move.call or (not self.calls and self._completes_line(move.cell))
        return first + (NOTHING if is_plain else CALL)

    def _completes_line(self, cell: int | None) -> bool:
        planes, empty, hand, squares, _, _ = self._packed
        if cell is None or hand == NO_PIECE:
            return False
        call = ACTIONS_PER_CELL * cell + CALL
        return kernels.quarto_after((planes, empty, hand, squares, True, QUIET), call) is not None

    def _why_illegal(self, move: QuartoMove) -> str:
        if move.cell is None and move.call:
            return "there is no missed line to claim" + ("" if self.calls else " without 'calls'")
        if self.hand is None and (move.cell is not None or move.give is None):
            return "no piece is in hand, so the move only gives one, as in :7"
        if self.hand is not None and move.cell is None:
            return f"piece {self.hand:x} is in hand and must be placed first, as in b2:7"
        name = "" if move.cell is None else CELL_NAMES[move.cell]
        if move.cell is not None and self.board[move.cell] is not None:
            return f"{name} is occupied"
        if self._completes_line(move.cell):
            if not self.calls:
                return f"{name} wins, so play {name}; only 'calls' lets a line go uncalled"
            if move.give is None:
                return f"{name} completes a line, so call it with {name}! or give a piece"
        if move.call:
            return f"{name} completes no line, so there is nothing to call"
        if move.give is None:
            return f"{name} does not end the game, so give a piece too, as in {name}:7"
        if move.give == self.hand:
            return f"piece {move.give:x} is in hand, so it cannot be given"
        where = CELL_NAMES[self.board.index(move.give)]
        return f"piece {move.give:x} is already on the board, at {where}"
