"""Puzzles, against the twin where it reaches, and against the solver's analysis beyond."""

import json
from itertools import islice
from threading import Event

import pytest

from quartofour import Four, Limit, Quarto, Solver, parse, puzzles, replay
from quartofour._puzzles import Patience

from . import twin
from .helpers import WON_QUARTO, run

SOLVER = Solver()


def winning_moves(state):
    if isinstance(state, Quarto) and state.board.count(None) <= 5:
        position = twin.parse(state.notation())
        return [m for m in position.legal_moves() if twin.solve(position.play(m))[0] < 0]
    return [str(m) for m, s in SOLVER.analyse(state, distance=False).items() if s.value == 1]


@pytest.mark.parametrize(
    ("start", "win_in"),
    [
        *(("quarto", 1), ("quarto", 3), ("quarto", 5), ("quarto", 7), ("quarto calls", 5)),
        *(("quarto squares", 5), ("quarto torus", 3), ("quarto attributes=height,fill", 3)),
        *(("four", 3), ("four", 7), ("four-beginner", 5), ("four size=5", 3)),
    ],
)
def test_only_one_move_wins_at_each_turn(start, win_in):
    found = list(puzzles(parse(start), win_in=win_in, count=6, seed=1, limit=Limit(seconds=900)))
    assert len({puzzle.state.canonical() for puzzle in found}) == 6
    for puzzle in found:
        *states, end = replay(puzzle.state, puzzle.line)
        assert end.winner == puzzle.state.player
        assert [SOLVER.solve(state).distance for state in states] == [*range(win_in, 0, -1)]
        for state, move in zip(states[:-1:2], puzzle.line[::2], strict=False):
            assert winning_moves(state) == [str(move)]


def test_a_seed_repeats_with_any_solver_and_count():
    first = list(puzzles(Quarto(), win_in=5, count=20, seed=3))
    endless = puzzles(Quarto(), win_in=5, count=10**9, seed=3, solver=SOLVER)
    assert list(islice(endless, 20)) == first != list(puzzles(Quarto(), win_in=5, count=20, seed=4))


@pytest.mark.parametrize(
    ("start", "win_in", "message"),
    [
        (Quarto(), 4, "must be odd"),
        (Quarto(), 0, "at least 1"),
        (Quarto(), 19, "at most 17 moves"),
        (Four.beginner(), 25, "at most 24 moves"),
        (parse("0123/..../..../.... -"), 1, "at most 0 moves"),
    ],
)
def test_an_impossible_request_fails_at_once(start, win_in, message):
    with pytest.raises(ValueError, match=message):
        puzzles(start, win_in=win_in, count=1)


def test_a_search_that_finds_no_more_ends_with_an_error(monkeypatch):
    monkeypatch.setitem(Patience.renew.__globals__, "MOST_GAMES", 300)
    found = []
    with pytest.raises(ValueError, match=r"found 1 of 5 puzzles, and then no new win in 1 in 300"):
        found.extend(puzzles(parse("012./..../..../.... 3"), win_in=1, count=5))
    limit = Limit(seconds=600)
    assert found == list(puzzles(found[0].state, win_in=1, count=5, limit=limit)) != []


def test_a_limit_ends_the_search_with_fewer():
    assert len(list(puzzles(Quarto(), win_in=7, count=10**6, limit=Limit(nodes=10**5)))) < 10**4
    (stop := Event()).set()
    assert list(puzzles(Four(), win_in=5, count=1, limit=Limit(stop=stop))) == []


def test_the_command():
    result = run("puzzles", "quarto", "--win-in", 5, "--count", 3, "--seed", 1, "--json")
    expected = [puzzle.to_dict() for puzzle in puzzles(Quarto(), win_in=5, count=3, seed=1)]
    assert list(map(json.loads, result.stdout.splitlines())) == expected
    result = run("puzzles", WON_QUARTO, "--win-in", 3, "--seed", 1)
    position, line, last_moves = result.stdout.split("\t")
    assert replay(parse(position), line)[-1].is_over
    assert line.split()[-1] in last_moves.split()
    result = run("puzzles", "quarto", "--win-in", 4)
    assert result.returncode == 2 and "must be odd" in result.stderr
    result = run("puzzles", "four", "--win-in", 9, "--nodes", 0)
    assert result.returncode == 0 and "after 0 of 1 puzzles" in result.stderr
