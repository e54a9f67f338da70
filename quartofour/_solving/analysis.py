"""Every move of a position."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape
from itertools import islice
from typing import Any, Generic, TypeVar

from .._core.limit import MOST_NODES
from .._core.solution import Solution
from .._core.state import AnyState, Move, MoveT, State
from .budget import Budget
from .knowledge import Knowledge

FIRST_ROUND_NODES = 2000
ROWS_IN_A_NOTEBOOK = 10

KeyT = TypeVar("KeyT", bound=Move)


class Analysis(dict[KeyT, Solution]):
    """Each legal move's solution, best first. A notebook shows it as a picture and a table."""

    def __init__(self, state: AnyState, solutions: Iterable[tuple[KeyT, Solution]] = ()) -> None:
        super().__init__(solutions)
        self.state = state

    def svg(self) -> str:
        """The position, with each move's value."""
        return self.state._game.draw(self.state, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.state, list(self.items()))

    def _repr_html_(self) -> str:
        rows = [
            (str(move), solution.verdict, " ".join(map(str, solution.pv[1:])))
            for move, solution in islice(self.items(), ROWS_IN_A_NOTEBOOK)
        ]
        if len(self) > len(rows):
            rows.append((f"{len(self) - len(rows)} more", "", ""))
        cells = ("".join(f"<td>{escape(text)}</td>" for text in row) for row in rows)
        head = "<tr><th>move</th><th>verdict</th><th>replies</th></tr>"
        return f"{self.svg()}<table>{head}{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


class Analyser(Generic[MoveT]):
    def __init__(self, state: State[MoveT], budget: Budget, *, with_distance: bool) -> None:
        self._state, self._budget, self._with_distance = state, budget, with_distance
        self._distinct: dict[AnyState, Knowledge] = {}
        self._by_action: dict[int, Knowledge] = {}  # symmetric moves share their knowledge
        for action in state._actions():
            child = state._after(action)
            canonical = child.canonical()
            if canonical not in self._distinct:
                self._distinct[canonical] = Knowledge(child)
            self._by_action[action] = self._distinct[canonical]
        self._work = dict.fromkeys(self._distinct.values(), (0, 0.0))

    def run(self, *, in_rounds: bool) -> None:
        """Values come before distances. In rounds, a hard move cannot starve the easy ones."""
        first_nodes = FIRST_ROUND_NODES if in_rounds else MOST_NODES
        self._finish(lambda knowledge: knowledge.lacks_value, Knowledge.find_value, first_nodes)
        if self._with_distance:
            self._finish(lambda found: found.lacks_distance, Knowledge.find_distance, first_nodes)

    def _finish(
        self,
        is_due: Callable[[Knowledge], bool],
        step: Callable[[Knowledge, Budget], None],
        nodes_each: int,
    ) -> None:
        budget = self._budget
        while due := [knowledge for knowledge in self._distinct.values() if is_due(knowledge)]:
            for knowledge in due:
                nodes, seconds = self._work[knowledge]
                nodes, seconds = nodes - budget.nodes, seconds - budget.seconds
                budget.allow(nodes_each)
                step(knowledge, budget)
                self._work[knowledge] = nodes + budget.nodes, seconds + budget.seconds
                budget.report()
            if budget.is_spent:
                return
            nodes_each *= 4

    def solutions(self) -> Analysis[MoveT]:
        unreported = dict(self._work)  # symmetric moves cost nothing more
        solutions = [
            self._solution(action, knowledge, *unreported.pop(knowledge, (0, 0.0)))
            for action, knowledge in self._by_action.items()
        ]
        pairs = sorted(
            zip(self._state.legal_moves(), solutions, strict=True), key=lambda p: rank(p[1])
        )
        return Analysis(self._state, pairs)

    def solution_so_far(self) -> Solution:
        solutions = list(self.solutions().values())
        lowest, highest = (max(solution.bounds[end] for solution in solutions) for end in (0, 1))
        return replace(
            solutions[0],
            value=lowest if lowest == highest else None,
            bounds=(lowest, highest),
            distance=None,
            nodes=self._budget.nodes,
            seconds=self._budget.seconds,
        )

    def _solution(self, action: int, knowledge: Knowledge, nodes: int, seconds: float) -> Solution:
        line = [action]
        own, solved = self._state._after(action), knowledge.state
        for step in knowledge.line:
            is_same, solved = own == solved, solved._after(step)
            line.append(step if is_same else own._action_to(solved))
            own = own._after(line[-1])
        pv = tuple(map(self._state._game.move_of, line))
        value = None if knowledge.lacks_value else -knowledge.lowest
        distance = len(pv) if self._with_distance and knowledge.distance is not None else None
        bounds = -knowledge.highest, -knowledge.lowest
        return Solution(self._state, value, bounds, distance, pv[0], pv, nodes, seconds)


def rank(solution: Solution) -> tuple[int, int, int]:
    """Lower is better: quick wins, slow wins, draws, slow losses, quick losses."""
    lowest, highest = solution.bounds
    distance = 100 if solution.distance is None else solution.distance
    return -lowest - highest, -lowest, distance * (solution.value or 0)
