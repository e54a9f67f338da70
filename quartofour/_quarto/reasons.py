"""Explains why a game of Quarto ended. It applies the rules only, and does not search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._model.words import Side, listed
from .._phrases import Phrase
from .kernel import traits_of
from .notation import CELL_NAMES, QuartoMove, cell_names

if TYPE_CHECKING:
    from .state import Quarto


def why_over(states: Sequence[Quarto], moves: Sequence[QuartoMove], mover: Side) -> list[str]:
    """Sentences on how the last of the states ends the game. `mover` made the first move."""
    end, last = states[-1], moves[-1]
    winner = mover if end.winner == states[0].player else mover.other
    if end.winner is None:
        return ["The board is then full, and nobody has won."]
    if last.cell is None:
        claim = "The last placement completed a line without a call, so {claims} it."
        return [Phrase(claim, claims=winner.does("claim"))]
    lines = (
        f"{cell_names(cells)}, whose pieces are all {listed(traits)}"
        for cells, traits in end.winning_lines
        if last.cell in cells
    )
    piece = Phrase("Piece {piece}", "Piece", piece=f"{states[-2].hand:x}")
    cell, completed = CELL_NAMES[last.cell], ", and ".join(lines)
    win = Phrase("{piece} on {cell} completes {lines}.", piece=piece, cell=cell, lines=completed)
    return (
        [*why_given(states[-3], states[-2], moves[-2], winner.other), win] if moves[1:] else [win]
    )


def why_given(before: Quarto, after: Quarto, move: QuartoMove, loser: Side) -> list[str]:
    """Why the move handed over a piece that wins at once."""
    gifts = sorted([*after.pieces_left, move.give or 0])
    unsafe = {trait for piece in gifts for trait in traits_of(piece, 15)}
    threats = (
        f"{CELL_NAMES[cell]} completes {cell_names(cells)} for a "
        f"{listed([trait for trait in traits if trait in unsafe], 'or')} piece"
        for cell, cells, traits in after.threats
    )
    when = "Here"
    if move.cell is not None:
        places, hand, cell = loser.does("place"), f"{before.hand:x}", CELL_NAMES[move.cell]
        when = Phrase(
            "Once {places} piece {hand} on {cell}", "placing", places=places, hand=hand, cell=cell
        )
    sentences: list[str] = [
        Phrase("{when}, {threats}.", when=when, threats=listed(list(threats), ", and"))
    ]
    if after.safe_pieces:
        safe = listed([f"{piece:x}" for piece in after.safe_pieces], "or")
        choice = "Piece {given} is such a piece, but {safe} would complete no line."
        return [*sentences, Phrase(choice, "safe piece", given=f"{move.give:x}", safe=safe)]
    left = listed([f"{piece:x}" for piece in gifts])
    if len(gifts) == 1:
        key, choice = "only piece", "The only piece left to give, {left}, is such a piece."
    else:
        key, choice = "every piece", "Every piece left to give ({left}) has one of those traits."
    sentences.append(Phrase(choice, key, left=left))
    if move.cell is not None and all(map(lets_win, map(before.play, before.legal_moves()))):
        sentences.append("No other cell leaves a safe piece either.")
    return sentences


def lets_win(state: Quarto) -> bool:
    return any(state.play(move).winner is not None for move in state.legal_moves())
