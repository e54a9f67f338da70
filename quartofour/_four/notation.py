"""Reads and checks FOUR's positions, and reads moves in Abstract Play's notation: `G3(3),0,0`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import combinations
from typing import TYPE_CHECKING

from .._model.checks import quoted, whole_number
from .._model.state import Move
from .._model.words import player_name, split_rows, words_of
from .._phrases import Phrase
from ..errors import IllegalMoveError, InvalidPositionError, NotationError
from .kernel import kernel
from .pieces import (
    CELL_PATTERN,
    COLOUR_NAMES,
    SHAPES,
    Cell,
    FourMove,
    FourPiece,
    beside,
    cell_names,
    cells_of,
    corner_of,
    extent_of,
    form_of,
    pack,
    read_cell,
    run_from,
    slot_of,
)

if TYPE_CHECKING:
    from .state import Four

STARTS = {"four": (9, SHAPES), "four-beginner": (7, SHAPES[:3])}
MORE_ROWS = re.compile(r"[RGBYrgby./]+")


def cells_phrase(cells: Collection[Cell]) -> Phrase:
    return Phrase("{names}", "cells", names=cell_names(cells), first=min(cells))


def shape_phrase(shape: str) -> Phrase:
    return Phrase("{shape}", "shape", shape=shape)


def invalid(template: str, key: str = "", **facts: object) -> InvalidPositionError:
    return InvalidPositionError(Phrase(template, key, **facts))


def checked_size(size: int, error: type[ValueError] = ValueError) -> int:
    if whole_number("size", size, 0) not in range(3, kernel.LARGEST_SIZE + 1):
        raise error(f"size runs from 3 to 9, not {size}")
    return int(size)


def checked_shapes(shapes: Iterable[str], error: type[ValueError] = ValueError) -> tuple[str, ...]:
    given = [str(shape) for shape in (shapes.split(",") if isinstance(shapes, str) else shapes)]
    names = [shape.strip().upper() for shape in given]
    if not names:
        raise error(f"expected at least one shape of {', '.join(SHAPES)}")
    for shape, name in zip(given, names, strict=True):
        if name not in SHAPES:
            raise error(f"unknown shape {quoted(shape)}; expected some of {', '.join(SHAPES)}")
        if names.count(name) > 1:
            raise error(f"the shape {name} is given twice")
    return tuple(sorted(names))


def read_position(text: str) -> bytes:
    words = words_of(text)
    if words[0].lower() in STARTS:
        return pack(*read_options(words[1:], *STARTS[words[0].lower()]), (), None)
    rows, rest = split_rows(words, MORE_ROWS)
    if rows == ["-"] or (rest[:1] == ["-"] and not read_rows(rows)):
        if rest[:1] != ["-"]:
            raise NotationError("the start is '- -': with no rows there is no last piece")
        return pack(*read_options(rest[1:], *STARTS["four"]), (), None)

    letters = read_rows(rows)
    if not rest or not CELL_PATTERN.fullmatch(rest[0]):
        found = quoted(rest[0]) if rest else "nothing"
        raise NotationError(
            f"expected a cell of the last piece after the rows, such as c3, but found {found}"
        )
    size, shapes = read_options(rest[1:], *STARTS["four"])
    check_box(letters, size)
    if pieces := find_pieces(letters):
        check_pieces(pieces, shapes)
    last = next((piece for piece in pieces if read_cell(rest[0]) in piece.cells), None)
    if last is None:
        raise InvalidPositionError(f"the last piece is said to be on {rest[0]}, but none is there")
    check_turns(pieces, last)
    return pack(size, shapes, pieces, last)


def read_options(
    words: list[str], size: int, shapes: tuple[str, ...]
) -> tuple[int, tuple[str, ...]]:
    seen = set()
    for word in words:
        name, _, value = word.partition("=")
        name = name.lower()
        if name in seen:
            raise NotationError(f"the option '{name}' is given twice")
        seen.add(name)
        if name == "size" and re.fullmatch(r"[0-9]{1,9}", value):
            size = checked_size(int(value), NotationError)
        elif name == "shapes":
            shapes = checked_shapes(value, NotationError)
        else:
            raise NotationError(
                f"unknown option {quoted(word)}; expected size=N, from 3 to 9, or shapes=1,2,3L,4O"
            )
    return size, shapes


def read_rows(rows: list[str]) -> dict[Cell, str]:
    for number, row in enumerate(rows, 1):
        if not re.fullmatch(r"[RGBYrgby.]+", row):
            raise NotationError(f"row {number} is {quoted(row)}; expected RGBY, rgby or '.'")
        if len(row) != len(rows[0]):
            raise NotationError(
                f"row {number} is {quoted(row)}; expected the length of row 1, {len(rows[0])}"
            )
    return {
        (row, column): letter
        for row, letters in enumerate(rows)
        for column, letter in enumerate(letters)
        if letter != "."
    }


def check_box(cells: Collection[Cell], size: int) -> None:
    height, width = extent_of(cells) if cells else (0, 0)
    if max(height, width) > size:
        fault = "the bounding box is {width} wide and {height} high, but the size is {size}"
        raise invalid(fault, "too large", width=width, height=height, size=size)


def find_pieces(letters: dict[Cell, str]) -> list[FourPiece]:
    """Each connected group of one letter is a piece. `check_pieces` checks its shape."""
    pieces = []
    for letter in "RGBYrgby":
        cells = {cell for cell in letters if letters[cell] == letter}
        while cells:
            run = run_from(min(cells), cells)
            cells -= run
            player = int(letter.islower())
            pieces.append(FourPiece(player=player, colour=letter.upper(), cells=tuple(sorted(run))))
    return pieces


def check_pieces(pieces: list[FourPiece], shapes: tuple[str, ...]) -> None:
    for piece in pieces:
        if form_of(piece.cells) is None:
            fault = "{cells} is no shape of the game; pieces of one colour cannot touch"
            raise invalid(fault, cells=cells_phrase(piece.cells))
    for piece in pieces:
        if piece.shape not in shapes:
            fault = "the shape {shape} on {cells} is not in play"
            shape, cells = shape_phrase(piece.shape), cells_phrase(piece.cells)
            raise invalid(fault, "piece not in play", shape=shape, cells=cells)
    for one, other in combinations(pieces, 2):
        if overlap := set(one.cells) & set(other.cells):
            raise invalid("two pieces lie on {cells}", cells=cells_phrase(overlap))
        if slot_of(one) == slot_of(other):
            fault = Phrase(
                "{player}'s {colour} {shape} is used twice",
                player=player_name(one.player),
                colour=COLOUR_NAMES[one.colour],
                shape=shape_phrase(one.shape),
            )
        elif (alike := likeness(one, other)) and not beside(one.cells).isdisjoint(other.cells):
            fault = f"two pieces of the same {alike} touch"
        else:
            continue
        here, there = cells_phrase(one.cells), cells_phrase(other.cells)
        raise invalid("{fault}: {here} and {there}", fault=fault, here=here, there=there)
    occupied = {cell for piece in pieces for cell in piece.cells}
    if loose := occupied - run_from(min(occupied), occupied):
        fault = "every piece must touch another, but {loose} lies loose from {rest}"
        raise invalid(fault, loose=cells_phrase(loose), rest=cells_phrase([min(occupied)]))


def likeness(one: FourPiece, other: FourPiece) -> str | None:
    """What the two share that forbids them to touch or to follow each other, if anything."""
    return "colour" if one.colour == other.colour else "shape" if one.shape == other.shape else None


def check_turns(pieces: list[FourPiece], last: FourPiece) -> None:
    second = sum(piece.player for piece in pieces)
    first = len(pieces) - second
    if first - second not in (0, 1):
        raise invalid(
            "wrong piece counts: {starter} has placed {first} and {other} {second}, "
            "but they take turns and {starter} starts",
            starter=player_name(0),
            other=player_name(1),
            first=first,
            second=second,
        )
    if last.player != (first == second):
        raise invalid(
            "the last piece, on {cells}, is {owner}'s, but by the piece counts {other} moved last",
            cells=cells_phrase(last.cells),
            owner=player_name(last.player),
            other=player_name(1 - last.player),
        )


# Abstract Play's name for each shape and rotation, with its cells as bits of a 2×2 block.
FORMS = {"1": 1, "2": 3, "2(1)": 5, "3": 11, "3(1)": 14, "3(2)": 13, "3(3)": 7, "4": 15}
PATTERN = re.compile(r"([RGBY])([0-9](?:\([0-9]\))?),(-?[0-9]{1,9}),(-?[0-9]{1,9})")
LOOKS_LIKE_THEIRS = re.compile(r"\s*[^:\s]\s*[0-9][^:,]*,[^:]*")


class FixedFrame:
    """Reads a game's moves in turn, in our notation or Abstract Play's.

    Their coordinates are fixed, while ours start at the corner of the pieces' bounding box. So this
    tracks where that corner is in their coordinates.
    """

    def __init__(self) -> None:
        self._corner: Cell | None = None

    def read(self, state: Four, given: Move | str | int) -> FourMove:
        """The next legal move, in either notation."""
        if isinstance(given, str) and LOOKS_LIKE_THEIRS.fullmatch(given):
            try:
                move = state.move(self._translate(state, given))
            except IllegalMoveError as error:
                message = Phrase("{given}, here {error}", given=quoted(given), error=error)
                raise IllegalMoveError(message) from None
        else:
            move = state.move(given)
        if self._corner is not None:
            top, left = corner_of([(0, 0), *move.cells])
            self._corner = self._corner[0] + top, self._corner[1] + left
        return move

    def _translate(self, state: Four, text: str) -> FourMove:
        match = PATTERN.fullmatch("".join(text.split()).upper())
        if not match or match[2] not in FORMS:
            raise NotationError(
                f"{quoted(text)} is not a FOUR move; expected one like Y:z1,z2, or Abstract "
                f"Play's colour, shape ({' '.join(FORMS)}), x and y, like G3(3),0,0"
            )
        top, left = -int(match[4]), int(match[3])
        if state.last is None:
            self._corner = top, left
        if self._corner is None:
            raise NotationError(
                f"{quoted(text)} is in Abstract Play's frame, which only a record's first piece "
                "fixes; replay the whole record from the start"
            )
        cells = cells_of(FORMS[match[2]], top - self._corner[0], left - self._corner[1])
        return FourMove(colour=match[1], cells=cells)
