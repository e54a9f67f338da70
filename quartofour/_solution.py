"""What a solver is told, and what it answers."""

from dataclasses import dataclass
from numbers import Real

from ._errors import whole_number
from ._state import AnyState, Move

VALUE_NAMES = {1: "win", 0: "draw", -1: "loss", None: "unproven"}
BOUND_NAMES = {(-1, 0): "unproven (draw or loss)", (0, 1): "unproven (win or draw)"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Limit:
    """Stop after about so many seconds or nodes, whichever comes first."""

    seconds: float | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.nodes is not None:
            object.__setattr__(self, "nodes", whole_number("nodes", self.nodes, 0))
        if self.seconds is not None:
            seconds: object = self.seconds
            if isinstance(seconds, bool) or not isinstance(seconds, Real):
                raise TypeError(f"seconds must be a number, not {type(seconds).__name__}")
            if not self.seconds >= 0:
                raise ValueError(f"seconds must be at least 0, not {self.seconds}")


@dataclass(frozen=True)
class Solution:
    """What is proven about a position, for the player to move."""

    state: AnyState
    value: int | None
    """+1 for a win, 0 for a draw, -1 for a loss, or None if a limit struck first."""
    bounds: tuple[int, int]
    """The lowest and highest value that is still possible."""
    distance: int | None
    """The moves to the end, if the winner hurries and the loser delays."""
    best_move: Move | None
    """Keeps the value and the distance. Under a limit, it is the best move found."""
    pv: tuple[Move, ...]
    """A line of best play. With a distance, it reaches the end of the game."""
    nodes: int
    seconds: float


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """A move of a game, with the values for its player, each None if it is unproven."""

    move: Move
    before: int | None
    after: int | None
    better: Move | None
    """A move that would have kept the value, if this one is proven not to."""


def verdict_of(solution: Solution) -> str:
    name = BOUND_NAMES.get(solution.bounds) or VALUE_NAMES[solution.value]
    return f"{name} in {solution.distance}" if solution.distance else name
