"""Reads and checks Quarto positions, from text and from arrays."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from .._core.errors import InvalidPositionError, NotationError, quoted
from .._core.words import split_rows, words_of
from .kernel import kernel
from .moves import CELL_NAMES
from .packing import Parts, pack

MARKS = {"missed": kernel.MISSED, "called": kernel.CALLED, "claimed": kernel.CLAIMED}
OPTIONS = ("squares", "calls", *MARKS)
PLANES_OF = [sum((piece >> bit & 1) << 16 * bit for bit in range(4)) for piece in range(16)]
MORE_ROWS = re.compile(r"[0-9a-fA-F./]{2,}|\S*[./]\S{2,}")


def checked_position(
    board: Sequence[int | None], hand: int | None, squares: bool, calls: bool, mark: int
) -> bytes:
    """Check a position, and give it the kernels' form."""
    cell_of: dict[int, int] = {}
    planes, empty = 0, 0xFFFF
    for cell, piece in enumerate(board):
        if piece is None:
            continue
        if cell_of.setdefault(piece, cell) != cell:
            cells = f"{CELL_NAMES[cell_of[piece]]} and {CELL_NAMES[cell]}"
            raise InvalidPositionError(f"piece {piece:x} is used twice, on {cells}")
        planes |= PLANES_OF[piece] << cell
        empty ^= 1 << cell
    if hand in cell_of:
        where = CELL_NAMES[cell_of[hand]]
        raise InvalidPositionError(f"piece {hand:x} is used twice: in hand, and on {where}")

    pool = 0xFFFF - sum(1 << piece for piece in cell_of)
    held = kernel.NO_PIECE if hand is None else hand
    parts = Parts(planes, empty, pool, held, mark, bool(squares), bool(calls))
    lines = kernel.complete_lines(pack(parts))
    if mark != kernel.QUIET:
        check_mark(mark, calls=calls, has_line=bool(lines), has_hand=hand is not None)
    elif lines and not calls:
        if hand is not None:
            cells = ", ".join(CELL_NAMES[cell] for cell in range(16) if lines[0] >> cell & 1)
            raise InvalidPositionError(
                f"play after a win: {cells} is a complete line, so no piece can be in hand; "
                "dead lines need the option 'calls'"
            )
        return pack(parts._replace(mark=kernel.CALLED))
    return pack(parts)


def check_mark(mark: int, *, calls: bool, has_line: bool, has_hand: bool) -> None:
    name = list(MARKS)[mark - kernel.MISSED]
    if not calls:
        raise InvalidPositionError(f"the mark '{name}' needs the option 'calls'")
    if not has_line:
        raise InvalidPositionError(f"the mark '{name}' needs a complete line")
    if mark == kernel.MISSED and not has_hand:
        raise InvalidPositionError("the mark 'missed' needs a piece in hand")
    if mark != kernel.MISSED and has_hand:
        raise InvalidPositionError(f"play after a win: '{name}' leaves no piece in hand")


def read_position(text: str) -> bytes:
    words = words_of(text)
    if words[0].lower() == "quarto":
        rows, rest = ["...."] * 4, ["-", *words[1:]]
    else:
        rows, rest = split_rows(words, MORE_ROWS)
    if len(rows) != 4:
        raise NotationError(
            f"expected four rows parted by '/', but {quoted('/'.join(rows))} has {len(rows)}"
        )
    for number, row in enumerate(rows, 1):
        if not re.fullmatch(r"[0-9a-fA-F.]{4}", row):
            raise NotationError(
                f"row {number} is {quoted(row)}; expected four cells, each a hex digit or '.'"
            )
    if not rest or not re.fullmatch(r"[0-9a-fA-F-]", rest[0]):
        found = quoted(rest[0]) if rest else "nothing"
        raise NotationError(
            f"expected the piece in hand after the rows, a hex digit or '-', but found {found}"
        )
    options = [word.lower() for word in rest[1:]]
    for word, option in zip(rest[1:], options, strict=True):
        if option not in OPTIONS:
            raise NotationError(f"unknown option {quoted(word)}; expected {', '.join(OPTIONS)}")
        if options.count(option) > 1:
            raise NotationError(f"the option '{option}' is given twice")
    marks = [option for option in options if option in MARKS]
    if len(marks) > 1:
        raise NotationError(f"expected one mark at most, not {' and '.join(marks)}")
    return checked_position(
        [None if digit == "." else int(digit, 16) for digit in "".join(rows)],
        None if rest[0] == "-" else int(rest[0], 16),
        "squares" in options,
        "calls" in options,
        MARKS[marks[0]] if marks else kernel.QUIET,
    )


def read_board(board: Any, hand: Any, empty: Any) -> tuple[list[int | None], int | None]:
    """The pieces and the hand, numbered from 0."""
    if empty in range(1, 16):
        raise ValueError(f"empty={empty} is the number of a piece; use -1, 0, None or NaN")
    first = 1 if empty == 0 else 0

    def piece_of(value: Any, where: str) -> int | None:
        if not is_sequence(value):
            if value is None or value != value or value == empty:
                return None
            if value in range(first, first + 16):
                return int(value) - first
        hint = "; pass empty=0 if they run from 1 to 16" if str(value) in ("16", "16.0") else ""
        raise InvalidPositionError(
            f"{where} holds {quoted(str(value))}, but pieces run from {first} to {first + 15}{hint}"
        )

    pieces = [piece_of(*pair) for pair in zip(flatten(board), CELL_NAMES, strict=True)]
    held = piece_of(hand, "the hand")
    if held is not None and held in pieces:
        raise InvalidPositionError(
            f"the piece in hand, {hand}, is already on {CELL_NAMES[pieces.index(held)]}; "
            "pass hand=None if it has been placed"
        )
    return pieces, held


def is_sequence(value: Any) -> bool:
    is_scalar = isinstance(value, str) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def flatten(board: Any) -> list[Any]:
    if not is_sequence(board):
        raise TypeError(f"expected a board of 4×4 or 16 numbers, not {type(board).__name__}")
    cells = list(board.tolist() if hasattr(board, "tolist") else board)
    if len(cells) == 4 and all(map(is_sequence, cells)):
        rows = [list(row) for row in cells]
        if all(len(row) == 4 for row in rows):
            return [value for row in rows for value in row]
    elif len(cells) == 16:
        return cells
    raise InvalidPositionError("a board has 4 rows of 4 cells, or 16 cells in one row")
