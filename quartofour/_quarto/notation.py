"""Reads and checks Quarto positions, from text."""

import re
from collections.abc import Sequence

from .._model.checks import quoted
from .._model.notation import split_rows, words_of
from ..errors import InvalidPositionError, NotationError
from .kernel import kernel
from .moves import CELL_NAMES
from .options import ATTRIBUTES, PATTERNS, rules_byte
from .packing import Parts, pack

MARKS = {"missed": kernel.MISSED, "called": kernel.CALLED, "claimed": kernel.CLAIMED}
OPTIONS = (*PATTERNS, "attributes=", "calls", *MARKS)
PLANES_OF = [sum((piece >> bit & 1) << 16 * bit for bit in range(4)) for piece in range(16)]
MORE_ROWS = re.compile(r"[0-9a-fA-F./]{2,}|[^\s./]*[./]\S{2,}")


def checked_position(
    board: Sequence[int | None], hand: int | None, rules: int, calls: bool, mark: int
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
    parts = Parts(planes, empty, pool, held, mark, rules, bool(calls))
    lines = kernel.alike_lines(pack(parts), 0)
    if mark != kernel.QUIET:
        check_mark(mark, calls=calls, has_line=bool(lines), has_hand=hand is not None)
    elif lines and not calls:
        if hand is not None:
            cells = ", ".join(CELL_NAMES[cell] for cell in range(16) if lines[0][0] >> cell & 1)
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
    options = read_options(rest[1:])
    marks = [option for option in options if option in MARKS]
    if len(marks) > 1:
        raise NotationError(f"expected one mark at most, not {' and '.join(marks)}")
    return checked_position(
        [None if digit == "." else int(digit, 16) for digit in "".join(rows)],
        None if rest[0] == "-" else int(rest[0], 16),
        rules_byte(
            options.get("attributes=", ATTRIBUTES),
            NotationError,
            **{name: name in options for name in PATTERNS},
        ),
        "calls" in options,
        MARKS[marks[0]] if marks else kernel.QUIET,
    )


def read_options(words: list[str]) -> dict[str, str]:
    """Each option, with the text after its equals sign."""
    options = {}
    for word in words:
        name, equals, value = word.partition("=")
        option = name.lower() + equals
        if option not in OPTIONS:
            raise NotationError(f"unknown option {quoted(word)}; expected {', '.join(OPTIONS)}")
        if option in options:
            raise NotationError(f"the option '{name.lower()}' is given twice")
        options[option] = value
    return options
