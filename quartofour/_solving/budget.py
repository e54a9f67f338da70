"""One call's use of the search: its limit, its work so far and its progress reports."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from .._core.game import Answer, LookAhead
from .._core.limit import MOST_NODES, Limit, allowance, is_stopped
from .._core.questions import WIN
from .._core.state import AnyState
from .._kernels.search import NO_ACTION, Search

SECONDS_BETWEEN_REPORTS = 0.2
NODES_A_SECOND = 10**6  # roughly; it only shares out a limit of time


class Budget:
    __slots__ = (
        *("_book", "_earlier_nodes", "_most_nodes", "_most_seconds", "_next_report", "_search"),
        *("_limit", "_started", "asked", "on_progress"),
    )

    def __init__(self, search: Search, book: bool, limit: Limit | None) -> None:
        self._search, self._book, self._limit = search, book, limit
        self._most_seconds, self._most_nodes = allowance(limit)
        self._earlier_nodes, self._next_report = 0, SECONDS_BETWEEN_REPORTS
        self.on_progress: Callable[[], object] | None = None
        self.asked: AnyState | None = None
        self._started = perf_counter()
        search.begin(self._most_seconds, self._most_nodes, self.report)

    @property
    def nodes(self) -> int:
        return self._earlier_nodes + self._search.nodes

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    @property
    def is_spent(self) -> bool:
        is_used_up = self.nodes >= self._most_nodes or self.seconds >= self._most_seconds
        return is_used_up or is_stopped(self._limit)

    @property
    def is_limited(self) -> bool:
        return self._limit is not None

    @property
    def nodes_left(self) -> float:
        """About how many the limit still allows."""
        by_time = NODES_A_SECOND * (self._most_seconds - self.seconds)
        return max(0, min(self._most_nodes - self.nodes, by_time))

    def is_in_book(self, state: AnyState) -> bool:
        return self._book and state._game.look_up(state, WIN) is not None

    def refuted_actions(self, state: AnyState) -> list[int]:
        """Those that the last question proved to fail, if it was about this position."""
        leads = state._game.leads(self._search) if state is self.asked else []
        return [action for action, opponent_succeeds, _, _ in leads if opponent_succeeds]

    def guess(self, state: AnyState) -> int:
        """The action that the running search likes best, if it is searching this position."""
        return self._search.action if state is self.asked else NO_ACTION

    def allow(self, nodes: float = MOST_NODES, share: float = 1) -> None:
        """Let what comes next take so many nodes at most, and that share of what is left."""
        self._earlier_nodes = self.nodes
        left = self._most_nodes - self._earlier_nodes
        nodes = max(0, min(nodes, left, share * left))
        self._search.begin(share * (self._most_seconds - self.seconds), int(nodes), self.report)

    def grow(self, look_ahead: LookAhead) -> None:
        self.asked = None
        if not is_stopped(self._limit):
            look_ahead.grow(self._search)

    def report(self) -> None:
        if is_stopped(self._limit):
            self._search.stop()
        if self.on_progress and self.seconds >= self._next_report:
            self.on_progress()
            self._next_report = self.seconds + SECONDS_BETWEEN_REPORTS

    def ask(self, state: AnyState, plies: int) -> Answer:
        """Put the question to an unfinished position."""
        if plies == 0:
            return True, NO_ACTION
        if self._book and (known := state._game.look_up(state, plies)):
            return known
        if state._game.is_searchable(state):
            self.asked = state
            if is_stopped(self._limit):
                self._search.stop()
            return state._game.kernel.ask(self._search, state._packed, plies)
        # The last actions come first: where pieces differ in size, those are the largest.
        for action in reversed(state._distinct_children().values()):
            child = state._after(action)
            answer = False if child.is_over else self.ask(child, plies - 1)[0]
            if not answer:
                return None if answer is None else True, action
        return False, NO_ACTION
