"""When a search must end."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from math import inf
from numbers import Real
from typing import Any, NamedTuple, Protocol

from .._kernels.search import ALL_NODES
from .checks import whole_number


class Flag(Protocol):
    def is_set(self) -> bool: ...


def restore_fields(self: Any, values: list[Any]) -> None:
    """Unpickle a frozen dataclass. Fields that are newer than the pickle take their defaults."""
    for index, part in enumerate(fields(self)):
        object.__setattr__(self, part.name, values[index] if index < len(values) else part.default)


@dataclass(frozen=True, kw_only=True)
class Limit:
    """Ends a search after about so many `seconds` or `nodes`, or at a `stop`, whichever is first.

    The call then returns what is proven so far. A limit is checked at intervals, so each thread may
    pass it by about a millisecond's work.

    Example:
        >>> Solver().solve(Four(), limit=Limit(nodes=1000)).bounds
        (-1, 1)
    """

    seconds: float | None = None
    """The wall-clock time, or None for no limit."""
    nodes: int | None = None
    """The positions searched by all threads together, or None for no limit."""
    stop: Flag | None = field(default=None, repr=False)
    """A `threading.Event`, or anything with `is_set()`, that another thread may set."""

    def __post_init__(self) -> None:
        if self.nodes is not None:
            object.__setattr__(self, "nodes", whole_number("nodes", self.nodes, 0))
        if self.seconds is not None:
            seconds: object = self.seconds
            if isinstance(seconds, bool) or not isinstance(seconds, Real):
                raise TypeError(f"seconds must be a number, not {type(seconds).__name__}")
            if not self.seconds >= 0:
                raise ValueError(f"seconds must be at least 0, not {self.seconds}")
        if self.stop is not None and not callable(getattr(self.stop, "is_set", None)):
            raise TypeError(f"stop must be a threading.Event, not {type(self.stop).__name__}")

    @property
    def _seconds(self) -> float:
        return inf if self.seconds is None else float(min(self.seconds, 1e300))

    @property
    def _nodes(self) -> int:
        return ALL_NODES if self.nodes is None else min(self.nodes, ALL_NODES)

    def __getstate__(self) -> list[Any]:
        return [self.seconds, self.nodes, self.stop]

    __setstate__ = restore_fields


class EitherFlag(NamedTuple):
    first: Flag
    second: Flag

    def is_set(self) -> bool:
        return self.first.is_set() or self.second.is_set()


def stopped_by(flag: Flag, limit: Limit | None) -> Limit:
    """A copy of the limit that also stops at `flag`. Every search is cancelled this way."""
    if limit is None:
        return Limit(stop=flag)
    return replace(limit, stop=flag if limit.stop is None else EitherFlag(flag, limit.stop))


def is_stopped(limit: Limit | None) -> bool:
    return limit is not None and limit.stop is not None and bool(limit.stop.is_set())


def check_limit(limit: object) -> None:
    if limit is not None and not isinstance(limit, Limit):
        raise TypeError(f"limit must be a Limit, such as Limit(seconds=1), not {limit!r}")
