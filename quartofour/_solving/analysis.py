"""Solving every move of a position, for `Solver.analyse`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from .._drawing import html_table
from .._kernels.search import Search
from .._model.solution import Progress, Solution, value_of
from .._model.state import AnyState, Move, MoveT, State
from .searcher import ALMOST_CERTAIN, book_value, solution_of

ROWS_IN_A_NOTEBOOK = 10

KeyT = TypeVar("KeyT", bound=Move)


class Analysis(dict[KeyT, Solution]):
    """Each legal move's solution, best first, as `Solver.analyse` returns it.

    Unproven moves sort by their bounds, and then by their estimates. A notebook shows a picture and
    a table. `solutions` is anything that `dict` takes, and `state` is needed only if that is empty.
    """

    def __init__(self, solutions: Any = (), *, state: AnyState | None = None) -> None:
        super().__init__(solutions)
        self._state = state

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
        return self.svg() + html_table(("move", "verdict", "replies"), *rows)


def analyse(
    search: Search,
    state: State[MoveT],
    with_distance: bool,
    progress: Progress | None,
    on_result: Callable[[Analysis[Any]], object] | None = None,
) -> Analysis[MoveT]:
    """Solve every move of an unfinished position, as far as the search's limit allows."""
    inquiry = state._kernel.MoveInquiry(search, state._packed)
    estimator = state._estimator(for_every_move=True)

    def analysis() -> Analysis[MoveT]:
        estimates = estimator.estimates() if estimator else {}
        solutions = (
            solution_of(state, facts, with_distance, estimates.get(action))
            for action, facts in inquiry.facts()
        )
        ranked = sorted(solutions, key=rank)
        return Analysis(((solution.best_move, solution) for solution in ranked), state=state)

    def report() -> None:
        if progress:
            best, bounds = next(iter(analysis().values())), inquiry.bounds()
            is_book_win = estimator and book_value(search, state) == 1
            estimate = ALMOST_CERTAIN if is_book_win else best.estimate
            best = replace(best, value=value_of(bounds), bounds=bounds, estimate=estimate)
            progress(replace(best, distance=None, nodes=search.nodes, seconds=search.seconds))
        if on_result:
            on_result(analysis())

    search.on_progress = report
    if estimator and search.is_limited:
        estimator.find_values(search, inquiry)
    else:
        inquiry.find_values()
    if with_distance:
        inquiry.find_lines()
    return analysis()


def rank(solution: Solution) -> tuple[int, int, int, float]:
    """A sort key for moves: quick wins, slow wins, draws, slow losses and then quick losses.

    Estimates only order the moves whose bounds are equal.
    """
    lowest, highest = solution.bounds
    distance = 100 if solution.distance is None else solution.distance
    return -lowest - highest, -lowest, distance * (solution.value or 0), -(solution.estimate or 0)
