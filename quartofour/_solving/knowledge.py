"""From the search's yes and no to a value, a distance and a line."""

from __future__ import annotations

from .._core.questions import bounds_by_answer, bounds_by_rules, plies_for, value_of
from .._core.solution import Solution
from .._core.state import AnyState
from .._kernels.search import NO_ACTION
from .budget import Budget


class Knowledge:
    """What is known about one position. A step that a limit cut short can be taken again."""

    __slots__ = ("action", "distance", "estimate", "highest", "line", "lowest", "state")

    def __init__(self, state: AnyState) -> None:
        self.state = state
        self.lowest, self.highest = bounds_by_rules(state)
        self.action = NO_ACTION
        self.distance = 0 if self.highest < 0 else None
        self.line: list[int] = []
        self.estimate: float | None = None

    @property
    def lacks_value(self) -> bool:
        return self.lowest < self.highest

    @property
    def lacks_distance(self) -> bool:
        return self.distance is None and self.lowest == self.highest != 0

    def find_value(self, budget: Budget) -> None:
        while self.lowest < self.highest:
            target = self.highest
            answer, action = budget.ask(self.state, plies_for(target))
            if action != NO_ACTION:
                self.action = action
            if answer is None:
                return
            lowest, highest = bounds_by_answer(self.state, target, answer)
            self.lowest, self.highest = max(self.lowest, lowest), min(self.highest, highest)

    def find_distance(self, budget: Budget) -> None:
        """Lengthen the horizon until the winner wins within it, then play the line out."""
        is_won = self.lowest > 0
        plies = 1 if is_won else 2
        while True:
            answer, action = budget.ask(self.state, plies)
            if answer is None:
                return
            if answer:
                self.action = action
            if answer == is_won:
                break
            plies += 2

        line = [self.best_action()]
        state = self.state._after(line[0])
        for left in range(plies - 1, 0, -1):
            # The winner wins within `left` moves, and the loser survives all but the last two.
            answer, action = budget.ask(state, left if left % 2 else left - 2)
            if answer is None:
                return
            line.append(state._actions()[0] if action == NO_ACTION else action)
            state = state._after(line[-1])
        self.distance, self.line = plies, line

    def best_action(self) -> int:
        """Where the search names no move, all are alike."""
        return self.action if self.action != NO_ACTION else self.state._actions()[0]

    def solution(self, budget: Budget, *, with_distance: bool) -> Solution:
        state = self.state
        if self.line:
            pv = tuple(map(state._game.move_of, self.line))
        elif self.action == NO_ACTION and state.is_over:
            pv = ()
        else:
            pv = (state._game.move_of(self.best_action()),)
        return Solution(
            state,
            value_of((self.lowest, self.highest)),
            (self.lowest, self.highest),
            self.distance if with_distance else None,
            pv[0] if pv else None,
            pv,
            budget.nodes,
            budget.seconds,
            self.estimate,
        )

    def take_guess(self, budget: Budget) -> None:
        """The action that the search for the value likes best so far."""
        if (guess := budget.guess(self.state)) != NO_ACTION:
            self.action = guess
