"""One interface for handing out searches to the solver's own threads, an executor, or Dask.

`solve_in_order` uses it for `Solver.solve_many`.
"""

from __future__ import annotations

import logging
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Self

from .._machine import usable_cores
from .._model.limit import Limit, is_stopped, stopped_by
from .._model.solution import Solution
from .._model.state import AnyState, check_state
from .._solving.searcher import Searcher
from ..errors import WorkerError
from . import remote
from .remote import VERSION_NAME, R, Settings, StopFile, T, Work
from .threads import Threads

SECONDS_BETWEEN_CHECKS = 0.05  # how often a waiting caller gets to check its limit
SECONDS_BETWEEN_POLLS = 0.5  # of Dask's scheduler
SECONDS_BEFORE_WARNING = 3.0
SECONDS_TO_ASK_A_WORKER = 2.0
MOST_SECONDS_SILENT = MOST_SECONDS_STALLED = 30.0  # with no reply, and with no running worker

log = logging.getLogger("quartofour")


class Workers(ABC):
    """Runs jobs that can be cancelled. It is a context, whose end cancels the unfinished ones."""

    def __init__(self) -> None:
        self._stoppers: dict[Future[Any], Callable[[], object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel_unfinished()

    @property
    @abstractmethod
    def count(self) -> int:
        """How many jobs can run at once. On Dask this may change."""

    @abstractmethod
    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        """Start `work(searcher, item, limit)` on one thread. `work` and `item` must pickle.

        The limit's `stop` cannot reach another process, so the caller must watch it, and cancel.
        """

    def wait(self, futures: Iterable[Future[R]]) -> set[Future[R]]:
        """Wait briefly for one of the jobs to end, and return all those that have ended."""
        futures = list(futures)
        wait(futures, SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
        return {future for future in futures if future.done()}  # `wait` misses cancelled ones

    def result(self, future: Future[R]) -> R:
        """Return the result of a job that has ended, or raise its error."""
        self._stoppers.pop(future, None)
        try:
            return future.result()
        except CancelledError:
            raise WorkerError("the executor cancelled a job; was it shut down?") from None

    def cancel(self, future: Future[Any]) -> None:
        stop = self._stoppers.pop(future, None)
        if stop and not future.cancel() and not future.done():
            stop()

    def cancel_unfinished(self) -> None:
        for future in reversed(list(self._stoppers)):  # newest first, so that no queued job starts
            if not future.done():
                self.cancel(future)

    def is_wanted(self, future: Future[Any]) -> bool:
        """Whether the job has not been cancelled, nor its result taken."""
        return future in self._stoppers


class OwnThreads(Workers):
    """The solver's own threads, which share the searcher's table."""

    def __init__(self, searcher: Searcher, count: int) -> None:
        super().__init__()
        self._searcher, self._threads = searcher.one_thread(count), Threads(count)

    def __exit__(self, *_: object) -> None:
        try:
            super().__exit__()
        finally:
            self._threads.close()

    @property
    def count(self) -> int:
        return self._threads.count or 1  # without a thread, the caller does the work

    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        unwanted = threading.Event()
        limit = stopped_by(unwanted, stopped_by(self._threads.closed, limit))
        future = self._threads.submit(partial(work, self._searcher, item, limit))
        self._stoppers[future] = unwanted.set
        return future


class OnExecutor(Workers):
    """A user's executor. Each of its workers keeps a table of its own."""

    def __init__(self, settings: Settings, executor: Executor, count: int) -> None:
        super().__init__()
        self._settings, self._executor, self._count = settings, executor, count

    @property
    def count(self) -> int:
        return self._count

    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        unwanted = StopFile()
        limit = replace(limit or Limit(), stop=unwanted)
        future = self._executor.submit(remote.run_on_worker, self._settings, work, item, limit)
        self._stoppers[future] = unwanted.set
        return future


class OnDask(OnExecutor):
    """A Dask cluster. With a `count` of 0, the count follows the workers as they come and go.

    Dask's executor reports neither its size nor its failure, so this class polls the scheduler.
    A call to a dead scheduler never returns, so a background thread polls and cancels.
    """

    def __init__(self, settings: Settings, client: Any, executor: Any, count: int) -> None:
        if client.asynchronous:
            raise TypeError("executor must be a blocking Client, not an asynchronous one")
        executor = client.get_executor(pure=False) if executor is client else executor
        super().__init__(settings, executor, count)
        self._client, self._has_had_workers = client, False
        self._workers: dict[str, dict[str, Any]] = {}
        self._versions: dict[str, object] = {}
        self._to_cancel: SimpleQueue[Future[Any] | None] = SimpleQueue()  # None ends the thread
        self._warnings: set[str] = set()
        self._answered_at = self._worked_at = self._checked_at = monotonic()
        threading.Thread(target=self._watch, name="quartofour", daemon=True).start()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._to_cancel.put(None)

    @property
    def count(self) -> int:
        return self._count or self._running_threads() or 1

    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        self._check()
        try:
            return super().submit(work, item, limit)
        except Exception:
            self._check()
            raise

    def wait(self, futures: Iterable[Future[R]]) -> set[Future[R]]:
        if not (done := super().wait(futures)):
            self._check()
        return done

    def result(self, future: Future[R]) -> R:
        try:
            return super().result(future)
        except Exception as error:
            self._check()
            if type(error).__name__ == "KilledWorker":
                raise WorkerError("Dask's workers keep dying; see their logs") from error
            raise

    def cancel(self, future: Future[Any]) -> None:
        if self._stoppers.pop(future, None):
            self._to_cancel.put(future)

    def _running_threads(self) -> int:
        return sum(w["nthreads"] for w in self._workers.values() if w["status"] == "running")

    def _check(self) -> None:
        """Raise `WorkerError` if the cluster cannot go on. The first worker may take any time."""
        if self._client.status != "running":
            raise WorkerError("the connection to Dask's scheduler is lost")
        for version in list(self._versions.values()):
            remote.check_version(version, self._settings.version)
        now, workers, wanted = monotonic(), self._workers.values(), self._settings.memory
        if now > self._checked_at + SECONDS_BEFORE_WARNING:  # we were busy or asleep, so start over
            self._answered_at = self._worked_at = now
        self._checked_at = now
        if now > self._answered_at + MOST_SECONDS_SILENT:
            raise WorkerError("Dask's scheduler does not answer")
        for worker in workers:
            size = remote.fitting_memory(wanted, worker["memory_limit"], worker["nthreads"])
            if size < wanted:
                self._warn(f"a worker's table is cut to {size >> 20}M, to fit Dask's memory limit")
            if worker["status"] == "paused":
                self._warn("Dask has paused a worker for lack of memory; raise its --memory-limit")
        if self._running_threads():
            self._worked_at = now
        elif now > self._worked_at + MOST_SECONDS_STALLED and self._has_had_workers:
            state = "paused for lack of memory" if workers else "gone"
            raise WorkerError(f"all of Dask's workers are {state}")
        elif now > self._worked_at + SECONDS_BEFORE_WARNING and not self._has_had_workers:
            self._warn("waiting for Dask's first worker")

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)

    def _watch(self) -> None:
        polled_at = -SECONDS_BETWEEN_POLLS
        while True:
            if monotonic() >= polled_at + SECONDS_BETWEEN_POLLS:
                with suppress(Exception):  # `_check` reports a scheduler that keeps failing
                    self._poll()
                polled_at = monotonic()
            with suppress(Empty):
                if (future := self._to_cancel.get(timeout=SECONDS_BETWEEN_POLLS)) is None:
                    return
                if self._client.status == "running":
                    future.cancel()

    def _poll(self) -> None:
        """Fetch the list of workers, and ask the new ones for their version of quartofour."""
        self._workers = self._client.scheduler_info(n_workers=-1)["workers"]
        self._answered_at = monotonic()
        self._has_had_workers |= bool(self._workers)
        if new := [address for address in self._workers if address not in self._versions]:
            options = {"on_error": "return", "callback_timeout": SECONDS_TO_ASK_A_WORKER}
            found = self._client.run(resolve_name, VERSION_NAME, workers=new, **options)
            for address, version in found.items():
                # Any other error says nothing about the version: the worker may have just died.
                if isinstance(version, str | ImportError | AttributeError):
                    self._versions[address] = version


def open_workers(
    searcher: Searcher, executor: Executor | None, count: int | None = None
) -> Workers:
    if executor is None:
        return OwnThreads(searcher, count or searcher.threads)
    settings = Settings(searcher.memory, searcher.book, resolve_name(VERSION_NAME))
    client = getattr(executor, "_client", executor)  # the user may pass a client or its executor
    if (dask := sys.modules.get("distributed")) and isinstance(client, dask.Client):
        return OnDask(settings, client, executor, count or 0)
    # Only the standard library's executors reveal their size.
    size = getattr(executor, "_max_workers", 0) or max(searcher.threads, usable_cores())
    return OnExecutor(settings, executor, count or size)


def check_executor(executor: object) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise TypeError(
            "executor must be a concurrent.futures.Executor or a Dask Client, "
            f"not {type(executor).__name__}"
        )


IN_FLIGHT_PER_WORKER = 8
QUICK_SECONDS = 0.0001  # less than it costs to hand a position to another thread


def solve_in_order(
    searcher: Searcher,
    states: Iterator[AnyState],
    distance: bool,
    limit: Limit | None,
    executor: Executor | None,
) -> Generator[Solution, None, None]:
    """Yield each position's solution in order, with a bounded number of them in flight."""
    if executor is None and searcher.threads == 1:
        for state in states:
            check_state(state)
            yield searcher.solve(state, distance, limit)
        return
    pending: deque[tuple[AnyState, Future[Solution] | Solution]] = deque()
    solve_here, mean_seconds = searcher.one_thread().solve, 0.0
    may_try_here = executor is None and (limit is None or limit.nodes is None)
    quick_limit = Limit(seconds=min(2 * QUICK_SECONDS, (limit or Limit())._seconds))

    def start(state: AnyState) -> Future[Solution] | Solution:
        """While recent positions have been quick, first try to solve this one on this thread."""
        if is_stopped(limit):
            return solve_here(state, distance, limit)
        if may_try_here and mean_seconds < QUICK_SECONDS:
            found = solve_here(state, distance, quick_limit)
            if found.value == 0 or (found.value and (found.distance is not None or not distance)):
                return found
        return workers.submit(partial(solve_on_worker, distance), state, limit)

    def wait_for(state: AnyState, future: Future[Solution]) -> Solution:
        while not future.done() and not is_stopped(limit):
            workers.wait([future])
        if is_stopped(limit):
            workers.cancel_unfinished()
        if workers.is_wanted(future):
            return workers.result(future)
        return solve_here(state, distance, Limit(nodes=0))

    def drain_to(most_pending: int) -> Iterator[Solution]:
        """Yield the solutions that are ready, and wait for more while too many are pending."""
        nonlocal mean_seconds
        while pending:
            state, first = pending[0]
            if not isinstance(first, Solution):
                if len(pending) <= most_pending and not first.done():
                    return
                first = wait_for(state, first)
            pending.popleft()
            mean_seconds += (min(first.seconds, 10 * QUICK_SECONDS) - mean_seconds) / 8
            yield first

    with open_workers(searcher, executor) as workers:
        while True:
            try:
                check_state(state := next(states))
            except StopIteration:
                break
            except Exception:  # the positions before the bad one still get their solutions
                yield from drain_to(0)
                raise
            pending.append((state, start(state)))
            yield from drain_to(IN_FLIGHT_PER_WORKER * workers.count)
        yield from drain_to(0)


def solve_on_worker(distance: bool, searcher: Searcher, state: AnyState, limit: Limit) -> Solution:
    return searcher.solve(state, distance, limit)
