"""FOUR in the terminal. This module implements `TerminalGame` of _cli/screen.py."""

from __future__ import annotations

import re
from collections import Counter

from rich.text import Text

from .._model.words import cell_name
from .pieces import COLOUR_NAMES, SHAPES, FourMove, cell_names
from .state import Four

MOVES_FILTER = "Y 2 b1"
CELL_NAME = re.compile("[a-z]-?[0-9]+")


def shape_of(move: FourMove) -> str:
    return SHAPES[len(move.cells) - 1]


def draw(state: Four) -> list[Text]:
    marks: dict[tuple[int, int], Text] = {}
    for piece in state.pieces:
        letter = piece.colour.lower() if piece.player else piece.colour
        mark = f"[{letter}]" if piece == state.last else f" {letter} "
        marks |= dict.fromkeys(piece.cells, Text(mark, f"bold {COLOUR_NAMES[piece.colour]}"))
    rows, columns = state.reach
    lines = [Text("    " + "  ".join(cell_name(0, column)[0] for column in columns))]
    for row in rows:
        cells = (marks.get((row, column), Text(" . ", "dim")) for column in columns)
        lines.append(Text.assemble(f"{row + 1:>2} ", *cells))
    for player in (0, 1):
        line = Text(f"player {player} has left:")
        for colour, name in COLOUR_NAMES.items():
            if shapes := [shape for held, shape in state.pieces_left(player) if held == colour]:
                line.append(f"  {colour} {','.join(shapes)}", name)
        lines.append(line)
    return lines


def help_for(state: Four) -> list[str]:
    return [
        "Y:z1,z2 puts a yellow piece on z1 and z2. The colours are R, G, B and Y: upper case on "
        "the board for player 0, and lower case for player 1. The labels follow the pieces, whose "
        "top row is always 1 and whose left column is always a.",
        "A piece must touch another, but none of its own colour or shape, and must differ in both "
        f"from the last piece, shown in brackets. All must fit {state.size} by {state.size} cells. "
        "The last to move wins.",
    ]


def tags_of(move: FourMove) -> set[str]:
    tags = {move.colour, COLOUR_NAMES[move.colour], shape_of(move), str(len(move.cells))}
    return {tag.lower() for tag in tags} | {cell_name(*cell) for cell in move.cells}


def summarise_moves(state: Four) -> list[str]:
    counts = Counter((move.colour, shape_of(move)) for move in state.legal_moves())
    lines = []
    for colour in COLOUR_NAMES:
        places = (f"{n} for the {shape}" for (held, shape), n in counts.items() if held == colour)
        if listed := ", ".join(places):
            lines.append(f"{colour}: {listed}")
    return lines


def remark_on(state: Four, move: str) -> str | None:
    placed = state.play(move).last
    written = set(CELL_NAME.findall(move.lower()))
    if placed is None or written == {cell_name(*cell) for cell in placed.cells}:
        return None
    return f"The labels have moved: that piece is now on {cell_names(placed.cells)}."
