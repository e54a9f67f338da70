"""`solve_many` and `review`."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from itertools import count, islice
from multiprocessing import get_context

import pytest

from quartofour import Four, Limit, Quarto, Solver, parse, replay

from . import strategies, twin
from .helpers import ENDLESS, WON_QUARTO, middle_games

EXECUTORS = {
    "none": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    "processes": lambda: ProcessPoolExecutor(2, get_context("spawn")),
}


@pytest.mark.parametrize(
    ("threads", "executor"), [(1, "none"), (3, "none"), (1, "threads"), (1, "processes")]
)
def test_solutions_come_in_order(threads, executor):
    states = middle_games(5)
    with EXECUTORS[executor]() as pool:
        solutions = list(Solver(threads=threads).solve_many(states, executor=pool))
    expected = map(Solver().solve, states)
    assert [(s.state, s.value, s.distance) for s in solutions] == [
        (s.state, s.value, s.distance) for s in expected
    ]


@pytest.mark.parametrize("threads", [1, 2])
def test_an_endless_supply_is_read_lazily(threads):
    taken = count()
    states = (parse(WON_QUARTO) for _ in taken)
    assert len(list(islice(Solver(threads=threads).solve_many(states), 50))) == 50
    assert next(taken) < 100


@pytest.mark.parametrize("threads", [1, 2])
def test_the_limit_holds_for_each_position(threads):
    states = map(parse, [ENDLESS, "012./..../..../.... 3"] * 2)
    solutions = Solver(threads=threads).solve_many(states, limit=Limit(nodes=2000))
    assert [solution.value for solution in solutions] == [None, 1, None, 1]


def test_a_failing_supply_loses_no_earlier_answer():
    solutions = Solver(threads=2).solve_many(map(parse, [WON_QUARTO] * 5 + ["nonsense"]))
    assert [solution.value for solution in islice(solutions, 5)] == [1] * 5
    with pytest.raises(ValueError, match="nonsense"):
        next(solutions)


@pytest.mark.parametrize("start", [twin.Quarto(), twin.Four(size=5, shapes=("1", "2", "3L"))])
def test_a_review_marks_each_move_that_changed_the_value(start):
    solver, mistakes = Solver(), 0
    for seed in range(4):
        moves = strategies.random_game(start, seed).moves
        states = replay(parse(start.notation()), moves)
        values = [solver.solve(state, distance=False).value for state in states]
        for index, entry in enumerate(solver.review(states[0], moves)):
            assert str(entry.move) == moves[index]
            assert (entry.before, entry.after) == (values[index], -values[index + 1])
            assert (entry.better is None) == (entry.before == entry.after)
            if entry.better:
                mistakes += 1
                better = states[index].play(entry.better)
                assert solver.solve(better, distance=False).value == -entry.before
    assert mistakes


def test_a_review_leaves_open_what_it_cannot_prove():
    moves = strategies.random_game(twin.Four(), 1).moves
    first, *_, last = Solver().review(Four(), moves, limit=Limit(nodes=2000))
    assert (first.before, first.after, first.better) == (None, None, None)
    assert (last.before, last.after, last.better) == (1, 1, None)
    assert Solver().review(Quarto(), "") == []


def test_a_review_reports_the_last_moves_first():
    start, moves, found = Quarto.parse(".bd1/.63./5c../0.8. 2"), "a1:a d3:e b4:9", []
    reviewed = Solver().review(start, moves, on_result=found.append)
    assert found == [reviewed[2:], reviewed[1:], reviewed]
