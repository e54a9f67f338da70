"""A table and the searches that use it: what a `Solver` is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from .._core.limit import Limit
from .._core.questions import WIN
from .._core.solution import Progress, Solution
from .._core.state import AnyState, MoveT, State
from .._kernels.search import Search, Table
from .analysis import Analyser, Analysis
from .budget import Budget
from .estimates import Estimator
from .knowledge import Knowledge


class Engine:
    """It trusts its arguments. Several Python threads may use one engine at once."""

    def __init__(self, threads: int, memory: int, book: bool) -> None:
        self.threads, self.memory, self.book = threads, memory, book
        try:
            self.table = Table(memory)
        except (OSError, OverflowError):
            raise MemoryError(
                f"cannot allocate a table of {memory:,} bytes; ask for less memory"
            ) from None
        self._side_by_side = 1
        self._idle_searches: list[Search] = []

    def solve(
        self,
        state: AnyState,
        distance: bool = False,
        limit: Limit | None = None,
        progress: Progress | None = None,
    ) -> Solution:
        search, game = self._take_search(), state._game
        is_plain = not distance and limit is None and progress is None
        if is_plain and not (self.book and game.look_up(state, WIN)):
            found = game.kernel.plain_value(search, state._packed, game.CAN_DRAW)
            if found:
                self._idle_searches.append(search)
                return plain_solution(state, *found)
        budget, knowledge = Budget(search, self.book, limit), Knowledge(state)
        try:
            estimator = Estimator(knowledge, budget)
            if progress is not None:

                def report() -> None:
                    estimator.note_guess()
                    progress(knowledge.solution(budget, with_distance=distance))

                budget.on_progress = report
            estimator.find_value()
            if distance and knowledge.lacks_distance:
                knowledge.find_distance(budget)
            return knowledge.solution(budget, with_distance=distance)
        finally:
            budget.on_progress = None  # a cycle would keep the table of a dropped solver
            self._give_back(search)

    def analyse(
        self,
        state: State[MoveT],
        distance: bool,
        limit: Limit | None,
        progress: Progress | None,
        on_result: Callable[[Analysis[Any]], object] | None,
    ) -> Analysis[MoveT]:
        def report() -> None:
            if progress:
                progress(analyser.solution_so_far())
            if on_result:
                on_result(analyser.solutions())

        with self.search() as search:
            budget = Budget(search, self.book, limit)
            analyser = Analyser(state, budget, with_distance=distance)
            budget.on_progress = report
            try:
                analyser.run()
            finally:
                budget.on_progress = None
            return analyser.solutions()

    @contextmanager
    def search(self) -> Iterator[Search]:
        """A search of the caller's own, for as long as the context lasts."""
        search = self._take_search()
        try:
            yield search
        finally:
            self._give_back(search)

    def one_thread(self, side_by_side: int = 1) -> Engine:
        """An engine with the same table, for so many searches at a time. They share the memory."""
        if side_by_side > 1:
            self._idle_searches.clear()
        twin = copy(self)
        twin.threads, twin._side_by_side, twin._idle_searches = 1, side_by_side, []
        return twin

    def _take_search(self) -> Search:
        try:
            return self._idle_searches.pop()
        except IndexError:
            return Search(self.table, self.threads, self._side_by_side)

    def _give_back(self, search: Search) -> None:
        search.begin(0, 0, None)  # lets go of the caller's objects
        self._idle_searches.append(search)


def plain_solution(
    state: AnyState, value: int, action: int, nodes: int, seconds: float
) -> Solution:
    """A frozen class sets its fields slowly, and a small solve would feel that."""
    move, solution = state._game.move_of(action), object.__new__(Solution)
    parts = solution.__dict__
    parts["state"], parts["nodes"], parts["seconds"] = state, nodes, seconds
    parts["value"] = parts["estimate"] = value
    parts["bounds"], parts["distance"] = (value, value), None
    parts["best_move"], parts["pv"] = move, (move,)
    return solution
