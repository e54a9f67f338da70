"""`Solver.label`: solving every row of a batch, on one thread or on many workers.

The cost of a row is unknown, so the kernel labels rows for a short time and says how many it did.
The rest go back in the queue, and the size of the next part follows the measured speed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

from .._kernels.search import SECONDS_BETWEEN_REPORTS, Search
from .._model.limit import Limit, is_stopped
from .._model.state import AnyState
from .._parallel.workers import Workers, open_workers
from .._solving.sampling import warn_if_long
from .._solving.searcher import Searcher
from .arrays import new_array
from .batch import Batch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Columns = list[NDArray[Any] | None]  # the fields of `Labels`

SECONDS_ALONE = 0.001  # less work does not repay handing it to another thread
SECONDS_PER_PART = 0.1
BYTES_PER_PART = 2**22
PARTS_PER_WORKER = 2  # so that each worker's next part is already queued


@dataclass(frozen=True, eq=False)
class Labels:
    """What `Solver.label` proved about N positions, for each one's player to move."""

    UNPROVEN: ClassVar[int] = -127
    """Stands for a value that was not proven within the limit."""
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


class Request(NamedTuple):
    """Positions to label, and which of the optional labels are wanted."""

    batch: Batch[AnyState]
    with_actions: bool
    with_distance: bool

    def cut(self, span: range) -> Request:
        return self._replace(batch=self.batch[span.start : span.stop])

    def new_columns(self) -> Columns:
        size, wide = (len(self.batch),), (len(self.batch), self.batch._model.ACTION_COUNT)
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


def fill(search: Search, part: Request, seconds: float, columns: Columns) -> int:
    """Label rows from the first on, for about `seconds`. Returns how many were labelled."""

    def warn_of_hardest() -> None:
        hardest = max(part.batch, key=lambda state: state._nodes_to_prove() or 0)
        warn_if_long(hardest, 1, None, part.with_distance, part.with_actions)

    if part.batch._model._HAS_LONG_SEARCHES:
        search.on_slow = warn_of_hardest
    return part.batch._kernel.label_rows(search, part.batch._rows, seconds, columns)


def label_part(
    searcher: Searcher, part: Request, limit: Limit | None
) -> tuple[int, float, Columns]:
    """A worker's job. Returns how many rows it labelled, the seconds that took, and the labels."""
    started, columns = perf_counter(), part.new_columns()
    with searcher.search(limit) as search:
        done = 0 if is_stopped(limit) else fill(search, part, SECONDS_PER_PART, columns)
    return done, perf_counter() - started, cut_columns(columns, range(done))


class Labeller:
    """The state of one call of `Solver.label`, whose arguments are already checked."""

    def __init__(
        self,
        searcher: Searcher,
        whole: Request,
        limit: Limit | None,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._searcher, self._whole, self._limit, self._progress = searcher, whole, limit, progress
        self._batch, self._columns = whole.batch, whole.new_columns()
        self._queue = deque([range(len(whole.batch))] if whole.batch else [])  # the unlabelled rows
        self._done, self._rows_a_second = 0, 0.0
        self._next_report = perf_counter() + SECONDS_BETWEEN_REPORTS
        kernel, wide_columns = whole.batch._kernel, whole.with_actions * (1 + whole.with_distance)
        self._most_rows = BYTES_PER_PART // (kernel.ROW_BYTES + wide_columns * kernel.ACTION_COUNT)

    def run(self, executor: Executor | None) -> Labels:
        if self._limit is not None and self._limit.stop is not None:
            self._mark_actions_unproven()  # in advance, so that a stop returns quickly
        threads = self._searcher.threads
        if executor is None:
            # Start here, in case that is all it takes. Stay if there are fewer rows than threads.
            self._label_here(SECONDS_PER_PART if threads == 1 else SECONDS_ALONE)
            while self._has_work and (threads == 1 or self._rows_left < threads):
                self._label_here(SECONDS_PER_PART)
        if self._has_work:
            with open_workers(self._searcher, executor) as workers:
                self._label_on(workers, see_the_stop=executor is None)
        for span in self._queue:  # after a stop, these rows get only the labels that need no search
            columns = [*cut_columns(self._columns, span)[:-2], None, None]
            with self._searcher.search(None, book=False) as search:
                search.cancel()
                fill(search, self._whole.cut(span), inf, columns)
        if self._progress:
            self._progress(self._done, len(self._batch))
        return Labels(*cast(list[Any], self._columns))

    @property
    def _has_work(self) -> bool:
        return bool(self._queue) and not is_stopped(self._limit)

    @property
    def _rows_left(self) -> int:
        return sum(map(len, self._queue))

    def _label_here(self, seconds: float) -> None:
        """Label one position at a time, with all of the solver's threads."""
        if self._has_work:
            span, started = self._take(self._most_rows), perf_counter()
            part, columns = self._whole.cut(span), cut_columns(self._columns, span)
            with self._searcher.search(self._limit) as search:
                search.on_progress = self._report
                done = fill(search, part, seconds, columns)
            self._finish(span, done, perf_counter() - started)
            self._report()

    def _label_on(self, workers: Workers, *, see_the_stop: bool) -> None:
        """Workers that see the limit's stop return at once, so their last labels are awaited."""
        pending: dict[Future[tuple[int, float, Columns]], range] = {}
        while self._has_work or (pending and (see_the_stop or not is_stopped(self._limit))):
            while self._has_work and len(pending) < (most := PARTS_PER_WORKER * workers.count):
                # Parts shrink towards the end, so that the workers finish together.
                share = max(self._rows_left // most, self._rows_a_second * SECONDS_ALONE)
                size = min(share, self._rows_a_second * SECONDS_PER_PART, self._most_rows)
                span = self._take(max(int(size), 1))
                pending[workers.submit(label_part, self._whole.cut(span), self._limit)] = span
            for future in workers.wait(pending):
                (done, seconds, found), span = workers.result(future), pending.pop(future)
                for column, labels in zip(self._columns, found, strict=True):
                    if column is not None:
                        column[span.start : span.start + done] = labels
                self._finish(span, done, seconds)
            self._report()
        self._queue.extend(pending.values())

    def _take(self, size: int) -> range:
        span = self._queue.popleft()
        if len(span) > size:
            self._queue.appendleft(span[size:])
        return span[:size]

    def _finish(self, span: range, done: int, seconds: float) -> None:
        """Count the first `done` rows of the span as labelled, and queue the others again."""
        self._done, self._rows_a_second = self._done + done, done / max(seconds, 1e-6)
        if done < len(span):
            self._queue.appendleft(span[done:])

    def _report(self) -> None:
        if self._progress and perf_counter() >= self._next_report:
            self._progress(self._done, len(self._batch))
            self._next_report = perf_counter() + SECONDS_BETWEEN_REPORTS

    def _mark_actions_unproven(self) -> None:
        values, distances = self._columns[-2:]
        if values is not None:
            self._batch._kernel.write_masks(self._batch._rows, None, values)
            values += Labels.ILLEGAL  # the mask's 0 becomes ILLEGAL, and its 1 UNPROVEN
        if distances is not None:
            distances.fill(-1)
