"""The transposition table and the threads that search it: ext/core/search.pyx."""

from collections.abc import Callable
from typing import Protocol

ALL_NODES: int
"""The node count that stands for no limit."""
IS_CHECKING: bool
NO_ACTION: int
PLIES_TO_WIN: int
"""An odd horizon beyond any game, which asks whether the mover can win at all."""
PLIES_TO_DRAW: int
"""An even horizon beyond any game, which asks whether the mover can avoid losing."""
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
    """The transposition table. It takes half of `size` bytes, and leaves the rest to searches."""

    def __init__(self, size: int) -> None: ...
    def clear(self) -> None: ...

class Search:
    """A team of threads that answers questions under one limit, for one caller at a time."""

    on_progress: Callable[[], object] | None
    on_slow: Callable[[], object] | None
    """It is called once, when a search with no limit of seconds or nodes has run for a while."""
    is_limited: bool
    uses_book: bool
    nodes: int
    seconds: float
    nodes_left: float
    """About how many nodes the limit still allows."""
    is_spent: bool
    """Whether the allowance, which `allow` sets, is used up."""

    def __init__(self, table: Table, threads: int, side_by_side: int = 1) -> None:
        """`side_by_side` searches of this size share the memory that the table leaves."""
    def begin(self, limit: _Limit | None, uses_book: bool = False) -> None:
        """Start a new limit with all of it as the allowance, and count nodes and seconds from 0."""
    def allow(self, nodes: float = ..., share: float = 1) -> None:
        """Set the allowance: at most `nodes`, and at most `share` of what the limit has left."""
    def cancel(self) -> None:
        """Answer only what takes no search, until the next `begin`."""
    def end(self) -> None:
        """Drop the references to the callbacks and to the limit's `stop`."""
