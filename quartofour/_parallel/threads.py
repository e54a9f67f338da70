"""Threads for searches that run side by side."""

from __future__ import annotations

import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from .._kernels.search import SECONDS_BETWEEN_REPORTS
from .._machine import most_threads

T = TypeVar("T")
Task = tuple[Future[Any], Callable[[], object]]


class Threads:
    """A pool whose tasks must end soon after `closed` is set. The program's exit closes it too.

    The standard library's pool would wait at the exit for searches that nobody wants, and takes no
    work once the main thread has ended.
    """

    def __init__(self, count: int) -> None:
        self.closed = threading.Event()
        self.count = min(count, most_threads())
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._end = weakref.finalize(self, end, self.closed, self._tasks, self._threads)

    def submit(self, task: Callable[[], T]) -> Future[T]:
        if len(self._threads) < self.count:
            thread = threading.Thread(
                None, serve, "quartofour", [self._tasks, self.closed], daemon=True
            )
            try:
                thread.start()
                self._threads.append(thread)
            except RuntimeError:  # fewer threads give the same answers
                self.count = len(self._threads)
        future: Future[T] = Future()
        if self._threads and not self.closed.is_set():
            self._tasks.put((future, task))
        else:
            run(future, task)
        return future

    def close(self) -> None:
        self._end()


def in_threads(
    count: int,
    tasks: Iterable[Callable[[threading.Event], T]],
    *,
    on_wait: Callable[[float], object] | None = None,
    on_end: Callable[[], object] | None = None,
) -> Generator[T, None, None]:
    """Yield the tasks' results in order. Each task gets a flag that is set once it is unwanted.

    The first error ends them all. `on_wait` receives the share of the tasks that are done, a few
    times a second. `on_end` must wake any task that waits for something other than its flag.
    """
    pool, ended = Threads(count), deque[Future[T]]()
    try:
        futures = [pool.submit(partial(task, pool.closed)) for task in tasks]
        for future in futures:
            future.add_done_callback(ended.append)
        done, report_at = 0, monotonic() + SECONDS_BETWEEN_REPORTS
        for future in futures:
            while True:
                wait([future], SECONDS_BETWEEN_REPORTS)
                while ended:
                    ended.popleft().result()
                    done += 1
                if on_wait and monotonic() >= report_at:
                    on_wait(done / len(futures))
                    report_at = monotonic() + SECONDS_BETWEEN_REPORTS
                if future.done():
                    break
            yield future.result()
    finally:
        pool.closed.set()
        if on_end:
            on_end()
        pool.close()


def serve(tasks: SimpleQueue[Task | None], closed: threading.Event) -> None:
    while task := tasks.get():
        if closed.is_set():
            task[0].cancel()
        run(*task, caught=BaseException)  # no Ctrl-C comes here, and somebody waits for the end
        del task
    tasks.put(None)  # pass the end on: Ctrl-C may have left a thread started but not listed


def run(future: Future[T], task: Callable[[], T], caught: type[BaseException] = Exception) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except caught as error:
            future.set_exception(error)


def end(
    closed: threading.Event, tasks: SimpleQueue[Task | None], threads: list[threading.Thread]
) -> None:
    closed.set()
    tasks.put(None)
    for thread in threads:
        if thread is not threading.current_thread():  # the collector may run in any of them
            thread.join()
