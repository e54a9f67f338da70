"""Answers that cannot all be true give an error that names the position.

A book that lies stands in for a search that is wrong.
"""

import pickle
import sys
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

import pytest

from quartofour import ContradictionError, Player, Quarto, Solver, parse, puzzles
from quartofour._kernels.search import ALL_NODES, NO_ACTION
from quartofour._model.solution import DRAW, WIN
from quartofour._solving.review import explain

from .helpers import ROOT, WON_QUARTO, run

WON = parse(WON_QUARTO)
DRAWN = WON.play("b1:7")
WON_FOUR = parse("GGYY../G..bg./.rbbrr/...RBB/RggRBY/..g... f5 size=6 shapes=1,2,3L")


@contextmanager
def book_of(state, look_up):
    book = import_module(f"quartofour._{type(state).__name__.lower()}.book")
    state._kernel.set_book(look_up, 32)
    try:
        yield
    finally:
        state._kernel.set_book(book.look_up, book.MOST_PIECES)


def lying(state, answers, action=None):
    """`answers` maps some horizons to the answers that this one position gets."""
    action = state.action(state.legal_moves()[0]) if action is None else action

    def look_up(packed, plies):
        if packed == state._packed and plies in answers:
            return answers[plies], action if answers[plies] else NO_ACTION
        return None

    return book_of(state, look_up)


def raises(state, finding):
    return pytest.raises(ContradictionError, match=f"at '{state.notation()}': .*{finding}")


def worst_action(state):
    return state.action(list(Solver(book=False).analyse(state))[-1])


FALSE_LOSS = {WIN: False, DRAW: False}


@pytest.mark.parametrize(
    ("state", "answers"), [(DRAWN, FALSE_LOSS), (DRAWN, {WIN: True}), (WON_FOUR, FALSE_LOSS)]
)
def test_deepening_ends_at_the_longest_game(state, answers):
    with lying(state, answers):
        for call in Solver().solve, lambda state: Solver().label([state], distance=True):
            with raises(state, "no win within the longest game"):
                call(state)


@pytest.mark.parametrize(
    ("state", "plies", "finding"),
    [
        (WON, 1, "does not end in a win"),
        (WON, 5, "breaks off"),
        (WON_FOUR, 1, "does not end in a win"),
        (WON_FOUR, 3, "breaks off"),
    ],
)
def test_a_line_ends_as_claimed(state, plies, finding):
    best = state.action(Solver().solve(state).best_move)
    with lying(state, {plies: True}, best), raises(state, finding):
        Solver().solve(state)


def test_a_line_has_only_legal_moves():
    with lying(WON, {1: True}, Quarto.ACTION_COUNT - 1), raises(WON, "breaks off"):
        Solver().solve(WON)


def test_a_positions_value_is_that_of_its_best_move():
    """As under a limit, a move is solved before its position."""
    drawing = WON.action("b1:7")
    with Solver()._searcher.search(None) as search, lying(WON, {WIN: True}, drawing):
        inquiry = WON._kernel.MoveInquiry(search, WON._packed)
        inquiry.find_value(drawing, ALL_NODES)
        with raises(WON, "not that of its best move"):
            inquiry.find_value(NO_ACTION, ALL_NODES)


def test_no_move_beats_its_position():
    with lying(WON, {WIN: False, DRAW: True}, WON.action("b1:7")), raises(WON, "does not fit"):
        Solver().explain(WON, "b1:f")
    with lying(WON, FALSE_LOSS), raises(WON, "does not fit"):
        Solver().review(WON, "b1:7")


def test_the_best_move_keeps_the_value():
    with lying(WON, {WIN: True}, WON.action("b1:7")), raises(WON, "does not fit"):
        Solver().review(WON, "b1:7")


def test_no_move_wins_sooner_than_its_position():
    state = parse("012./..../..../.... 3")
    quick = Solver().solve(state)
    slow = replace(quick, distance=3, best_move=state.move("a2:c"))
    with raises(state, "distance does not fit"):
        explain(
            state, quick.best_move, lambda each: slow if each == state else Solver().solve(each)
        )


def test_a_drawn_line_stays_drawn():
    with lying(DRAWN, {DRAW: True}, worst_action(DRAWN)), raises(DRAWN, "does not fit"):
        Solver().explain(WON, "b1:7")


def test_a_player_and_a_puzzle_find_a_winning_move_or_say_so():
    with lying(DRAWN, {3: True}), raises(DRAWN, "none of its moves wins"):
        Player(level=4).choose(DRAWN)
    with lying(DRAWN, {3: True}), raises(DRAWN, "none of its moves wins"):
        list(puzzles(DRAWN, win_in=3, count=50, seed=1))


def test_the_command_line_and_the_engine_report_it():
    script = f"""
from quartofour._cli import main
from {__name__} import DRAWN, FALSE_LOSS, lying
with lying(DRAWN, FALSE_LOSS):
    raise SystemExit(main())"""
    command, message = [sys.executable, "-c", script], "error: the solver contradicts itself"
    result = run("solve", DRAWN.notation(), command=command, cwd=ROOT)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
    result = run(
        "engine", command=command, cwd=ROOT, stdin=f"position fen {DRAWN.notation()}\ngo\n"
    )
    assert message in result.stdout and "bestmove none" in result.stdout


def test_the_error_crosses_processes():
    error = pickle.loads(pickle.dumps(WON._contradiction("so")))
    assert isinstance(error, RuntimeError) and WON_QUARTO in str(error)
