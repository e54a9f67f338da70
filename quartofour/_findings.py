"""From the search's yes and no to a value, a distance and a line."""

from __future__ import annotations

from math import inf
from time import perf_counter

from ._effort import DRAW, MOST_NODES, NO_ACTION, WIN, Effort
from ._kernels import kernels
from ._solution import Solution
from ._state import AnyState


def plain_value(search: kernels.Search, state: AnyState) -> Solution:
    """The value with no limit, book or report. Small solves take less time than `Findings` does."""
    started, ask, packed = perf_counter(), type(state)._ask, state._packed
    search.begin(inf, MOST_NODES, None)
    answer, action = ask(search, packed, WIN)
    value = 1 if answer else -1
    if not answer and state._CAN_DRAW:
        answer, action = ask(search, packed, DRAW)
        value = 0 if answer else -1
    move = state._move_of(action if action != NO_ACTION else state._actions()[0])
    solution = object.__new__(Solution)  # a frozen class sets its fields slowly
    solution.__dict__.update(
        state=state,
        value=value,
        bounds=(value, value),
        distance=None,
        best_move=move,
        pv=(move,),
        nodes=search.nodes,
        seconds=perf_counter() - started,
    )
    return solution


class Findings:
    """What is known about one position. A step that a limit cut short can be taken again."""

    __slots__ = ("action", "distance", "highest", "line", "lowest", "state")

    def __init__(self, state: AnyState) -> None:
        self.state = state
        self.lowest, self.highest = -1, 1
        self.action = NO_ACTION
        self.distance: int | None = None
        self.line: list[int] = []
        if state.is_over:
            self.lowest = self.highest = 0 if state.winner is None else -1
            self.distance = 0 if self.lowest else None

    @property
    def lacks_value(self) -> bool:
        return self.lowest < self.highest

    @property
    def lacks_distance(self) -> bool:
        return self.distance is None and self.lowest == self.highest != 0

    def find_value(self, effort: Effort) -> None:
        while self.lowest < self.highest:
            target = self.highest
            answer, action = effort.ask(self.state, WIN if target else DRAW)
            if action != NO_ACTION:
                self.action = action
            if answer is None:
                return
            if answer:
                self.lowest = target
            else:
                self.highest = target - 1 if self.state._CAN_DRAW else -1

    def find_distance(self, effort: Effort) -> None:
        """Lengthen the horizon until the winner wins within it, then play the line out."""
        is_won = self.lowest > 0
        plies = 1 if is_won else 2
        while True:
            answer, action = effort.ask(self.state, plies)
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
            answer, action = effort.ask(state, left if left % 2 else left - 2)
            if answer is None:
                return
            line.append(state._actions()[0] if action == NO_ACTION else action)
            state = state._after(line[-1])
        self.distance, self.line = plies, line

    def best_action(self) -> int:
        """Where the search names no move, all are alike."""
        return self.action if self.action != NO_ACTION else self.state._actions()[0]

    def solution(self, effort: Effort, *, with_distance: bool) -> Solution:
        state = self.state
        if self.line:
            pv = tuple(map(state._move_of, self.line))
        elif self.action == NO_ACTION and state.is_over:
            pv = ()
        else:
            pv = (state._move_of(self.best_action()),)
        return Solution(
            state,
            self.lowest if self.lowest == self.highest else None,
            (self.lowest, self.highest),
            self.distance if with_distance else None,
            pv[0] if pv else None,
            pv,
            effort.nodes,
            effort.seconds,
        )

    def solution_so_far(self, effort: Effort, *, with_distance: bool) -> Solution:
        if self.lacks_value and (guess := effort.guess(self.state)) != NO_ACTION:
            self.action = guess
        return self.solution(effort, with_distance=with_distance)
