"""A plain, slow twin of both games' rules. It shares no code with the package that it judges.

Positions are immutable, and moves are their notation. Input is trusted: the twin reads notation
only as the package writes it.
"""

from __future__ import annotations

from functools import lru_cache

from .four import Four
from .quarto import Quarto

__all__ = ["Four", "Position", "Quarto", "parse", "perft", "solve"]

Position = Quarto | Four


def parse(text: str) -> Position:
    """Read either game. Only Quarto has several rows and a one-character second word."""
    rows, second = text.split()[:2]
    return Quarto.parse(text) if "/" in rows and len(second) == 1 else Four.parse(text)


def perft(position: Position, depth: int) -> int:
    """Count the move sequences of exactly this length."""
    if depth == 0:
        return 1
    if depth == 1:
        return len(position.legal_moves())
    return sum(perft(position.play(move), depth - 1) for move in position.legal_moves())


@lru_cache(maxsize=1 << 18)
def solve(position: Position) -> tuple[int, int | None]:
    """Return the value for the player to move, and the distance (None in a draw), by minimax."""
    if position.is_over:
        return (0, None) if position.winner is None else (-1, 0)
    replies = [solve(position.play(move)) for move in position.legal_moves()]
    value = max(-reply for reply, _ in replies)
    if value == 0:
        return 0, None
    distances = [rest + 1 for reply, rest in replies if reply == -value and rest is not None]
    return value, min(distances) if value == 1 else max(distances)
