"""The transposition table and the threads that search it: ext/core/search.pyx."""

from collections.abc import Callable
from typing import Protocol

ALL_NODES: int
IS_CHECKING: bool
NO_ACTION: int
PLIES_TO_WIN: int
PLIES_TO_DRAW: int
FIRST_ROUND_NODES: int
SECONDS_BETWEEN_REPORTS: float
SLOW_SECONDS: float

class _Limit(Protocol):
    @property
    def _seconds(self) -> float: ...
    @property
    def _nodes(self) -> int: ...
    @property
    def stop(self) -> object: ...

class Table:
    def __init__(self, size: int) -> None: ...
    def clear(self) -> None: ...

class Search:
    on_progress: Callable[[], object] | None
    on_slow: Callable[[], object] | None
    """It is called once, when a search with no limit of seconds or nodes has run for a while."""
    is_limited: bool
    uses_book: bool
    nodes: int
    seconds: float
    nodes_left: float
    """About how many the limit still allows."""
    is_spent: bool
    """Whether the allowance is used up."""

    def __init__(self, table: Table, threads: int, side_by_side: int = 1) -> None: ...
    def begin(self, limit: _Limit | None, uses_book: bool = False) -> None:
        """Start a new limit, all of which is allowed, and count nodes and seconds from zero."""
    def allow(self, nodes: float = ..., share: float = 1) -> None:
        """Let what comes next take so many nodes at most, and that share of what is left."""
    def cancel(self) -> None:
        """Answer only what takes no search, until the next `begin`."""
    def end(self) -> None:
        """Let go of the caller's objects."""
