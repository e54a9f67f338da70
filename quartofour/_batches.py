"""Many positions at once: in order, with a bounded number in flight."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from ._solution import Limit, Solution
from ._solver import Solver
from ._state import AnyState, check_state

IN_FLIGHT_PER_WORKER = 8
QUICK_SECONDS = 0.0001  # less than it costs to hand a position to another thread

_worker = threading.local()


def worker_solver(memory: int, *, book: bool) -> Solver:
    """This worker's own solver, whose table lasts from one job to the next."""
    if getattr(_worker, "settings", None) != (memory, book):
        _worker.solver, _worker.settings = Solver(memory=memory, book=book), (memory, book)
    solver: Solver = _worker.solver
    return solver


def solve_on_worker(
    memory: int, book: bool, state: AnyState, *, distance: bool, limit: Limit | None
) -> Solution:
    return worker_solver(memory, book=book).solve(state, distance=distance, limit=limit)


@contextmanager
def own_threads(solver: Solver) -> Iterator[tuple[Executor, Callable[..., Solution]]]:
    """The solver's threads as an executor, with a `solve` that stops when the context ends."""
    closed = threading.Event()

    def stop_if_closed(_: Solution) -> None:
        if closed.is_set() or not threading.main_thread().is_alive():
            raise CancelledError

    threads = ThreadPoolExecutor(solver._threads, thread_name_prefix="quartofour")
    try:
        yield threads, partial(solver._one_thread().solve, progress=stop_if_closed)
    finally:
        closed.set()
        threads.shutdown(cancel_futures=True)


def solve_in_order(
    solver: Solver,
    states: Iterator[AnyState],
    distance: bool,
    limit: Limit | None,
    executor: Executor | None,
) -> Iterator[Solution]:
    if executor is not None:
        job = partial(solve_on_worker, solver._memory, bool(solver._book))
        submit = partial(executor.submit, job, distance=distance, limit=limit)
        yield from stream(states, submit, max(solver._threads, os.cpu_count() or 1), None)
    elif solver._threads == 1:
        for state in states:
            yield solver.solve(state, distance=distance, limit=limit)
    else:
        with own_threads(solver) as (threads, solve):
            submit = partial(threads.submit, solve, distance=distance, limit=limit)
            attempt = partial(solve, distance=distance, limit=Limit(seconds=2 * QUICK_SECONDS))

            def solve_if_quick(state: AnyState) -> Solution | None:
                solution = attempt(state)
                is_whole = solution.value == 0 or solution.distance is not None or not distance
                return solution if solution.value is not None and is_whole else None

            has_node_limit = limit is not None and limit.nodes is not None
            yield from stream(states, submit, solver._threads, None if has_node_limit else solve_if_quick)


def stream(
    states: Iterator[AnyState],
    submit: Callable[[AnyState], Future[Solution]],
    workers: int,
    solve_if_quick: Callable[[AnyState], Solution | None] | None,
) -> Iterator[Solution]:
    pending: deque[Future[Solution] | Solution] = deque()
    usual_seconds = 0.0

    def next_solution() -> Solution:
        nonlocal usual_seconds
        first = pending.popleft()
        solution = first if isinstance(first, Solution) else first.result()
        usual_seconds += (min(solution.seconds, 10 * QUICK_SECONDS) - usual_seconds) / 8
        return solution

    try:
        failure = None
        while True:
            try:
                state = next(states)
                check_state(state)
            except StopIteration:
                break
            except Exception as error:  # the positions before it still get their answers
                failure = error
                break
            quick = solve_if_quick(state) if solve_if_quick and usual_seconds < QUICK_SECONDS else None
            pending.append(quick or submit(state))
            while pending and (
                len(pending) >= IN_FLIGHT_PER_WORKER * workers
                or isinstance(pending[0], Solution)
                or pending[0].done()
            ):
                yield next_solution()
        while pending:
            yield next_solution()
        if failure:
            raise failure
    finally:
        for left in pending:
            if not isinstance(left, Solution):
                left.cancel()
