"""Every move of a position, and every move of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Generic

from ._effort import MOST_NODES, Effort
from ._findings import Findings
from ._games import play_through
from ._solution import ReviewedMove, Solution
from ._state import AnyState, Move, MoveT, State

FIRST_ROUND_NODES = 2000


class Analysis(Generic[MoveT]):
    def __init__(self, state: State[MoveT], effort: Effort, *, with_distance: bool) -> None:
        self._state, self._effort, self._with_distance = state, effort, with_distance
        self._distinct: dict[AnyState, Findings] = {}
        self._by_action: dict[int, Findings] = {}  # symmetric moves share their findings
        for action in state._actions():
            child = state._after(action)
            canonical = child.canonical()
            if canonical not in self._distinct:
                self._distinct[canonical] = Findings(child)
            self._by_action[action] = self._distinct[canonical]
        self._work = dict.fromkeys(self._distinct.values(), (0, 0.0))

    def run(self, *, in_rounds: bool) -> None:
        """Values come before distances. In rounds, a hard move cannot starve the easy ones."""
        first_budget = FIRST_ROUND_NODES if in_rounds else MOST_NODES
        self._finish(lambda findings: findings.lacks_value, Findings.find_value, first_budget)
        if self._with_distance:
            self._finish(lambda found: found.lacks_distance, Findings.find_distance, first_budget)

    def _finish(
        self,
        is_due: Callable[[Findings], bool],
        step: Callable[[Findings, Effort], None],
        budget: int,
    ) -> None:
        effort = self._effort
        while due := [findings for findings in self._distinct.values() if is_due(findings)]:
            for findings in due:
                nodes, seconds = self._work[findings]
                nodes, seconds = nodes - effort.nodes, seconds - effort.seconds
                effort.allow(budget)
                step(findings, effort)
                self._work[findings] = nodes + effort.nodes, seconds + effort.seconds
                effort.report()
            if effort.is_spent:
                return
            budget *= 4

    def solutions(self) -> dict[MoveT, Solution]:
        unreported = dict(self._work)  # symmetric moves cost nothing more
        solutions = [
            self._solution(action, findings, *unreported.pop(findings, (0, 0.0)))
            for action, findings in self._by_action.items()
        ]
        pairs = sorted(
            zip(self._state.legal_moves(), solutions, strict=True), key=lambda p: rank(p[1])
        )
        return dict(pairs)

    def solution_so_far(self) -> Solution:
        solutions = list(self.solutions().values())
        lowest, highest = (max(solution.bounds[end] for solution in solutions) for end in (0, 1))
        return replace(
            solutions[0],
            value=lowest if lowest == highest else None,
            bounds=(lowest, highest),
            distance=None,
            nodes=self._effort.nodes,
            seconds=self._effort.seconds,
        )

    def _solution(self, action: int, findings: Findings, nodes: int, seconds: float) -> Solution:
        line = [action]
        own, solved = self._state._after(action), findings.state
        for step in findings.line:
            is_same, solved = own == solved, solved._after(step)
            line.append(step if is_same else own._action_to(solved))
            own = own._after(line[-1])
        pv = tuple(map(self._state._move_of, line))
        value = None if findings.lacks_value else -findings.lowest
        distance = len(pv) if self._with_distance and findings.distance is not None else None
        bounds = -findings.highest, -findings.lowest
        return Solution(self._state, value, bounds, distance, pv[0], pv, nodes, seconds)


def rank(solution: Solution) -> tuple[int, int, int]:
    """Lower is better: quick wins, slow wins, draws, slow losses, quick losses."""
    lowest, highest = solution.bounds
    distance = 100 if solution.distance is None else solution.distance
    return -lowest - highest, -lowest, distance * (solution.value or 0)


def review_game(
    start: AnyState, moves: str | Iterable[Move | str | int], solve: Callable[[AnyState], Solution]
) -> list[ReviewedMove]:
    states, played = play_through(start, moves)
    # From the end backwards. A position is at least as good as the move that was played in it.
    bounds = [solve(states[-1]).bounds]
    best_moves: list[Move] = []
    for state, move in zip(reversed(states[:-1]), reversed(played), strict=True):
        lowest, highest, best = -bounds[0][1], 1, move
        if lowest < 1:
            solution = solve(state)
            highest = solution.bounds[1]
            if solution.bounds[0] > lowest and solution.best_move:
                lowest, best = solution.bounds[0], solution.best_move
        bounds.insert(0, (lowest, highest))
        best_moves.insert(0, best)

    reviewed = []
    for index, (move, best) in enumerate(zip(played, best_moves, strict=True)):
        (lowest, highest), (next_lowest, next_highest) = bounds[index], bounds[index + 1]
        next_lowest = max(next_lowest, -highest)  # and no move is better than its position
        bounds[index + 1] = next_lowest, next_highest
        before = lowest if lowest == highest else None
        after = -next_lowest if next_lowest == next_highest else None
        better = best if before is not None and -next_lowest < before else None
        reviewed.append(ReviewedMove(move, before, after, better))
    return reviewed
