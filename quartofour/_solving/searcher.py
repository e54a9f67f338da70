"""Solving one position, and the transposition table and searches that a `Solver` owns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from .._kernels.search import NO_ACTION, Search, Table
from .._machine import most_threads
from .._model.limit import Limit
from .._model.solution import Progress, Solution
from .._model.state import AnyState
from .sampling import NODES_TO_TELL, is_distance_out_of_reach, warn_if_long

if TYPE_CHECKING:
    from .._kernels.units import Facts

ALMOST_CERTAIN = 0.999  # the estimate for a win that the book knows, until a winning move is found


def solution_of(
    state: AnyState, facts: Facts, with_distance: bool, estimate: float | None = None
) -> Solution:
    """Turn a kernel's result into a `Solution`."""
    lowest, highest, distance, line, nodes, seconds = facts
    value, distance = lowest if lowest == highest else None, distance if with_distance else None
    best_move = state._move_of(line[0]) if line else None
    pv = (best_move,) if len(line) == 1 else tuple(map(state._move_of, line))
    return Solution(
        state, value, (lowest, highest), distance, best_move, pv, nodes, seconds, estimate
    )


def book_value(search: Search, state: AnyState) -> int | None:
    return state._book_value() if search.uses_book else None


class PositionSolver:
    """Solves one position in a way that has a result at any moment, for limits and progress."""

    def __init__(self, state: AnyState, search: Search) -> None:
        self._state, self._search = state, search
        self.inquiry = state._kernel.Inquiry(search, state._packed)
        self._estimator = state._estimator(for_every_move=False)

    def solve(self, with_distance: bool, progress: Progress | None) -> Solution:
        search, inquiry = self._search, self.inquiry
        if progress:
            search.on_progress = lambda: progress(self.solution(with_distance))
        if self._estimator and search.is_limited and inquiry.lacks_value and not self._is_in_book:
            self._estimator.find_value(search, inquiry)
        else:
            inquiry.find_value()
        if with_distance:
            inquiry.find_line()
        return self.solution(with_distance)

    def solution(self, with_distance: bool) -> Solution:
        """Return what is proven so far. Until the value is, the move is the best-looking one."""
        facts, estimate = self.inquiry.facts(), None
        if self.inquiry.lacks_value:
            action = self.inquiry.guess
            if self._estimator:
                best, estimate = max(self._estimator.estimates().items(), key=lambda pair: pair[1])
                # Without a limit the estimates get no search, so the proof's move is more reliable.
                action = best if self._search.is_limited or action == NO_ACTION else action
                estimate = ALMOST_CERTAIN if self._is_in_book else estimate
            if action != NO_ACTION:
                facts = (*facts[:3], [action], *facts[4:])
        return solution_of(self._state, facts, with_distance, estimate)

    @cached_property
    def _is_in_book(self) -> bool:
        return book_value(self._search, self._state) is not None


class Searcher:
    """A transposition table and a pool of searches that share it. It checks no arguments.

    Each call takes an idle search from the pool, so several Python threads may call at once.
    """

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
                distance = self.prepare_long_search(search, state, limit, distance)
            if limit is None and progress is None:  # nobody will see an unfinished result
                facts = state._kernel.solve(search, state._packed, distance)
                return solution_of(state, facts, distance)
            return PositionSolver(state, search).solve(distance, progress)
        finally:
            search.end()
            self._idle_searches.append(search)

    def prepare_long_search(
        self,
        search: Search,
        state: AnyState,
        limit: Limit | None,
        distance: bool,
        *,
        every_move: bool = False,
    ) -> bool:
        """Make the search log a warning if it will take hours. Returns whether to seek a distance.

        The distance is given up where the book knows the value, but the search would take too long.
        That test costs NODES_TO_TELL nodes, so it is skipped under a small limit.
        """
        if distance and self.book and search.nodes_left > 20 * NODES_TO_TELL:
            distance = not is_distance_out_of_reach(state)
        search.on_slow = partial(warn_if_long, state, self.threads, limit, distance, every_move)
        return distance

    @contextmanager
    def search(self, limit: Limit | None, *, book: bool = True) -> Iterator[Search]:
        """Lend the caller a search, with the limit started, until the context ends."""
        search = self._take_search()
        try:
            search.begin(limit, book and self.book)
            yield search
        finally:
            search.end()
            self._idle_searches.append(search)

    def one_thread(self, side_by_side: int = 1) -> Searcher:
        """Return a copy that shares this table, and whose searches have one thread each.

        The memory outside the table is divided among `side_by_side` searches that run at once.
        """
        if side_by_side > 1:
            self._idle_searches.clear()
        other = copy(self)
        other.threads, other._side_by_side, other._idle_searches = 1, side_by_side, []
        return other

    def _take_search(self) -> Search:
        try:
            return self._idle_searches.pop()
        except IndexError:
            return Search(self.table, min(self.threads, most_threads()), self._side_by_side)
