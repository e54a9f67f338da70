"""Quarto in the terminal. This module implements `TerminalGame` of _cli/screen.py."""

from __future__ import annotations

from rich.text import Text

from .._model.words import listed
from .kernel import TRAITS, traits_of
from .notation import CELL_NAMES, LETTERS, QuartoMove, cell_names
from .state import Quarto

MOVES_FILTER = "b2"
KEY = "Tall/short, Dark/light, sQuare/round, Hollow/solid (f)"
PIECES_IN_A_ROW = 8


def letters_of(piece: int) -> str:
    """A piece's name, such as sDQH. A capital stands for an attribute that it has."""
    pairs = zip(TRAITS, LETTERS, strict=True)
    return "".join(pair[0].upper() if piece & bit else pair[1] for bit, pair in pairs)


def piece_text(piece: int | None) -> Text:
    if piece is None:
        return Text("  .   ", "dim")
    style = ("bold " if piece & 8 else "") + ("blue" if piece & 4 else "yellow")
    return Text(f"{piece:x} {letters_of(piece)}", style)


def draw(state: Quarto) -> list[Text]:
    winning = {cell for cells, _ in state.winning_lines for cell in cells}
    lines = [Text("      " + "        ".join("abcd"))]
    for row in range(4):
        line = Text(f"{row + 1} ")
        for cell in range(4 * row, 4 * row + 4):
            before, after = "[]" if cell in winning else "  "
            line += Text.assemble(" ", before, piece_text(state.board[cell]), after)
        lines.append(line)
    lines.append(Text(f"key:     {KEY}", "dim"))
    if options := options_of(state):
        lines.append(Text(f"rules:   {', '.join(options)}"))
    left = [piece_text(piece) for piece in state.pieces_left]
    for start in range(0, len(left), PIECES_IN_A_ROW):
        row_of_pieces = Text("  ").join(left[start : start + PIECES_IN_A_ROW])
        lines.append(Text.assemble(" " * 9 if start else "left:    ", row_of_pieces))
    if (hand := state.hand) is not None:
        words = ", ".join(traits_of(hand, 15))
        lines.append(Text.assemble("in hand: ", piece_text(hand), f" ({words})"))
    for cells, traits in state.winning_lines:
        lines.append(Text(f"line:    {cell_names(cells)}, all {' and '.join(traits)}", "bold"))
    return lines


def options_of(state: Quarto) -> list[str]:
    options = {
        "squares": state.squares,
        "torus": state.torus,
        "calls": state.calls,
        f"only {' or '.join(state.attributes)}": len(state.attributes) < len(TRAITS),
    }
    return [name for name, is_on in options.items() if is_on]


def help_for(state: Quarto) -> list[str]:
    shared = listed(state.attributes, "or")
    lines = "row, column, diagonal or square of 2 by 2" if state.squares else "line"
    rules = [f"Four pieces in a {lines} win if they share their {shared}."]
    if state.torus:
        rules.append("The edges join, so a line may leave at one and go on at the opposite one.")
    if state.calls:
        rules.append("A line wins only if you call it, as in b2! and ! claims a missed one.")
    return [
        "b2:7 or b2:sDQH places the piece in hand on b2, and gives piece 7. "
        ":7 only gives, and b2 ends the game.",
        " ".join(rules),
    ]


def tags_of(move: QuartoMove) -> set[str]:
    tags = set() if move.cell is None else {CELL_NAMES[move.cell]}
    if move.give is not None:
        tags |= {f"{move.give:x}", letters_of(move.give).lower()}
    return tags


def summarise_moves(state: Quarto) -> list[str]:
    moves = state.legal_moves()
    cells = sorted({move.cell for move in moves if move.cell is not None and move.give is not None})
    choices = {
        "Place on one of": [CELL_NAMES[cell] for cell in cells],
        "Give one of": sorted({f"{move.give:x}" for move in moves if move.give is not None}),
        "Or end the game with": [str(move) for move in moves if move.give is None],
    }
    return [f"{name}: {' '.join(words)}" for name, words in choices.items() if words]


def remark_on(state: Quarto, move: str) -> str | None:
    return None
