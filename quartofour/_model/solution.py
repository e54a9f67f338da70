"""The question that a search answers, and the solutions that are made of its answers.

With odd plies: can the mover win within that many moves? With even plies: can the mover survive
that many?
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
    """The question whether the mover can reach this value: 1 or 0."""
    return WIN if target > 0 else DRAW


def bounds_by_rules(state: AnyState) -> Bounds:
    if not state.is_over:
        return -1, 1
    return (0, 0) if state.winner is None else (-1, -1)


def bounds_by_answer(state: AnyState, target: int, is_reached: bool) -> Bounds:
    return tightened(state, (target, 1) if is_reached else (-1, target - 1))


def tightened(state: AnyState, bounds: Bounds) -> Bounds:
    """In a game without draws, no bound is 0. A claim of a draw then gives crossed bounds."""
    return bounds if state._kernel.CAN_DRAW else (bounds[0] or 1, bounds[1] or -1)


def value_of(bounds: Bounds) -> int | None:
    return bounds[0] if bounds[0] == bounds[1] else None


VALUE_NAMES = {1: "win", 0: "draw", -1: "loss", None: "unproven"}
BOUND_NAMES = {(-1, 0): "unproven (draw or loss)", (0, 1): "unproven (win or draw)"}


def plain_fields(result: object, names: Iterable[str]) -> dict[str, Any]:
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
    """+1 for a win, 0 for a draw, -1 for a loss, or None if a limit struck first.

    After a finished win it is -1, since the player to move is then the loser.
    """
    bounds: tuple[int, int]
    """The lowest and highest value that is still possible."""
    distance: int | None
    """The moves of both players to the end, if the winner hurries and the loser delays.

    It is None in a draw, with `distance=False`, or if a limit struck first.
    """
    best_move: Move | None
    """Keeps the value and the distance. At a limit it is the best found, and after the end None."""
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
        # A frozen class's own constructor would take a third of a late position's time.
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
            return f"about {min(max(round(50 + 50 * self.estimate), 1), 99)}% to win (unproven)"
        name = BOUND_NAMES.get(self.bounds) or VALUE_NAMES[self.value]
        return f"{name} in {self.distance}" if self.distance else name

    def _check_move(self, move: Move, reply: tuple[int, int]) -> None:
        """No move beats its position, and the best one equals it. `reply` bounds what follows."""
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
