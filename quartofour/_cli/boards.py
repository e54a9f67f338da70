"""Boards for the terminal. Colour only repeats what the letters say."""

from __future__ import annotations

from rich.text import Text

from .. import Four, Quarto
from .._core.words import cell_name
from .._four.pieces import COLOUR_NAMES, COLOURS, Cell
from .output import AnyState

ATTRIBUTES = {
    8: ("short", "tall"),
    4: ("light", "dark"),
    2: ("round", "square"),
    1: ("solid", "hollow"),
}
LETTERS = {8: "sT", 4: "lD", 2: "rQ", 1: "fH"}
KEY = "Tall/short, Dark/light, sQuare/round, Hollow/solid (f)"
PIECES_IN_A_ROW = 8


def board_of(state: AnyState) -> Text:
    if isinstance(state, Quarto):
        return quarto_board(state)
    assert isinstance(state, Four)
    return four_board(state)


def quarto_piece(piece: int | None) -> Text:
    if piece is None:
        return Text("  .   ", "dim")
    letters = "".join(pair[bool(piece & bit)] for bit, pair in LETTERS.items())
    style = ("bold " if piece & 8 else "") + ("blue" if piece & 4 else "yellow")
    return Text(f"{piece:x} {letters}", style)


def quarto_board(state: Quarto) -> Text:
    gap, left = Text("   "), [quarto_piece(piece) for piece in state.pieces_left]
    lines = [Text("      " + "        ".join("abcd"))]
    for row in range(4):
        pieces = map(quarto_piece, state.board[4 * row : 4 * row + 4])
        lines.append(gap.join([Text(str(row + 1)), *pieces]))
    lines.append(Text(f"key:     {KEY}", "dim"))
    for start in range(0, len(left), PIECES_IN_A_ROW):
        row_of_pieces = Text("  ").join(left[start : start + PIECES_IN_A_ROW])
        lines.append(Text.assemble(" " * 9 if start else "left:    ", row_of_pieces))
    if (hand := state.hand) is not None:
        words = ", ".join(pair[bool(hand & bit)] for bit, pair in ATTRIBUTES.items())
        lines.append(Text.assemble("in hand: ", quarto_piece(hand), f" ({words})"))
    return Text("\n").join(lines)


def four_board(state: Four) -> Text:
    marks: dict[Cell, Text] = {}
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
        for colour in COLOURS:
            if shapes := [shape for held, shape in state.pieces_left(player) if held == colour]:
                line.append(f"  {colour} {','.join(shapes)}", COLOUR_NAMES[colour])
        lines.append(line)
    return Text("\n").join(lines)
