"""One way to hand out searches: to the solver's own threads, to an executor, or to Dask.

`solve_in_order` uses it for many positions, with a bounded number in flight.
"""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Self

from .._machine import usable_cores
from .._model.limit import Limit, is_stopped, stopped_by
from .._model.solution import Solution
from .._model.state import AnyState, check_state
from .._solving.engine import Engine
from ..errors import WorkerError
from .remote import VERSION_NAME, Cluster, R, Settings, StopFile, T, Work, client_of, run_on_worker
from .threads import Threads

SECONDS_BETWEEN_CHECKS = 0.05


class Workers(ABC):
    """Whatever is still running when the context ends is stopped."""

    def __init__(self) -> None:
        self._stoppers: dict[Future[Any], Callable[[], object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel_unfinished()

    @property
    @abstractmethod
    def count(self) -> int:
        """How many jobs can run at once, as of now."""

    @abstractmethod
    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        """Run `work(engine, item, limit)`, with an engine of one thread. All must pickle.

        The limit's `stop` may not reach the worker, so the caller watches it, and cancels.
        """

    def wait(self, futures: Iterable[Future[R]]) -> set[Future[R]]:
        """Wait a moment at most for a job to end, and return all that have."""
        futures = list(futures)
        wait(futures, SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
        return {future for future in futures if future.done()}  # `wait` misses cancelled ones

    def result(self, future: Future[R]) -> R:
        """The result of a job that has ended. It raises the job's error, if there was one."""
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
        for future in reversed(list(self._stoppers)):  # the last first, so that none starts
            if not future.done():
                self.cancel(future)

    def is_wanted(self, future: Future[Any]) -> bool:
        """Whether the job has not been cancelled, nor its result taken."""
        return future in self._stoppers


class OwnThreads(Workers):
    """The solver's own threads, which share the engine's table."""

    def __init__(self, engine: Engine, count: int) -> None:
        super().__init__()
        self._engine, self._threads = engine.one_thread(count), Threads(count)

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
        future = self._threads.submit(partial(work, self._engine, item, limit))
        self._stoppers[future] = unwanted.set
        return future


class OnExecutor(Workers):
    """Each worker keeps a table of its own."""

    def __init__(self, settings: Settings, executor: Executor, count: int) -> None:
        super().__init__()
        self._settings, self._executor, self._count = settings, executor, count

    @property
    def count(self) -> int:
        return self._count

    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        unwanted = StopFile()
        limit = replace(limit or Limit(), stop=unwanted)
        future = self._executor.submit(run_on_worker, self._settings, work, item, limit)
        self._stoppers[future] = unwanted.set
        return future


class OnDask(OnExecutor):
    """With a count of 0, it follows the workers as they come and go."""

    def __init__(self, settings: Settings, executor: Any, count: int) -> None:
        client = client_of(executor)
        self._cluster = Cluster(client, settings)
        executor = client.get_executor(pure=False) if executor is client else executor
        super().__init__(settings, executor, count)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._cluster.close()

    @property
    def count(self) -> int:
        return self._count or self._cluster.threads or 1

    def submit(self, work: Work[T, R], item: T, limit: Limit | None) -> Future[R]:
        self._cluster.check()
        try:
            return super().submit(work, item, limit)
        except Exception:
            self._cluster.check()
            raise

    def wait(self, futures: Iterable[Future[R]]) -> set[Future[R]]:
        if not (done := super().wait(futures)):
            self._cluster.check()
        return done

    def result(self, future: Future[R]) -> R:
        try:
            return super().result(future)
        except Exception as error:
            self._cluster.check()
            if type(error).__name__ == "KilledWorker":
                raise WorkerError("Dask's workers keep dying; see their logs") from error
            raise

    def cancel(self, future: Future[Any]) -> None:
        if self._stoppers.pop(future, None):
            self._cluster.cancel(future)


def open_workers(engine: Engine, executor: Executor | None, count: int | None = None) -> Workers:
    if executor is None:
        return OwnThreads(engine, count or engine.threads)
    settings = Settings(engine.memory, engine.book, resolve_name(VERSION_NAME))
    if client_of(executor) is not None:
        return OnDask(settings, executor, count or 0)
    # An executor does not say how large it is, except for the standard library's.
    size = getattr(executor, "_max_workers", 0) or max(engine.threads, usable_cores())
    return OnExecutor(settings, executor, count or size)


def check_executor(executor: object) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise TypeError(
            "executor must be a concurrent.futures.Executor or a Dask Client, "
            f"not {type(executor).__name__}"
        )


IN_FLIGHT_PER_WORKER = 8
QUICK_SECONDS = 0.0001  # less than it costs to hand a position to another thread


def checked_states(states: Iterator[AnyState]) -> Iterator[AnyState]:
    for state in states:
        check_state(state)
        yield state


def solve_in_order(
    engine: Engine,
    states: Iterator[AnyState],
    distance: bool,
    limit: Limit | None,
    executor: Executor | None,
) -> Generator[Solution, None, None]:
    if executor is None and engine.threads == 1:
        for state in states:
            yield engine.solve(state, distance, limit)
        return
    with open_workers(engine, executor) as workers:
        stream = Stream(engine, workers, distance, limit, is_local=executor is None)
        while True:
            try:
                state = next(states)
            except StopIteration:
                break
            except Exception:  # the positions before it still get their answers
                yield from stream.take_until(0)
                raise
            stream.add(state)
            yield from stream.take_until(IN_FLIGHT_PER_WORKER * workers.count)
        yield from stream.take_until(0)


def solve_on_worker(distance: bool, engine: Engine, state: AnyState, limit: Limit) -> Solution:
    return engine.solve(state, distance, limit)


class Stream:
    """The positions in flight."""

    def __init__(
        self,
        engine: Engine,
        workers: Workers,
        distance: bool,
        limit: Limit | None,
        *,
        is_local: bool,
    ) -> None:
        self._engine, self._workers = engine.one_thread(), workers
        self._distance, self._limit = distance, limit
        self._pending: deque[tuple[AnyState, Future[Solution] | Solution]] = deque()
        self._usual_seconds = 0.0
        self._may_try_here = is_local and (limit is None or limit.nodes is None)
        self._quick_limit = Limit(seconds=min(2 * QUICK_SECONDS, (limit or Limit())._seconds))

    def add(self, state: AnyState) -> None:
        work = partial(solve_on_worker, self._distance)
        answer = self._solve_here(state) or self._workers.submit(work, state, self._limit)
        self._pending.append((state, answer))

    def take_until(self, most_pending: int) -> Iterator[Solution]:
        while self._pending:
            state, first = self._pending[0]
            if not isinstance(first, Solution):
                if len(self._pending) <= most_pending and not first.done():
                    return
                first = self._wait_for(state, first)
            self._pending.popleft()
            seconds = min(first.seconds, 10 * QUICK_SECONDS)
            self._usual_seconds += (seconds - self._usual_seconds) / 8
            yield first

    def _solve_here(self, state: AnyState) -> Solution | None:
        if is_stopped(self._limit):
            return self._engine.solve(state, self._distance, self._limit)
        if not self._may_try_here or self._usual_seconds >= QUICK_SECONDS:
            return None
        solution = self._engine.solve(state, self._distance, self._quick_limit)
        is_whole = solution.value == 0 or solution.distance is not None or not self._distance
        return solution if solution.value is not None and is_whole else None

    def _wait_for(self, state: AnyState, future: Future[Solution]) -> Solution:
        while not future.done() and not is_stopped(self._limit):
            self._workers.wait([future])
        if is_stopped(self._limit):
            self._workers.cancel_unfinished()
        if self._workers.is_wanted(future):
            return self._workers.result(future)
        return self._engine.solve(state, self._distance, Limit(nodes=0))
