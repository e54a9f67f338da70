"""Solutions, and the bounds on a position's value.

A search answers one yes-or-no question, which a number of plies selects. An odd number asks whether
the player to move can win within that many plies, and an even one whether they can avoid a loss.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from .._kernels.search import PLIES_TO_DRAW, PLIES_TO_WIN
from .limit import restore_fields
from .state import AnyState, Move

WIN, DRAW = PLIES_TO_WIN, PLIES_TO_DRAW

Bounds = tuple[int, int]  # the lowest and highest value that is still possible


def plies_for(target: int) -> int:
    """The plies that ask whether the value is at least `target`, which is 1 or 0."""
    return WIN if target > 0 else DRAW


def bounds_by_rules(state: AnyState) -> Bounds:
    if not state.is_over:
        return -1, 1
    return (0, 0) if state.winner is None else (-1, -1)


def bounds_by_answer(state: AnyState, target: int, is_reached: bool) -> Bounds:
    return tightened(state, (target, 1) if is_reached else (-1, target - 1))


def tightened(state: AnyState, bounds: Bounds) -> Bounds:
    """Round a bound of 0 inwards in a game without draws. A claimed draw becomes (1, -1)."""
    return bounds if state._kernel.CAN_DRAW else (bounds[0] or 1, bounds[1] or -1)


def value_of(bounds: Bounds) -> int | None:
    return bounds[0] if bounds[0] == bounds[1] else None


VALUE_NAMES = {1: "win", 0: "draw", -1: "loss", None: "unproven"}
BOUND_NAMES = {(-1, 0): "unproven (draw or loss)", (0, 1): "unproven (win or draw)"}


def percent_to_win(estimate: float) -> int:
    """Never 0 or 100, which would pass for a proof."""
    return min(max(round(50 + 50 * estimate), 1), 99)


def estimate_words(estimate: float) -> str:
    return f"about {percent_to_win(estimate)}% to win (unproven)"


def plain_fields(result: object, names: Iterable[str]) -> dict[str, Any]:
    """The named fields as JSON data: tuples become lists, and moves their notation."""

    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return list(map(plain, value))
        return str(value) if isinstance(value, Move) else value

    return {name: plain(getattr(result, name)) for name in names}


@dataclass(frozen=True, init=False)
class Solution:
    """What is proven about a position, for the player to move.

    A proven value or distance is the same in every run. `best_move`, `pv` and `nodes` repeat only
    with one thread and a cleared table.
    """

    state: AnyState
    """The position that was asked about."""
    value: int | None
    """+1 for a win, 0 for a draw, -1 for a loss, or None if the limit was reached first.

    After a finished win it is -1, since the player to move is then the loser.
    """
    bounds: tuple[int, int]
    """The lowest and highest value that is still possible."""
    distance: int | None
    """The moves of both players to the end, if the winner hurries and the loser delays.

    It is None in a draw, with `distance=False`, or if the limit was reached first.
    """
    best_move: Move | None
    """A move that keeps the value and distance; at a limit, the best found; at the end, None."""
    pv: tuple[Move, ...]
    """The principal variation. With a distance it ends the game, and otherwise it is one move."""
    nodes: int
    """How many positions were searched."""
    seconds: float
    """How long that took."""
    estimate: float | None = None
    """The expected value, from -1 to 1. It is the value, once that is proven. Until then it is
    2p - 1 in FOUR, where p is the chance of a win, and None in Quarto."""

    def __init__(
        self,
        state: AnyState,
        value: int | None,
        bounds: tuple[int, int],
        distance: int | None,
        best_move: Move | None,
        pv: tuple[Move, ...],
        nodes: int,
        seconds: float,
        estimate: float | None = None,
    ) -> None:
        # The generated constructor of a frozen dataclass would take a third of the time that
        # solving a late position does.
        parts = vars(self)
        parts["state"], parts["value"], parts["bounds"] = state, value, bounds
        parts["distance"], parts["best_move"], parts["pv"] = distance, best_move, pv
        parts["nodes"], parts["seconds"] = nodes, seconds
        parts["estimate"] = estimate if value is None else value

    def __setstate__(self, parts: dict[str, Any]) -> None:
        vars(self).update({"estimate": parts["value"]} | parts)

    @property
    def verdict(self) -> str:
        """The result in words, such as "win in 9" or "about 70% to win (unproven)"."""
        if self.value is None and self.estimate is not None:
            return estimate_words(self.estimate)
        name = BOUND_NAMES.get(self.bounds) or VALUE_NAMES[self.value]
        return f"{name} in {self.distance}" if self.distance else name

    def _check_move(self, move: Move, reply: tuple[int, int]) -> None:
        """Raise if a move is better than the position, or if the best move is worse than it.

        `reply` bounds the position after the move, for the opponent.
        """
        lowest, highest = self.bounds
        if -reply[1] > highest or (move == self.best_move and -reply[0] < lowest):
            raise self.state._contradiction(f"its value does not fit that of {move}")

    def to_dict(self) -> dict[str, Any]:
        """As `solve --json` prints it: plain data, with positions and moves as their notation."""
        names = ("value", "bounds", "distance", "best_move", "pv", "nodes", "seconds", "estimate")
        return {"position": self.state.notation()} | plain_fields(self, names)


@dataclass(frozen=True)
class ReviewedMove:
    """A move of a game, as `Solver.review` judges it. All values are for the player who made it."""

    move: Move
    """The move that was played."""
    before: int | None
    """The value before the move, or None if it is unproven."""
    after: int | None
    """The value after the move, or None if it is unproven."""
    better: Move | None
    """A move that would have kept the value, if this one is proven not to."""
    estimate_before: float | None = None
    """The expected value before the move, as in `Solution.estimate`."""
    estimate_after: float | None = None
    """The expected value after the move."""
    preferred: Move | None = None
    """The solver's own move, if the estimate falls by 0.4 or more but no mistake is proven."""
    state: AnyState | None = field(default=None, compare=False)
    """The position before the move. It and the next two are None in an older release's pickle."""
    player: int | None = field(default=None, compare=False)
    """Who made the move."""
    reply: Move | None = field(default=None, compare=False)
    """After a mistake, the move that punishes it, unless the mistake ended the game."""

    def __post_init__(self) -> None:
        for name, value in (("estimate_before", self.before), ("estimate_after", self.after)):
            if value is not None:
                object.__setattr__(self, name, value)

    def to_dict(self) -> dict[str, Any]:
        """As `review --json` prints it: plain data, with moves as their notation."""
        names = (part.name for part in fields(self) if part.name != "state")
        return plain_fields(self, names) | {"position": self.state and self.state.notation()}

    def __getstate__(self) -> list[Any]:
        return [getattr(self, part.name) for part in fields(self)]

    def __setstate__(self, values: list[Any]) -> None:
        restore_fields(self, values)
        self.__post_init__()


Progress = Callable[[Solution], object]
