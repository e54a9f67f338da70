"""Every move of a position."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .._kernels.search import FIRST_ROUND_NODES, NO_ACTION, Search
from .._model.solution import Progress, Solution, value_of
from .._model.state import AnyState, Move, MoveT, State
from .engine import ALMOST_CERTAIN, LOOK_BEFORE_A_PROOF, solution_of

if TYPE_CHECKING:
    from .._kernels.units import LookAhead

LOOK_AHEAD_SHARE = 0.5  # of what is left of the limit, in each round
LEAST_WEIGHT = 1 / 4  # an unlikely move's nodes, as a share of the likeliest one's
FARTHEST_REACH = 200  # a proof waits while it is expected to take so many times its nodes
ROWS_IN_A_NOTEBOOK = 10

KeyT = TypeVar("KeyT", bound=Move)


class Analysis(dict[KeyT, Solution]):
    """Each legal move's solution, best first, as `Solver.analyse` returns it.

    Unproven moves sort by their bounds, and then by their estimates. A notebook shows a picture and
    a table. `solutions` is anything that `dict` takes, and `state` is needed only if that is empty.
    """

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
        """A picture of the position with each move's value, as the text of an SVG file."""
        return self.state._draw(self)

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
    """For an unfinished position."""

    def __init__(self, state: State[MoveT], search: Search, *, with_distance: bool) -> None:
        self._state, self._search, self._with_distance = state, search, with_distance
        self._inquiry = state._kernel.MoveInquiry(search, state._packed)
        self._look_ahead = state._look_ahead(for_every_move=True)

    def run(
        self, progress: Progress | None, on_result: Callable[[Analysis[Any]], object] | None
    ) -> Analysis[MoveT]:
        def report() -> None:
            if progress:
                progress(self._solution_so_far())
            if on_result:
                on_result(self._solutions())

        self._search.on_progress = report
        if self._look_ahead and self._search.is_limited:
            nodes_each = FIRST_ROUND_NODES
            while self._look_and_prove(self._look_ahead, nodes_each):
                nodes_each *= 4
        else:
            self._inquiry.find_values()
        if self._with_distance:
            self._inquiry.find_lines()
        return self._solutions()

    def _look_and_prove(self, look_ahead: LookAhead, nodes_each: int) -> bool:
        """One round, in which the likely moves get more. Returns whether another is due."""
        search, inquiry, state = self._search, self._inquiry, self._state
        due = [action for action, value in inquiry.values().items() if value is None]
        self._prove(NO_ACTION, state, nodes_each * len(due))
        if due := [action for action, value in inquiry.values().items() if value is None]:
            cost = sum(state._after(action)._nodes_to_prove() or 0 for action in due)
            nodes, seconds = search.nodes, search.seconds
            most_nodes = min(nodes_each * len(due) / 4, LOOK_BEFORE_A_PROOF * cost)
            search.allow(most_nodes, LOOK_AHEAD_SHARE)
            look_ahead.grow(search)
            chances = {action: (1 + guess) / 2 for action, guess in look_ahead.estimates().items()}
            due.sort(key=lambda action: -chances[action])
            inquiry.charge(due[0], search.nodes - nodes, search.seconds - seconds)
        for action in due:
            weight = max(LEAST_WEIGHT, chances[action] / chances[due[0]])
            self._prove(action, state._after(action), nodes_each * weight)
        values = inquiry.values()
        for action, value in values.items():
            if value is not None:
                look_ahead.settle(action, value > 0)
        search.allow()
        return None in values.values() and not search.is_spent

    def _prove(self, action: int, state: AnyState, nodes: float) -> None:
        """A hopeless proof waits, but the book is always asked."""
        is_near = (state._nodes_to_prove() or 0) <= FARTHEST_REACH * nodes
        if is_near or (self._search.uses_book and state._book_value() is not None):
            self._inquiry.find_value(action, int(min(nodes, 2**62)))

    def _solutions(self) -> Analysis[MoveT]:
        estimates = self._look_ahead.estimates() if self._look_ahead else {}
        solutions = (
            solution_of(self._state, facts, self._with_distance, estimates.get(first))
            for first, facts in self._inquiry.facts()
        )
        ranked = sorted(solutions, key=rank)
        return Analysis(((solution.best_move, solution) for solution in ranked), state=self._state)

    def _solution_so_far(self) -> Solution:
        best, bounds = next(iter(self._solutions().values())), self._inquiry.bounds()
        is_in_book = self._search.uses_book and self._state._book_value() == 1
        return replace(
            best,
            value=value_of(bounds),
            bounds=bounds,
            distance=None,
            nodes=self._search.nodes,
            seconds=self._search.seconds,
            estimate=ALMOST_CERTAIN if is_in_book and self._look_ahead else best.estimate,
        )


def rank(solution: Solution) -> tuple[int, int, int, float]:
    """Lower is better: quick wins, slow wins, draws, slow losses, quick losses.

    Estimates only order the moves whose bounds are equal.
    """
    lowest, highest = solution.bounds
    distance = 100 if solution.distance is None else solution.distance
    return -lowest - highest, -lowest, distance * (solution.value or 0), -(solution.estimate or 0)
