"""Far more threads than processors must not carry a search far past its limit."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from quartofour import Four, Limit, Solver, parse
from quartofour._proofs import prover

MOST_WORKERS = max(16, 2 * (os.cpu_count() or 1))  # as the manual states


@pytest.mark.skipif(sys.platform != "linux", reason="it counts Linux's threads")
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


def test_only_a_few_positions_are_solved_side_by_side():
    before, stop = threading.active_count(), threading.Event()

    def states():
        yield from [Four()] * 3 * MOST_WORKERS
        counts.append(threading.active_count())
        stop.set()

    counts, solver = [], Solver(threads=Solver.MOST_THREADS)
    assert len(list(solver.solve_many(states(), limit=Limit(stop=stop)))) == 3 * MOST_WORKERS
    assert before < counts[0] <= before + MOST_WORKERS


def test_a_proof_starts_no_job_after_its_time(monkeypatch):
    class SecondForEachJob(ThreadPoolExecutor):
        def submit(self, *job):
            jobs.append(job)
            return super().submit(*job)

    jobs = []
    monkeypatch.setattr(prover, "perf_counter", lambda: len(jobs))
    monkeypatch.setattr(prover, "JOB_SECONDS", 0.01)
    monkeypatch.setattr(prover, "JOB_SHARE", 0)
    with SecondForEachJob(1) as executor:
        limit = Limit(seconds=3)
        Solver(memory=2**20).prove(Four(), executor=executor, workers=100, limit=limit)
    assert len(jobs) == 3


def test_ctrl_c_while_a_thread_starts_leaves_none_behind(monkeypatch):
    def start_then_interrupt(thread, start=threading.Thread.start):
        start(thread)
        started.append(thread)
        if len(started) == 2:
            raise KeyboardInterrupt

    started = []
    monkeypatch.setattr(threading.Thread, "start", start_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        list(Solver(threads=2).solve_many([Four()] * 3))
    for thread in started:
        thread.join(30)
        assert not thread.is_alive()
