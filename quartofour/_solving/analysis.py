"""Every move of a position."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from itertools import islice
from typing import Any, Generic, TypeVar

from .._core.game import LookAhead
from .._core.limit import MOST_NODES
from .._core.solution import Solution
from .._core.state import AnyState, Move, MoveT, State
from .._kernels.search import FIRST_ROUND_NODES
from .budget import Budget
from .estimates import LOOK_BEFORE_A_PROOF
from .knowledge import Knowledge

LOOK_AHEAD_SHARE = 0.5  # of what is left of the limit, in each round
LEAST_WEIGHT = 1 / 4  # an unlikely move's nodes, as a share of the likeliest one's
FARTHEST_REACH = 200  # a proof waits while it is expected to take so many times its nodes
ROWS_IN_A_NOTEBOOK = 10

KeyT = TypeVar("KeyT", bound=Move)


class Analysis(dict[KeyT, Solution]):
    """Each legal move's solution, best first. A notebook shows it as a picture and a table."""

    def __init__(self, solutions: Any = (), *, state: AnyState | None = None) -> None:
        super().__init__(solutions)
        self._state = state  # needed only where there is no move to name it

    @property
    def state(self) -> AnyState:
        """The position that was analysed."""
        state = next((solution.state for solution in self.values()), self._state)
        if state is None:
            raise ValueError("an empty analysis names no position")
        return state

    def svg(self) -> str:
        """The position, with each move's value."""
        return self.state._game.draw(self.state, self)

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
        distinct: dict[AnyState, Knowledge] = {}
        self._first_actions: dict[Knowledge, int] = {}
        self._by_action: dict[int, Knowledge] = {}  # symmetric moves share their knowledge
        for action in state._actions():
            child = state._after(action)
            canonical = child.canonical()
            if canonical not in distinct:
                distinct[canonical] = Knowledge(child)
                self._first_actions[distinct[canonical]] = action
            self._by_action[action] = distinct[canonical]
        self._work = dict.fromkeys(self._first_actions, (0, 0.0))
        self._look_ahead = state._game.look_ahead(state, for_every_move=True) if distinct else None

    def run(self) -> None:
        """Values come before distances. Under a limit, rounds keep a hard move from starving the
        easy ones."""
        first_nodes = FIRST_ROUND_NODES if self._budget.is_limited else MOST_NODES
        look_ahead = self._look_ahead if self._budget.is_limited else None
        for nodes_each, due in self._rounds(lambda known: known.lacks_value, first_nodes):
            if look_ahead:
                self._look_and_prove(look_ahead, due, nodes_each)
            else:
                for knowledge in due:
                    self._take(Knowledge.find_value, knowledge, nodes_each)
        if self._with_distance:
            for nodes_each, due in self._rounds(lambda known: known.lacks_distance, first_nodes):
                for knowledge in due:
                    self._take(Knowledge.find_distance, knowledge, nodes_each)

    def _rounds(
        self, is_due: Callable[[Knowledge], bool], nodes_each: int
    ) -> Iterator[tuple[int, list[Knowledge]]]:
        while due := [knowledge for knowledge in self._first_actions if is_due(knowledge)]:
            yield nodes_each, due
            if self._budget.is_spent:
                return
            nodes_each *= 4

    def _take(
        self, step: Callable[[Knowledge, Budget], None], knowledge: Knowledge, most_nodes: float
    ) -> None:
        budget = self._budget
        nodes, seconds = budget.nodes, budget.seconds
        budget.allow(most_nodes)
        step(knowledge, budget)
        self._charge(knowledge, nodes, seconds)
        budget.report()

    def _look_and_prove(self, look_ahead: LookAhead, due: list[Knowledge], nodes_each: int) -> None:
        """One round. The likely moves come first and get more, and hopeless proofs wait."""
        budget = self._budget
        costs = {known: self._state._game.nodes_to_prove(known.state) or 0 for known in due}
        nodes, seconds = budget.nodes, budget.seconds
        most_nodes = min(nodes_each * len(due) / 4, LOOK_BEFORE_A_PROOF * sum(costs.values()))
        budget.allow(most_nodes, LOOK_AHEAD_SHARE)
        budget.grow(look_ahead)
        estimates = look_ahead.estimates()
        chances = {known: (1 + estimates[self._first_actions[known]]) / 2 for known in due}
        due = sorted(due, key=lambda knowledge: -chances[knowledge])
        self._charge(due[0], nodes, seconds)  # the likeliest move took most of the look-ahead
        for knowledge in due:
            allowed = nodes_each * max(LEAST_WEIGHT, chances[knowledge] / chances[due[0]])
            if costs[knowledge] <= FARTHEST_REACH * allowed or budget.is_in_book(knowledge.state):
                self._take(Knowledge.find_value, knowledge, allowed)
            if not knowledge.lacks_value:
                look_ahead.settle(self._first_actions[knowledge], knowledge.lowest < 0)

    def _charge(self, knowledge: Knowledge, nodes_before: int, seconds_before: float) -> None:
        nodes, seconds = self._work[knowledge]
        self._work[knowledge] = (
            nodes + self._budget.nodes - nodes_before,
            seconds + self._budget.seconds - seconds_before,
        )

    def solutions(self) -> Analysis[MoveT]:
        estimates = self._look_ahead.estimates() if self._look_ahead else {}
        for knowledge, action in self._first_actions.items():
            knowledge.estimate = -estimates[action] if estimates else None
        unreported = dict(self._work)  # symmetric moves cost nothing more
        solutions = [
            self._solution(action, knowledge, *unreported.pop(knowledge, (0, 0.0)))
            for action, knowledge in self._by_action.items()
        ]
        pairs = sorted(
            zip(self._state.legal_moves(), solutions, strict=True), key=lambda p: rank(p[1])
        )
        return Analysis(pairs, state=self._state)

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
        estimate = None if knowledge.estimate is None else -knowledge.estimate
        return Solution(self._state, value, bounds, distance, pv[0], pv, nodes, seconds, estimate)


def rank(solution: Solution) -> tuple[int, int, int, float]:
    """Lower is better: quick wins, slow wins, draws, slow losses, quick losses.

    Estimates only order the moves whose bounds are equal.
    """
    lowest, highest = solution.bounds
    distance = 100 if solution.distance is None else solution.distance
    return -lowest - highest, -lowest, distance * (solution.value or 0), -(solution.estimate or 0)
