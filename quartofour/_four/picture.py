"""Pictures of FOUR. Cells show their colour's letter, in upper case for player 0, and the last
piece has a thick outline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._drawing import (
    FAINT,
    INK,
    PAPER,
    VALUE_FILLS,
    box,
    disc,
    document,
    element,
    label,
    moved,
    new_picture,
    square,
)
from .._model.solution import Solution
from .._model.words import cell_name
from .kernel import kernel
from .pieces import Cell, FourMove, FourPiece

if TYPE_CHECKING:
    from .state import Four

CELL, EDGE = 32, 28
SMALL, PER_ROW = 0.45, 6  # an analysis has a small board for each move: its scale, and how many
LETTER, LINE = 7, 17  # the width of a letter and the height of a line, in those boards' captions
FILLS = {"R": "#f08a80", "G": "#86cf92", "B": "#8ab4f0", "Y": "#f5dd72"}


def piece_parts(piece: FourPiece, is_last: bool) -> Iterator[str]:
    edges = []
    letter = piece.colour.lower() if piece.player else piece.colour
    for row, column in piece.cells:
        x, y = CELL * column, CELL * row
        yield box(x, y, CELL, CELL, FILLS[piece.colour])
        yield label(x + CELL / 2, y + CELL / 2, letter, 18)
        sides: dict[Cell, str] = {
            (row - 1, column): f"M{x} {y}h{CELL}",
            (row + 1, column): f"M{x} {y + CELL}h{CELL}",
            (row, column - 1): f"M{x} {y}v{CELL}",
            (row, column + 1): f"M{x + CELL} {y}v{CELL}",
        }
        edges += [side for neighbour, side in sides.items() if neighbour not in piece.cells]
    width = 5 if is_last else 1.5
    yield element("path", d="".join(edges), stroke=INK, stroke_width=width, stroke_linecap="square")


def board_parts(pieces: list[FourPiece], rows: range, columns: range) -> str:
    """Draw the grid and the pieces. The last in the list is marked as just played."""
    parts = [
        box(CELL * x, CELL * y, CELL, CELL, PAPER, stroke=FAINT) for y in rows for x in columns
    ]
    for piece in pieces:
        parts += piece_parts(piece, piece is pieces[-1])
    return moved(-CELL * columns[0], -CELL * rows[0], parts)


def draw(state: Four, values: Mapping[FourMove, Solution]) -> str:
    pieces = sorted(state.pieces, key=lambda piece: piece == state.last)
    rows, columns = state.reach
    parts = [moved(EDGE, EDGE, [board_parts(pieces, rows, columns)])]
    for index, column in enumerate(columns):
        parts.append(label(EDGE + CELL * (index + 0.5), 14, cell_name(0, column)[0]))
    for index, row in enumerate(rows):
        parts.append(label(14, EDGE + CELL * (index + 0.5), str(row + 1)))
    bottom = EDGE + CELL * len(rows) + 40
    parts.append(label(EDGE, bottom - 18, state._caption(), anchor="start"))
    width = max(2 * EDGE + CELL * len(columns), EDGE + 8 * len(state._caption()))

    captions = {move: [str(move), *re.split(r" (?=\()", values[move].verdict)] for move in values}
    letters = max((len(line) for lines in captions.values() for line in lines), default=0)
    small_height = round(SMALL * CELL * len(rows))
    across = max(round(SMALL * CELL * len(columns)), LETTER * letters) + 16
    down = small_height + 18 + LINE * max(map(len, captions.values()), default=0)
    for index, (move, solution) in enumerate(values.items()):
        played = FourPiece(player=state.player, colour=move.colour, cells=move.cells)
        panel = [
            box(0, 0, across - 6, down - 6, VALUE_FILLS[solution.value]),
            moved(5, 5, [board_parts([*pieces, played], rows, columns)], SMALL),
        ]
        for number, line in enumerate(captions[move], 1):
            panel.append(label(5, small_height + LINE * number, line, 12, "start"))
        x, y = EDGE + across * (index % PER_ROW), bottom + down * (index // PER_ROW)
        parts.append(moved(x, y, panel))
        width = max(width, x + across + EDGE)
    return document(width, bottom + down * -(-len(values) // PER_ROW), state.notation(), parts)


def middle_of(row: int, column: int) -> tuple[int, int]:
    first = CELL * kernel.MARGIN + CELL // 2
    return first + CELL * column, first + CELL * row


def paint(state: Four) -> Any:
    """Paint the 11×11 frame as RGB. Player 0's pieces have dark dots, and the last large ones."""
    picture = new_picture(CELL * kernel.FRAME, CELL * kernel.FRAME)
    rows, columns = state.reach
    for middle in (middle_of(row, column) for row in rows for column in columns):
        square(picture, *middle, CELL // 2, FAINT)
        square(picture, *middle, CELL // 2 - 1, PAPER)
    for piece in state.pieces:
        for middle in (middle_of(*cell) for cell in piece.cells):
            square(picture, *middle, CELL // 2, FILLS[piece.colour])
            disc(picture, *middle, 9 if piece == state.last else 4, PAPER if piece.player else INK)
    return picture
