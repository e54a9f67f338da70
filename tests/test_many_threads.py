"""Far more threads than processors must not carry a search far past its limit."""

import os
import threading

import pytest

from quartofour import Limit, Solver, parse

MOST_WORKERS = max(16, 2 * (os.cpu_count() or 1))  # as the manual states


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="it counts Linux's threads")
def test_only_a_few_threads_for_each_processor_start():
    def count_threads(_):
        counts.append(len(os.listdir("/proc/self/task")))
        if len(counts) == 4:
            stop.set()

    counts, stop = [], threading.Event()
    count_threads(None)
    solver = Solver(threads=Solver.MOST_THREADS, book=False)
    solver.solve(parse("..../..../..../.... 0"), limit=Limit(stop=stop), progress=count_threads)
    assert counts[0] < max(counts) < counts[0] + MOST_WORKERS
