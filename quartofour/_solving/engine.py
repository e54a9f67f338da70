"""A transposition table with its searches, which is what a `Solver` is made of, and how they solve
one position. Under a limit, the proof shares the work with a search for estimates.
"""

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
    from .._kernels.units import Facts, LookAhead

# The proof's share of a limit, by how many times the limit it is expected to take. That guess can
# be far off, so the proof always has some.
PROOF_SHARES = ((2, 0.85), (20, 0.6), (500, 0.25))
LEAST_PROOF_SHARE = 0.04
LONG_PROOF = 10**7  # nodes; a shorter one is tried before any look-ahead
LOOK_BEFORE_A_PROOF = 1 / 500  # of its expected nodes, at most
ALMOST_CERTAIN = 0.999  # the estimate of a win that the book knows, until its move is found


def solution_of(
    state: AnyState, facts: Facts, with_distance: bool, estimate: float | None = None
) -> Solution:
    lowest, highest, distance, line, nodes, seconds = facts
    value, distance = lowest if lowest == highest else None, distance if with_distance else None
    best_move = state._move_of(line[0]) if line else None
    pv = (best_move,) if len(line) == 1 else tuple(map(state._move_of, line))
    return Solution(
        state, value, (lowest, highest), distance, best_move, pv, nodes, seconds, estimate
    )


def best_guess(look_ahead: LookAhead) -> tuple[int, float]:
    """The action that looks best, and its estimate."""
    return max(look_ahead.estimates().items(), key=lambda pair: pair[1])


class PositionSolver:
    def __init__(self, state: AnyState, search: Search) -> None:
        self._state, self._search = state, search
        self.inquiry = state._kernel.Inquiry(search, state._packed)

    def solve(self, with_distance: bool, progress: Progress | None) -> Solution:
        search, inquiry = self._search, self.inquiry
        if progress:
            search.on_progress = lambda: progress(self.solution(with_distance))
        if search.is_limited and inquiry.lacks_value and not self._is_in_book:
            self._share_the_limit()
        else:
            inquiry.find_value()
        if with_distance:
            inquiry.find_line()
        return self.solution(with_distance)

    def solution(self, with_distance: bool) -> Solution:
        """So far. An unproven position has the move that looks best."""
        facts, estimate = self.inquiry.facts(), None
        if self.inquiry.lacks_value:
            action = self.inquiry.guess
            if self._look_ahead:
                liked, estimate = best_guess(self._look_ahead)
                action = liked if self._search.is_limited or action == NO_ACTION else action
                estimate = ALMOST_CERTAIN if self._is_in_book else estimate
            if action != NO_ACTION:
                facts = (*facts[:3], [action], *facts[4:])
        return solution_of(self._state, facts, with_distance, estimate)

    @cached_property
    def _is_in_book(self) -> bool:
        return self._search.uses_book and self._state._book_value() is not None

    @cached_property
    def _look_ahead(self) -> LookAhead | None:
        return self._state._look_ahead(for_every_move=False)

    def _share_the_limit(self) -> None:
        """A long proof comes between two looks, so that there is an estimate while it runs."""
        search, inquiry, cost = self._search, self.inquiry, self._state._nodes_to_prove()
        if cost is not None:
            fitting = (share for times, share in PROOF_SHARES if cost <= times * search.nodes_left)
            share = next(fitting, LEAST_PROOF_SHARE)
            first_look = (1 - share) / 2 if cost > LONG_PROOF else 0
            if first_look:
                self._look(first_look, LOOK_BEFORE_A_PROOF * cost)
            search.allow(share=share / (1 - first_look))
            if not inquiry.find_value() and self._look_ahead:
                for action, opponent_wins, _, _ in self._state._leads(search):
                    if opponent_wins:
                        self._look_ahead.settle(action, False)
                self._look(1)
            search.allow()
        if cost is None or not search.is_spent:  # the look-ahead may have had no more to learn
            inquiry.find_value()

    def _look(self, share: float, nodes: float = float("inf")) -> None:
        if self._look_ahead:
            self._search.allow(nodes, share)
            self._look_ahead.grow(self._search)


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
