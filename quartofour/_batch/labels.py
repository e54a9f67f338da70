"""Labels for a whole batch. The kernel works in slices of time, and this file deals them out."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from .._kernels.search import SECONDS_BETWEEN_REPORTS, Search
from .._model.limit import Limit, is_stopped
from .._model.state import AnyState
from .._parallel.workers import Workers, open_workers
from .._solving.engine import Engine
from .._solving.sampling import warn_if_long
from .arrays import new_array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Columns = list[NDArray[Any] | None]  # the fields of `Labels`

SECONDS_ALONE = 0.001  # less work does not repay handing it to another thread
SECONDS_PER_PART = 0.1
BYTES_PER_PART = 2**22
PARTS_PER_WORKER = 2  # so that the next is at hand when one ends


@dataclass(frozen=True, eq=False)
class Labels:
    """What `Solver.label` proved about N positions, for each one's player to move."""

    UNPROVEN: ClassVar[int] = -127
    """Stands for a value that a limit left open."""
    ILLEGAL: ClassVar[int] = -128
    """Stands for the value of an action that is not legal."""

    value: NDArray[np.int8]
    """N values of +1, 0 or -1, or `UNPROVEN` if a limit struck first."""
    best_action: NDArray[np.int16]
    """Keeps the value and the distance. At a limit it is the best found; after the game, -1."""
    distance: NDArray[np.int8] | None
    """The moves to the end of a won or lost game, and otherwise -1. None unless asked for."""
    action_values: NDArray[np.int8] | None
    """Each action's value for its player, `UNPROVEN` or `ILLEGAL`, in N rows of `ACTION_COUNT`.
    None unless asked for."""
    action_distances: NDArray[np.int8] | None = None
    """Each action's distance, which counts the action itself, or -1 where there is none, in the
    same shape. None unless both actions and distances are asked for."""


class Part(NamedTuple):
    """Rows to label. The model is any position with their options."""

    model: AnyState
    rows: bytes
    with_actions: bool
    with_distance: bool

    @property
    def size(self) -> int:
        return len(self.rows) // len(self.model._packed)

    def cut(self, span: range) -> Part:
        width = len(self.model._packed)
        return self._replace(rows=self.rows[width * span.start : width * span.stop])

    def new_columns(self) -> Columns:
        size, wide = (self.size,), (self.size, self.model.ACTION_COUNT)
        with_both = self.with_actions and self.with_distance
        return [
            new_array(size, "int8", "the values"),
            new_array(size, "int16", "the best actions"),
            new_array(size, "int8", "the distances") if self.with_distance else None,
            new_array(wide, "int8", "the actions' values") if self.with_actions else None,
            new_array(wide, "int8", "the actions' distances") if with_both else None,
        ]


def cut_columns(columns: Columns, span: range) -> Columns:
    return [None if column is None else column[span.start : span.stop] for column in columns]


def fill(search: Search, part: Part, seconds: float, columns: Columns) -> int:
    """Label the first rows, for about so many seconds. Returns their number."""
    if part.model._HAS_LONG_SEARCHES:
        search.on_slow = partial(warn_of_hardest, part)
    return part.model._kernel.label_rows(search, part.rows, seconds, columns)


def warn_of_hardest(part: Part) -> None:
    states = (part.model._of(part.cut(range(row, row + 1)).rows) for row in range(part.size))
    hardest = max(states, key=lambda state: state._nodes_to_prove() or 0)
    warn_if_long(hardest, 1, None, part.with_distance, part.with_actions)


def label_part(engine: Engine, part: Part, limit: Limit | None) -> tuple[int, float, Columns]:
    """A worker's job: how many rows it has labelled, in what time, and their labels."""
    started, columns = perf_counter(), part.new_columns()
    with engine.search(limit) as search:
        done = 0 if is_stopped(limit) else fill(search, part, SECONDS_PER_PART, columns)
    return done, perf_counter() - started, cut_columns(columns, range(done))


class Labeller:
    """One call of `Solver.label`. It trusts its arguments."""

    def __init__(
        self,
        engine: Engine,
        whole: Part,
        limit: Limit | None,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._engine, self._whole, self._limit, self._progress = engine, whole, limit, progress
        self._columns = whole.new_columns()
        self._due = deque([range(whole.size)] if whole.size else [])
        self._done, self._rows_a_second = 0, 0.0
        self._next_report = perf_counter() + SECONDS_BETWEEN_REPORTS
        wide_columns = whole.with_actions * (1 + whole.with_distance)
        width = len(whole.model._packed) + wide_columns * whole.model.ACTION_COUNT
        self._largest_part = BYTES_PER_PART // width

    def run(self, executor: Executor | None) -> Labels:
        if self._limit is not None and self._limit.stop is not None:
            self._mark_actions_unproven()  # it would take too long after a stop
        threads = self._engine.threads
        if executor is None:
            self._work_here(SECONDS_PER_PART if threads == 1 else SECONDS_ALONE)
            while self._has_work and (threads == 1 or self._left < threads):
                self._work_here(SECONDS_PER_PART)
        if self._has_work:
            with open_workers(self._engine, executor) as workers:
                self._deal(workers, hear_out=executor is None)
        self._fill_the_rest()
        if self._progress:
            self._progress(self._done, self._whole.size)
        columns: list[Any] = self._columns
        return Labels(*columns)

    @property
    def _has_work(self) -> bool:
        return bool(self._due) and not is_stopped(self._limit)

    @property
    def _left(self) -> int:
        return sum(map(len, self._due))

    def _work_here(self, seconds: float) -> None:
        """All of the solver's threads work on one position at a time."""
        if self._has_work:
            span, started = self._take(self._largest_part), perf_counter()
            with self._engine.search(self._limit) as search:
                search.on_progress = self._report
                done = fill(
                    search, self._whole.cut(span), seconds, cut_columns(self._columns, span)
                )
            self._note(span, done, perf_counter() - started)
            self._report()

    def _deal(self, workers: Workers, *, hear_out: bool) -> None:
        """Workers that see the stop themselves are heard out, since they bring their labels."""
        pending: dict[Future[tuple[int, float, Columns]], range] = {}
        while self._has_work or (pending and (hear_out or not is_stopped(self._limit))):
            while self._has_work and len(pending) < (most := PARTS_PER_WORKER * workers.count):
                # Parts shrink towards the end, so that the workers finish together.
                share = max(self._left // most, self._rows_a_second * SECONDS_ALONE)
                size = min(share, self._rows_a_second * SECONDS_PER_PART, self._largest_part)
                span = self._take(max(int(size), 1))
                pending[workers.submit(label_part, self._whole.cut(span), self._limit)] = span
            for future in workers.wait(pending):
                done, seconds, found = workers.result(future)
                span = pending.pop(future)
                for ours, theirs in zip(
                    cut_columns(self._columns, span[:done]), found, strict=True
                ):
                    if ours is not None:
                        ours[:] = theirs
                self._note(span, done, seconds)
            self._report()
        self._due.extend(pending.values())

    def _take(self, size: int) -> range:
        span = self._due.popleft()
        if len(span) > size:
            self._due.appendleft(span[size:])
        return span[:size]

    def _note(self, span: range, done: int, seconds: float) -> None:
        self._done, self._rows_a_second = self._done + done, done / max(seconds, 1e-6)
        if done < len(span):
            self._due.appendleft(span[done:])

    def _report(self) -> None:
        if self._progress and perf_counter() >= self._next_report:
            self._progress(self._done, self._whole.size)
            self._next_report = perf_counter() + SECONDS_BETWEEN_REPORTS

    def _mark_actions_unproven(self) -> None:
        values, distances = self._columns[-2:]
        if values is not None:
            self._whole.model._kernel.write_masks(self._whole.rows, None, values)
            values += Labels.ILLEGAL  # a mask's 1 becomes UNPROVEN
        if distances is not None:
            distances.fill(-1)

    def _fill_the_rest(self) -> None:
        """After a stop, the other rows get only what takes no search."""
        for span in self._due:
            columns = [*cut_columns(self._columns, span)[:-2], None, None]
            with self._engine.search(None, book=False) as search:
                search.cancel()
                fill(search, self._whole.cut(span), inf, columns)
