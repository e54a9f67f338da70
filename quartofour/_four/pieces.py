"""FOUR's shapes, pieces and moves, and how a position's pieces are packed for the kernel."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from .._model.checks import quoted
from .._model.state import Move
from .._model.words import cell_name
from ..errors import NotationError
from .kernel import kernel

Cell = tuple[int, int]  # row and column, from 0 at the top left of the bounding box

COLOURS = ("R", "G", "B", "Y")
COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow"}
SHAPES = ("1", "2", "3L", "4O")
CELL_PATTERN = re.compile(r"[a-zA-Z]-?[0-9]{1,2}")

# A form is a shape in one orientation. It has a bit for each cell that it covers in a 2×2 block.
BLOCK = {1: (0, 0), 2: (0, 1), 4: (1, 0), 8: (1, 1)}


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class FourMove(Move):
    """Put a piece of `colour` on `cells`."""

    colour: str
    """One of "R", "G", "B" and "Y"."""
    cells: tuple[Cell, ...]
    """Pairs of row and column, from (0, 0) at `a1` before the move, so they may be negative."""

    def __post_init__(self) -> None:
        if self.colour not in COLOURS or not self.cells:
            raise ValueError("a move needs a colour (R, G, B or Y) and at least one cell")
        cells = tuple(sorted((int(row), int(column)) for row, column in self.cells))
        object.__setattr__(self, "cells", cells)

    def __str__(self) -> str:
        return f"{self.colour}:{cell_names(self.cells)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class FourPiece:
    """A piece on the grid."""

    player: int
    """Who placed it, 0 or 1."""
    colour: str
    """One of "R", "G", "B" and "Y"."""
    cells: tuple[Cell, ...]
    """Pairs of row and column, from (0, 0) at `a1`, the top left of the bounding box."""

    @property
    def shape(self) -> str:
        """One of "1", "2", "3L" and "4O"."""
        return SHAPES[len(self.cells) - 1]


def cell_names(cells: Iterable[Cell]) -> str:
    return ",".join(cell_name(*cell) for cell in sorted(cells))


def read_cell(name: str) -> Cell:
    column = ord(name[0].lower()) - ord("a")
    return int(name[1:]) - 1, column if column < 18 else column - 26


def read_move(text: str) -> FourMove:
    # A space may stand for the colon, and for a comma.
    marked = re.sub(r"(?<=[0-9]) (?=[a-zA-Z])", ",", " ".join(text.split()))
    colour, _, rest = marked.partition(":" if ":" in marked else " ")
    colour, names = colour.strip(), rest.replace(" ", "").split(",")
    if colour.upper() not in COLOURS or not all(map(CELL_PATTERN.fullmatch, names)):
        raise NotationError(
            f"{quoted(text)} is not a FOUR move; expected a colour (R, G, B or Y), a colon and "
            "cells, as in Y:z1,z2"
        )
    return FourMove(colour=colour.upper(), cells=tuple(map(read_cell, names)))


def corner_of(cells: Iterable[Cell]) -> Cell:
    rows, columns = zip(*cells, strict=True)
    return min(rows), min(columns)


def extent_of(cells: Iterable[Cell]) -> tuple[int, int]:
    """Return the height and width of the bounding box."""
    rows, columns = zip(*cells, strict=True)
    return max(rows) - min(rows) + 1, max(columns) - min(columns) + 1


def cells_of(form: int, top: int, left: int) -> tuple[Cell, ...]:
    return tuple((top + row, left + column) for bit, (row, column) in BLOCK.items() if form & bit)


def form_of(cells: Collection[Cell]) -> int | None:
    """Return the form that the cells make, or None if they are none of the four shapes."""
    top, left = corner_of(cells)
    form = sum(bit for bit, (row, column) in BLOCK.items() if (top + row, left + column) in cells)
    is_diagonal = form in (6, 9)
    return form if form.bit_count() == len(cells) and not is_diagonal else None


def beside(cells: Iterable[Cell]) -> set[Cell]:
    steps = ((-1, 0), (1, 0), (0, -1), (0, 1))
    return {(row + down, column + right) for row, column in cells for down, right in steps}


def run_from(cell: Cell, cells: set[Cell]) -> set[Cell]:
    """Flood fill: return `cell` and all the `cells` that are connected to it along edges."""
    run = edge = {cell}
    while edge := (beside(edge) & cells) - run:
        run = run | edge
    return run


# An action encodes a colour, a form, and the form's top left corner. The corner lies in a square of
# FRAME cells each way, which starts MARGIN cells above and to the left of the bounding box.
FORMS, FRAME, MARGIN = kernel.forms(), kernel.FRAME, kernel.MARGIN


@cache
def move_of(action: int) -> FourMove:
    kind, corner = divmod(action, FRAME * FRAME)
    colour, form = divmod(kind, len(FORMS))
    top, left = divmod(corner, FRAME)
    cells = cells_of(FORMS[form], top - MARGIN, left - MARGIN)
    return FourMove(colour=COLOURS[colour], cells=cells)


# A packed position is the struct `Record` of ext/four/rules/record.pxi, with a byte for each field:
#
#     size | shapes, as bits | the last piece's slot | 32 slots, each: form, column, row
#
# A piece's slot is 16 * player + 4 * colour + shape. Its form is 0 until it is placed.
SIZE, SHAPE_BITS, LAST, HEADER = range(4)
SLOT_BYTES = 3


def slot_of(piece: FourPiece) -> int:
    return 16 * piece.player + 4 * COLOURS.index(piece.colour) + len(piece.cells) - 1


def pack(
    size: int, shapes: Sequence[str], pieces: Iterable[FourPiece], last: FourPiece | None
) -> bytes:
    """Pack a position, and shift its pieces so that their bounding box begins at a1."""
    packed, corners = bytearray(kernel.ROW_BYTES), {p: corner_of(p.cells) for p in pieces}
    shape_bits = sum(1 << SHAPES.index(shape) for shape in shapes)
    packed[:HEADER] = size, shape_bits, slot_of(last) if last else kernel.NO_LAST
    first_row, first_column = corner_of(corners.values()) if corners else (0, 0)
    for piece, (row, column) in corners.items():
        start, form = HEADER + SLOT_BYTES * slot_of(piece), form_of(piece.cells) or 0
        packed[start : start + SLOT_BYTES] = form, column - first_column, row - first_row
    return bytes(packed)


def options_of(packed: bytes) -> bytes:
    return packed[:LAST]


def shapes_of(packed: bytes) -> tuple[str, ...]:
    return tuple(shape for bit, shape in enumerate(SHAPES) if packed[SHAPE_BITS] >> bit & 1)


def count_placed(packed: bytes) -> int:
    return 32 - packed[HEADER::SLOT_BYTES].count(0)


def piece_in(packed: bytes, slot: int) -> FourPiece:
    form, left, top = packed[HEADER + SLOT_BYTES * slot :][:SLOT_BYTES]
    colour = COLOURS[slot // 4 % 4]
    return FourPiece(player=slot // 16, colour=colour, cells=cells_of(form, top, left))


def pieces_of(packed: bytes) -> tuple[FourPiece, ...]:
    forms = packed[HEADER::SLOT_BYTES]
    return tuple(piece_in(packed, slot) for slot, form in enumerate(forms) if form)


def last_of(packed: bytes) -> FourPiece | None:
    return None if packed[LAST] == kernel.NO_LAST else piece_in(packed, packed[LAST])
