"""One call's use of the search: its limit, its work so far and its progress reports."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from time import perf_counter

from ._kernels import kernels
from ._solution import Limit
from ._state import AnyState

NO_ACTION = -1
MOST_NODES = 2**63
SECONDS_BETWEEN_REPORTS = 0.2

# The search answers one question. With odd plies: can the mover win within that many moves?
# With even plies: can the mover survive that many? No game is as long as these two.
WIN, DRAW = 99, 98

Answer = tuple[bool | None, int]  # None at a limit, and an action: a proof of yes, or a guess
Book = Callable[[AnyState, int], Answer | None]


def allowance(limit: Limit | None) -> tuple[float, int]:
    """A limit's seconds and nodes."""
    if limit is None:
        return inf, MOST_NODES
    if not isinstance(limit, Limit):
        raise TypeError(f"limit must be a Limit, such as Limit(seconds=1), not {limit!r}")
    seconds = inf if limit.seconds is None else float(min(limit.seconds, 1e300))
    return seconds, MOST_NODES if limit.nodes is None else min(limit.nodes, MOST_NODES)


class Effort:
    __slots__ = (
        *("_book", "_earlier_nodes", "_most_nodes", "_most_seconds", "_next_report", "_search"),
        *("_started", "asked", "on_progress"),
    )

    def __init__(self, search: kernels.Search, book: Book | None, limit: Limit | None) -> None:
        self._search, self._book = search, book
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
        return self.nodes >= self._most_nodes or self.seconds >= self._most_seconds

    def guess(self, state: AnyState) -> int:
        """The action that the running search likes best, if it is searching this position."""
        return self._search.move if state is self.asked else NO_ACTION

    def allow(self, nodes: int) -> None:
        """Let the next questions take so many nodes at most, within the limit."""
        self._earlier_nodes = self.nodes
        nodes = max(0, min(nodes, self._most_nodes - self._earlier_nodes))
        self._search.begin(self._most_seconds - self.seconds, nodes, self.report)

    def report(self) -> None:
        if self.on_progress and self.seconds >= self._next_report:
            self.on_progress()
            self._next_report = self.seconds + SECONDS_BETWEEN_REPORTS

    def ask(self, state: AnyState, plies: int) -> Answer:
        """Put the question to an unfinished position."""
        if plies == 0:
            return True, NO_ACTION
        if self._book and (known := self._book(state, plies)):
            return known
        if state._is_searchable():
            self.asked = state
            return type(state)._ask(self._search, state._packed, plies)
        # The last actions are FOUR's largest pieces, which are its best first moves.
        for action in reversed(state._distinct_children().values()):
            child = state._after(action)
            answer = False if child.is_over else self.ask(child, plies - 1)[0]
            if not answer:
                return None if answer is None else True, action
        return False, NO_ACTION
