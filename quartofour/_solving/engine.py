"""A transposition table and the searches that use it: what a `Solver` is made of."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial

from .._kernels.search import Search, Table
from .._model.limit import Limit
from .._model.solution import Progress, Solution
from .._model.state import AnyState
from .._system.cores import most_threads
from .forecast import NODES_TO_TELL, is_distance_out_of_reach, warn_if_long
from .solve import PositionSolver, solution_of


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
        search = self._take_search()  # a context manager would slow a small solve by a tenth
        try:
            search.begin(limit, self.book)
            if state._HAS_LONG_SEARCHES:
                distance = self.foresee(search, state, limit, distance)
            if limit is None and progress is None:  # then there is nothing to estimate
                facts = state._kernel.solve(search, state._packed, distance)
                return solution_of(state, facts, distance)
            return PositionSolver(state, search).solve(distance, progress)
        finally:
            search.end()
            self._idle_searches.append(search)

    def foresee(
        self,
        search: Search,
        state: AnyState,
        limit: Limit | None,
        distance: bool,
        *,
        every_move: bool = False,
    ) -> bool:
        """Have a long search warn of its time. Returns whether to seek the distance."""
        if distance and self.book and search.nodes_left > 20 * NODES_TO_TELL:  # it takes a moment
            distance = not is_distance_out_of_reach(state)
        search.on_slow = partial(warn_if_long, state, self.threads, limit, distance, every_move)
        return distance

    @contextmanager
    def search(self, limit: Limit | None, *, book: bool = True) -> Iterator[Search]:
        """A search of the caller's own, for as long as the context lasts."""
        search = self._take_search()
        try:
            search.begin(limit, book and self.book)
            yield search
        finally:
            search.end()
            self._idle_searches.append(search)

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
            return Search(self.table, min(self.threads, most_threads()), self._side_by_side)
