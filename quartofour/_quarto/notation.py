"""Quarto's moves, and how moves and positions are read from text and checked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from .._model.checks import quoted
from .._model.state import Move
from .._model.words import cell_name, split_rows, words_of
from .._phrases import Phrase
from ..errors import InvalidPositionError, NotationError
from .kernel import ATTRIBUTES, PATTERNS, Parts, kernel, pack, rules_byte

CELL_NAMES = [cell_name(*divmod(cell, 4)) for cell in range(16)]
MOVE_PATTERN = re.compile(r"([a-d][1-4])?(?::([0-9a-f]|[tsdlqrhf]{4})|(!))?")
LETTERS = ("ts", "dl", "qr", "hf")  # of a name such as sDQH: with each attribute, and without it


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class QuartoMove(Move):
    """Place the piece in hand on `cell`, then `give` a piece or `call` "Quarto!"."""

    cell: int | None = None
    """From 0 to 15 in reading order, or None if nothing is placed, as in the first move."""
    give: int | None = None
    """The piece for the opponent, from 0 to 15, or None if the move ends the game."""
    call: bool = False
    """Whether the move calls a line or, without a cell, claims a missed one."""

    def __post_init__(self) -> None:
        if not all(part is None or part in range(16) for part in (self.cell, self.give)):
            raise ValueError("cells and pieces run from 0 to 15")
        if self.call and self.give is not None:
            raise ValueError("a move that calls gives no piece")

    def __str__(self) -> str:
        cell = "" if self.cell is None else CELL_NAMES[self.cell]
        return cell + ("!" if self.call else "" if self.give is None else f":{self.give:x}")


@cache
def move_of(action: int) -> QuartoMove:
    cell, ending = divmod(action, kernel.ACTIONS_PER_CELL)
    return QuartoMove(
        cell=None if cell == kernel.NO_CELL else cell,
        give=ending if ending < kernel.NOTHING else None,
        call=ending == kernel.CALL,
    )


def piece_named(name: str) -> int | None:
    """The piece for a hex digit, or for a name with one letter of each pair. Otherwise None."""
    if len(name) == 1:
        return int(name, 16)
    if all(pair[0] in name or pair[1] in name for pair in LETTERS):
        return sum(8 >> place for place, pair in enumerate(LETTERS) if pair[0] in name)
    return None


def cell_names(cells: Iterable[int]) -> str:
    return " ".join(CELL_NAMES[cell] for cell in cells)


def read_move(text: str) -> QuartoMove:
    with_colon = re.sub(r"^\s*([a-d][1-4])\s+(?=\w)", r"\1:", text.lower())  # as in "b2 7"
    match = MOVE_PATTERN.fullmatch("".join(with_colon.split()))
    if not match or not match[0] or (match[2] and piece_named(match[2]) is None):
        raise NotationError(
            f"{quoted(text)} is not a Quarto move; expected a cell from a1 to d4, a colon and "
            "a piece from 0 to f or its name, as in b2:7 or b2:sDQH (or :7, b2, b2! or !)"
        )
    cell, give, call = match.groups()
    return QuartoMove(
        cell=CELL_NAMES.index(cell) if cell else None,
        give=piece_named(give) if give else None,
        call=bool(call),
    )


CALLS = Phrase("'calls'", "calls")  # the option, as messages name it
# With `calls`, a mark records what happened to the line that was completed last.
MARKS = {"missed": kernel.MISSED, "called": kernel.CALLED, "claimed": kernel.CLAIMED}
OPTIONS = (*PATTERNS, "attributes=", "calls", *MARKS)
# A piece on cell 0, as four bitboards of 16 bits: one for each attribute.
PLANES_OF = [sum((piece >> bit & 1) << 16 * bit for bit in range(4)) for piece in range(16)]
MORE_ROWS = re.compile(r"[0-9a-fA-F./]{2,}|[^\s./]*[./]\S{2,}")


def checked_position(
    board: Sequence[int | None], hand: int | None, rules: int, calls: bool, mark: int
) -> bytes:
    """Check a position against the rules, and pack it for the kernel."""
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
            fault = (
                "play after a win: {cells} is a complete line, so no piece can be in hand; "
                "dead lines need the option 'calls'"
            )
            raise InvalidPositionError(Phrase(fault, "dead line", cells=cells))
        return pack(parts._replace(mark=kernel.CALLED))
    return pack(parts)


def check_mark(mark: int, *, calls: bool, has_line: bool, has_hand: bool) -> None:
    if not calls:
        key, fault = "mark needs calls", "the mark '{mark}' needs the option 'calls'"
    elif not has_line:
        key, fault = "mark needs a line", "the mark '{mark}' needs a complete line"
    elif mark == kernel.MISSED and not has_hand:
        key, fault = "mark needs a hand", "the mark '{mark}' needs a piece in hand"
    elif mark != kernel.MISSED and has_hand:
        key, fault = "mark ends the game", "play after a win: '{mark}' leaves no piece in hand"
    else:
        return
    raise InvalidPositionError(Phrase(fault, key, mark=list(MARKS)[mark - kernel.MISSED]))


def read_position(text: str) -> bytes:
    words = words_of(text)
    if words[0].lower() == "quarto":
        rows, rest = ["...."] * 4, ["-", *words[1:]]
    else:
        rows, rest = split_rows(words, MORE_ROWS)
    if len(rows) != 4:
        fault = "expected four rows parted by '/', but {rows} has {count}"
        raise NotationError(
            Phrase(fault, "row count", rows=quoted("/".join(rows)), count=len(rows))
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
