"""Limits, progress and interrupts."""

import signal
import threading
from contextlib import contextmanager
from itertools import product

import pytest

from quartofour import Four, Limit, Quarto, Solver, parse, perft

from .helpers import ENDLESS, WON_QUARTO, check_line, middle_games

CALLS = ["solve", "analyse", "prove"]


@contextmanager
def interrupted():
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        yield
    signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_limit_gives_true_bounds_and_spoils_nothing(threads):
    solver, cut_short = Solver(threads=threads, book=False), 0
    for state in middle_games(4):
        truth = Solver(book=False).solve(state)
        for nodes in (0, 1, 100, 3000, 30_000):
            solution = solver.solve(state, limit=Limit(nodes=nodes))
            assert solution.bounds[0] <= truth.value <= solution.bounds[1]
            assert solution.value in (None, truth.value)
            assert solution.distance in (None, truth.distance)
            check_line(solution)
            cut_short += solution.value is None
        assert solver.solve(state).distance == truth.distance
    assert cut_short > 10


@pytest.mark.parametrize("call", ["solve", "prove"])
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        *product(["quarto", "four", ENDLESS], [Limit(seconds=0), Limit(nodes=5000)]),
        *product(["four", ENDLESS], [Limit(seconds=0.02)]),  # both would take years
    ],
)
def test_a_limit_still_gives_a_move(call, text, limit):
    solution = getattr(Solver(threads=2, book=False), call)(parse(text), limit=limit)
    assert (solution.value, solution.distance) == (None, None)
    assert limit.nodes is None or solution.nodes < 100 * limit.nodes
    check_line(solution)


def test_a_limited_analysis_has_every_move_sorted_by_its_bounds():
    state = parse("0.../.1../..2./.... 8")
    analysis = Solver(book=False).analyse(state, limit=Limit(nodes=50_000))
    sums = [sum(solution.bounds) for solution in analysis.values()]
    assert set(analysis) == set(state.legal_moves())
    assert sums == sorted(sums, reverse=True) and sums[0] > sums[-1] == -2


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_progress_reaches_the_caller(call, threads):
    solver, seen = Solver(threads=threads), []

    def progress(solution):
        seen.append(solution)
        if len(seen) > 1 and solution.nodes:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        getattr(solver, call)(parse(ENDLESS), progress=progress)
    assert {solution.state for solution in seen} == {parse(ENDLESS)}
    assert seen[0].nodes <= seen[-1].nodes
    assert solver.solve(parse(WON_QUARTO)).distance == 9


@pytest.mark.parametrize("call", [*CALLS, "solve_many"])
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_search_and_leaves_the_solver_right(call, threads):
    solver, state = Solver(threads=threads), parse(ENDLESS)
    with interrupted():
        list(solver.solve_many([state] * 3)) if call == "solve_many" else getattr(solver, call)(
            state
        )
    assert solver.solve(parse(WON_QUARTO)).distance == 9


@pytest.mark.parametrize("start", [Quarto(), Four()])
@pytest.mark.parametrize("options", [{}, {"merge": False}, {"threads": 2}])
def test_ctrl_c_stops_a_count(start, options):
    with interrupted():
        perft(start, 14, **options)
    assert perft(start, 1) == len(start.legal_moves())
