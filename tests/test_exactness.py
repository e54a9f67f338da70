"""The short cuts, on positions too deep for the twin.

The judge is a plain search over `legal_moves` and `play`, which test_rules.py holds to the twin.
Each question is put to the kernel at every horizon, so no short cut can spoil a distance unseen.
"""

import random
from functools import cache

import pytest

from benchmarks import sets
from quartofour import Four, Quarto, Solver, parse, random_positions
from quartofour._four import kernel as four
from quartofour._kernels.search import Search, Table
from quartofour._model.solution import DRAW, WIN
from quartofour._quarto import kernel as quarto

from . import strategies
from .helpers import has_small_tree, middle_games

SEARCH = Search(Table(2**20), 1)


@cache
def succeeds(state, plies):
    """Odd plies: the mover wins within so many moves. Even plies: the mover is not beaten."""
    if state.is_over:
        return state.winner is None and plies % 2 == 0
    if plies == 0:
        return True
    children = [state._after(action) for action in state._actions()]
    if isinstance(state, Four):
        children.sort(key=lambda child: len(child._actions()))
    return any(child.winner is not None for child in children) or any(
        not succeeds(child, plies - 1) for child in children
    )


def check_every_horizon(state, horizons):
    for plies in horizons:
        answer, action = state._kernel.answer(SEARCH, state._packed, plies)
        assert answer == succeeds(state, plies), (state, plies)
        assert not answer or not succeeds(state.play(action), plies - 1), (state, plies)
    succeeds.cache_clear()


def quiet_quarto(start, empties, generator):
    """No line can be won at once, but with `calls` some are dead."""
    while True:
        state = start
        while not state.is_over and state.board.count(None) > empties:
            moves = [move for move in state.legal_moves() if move.give is not None]
            state = state.play(generator.choice(moves or state.legal_moves()))
        if not state.is_over and not succeeds(state, 1):
            return state


@pytest.mark.parametrize("start", strategies.QUARTO_STARTS, ids=lambda start: start.notation())
def test_quartos_safe_gifts_and_last_four_cells(start):
    generator = random.Random(1)
    for empties in [5] * 25 + [6] * 6:
        state = quiet_quarto(parse(start.notation()), empties, generator)
        check_every_horizon(state, [1, 2, 3, 4, WIN, DRAW])


def by_children(state, plies):
    """With nine empty cells or fewer, a single question never reaches the lanes or the table."""
    if state.is_over or plies == 0:
        return state.winner is None and plies % 2 == 0
    if state.board.count(None) <= 9:
        return state._kernel.answer(SEARCH, state._packed, plies)[0]
    return any(not by_children(state._after(action), plies - 1) for action in state._actions())


@pytest.mark.parametrize("start", strategies.QUARTO_STARTS, ids=lambda start: start.notation())
@pytest.mark.parametrize("threads", [1, 2])
def test_quartos_lanes_at_every_horizon_that_they_take(start, threads):
    generator, search = random.Random(threads), Search(Table(2**20), threads)
    for empties in [10] * 8 + [11] * 6 + [12] * bool(start.squares):
        state = quiet_quarto(parse(start.notation()), empties, generator)
        for plies in range(empties - 4, empties + 1):
            answer, action = state._kernel.answer(search, state._packed, plies)
            assert answer == by_children(state, plies), (state, plies)
            assert not answer or not by_children(state.play(action), plies - 1), (state, plies)


@pytest.mark.parametrize("start", strategies.QUARTO_STARTS, ids=lambda start: start.notation())
def test_quartos_lanes_on_a_batch(start):
    generator = random.Random(2)
    for empties, judge in (6, succeeds), *((empties, by_children) for empties in (7, 8, 9, 10)):
        states = [quiet_quarto(parse(start.notation()), empties, generator) for _ in range(20)]
        labels = Solver(book=False).label(states)
        for state, value, action in zip(states, labels.value, labels.best_action, strict=True):
            assert value == (1 if judge(state, WIN) else judge(state, DRAW) - 1), state
            assert value < 0 or not judge(state.play(action), DRAW if value else WIN), state
    succeeds.cache_clear()


def test_a_late_refutation_of_one_gift_leaves_its_placement_proven():
    state = parse("..../5.d./..../.3.. 1 squares torus")
    assert Solver(book=False).solve(state, distance=False).value == 1


def test_a_node_whose_lanes_were_split_tries_no_move_of_an_earlier_node():
    solver = Solver()
    for text in ("...a/d.../..bf/..8. 2", ".b../..../74../5.a. 0", ".b../...0/74../5.a. d"):
        assert solver.solve(parse(text), distance=False).verdict == "draw", text


@pytest.mark.parametrize("squares", [False, True])
def test_quartos_keys_merge_only_equal_positions(squares):
    """The same board under every option and horizon meets one table, and then a fresh one."""
    shared = Solver(book=False)
    for state in random_positions(Quarto(squares=True), 7, 40, seed=2):
        shared.solve(Quarto.from_board(state.board, state.hand, squares=not squares))
        again = Quarto.from_board(state.board, state.hand, squares=squares)
        ours, alone = shared.solve(again), Solver(memory=1, book=False).solve(again)
        assert (ours.value, ours.distance) == (alone.value, alone.distance)


@pytest.mark.parametrize("size", range(3, 10))
def test_fours_blunders_quick_proofs_and_keys(size):
    generator = random.Random(size)
    for shapes in strategies.SHAPE_CHOICES[:11] * 2:
        states = [Four(size=size, shapes=shapes)]
        while not states[-1].is_over:
            states.append(states[-1].play(generator.choice(states[-1].legal_moves())))
        for state in reversed(states[1:-1]):
            if not has_small_tree(state, 300_000):
                break
            check_every_horizon(state, [1, 2, 3, 4, 5, WIN])


@pytest.mark.parametrize(
    "text",
    [
        "..g./.Bg./BB../.rBY/..B. d4 size=5 shapes=1,2,3L",
        "..B..bG/..BrbbG/..YY..y/.R.YgBB/.YYbR.B/rr..RRG/r....bb b4 size=7 shapes=1,2,3L",
    ],
)
def test_a_piece_beside_a_winning_spot_spoils_a_quick_proof_in_its_colour(text):
    """Too rare for random games to find."""
    check_every_horizon(parse(text), [3, 4, 5, WIN])


def test_weights_change_no_answer():
    states = middle_games(3, seed=3)[:-1]

    def outcomes():
        solutions = map(Solver(book=False).solve, states)
        return [(solution.value, solution.distance) for solution in solutions]

    expected = outcomes()
    stored = {game.kernel: game.WEIGHTS.read_bytes() for game in (quarto, four)}
    try:
        for kernel, weights in stored.items():
            kernel.set_weights(random.Random(1).randbytes(len(weights)))
        assert outcomes() == expected
    finally:
        for kernel, weights in stored.items():
            kernel.set_weights(weights)


def test_positions_that_differ_only_in_what_touches_have_different_keys():
    options = " f5 size=6 shapes=1,2,3L"
    won = parse("GGYY../G..bg./.rbbrr/...RBB/RggRBY/..g..." + options)
    lost = parse("GGYY../G..bgr/.rbb.r/...RBB/RggRBY/..g..." + options)
    assert [(s.value, s.distance) for s in map(Solver().solve, (won, lost))] == [(1, 5), (-1, 4)]
    (won_key, *won_rest), (lost_key, *lost_rest) = (
        four.kernel.table_key(SEARCH, state._packed) for state in (won, lost)
    )
    assert won_rest == lost_rest  # the numbering, the open spots and the hands
    assert won_key != lost_key


def test_stored_proofs_stay_apart_when_their_ring_wraps():
    """In so little memory, a bucket often points to a proof that has been replaced."""
    for position, value in list(sets.load("four9-14").expected.items())[:3]:
        cramped = Solver(memory=2**20, book=False)
        assert cramped.solve(parse(position), distance=False).value == value
