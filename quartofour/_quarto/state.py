"""A position of Quarto: what it holds, its moves and its text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from .._model.state import State
from .._phrases import Phrase
from . import book
from .boards import labels_for, random_actions, read_board, without_gift
from .kernel import (
    ATTRIBUTES,
    RULES_BYTE,
    attributes_of,
    kernel,
    pack,
    rules_byte,
    traits_of,
    unpack,
    words_for,
)
from .notation import (
    CALLS,
    CELL_NAMES,
    MARKS,
    QuartoMove,
    cell_names,
    checked_position,
    move_of,
    read_move,
    read_position,
)
from .picture import draw, paint
from .reasons import why_over

# The four bitboards hold a cell's attributes 16 bits apart. EACH_PLANE masks those of cell 0, and
# multiplying by GATHER moves them into bits 48 to 51, where they spell the piece.
EACH_PLANE, GATHER = 0x0001_0001_0001_0001, 0x0001_0002_0004_0008


kernel.set_book(book.look_up, book.MOST_PIECES)


class Quarto(State[QuartoMove]):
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
    _why_over = staticmethod(why_over)
    _random_actions = staticmethod(random_actions)
    _repaired = staticmethod(without_gift)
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
    def board(self) -> tuple[int | None, ...]:
        """The piece on each of the 16 cells in reading order, or None."""
        planes, empty = unpack(self._packed)[:2]
        return tuple(
            None if empty >> cell & 1 else (planes >> cell & EACH_PLANE) * GATHER >> 48 & 15
            for cell in range(16)
        )

    @property
    def hand(self) -> int | None:
        """The piece that the mover must place, or None if there is none."""
        hand = unpack(self._packed).hand
        return None if hand == kernel.NO_PIECE else hand

    @property
    def pieces_left(self) -> tuple[int, ...]:
        """The pieces that can still be given."""
        used = {*self.board, self.hand}
        return tuple(piece for piece in range(16) if piece not in used)

    @property
    def squares(self) -> bool:
        """Whether the 2×2 blocks count as lines."""
        return bool(self._packed[RULES_BYTE] & kernel.SQUARES)

    @property
    def torus(self) -> bool:
        """Whether lines go on round the edges."""
        return bool(self._packed[RULES_BYTE] & kernel.TORUS)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes that make a line complete."""
        return attributes_of(self._packed[RULES_BYTE])

    @property
    def calls(self) -> bool:
        """Whether a line wins only if it is called."""
        return unpack(self._packed).calls

    @property
    def winning_lines(self) -> tuple[tuple[tuple[int, ...], tuple[str, ...]], ...]:
        """After a win, each complete line's cells, and the counted traits that they share.

        The diagram and the picture mark them. With `calls`, a position does not record which line
        was called, so dead lines are among them.

        Example:
            >>> parse("012./..../..../.... 3").play("d1").winning_lines
            (((0, 1, 2, 3), ('short', 'light')),)
        """
        return tuple(self._alike_lines(0)) if self.winner is not None else ()

    @property
    def threats(self) -> tuple[tuple[int, tuple[int, ...], tuple[str, ...]], ...]:
        """Each line with one gap that a piece in hand or left to give would complete.

        A threat is the empty cell, the line's cells, and the counted traits that its three pieces
        share. A finished game has none.

        Example:
            >>> parse("012./..../..../.... f").threats
            ((3, (0, 1, 2, 3), ('short', 'light')),)
        """
        board = self.board
        available = {t for piece in range(16) if piece not in board for t in traits_of(piece, 15)}
        found = [
            (next(cell for cell in cells if board[cell] is None), cells, traits)
            for cells, traits in self._alike_lines(1)
            if available.intersection(traits) and not self.is_over
        ]
        return tuple(sorted(found))

    @property
    def safe_pieces(self) -> tuple[int, ...]:
        """The pieces left to give that complete no line as the board stands.

        Example:
            >>> parse("012./..../..../.... f").safe_pieces
            (12, 13, 14)
        """
        unsafe = {trait for _, traits in self._alike_lines(1) for trait in traits}
        return tuple(p for p in self.pieces_left if unsafe.isdisjoint(traits_of(p, 15)))

    def to_board(self, *, empty: Any = -1, pieces: Any = None) -> tuple[list[Any], Any]:
        """The sixteen cells in reading order, and the piece in hand, for another program.

        `empty` and `pieces` are as in `from_board`, which reads the result back. An empty hand is
        `empty` too. A board holds no rules, nor whether a line was called or missed.

        Raises:
            ValueError: If `pieces` does not name sixteen pieces, or `empty` is one of them.

        Example:
            >>> cells, hand = parse("0f../..../..../.... 2").to_board(empty=0)
            >>> cells[:4], hand
            ([1, 16, 0, 0], 3)
        """
        labels = list(labels_for(empty, pieces))
        *cells, hand = (empty if p is None else labels[p] for p in (*self.board, self.hand))
        return cells, hand

    def notation(self) -> str:
        words = ["/".join(self._rows()), "-" if self.hand is None else f"{self.hand:x}"]
        return " ".join(words + self._option_words())

    def __str__(self) -> str:
        winning = {cell for cells, _ in self.winning_lines for cell in cells}
        marks = [
            ("*" if cell in winning else " ") + digit
            for cell, digit in enumerate("".join(self._rows()))
        ]
        rows = [f"{row + 1}{''.join(marks[4 * row : 4 * row + 4])}" for row in range(4)]
        return "\n".join(["  a b c d", *rows, self._caption(), *self._reasons()])

    def _alike_lines(self, gaps: int) -> list[tuple[tuple[int, ...], tuple[str, ...]]]:
        """Each line with `gaps` empty cells whose pieces share counted traits, with those."""
        board, found = self.board, []
        for line, shared in kernel.alike_lines(self._packed, gaps):
            cells = tuple(cell for cell in range(16) if line >> cell & 1)
            found.append((cells, traits_of(max(board[cell] or 0 for cell in cells), shared)))
        return sorted(found)

    def _rows(self) -> list[str]:
        digits = "".join("." if piece is None else f"{piece:x}" for piece in self.board)
        return [digits[start : start + 4] for start in range(0, 16, 4)]

    def _option_words(self) -> list[str]:
        marks = [self._mark] if self._mark else []
        return words_for(self._packed[RULES_BYTE]) + ["calls", *marks] * self.calls

    @property
    def _mark(self) -> str | None:
        """One of `MARKS`, or None. Without `calls`, every win is marked "called"."""
        return next(
            (word for word, mark in MARKS.items() if mark == unpack(self._packed).mark), None
        )

    def _caption(self) -> str:
        return self._status_line("" if self.hand is None else f", holding {self.hand:x}")

    def _reasons(self) -> list[str]:
        return [
            f"{cell_names(cells)}: all {' and '.join(traits)}"
            for cells, traits in self.winning_lines
        ]

    def _action_of(self, move: QuartoMove) -> int:
        first = kernel.ACTIONS_PER_CELL * (kernel.NO_CELL if move.cell is None else int(move.cell))
        if move.give is not None:
            return first + int(move.give)
        # Without `calls`, a line wins anyway, so d1! is the same action as d1.
        is_plain = not move.call or (not self.calls and self._completes_line(move.cell))
        return first + (kernel.NOTHING if is_plain else kernel.CALL)

    def _completes_line(self, cell: int | None) -> bool:
        if cell is None or self.hand is None:
            return False
        calling = pack(unpack(self._packed)._replace(calls=True))
        return kernel.after(calling, kernel.ACTIONS_PER_CELL * cell + kernel.CALL) is not None

    def _why_illegal(self, move: QuartoMove) -> str:
        if move.cell is None and move.call:
            rule = "there is no missed line to claim" + ("" if self.calls else " without {calls}")
            return Phrase(rule, calls=CALLS)
        if self.hand is None and (move.cell is not None or move.give is None):
            return Phrase("no piece is in hand, so the move only gives one, as in :7", "give first")
        if self.hand is not None and move.cell is None:
            rule = "piece {hand} is in hand and must be placed first, as in b2:7"
            return Phrase(rule, "place first", hand=f"{self.hand:x}")
        name = "" if move.cell is None else CELL_NAMES[move.cell]
        if move.cell is not None and self.board[move.cell] is not None:
            return f"{name} is occupied"
        if self._completes_line(move.cell):
            if not self.calls:
                rule = "{cell} wins, so play {cell}; only {calls} lets a line go uncalled"
                return Phrase(rule, cell=name, calls=CALLS)
            if move.give is None:
                return f"{name} completes a line, so call it with {name}! or give a piece"
        if move.call:
            return f"{name} completes no line, so there is nothing to call"
        if move.give is None:
            rule = "{cell} does not end the game, so give a piece too, as in {cell}:7"
            return Phrase(rule, "give too", cell=name)
        if move.give == self.hand:
            return f"piece {move.give:x} is in hand, so it cannot be given"
        where = CELL_NAMES[self.board.index(move.give)]
        return f"piece {move.give:x} is already on the board, at {where}"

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
