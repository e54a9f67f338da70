"""Small stacks, the program's exit, solvers in other processes, and stopping from elsewhere."""

import asyncio
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from quartofour import Four, Limit, Quarto, Solver, WorkerError, _machine, parse

from .helpers import ENDLESS, SMALL_FOUR, WON_QUARTO, check_line

PATIENCE = 60  # seconds; a search that is not stopped would take years


def output_of(program):
    command = [sys.executable, "-c", f"import threading\nfrom quartofour import *\n{program}"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


EVERY_CALL = """
def call_everything():
    threading.main_thread().join()
    limit = Limit(nodes=300)
    starts = {Quarto(): 5, Quarto(squares=True, calls=True): 9, Four(): 2}
    late = [next(random_positions(start, plies, 1, seed=1)) for start, plies in starts.items()]
    late += random_positions(Four(), 17, 1, seed=1)
    for state in [*starts, Four(size=4), *late]:
        moves = state.legal_moves()[:1]
        parse(state.notation()).canonical(), str(state), state.svg(), state.to_array()
        perft(state, 2), divide(state, 1, threads=2), count_positions(state, 1)
        read_game(write_game(state, moves)), Player(limit=limit).choose(state)
        solver = Solver(memory=2**20, threads=2, book=state == Quarto())
        solver.solve(state, limit=Limit(nodes=20_000)), solver.analyse(state, limit=limit).svg()
        solver.prove(state, limit=limit), solver.review(state, moves, limit=limit)
        list(solver.solve_many([state], limit=limit))
    print(Solver().solve(Four(size=4)).value, Solver().solve(late[1]).value)

threading.stack_size(256 * 1024)
threading.Thread(target=call_everything).start()
"""


def test_every_call_fits_a_small_stack_in_a_thread_that_outlives_the_main_one():
    value, other = output_of(EVERY_CALL)
    assert int(value) == Solver().solve(Four(size=4), distance=False).value and other != "None"


def test_unread_results_do_not_hold_up_the_exit():
    assert output_of(
        f"found = Solver(threads=2).solve_many([parse({SMALL_FOUR!r}), Four(), Four()])\n"
        "print(next(found).value)"
    ) == ["1"]


def test_work_goes_on_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't create new thread at interpreter shutdown")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    solver, state = Solver(threads=2), parse(SMALL_FOUR)
    assert [found.value for found in solver.solve_many([state] * 3)] == [1] * 3
    assert solver.prove(state).value == 1


def test_a_solver_pickles_as_its_settings():
    solver, state = Solver(threads=1, memory=2**21, book=False), parse(WON_QUARTO)
    first = solver.solve(state)
    copy = pickle.loads(pickle.dumps(solver))
    assert repr(copy) == repr(solver) == "Solver(threads=1, memory=2097152, book=False)"
    assert copy.solve(state).nodes == first.nodes > solver.solve(state).nodes
    with get_context("spawn").Pool(1) as pool:
        assert [found.distance for found in pool.map(solver.solve, [state] * 2)] == [9, 9]


CALLS = {
    "solve": lambda solver, state, **more: [solver.solve(state, **more)],
    "analyse": lambda solver, state, **more: list(solver.analyse(state, **more).values())[:1],
    "solve_many": lambda solver, state, **more: list(solver.solve_many([state] * 20, **more)),
    "prove": lambda solver, state, **more: [solver.prove(state, **more)],
}


def stopped_soon(seconds=0.1):
    threading.Timer(seconds, (stop := threading.Event()).set).start()
    return Limit(stop=stop)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("text", "threads"), [("four", 1), (ENDLESS, 2)])
def test_another_thread_stops_a_search(call, text, threads):
    solver = Solver(threads=threads, book=False)
    for solution in CALLS[call](solver, parse(text), limit=stopped_soon()):
        assert solution.value is None
        check_line(solution)
    assert solver.solve(parse(WON_QUARTO)).distance == 9


@pytest.mark.parametrize("call", CALLS)
def test_a_stop_that_is_set_already_leaves_quarto_unsolved(call):
    (stop := threading.Event()).set()
    for solution in CALLS[call](Solver(threads=2, book=False), Quarto(), limit=Limit(stop=stop)):
        assert solution.value is None
        check_line(solution)


def test_a_review_reports_and_stops():
    seen, stop = [], threading.Event()

    def progress(solution):
        seen.append(solution.state)
        stop.set()

    [entry] = Solver().review(Four(), "R:a1", limit=Limit(stop=stop), progress=progress)
    assert (entry.before, entry.after) == (None, None)
    assert list(dict.fromkeys(seen)) == [Four().play("R:a1"), Four()]


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_a_stop_reaches_an_executors_workers(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    is_threads = kind == "threads"
    with (
        ThreadPoolExecutor(1)
        if is_threads
        else ProcessPoolExecutor(1, get_context("spawn")) as pool
    ):
        solver = Solver(memory=2**20)
        for call in ("solve_many", "prove"):
            [won] = solver.solve_many([parse(WON_QUARTO)], executor=pool)  # the worker is free
            found = CALLS[call](solver, parse(ENDLESS), limit=stopped_soon(), executor=pool)
            assert {solution.value for solution in found} == {None} and won.distance == 9
        unread = solver.solve_many([parse(WON_QUARTO), Four(), Four()], executor=pool)
        next(unread)
        unread.close()
        assert pool.submit(abs, -1).result(PATIENCE) == 1
    assert [name for name in os.listdir(tmp_path) if name.startswith("quartofour")] == []


@pytest.mark.parametrize("call", ["solve_many", "prove"])
def test_an_executor_that_is_shut_down_ends_the_call(call):
    busy, pool = threading.Event(), ThreadPoolExecutor(1)
    pool.submit(busy.wait)
    threading.Timer(0.3, pool.shutdown, [False], {"cancel_futures": True}).start()
    try:
        with pytest.raises((WorkerError, RuntimeError), match="shut ?down"):
            CALLS[call](Solver(), Four(), executor=pool)
    finally:
        busy.set()


def test_a_cancelled_task_of_asyncio_ends_its_thread():
    async def solve(state):
        stop = threading.Event()
        try:
            return await asyncio.to_thread(Solver(book=False).solve, state, limit=Limit(stop=stop))
        finally:
            stop.set()

    with pytest.raises(TimeoutError):  # `run` waits for the thread
        asyncio.run(asyncio.wait_for(solve(Four()), 0.1))


@pytest.mark.parametrize("stop", [True, "soon", threading.Lock()])
def test_stop_must_be_like_an_event(stop):
    with pytest.raises(TypeError, match="Event"):
        Limit(stop=stop)


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "5000 100000"}, [8, 1]),
        (
            "3:memory:/\n2:cpu,cpuacct:/docker/a",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            [3],
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_a_containers_cpu_quota_bounds_the_threads(
    tmp_path, monkeypatch, membership, files, quotas
):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert _machine.quotas(tmp_path) == quotas
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(_machine, "quotas", lambda _: quotas)
    assert _machine.usable_cores() == min([64, *quotas])
