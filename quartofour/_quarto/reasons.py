"""Why a game of Quarto ended as it did, in a player's words. Every word follows from the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from .._model.words import Side, listed
from .kernel import traits_of
from .notation import CELL_NAMES, QuartoMove

if TYPE_CHECKING:
    from .state import Quarto


def why_over(states: Sequence[Quarto], moves: Sequence[QuartoMove], mover: Side) -> list[str]:
    """The moves lead through the states to the end of the game, and `mover` makes the first."""
    end, last = states[-1], moves[-1]
    winner = mover if end.winner == states[0].player else mover.other
    if end.winner is None:
        return ["The board is then full, and nobody has won."]
    if last.cell is None:
        return [
            f"The last placement completed a line without a call, so {winner.does('claim')} it."
        ]
    lines = (
        f"{names_of(cells)}, whose pieces are all {listed(traits)}"
        for cells, traits in end.winning_lines
        if last.cell in cells
    )
    piece, cell = states[-2].hand, CELL_NAMES[last.cell]
    win = f"Piece {piece:x} on {cell} completes {', and '.join(lines)}."
    return (
        [*why_given(states[-3], states[-2], moves[-2], winner.other), win] if moves[1:] else [win]
    )


def why_given(before: Quarto, after: Quarto, move: QuartoMove, loser: Side) -> list[str]:
    """Why the move handed over a piece that wins at once."""
    gifts = sorted([*after.pieces_left, move.give or 0])
    unsafe = {trait for piece in gifts for trait in traits_of(piece, 15)}
    threats = (
        f"{CELL_NAMES[cell]} completes {names_of(cells)} for a "
        f"{listed([trait for trait in traits if trait in unsafe], 'or')} piece"
        for cell, cells, traits in after.threats
    )
    when = "Here"
    if move.cell is not None:
        when = f"Once {loser.does('place')} piece {before.hand:x} on {CELL_NAMES[move.cell]}"
    sentences = [f"{when}, {listed(list(threats), ', and')}."]
    if after.safe_pieces:
        safe = listed([f"{piece:x}" for piece in after.safe_pieces], "or")
        return [
            *sentences,
            f"Piece {move.give:x} is such a piece, but {safe} would complete no line.",
        ]
    if len(gifts) == 1:
        sentences.append(f"The only piece left to give, {move.give:x}, is such a piece.")
    else:
        left = listed([f"{piece:x}" for piece in gifts])
        sentences.append(f"Every piece left to give ({left}) has one of those traits.")
    if move.cell is not None and all(map(lets_win, map(before.play, before.legal_moves()))):
        sentences.append("No other cell leaves a safe piece either.")
    return sentences


def lets_win(state: Quarto) -> bool:
    return any(state.play(move).winner is not None for move in state.legal_moves())


def names_of(cells: Iterable[int]) -> str:
    return " ".join(CELL_NAMES[cell] for cell in cells)
