"""Dask, on loopback. The workers are threads of this process, unless a test must kill them."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import count
from subprocess import PIPE

import pytest

import quartofour
from quartofour import Four, Limit, Solver, WorkerError, parse
from quartofour._cli import main
from quartofour._parallel import remote, workers

from .helpers import COMMAND, ENDLESS, SMALL_FOUR, WON_QUARTO
from .proofs import findings_in, tiny_jobs  # noqa: F401

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_port": 0}
QUIET = {"dashboard_address": None, "worker_dashboard_address": None}
SETTINGS = {"n_workers": 1, "threads_per_worker": 1, **LOOPBACK, **QUIET}
SOLVER = Solver(memory=2**22)


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_BETWEEN_POLLS", 0.05)
    with (
        distributed.LocalCluster(processes=False, memory_limit=2**31, **SETTINGS) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_client_is_an_executor_and_a_stop_reaches_its_workers(client):
    assert SOLVER.prove(parse(SMALL_FOUR), executor=client).value == 1
    threading.Timer(0.5, (stop := threading.Event()).set).start()
    found = SOLVER.solve_many([Four()] * 3, executor=client, limit=Limit(stop=stop))
    assert [solution.value for solution in found] == [None] * 3
    assert next(SOLVER.solve_many([parse(WON_QUARTO)], executor=client)).distance == 9


def test_a_worker_that_joins_later_gets_jobs(client):
    stop, cluster = threading.Event(), client.cluster

    def progress(_):
        cluster.scale(2)
        if sum(worker.state.executing_count for worker in list(cluster.workers.values())) == 2:
            stop.set()

    limit = Limit(seconds=60, stop=stop)
    SOLVER.prove(parse(ENDLESS), executor=client, limit=limit, progress=progress)
    assert stop.is_set()


def test_a_table_is_cut_to_fit_the_workers_memory(client, caplog):
    Solver(memory=2**30).prove(parse(ENDLESS), executor=client, limit=Limit(seconds=0.5))
    assert "table is cut to 819M" in caplog.text


@pytest.mark.parametrize("state", ["paused", "gone"])
def test_a_proof_does_not_wait_for_ever_for_workers(client, monkeypatch, caplog, state):
    monkeypatch.setattr(workers, "MOST_SECONDS_STALLED", 1)
    [worker] = client.cluster.workers.values()

    def progress(solution):
        if solution.nodes and state == "gone":
            client.cluster.scale(0)
        elif solution.nodes:
            worker.memory_manager.memory_pause_fraction = 1e-9

    with pytest.raises(WorkerError, match=f"workers are {state}"):
        SOLVER.prove(parse(ENDLESS), executor=client, progress=progress, limit=Limit(seconds=60))
    assert ("has paused a worker" in caplog.text) == (state == "paused")


def test_a_worker_with_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(workers, "resolve_name", lambda _: "9.9")
    with pytest.raises(WorkerError, match=f"has version {quartofour.__version__}.*install 9.9"):
        SOLVER.prove(parse(SMALL_FOUR), executor=client)
    with pytest.raises(WorkerError, match="has version"):
        remote.run_on_worker(remote.Settings(1, False, "9.9"), None, None, Limit())


@contextmanager
def started(*command, **streams):
    with subprocess.Popen(command, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_killed_scheduler_ends_the_command_with_one_line(tmp_path):
    SOLVER.prove(parse(ENDLESS), checkpoint=(path := tmp_path / "proof.db"), limit=Limit(nodes=0))
    program = (
        f"import distributed; cluster = distributed.LocalCluster(processes=False, **{SETTINGS})\n"
        "print(cluster.scheduler_address, flush=True); input()"
    )
    with started(sys.executable, "-c", program, stdin=PIPE, stdout=PIPE) as scheduler:
        flags = [
            "--seconds",
            "600",
            "--checkpoint",
            path,
            "--scheduler",
            scheduler.stdout.readline().strip(),
        ]
        with started(*COMMAND, "prove", ENDLESS, *flags, stderr=PIPE) as proof:
            wait_until(lambda: findings_in(path))
            seen = findings_in(path)
            scheduler.kill()
            [error] = proof.communicate(timeout=60)[1].splitlines()
    assert proof.returncode == 2 and "scheduler is lost; the same command resumes" in error
    SOLVER.prove(parse(ENDLESS), checkpoint=path, limit=Limit(nodes=0))
    assert findings_in(path)[: len(seen)] == seen


@pytest.mark.usefixtures("tiny_jobs")
def test_a_proof_outlives_a_killed_worker_but_not_workers_that_keep_dying(capsys):
    with (
        distributed.LocalCluster(**SETTINGS) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor, jobs = client.get_executor(pure=False), count()
        victim, submit = cluster.workers[0].process.process, executor.submit

        def submit_and_kill(*job):
            if next(jobs) == 1:
                cluster.sync(victim.kill)
            return submit(*job)

        executor.submit = submit_and_kill
        assert SOLVER.prove(parse("four size=4"), executor=executor).value == 1
        wait_until(lambda: not victim.is_alive())
        assert main(["prove", WON_QUARTO, "--scheduler", cluster.scheduler_address, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["value"] == 1

        cluster.scheduler.allowed_failures = 0
        executor.submit = lambda *_: submit(os._exit, 1)
        with pytest.raises(WorkerError, match="keep dying"):
            SOLVER.prove(parse(SMALL_FOUR), executor=executor)
