"""A thread pool for searches, which can be stopped at any time."""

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
    """A thread pool. `close` or Python's exit sets `closed`, and its tasks must then end soon.

    `ThreadPoolExecutor` does not fit: at exit it waits for searches that nobody wants, and it
    refuses work once the main thread has ended.
    """

    def __init__(self, count: int) -> None:
        self.closed = threading.Event()
        self.count = min(count, most_threads())
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self.close = weakref.finalize(self, shut_down, self.closed, self._tasks, self._threads)

    def submit(self, task: Callable[[], T]) -> Future[T]:
        if len(self._threads) < self.count:
            target = partial(serve, self._tasks, self.closed)
            thread = threading.Thread(target=target, name="quartofour", daemon=True)
            try:
                thread.start()
                self._threads.append(thread)
            except RuntimeError:  # the system has no more threads, so make do with fewer
                self.count = len(self._threads)
        future: Future[T] = Future()
        if self._threads and not self.closed.is_set():
            self._tasks.put((future, task))
        else:
            run(future, task)
        return future


def in_threads(
    count: int,
    tasks: Iterable[Callable[[threading.Event], T]],
    *,
    on_wait: Callable[[float], object] | None = None,
    on_end: Callable[[], object] | None = None,
) -> Generator[T, None, None]:
    """Run the tasks on `count` threads, and yield their results in order.

    Each task receives a stop flag, which is set at the first error or when the generator ends.
    `on_end` is then called, to wake any task that is blocked and cannot check the flag. `on_wait`
    receives the share of the tasks that are done, a few times a second.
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
                    ended.popleft().result()  # raises any task's error without waiting its turn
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
        run(*task, caught=BaseException)  # even SystemExit must reach the waiting caller
        del task  # do not keep its data alive while idle
    tasks.put(None)  # pass it on to the next thread, even one that Ctrl-C kept off the pool's list


def run(future: Future[T], task: Callable[[], T], caught: type[BaseException] = Exception) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except caught as error:
            future.set_exception(error)


def shut_down(
    closed: threading.Event, tasks: SimpleQueue[Task | None], threads: list[threading.Thread]
) -> None:
    closed.set()
    tasks.put(None)
    for thread in threads:
        if thread is not threading.current_thread():  # garbage collection may call this on any one
            thread.join()
