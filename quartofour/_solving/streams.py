"""Many positions at once: in order, with a bounded number in flight."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from .._core.limit import Limit, stopped_by
from .._core.solution import Solution
from .._core.state import AnyState, check_state
from .engine import Engine

IN_FLIGHT_PER_WORKER = 8
QUICK_SECONDS = 0.0001  # less than it costs to hand a position to another thread

_worker = threading.local()


def worker_engine(memory: int, *, book: bool) -> Engine:
    """This worker's own engine, whose table lasts from one job to the next."""
    if getattr(_worker, "settings", None) != (memory, book):
        _worker.engine, _worker.settings = Engine(1, memory, book), (memory, book)
    engine: Engine = _worker.engine
    return engine


def solve_on_worker(
    memory: int, book: bool, state: AnyState, *, distance: bool, limit: Limit | None
) -> Solution:
    return worker_engine(memory, book=book).solve(state, distance=distance, limit=limit)


@contextmanager
def own_threads(engine: Engine) -> Iterator[tuple[Executor, Callable[..., Solution]]]:
    """The engine's threads as an executor, with a `solve` that stops when the context ends."""
    closed = threading.Event()
    single = engine.one_thread()

    def solve(state: AnyState, *, distance: bool, limit: Limit | None) -> Solution:
        return single.solve(state, distance, stopped_by(closed, limit))

    threads = ThreadPoolExecutor(engine.threads, thread_name_prefix="quartofour")
    try:
        yield threads, solve
    finally:
        closed.set()
        threads.shutdown(cancel_futures=True)


def checked_states(states: Iterator[AnyState]) -> Iterator[AnyState]:
    for state in states:
        check_state(state)
        yield state


def solve_in_order(
    engine: Engine,
    states: Iterator[AnyState | None],
    distance: bool,
    limit: Limit | None,
    executor: Executor | None,
) -> Generator[Solution, None, None]:
    """None among the states is a pause in their supply: whatever is pending is then finished."""
    if executor is not None:
        job = partial(solve_on_worker, engine.memory, engine.book)
        submit = partial(executor.submit, job, distance=distance, limit=limit)
        yield from stream(states, submit, count_workers(engine, executor), None)
    elif engine.threads == 1:
        for state in filter(None, states):
            yield engine.solve(state, distance=distance, limit=limit)
    else:
        with own_threads(engine) as (threads, solve):
            submit = partial(threads.submit, solve, distance=distance, limit=limit)

            def solve_if_quick(state: AnyState) -> Solution | None:
                solution = solve(state, distance=distance, limit=Limit(seconds=2 * QUICK_SECONDS))
                is_whole = solution.value == 0 or solution.distance is not None or not distance
                return solution if solution.value is not None and is_whole else None

            has_node_limit = limit is not None and limit.nodes is not None
            shortcut = None if has_node_limit else solve_if_quick
            yield from stream(states, submit, engine.threads, shortcut)


def stream(
    states: Iterator[AnyState | None],
    submit: Callable[[AnyState], Future[Solution]],
    workers: int,
    solve_if_quick: Callable[[AnyState], Solution | None] | None,
) -> Iterator[Solution]:
    pending: deque[Future[Solution] | Solution] = deque()
    usual_seconds = 0.0

    def take_until(most_pending: int) -> Iterator[Solution]:
        nonlocal usual_seconds
        while pending and (
            len(pending) > most_pending or isinstance(pending[0], Solution) or pending[0].done()
        ):
            first = pending.popleft()
            solution = first if isinstance(first, Solution) else first.result()
            usual_seconds += (min(solution.seconds, 10 * QUICK_SECONDS) - usual_seconds) / 8
            yield solution

    try:
        while True:
            try:
                state = next(states)
            except StopIteration:
                break
            except Exception:  # the positions before it still get their answers
                yield from take_until(0)
                raise
            if state is not None:
                is_quick = usual_seconds < QUICK_SECONDS
                quick = solve_if_quick(state) if solve_if_quick and is_quick else None
                pending.append(quick or submit(state))
            yield from take_until(0 if state is None else IN_FLIGHT_PER_WORKER * workers)
        yield from take_until(0)
    finally:
        for left in pending:
            if not isinstance(left, Solution):
                left.cancel()


def count_workers(engine: Engine, executor: Executor | None) -> int:
    """An executor does not say how large it is, except for the standard library's."""
    if executor is None:
        return engine.threads
    return getattr(executor, "_max_workers", 0) or max(engine.threads, os.cpu_count() or 1)


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be an Executor, not {type(executor).__name__}")
