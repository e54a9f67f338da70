"""Values, distances and lines, judged by the twin and by known answers."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

from quartofour import Four, Limit, Quarto, Solver, parse

from . import strategies, twin
from .helpers import LOST_QUARTO, WON_QUARTO, check_line, has_small_tree, middle_games, read_cases

SOLVER = Solver(book=False)  # one table meets every game and option in turn


def outcome(solution):
    return solution.value, solution.distance


@cache
def middle_game_outcomes():
    return {state: outcome(Solver(book=False).solve(state)) for state in middle_games(8)}


@st.composite
def quarto_endings(draw):
    start, seed = draw(strategies.quarto_starts), draw(strategies.seeds)
    while len(positions := strategies.random_game(start, seed, silent=True).positions) < 14:
        seed += 1
    position = positions[min(draw(st.integers(12, 17)), len(positions) - 1)]
    is_mid_move = position.placed > 11 and not position.mark and draw(st.integers(0, 5)) == 0
    return replace(position, hand=None) if is_mid_move else position


@st.composite
def four_endings(draw):
    """The earliest position of a game that the twin can solve quickly."""
    positions = list(draw(strategies.four_games).positions)
    position = positions.pop()
    while positions and has_small_tree(parse(positions[-1].notation()), 60):
        position = positions.pop()
    return position


ENDINGS = {"quarto": quarto_endings(), "four": four_endings()}


@pytest.mark.parametrize("game", ENDINGS)
@given(data=st.data())
@settings(max_examples=50)
def test_endings_agree_with_the_twin(game, data):
    position = data.draw(ENDINGS[game])
    state = parse(position.notation())
    solution = SOLVER.solve(state)
    assert outcome(solution) == twin.solve(position)
    check_line(solution)
    if not position.is_over:
        quick = SOLVER.solve(state, distance=False)
        assert outcome(quick) == (solution.value, None)
        assert twin.solve(position.play(str(quick.best_move)))[0] == -solution.value


@pytest.mark.parametrize("game", ENDINGS)
@given(data=st.data())
@settings(max_examples=30)
def test_analysis_agrees_with_the_twin(game, data):
    position = data.draw(ENDINGS[game])
    analysis = SOLVER.analyse(parse(position.notation()))
    assert sorted(map(str, analysis)) == sorted(position.legal_moves())
    for move, solution in analysis.items():
        value, distance = twin.solve(position.play(str(move)))
        assert outcome(solution) == (-value, None if distance is None else distance + 1)
        assert solution.best_move == move
        check_line(solution)
    merits = [value and value / distance for value, distance in map(outcome, analysis.values())]
    assert merits == sorted(merits, reverse=True)


@pytest.mark.parametrize("name", ["endgames", "quarto-decisive"])
def test_known_distances(name):
    for case in read_cases(f"tests/cases/{name}.tsv"):
        solution = SOLVER.solve(parse(case["position"]))
        distance = None if case["distance"] == "-" else int(case["distance"])
        assert outcome(solution) == (int(case["value"]), distance), case
        check_line(solution)


@pytest.mark.parametrize("name", ["quarto-8", "quarto-6", "squares-6", "four7-10", "four9-16"])
def test_known_values(name):
    for case in read_cases(f"benchmarks/positions/{name}.tsv"):
        assert SOLVER.solve(parse(case["position"]), distance=False).value == int(case["value"])


@pytest.mark.parametrize(
    ("text", "value", "distance"),
    [
        (WON_QUARTO, 1, 9),
        (LOST_QUARTO, -1, 8),
        ("012./..../..../.... 3", 1, 1),
        ("0123/..../..../.... -", -1, 0),
        ("0123/..../..../.... 4 calls missed", 1, 1),
    ],
)
def test_positions_that_engines_get_wrong(text, value, distance):
    assert outcome(Solver().solve(parse(text))) == (value, distance)


def test_a_win_on_the_last_cell_is_no_draw():
    games = (strategies.random_game(twin.Quarto(), seed) for seed in range(1000))
    game = next(g for g in games if len(g.moves) == 17 and g.positions[-1].winner is not None)
    assert outcome(SOLVER.solve(parse(game.positions[-2].notation()))) == (1, 1)


@pytest.mark.parametrize(("size", "winners"), [(3, set()), (4, {2, 3}), (5, {3})])
def test_winning_first_pieces(size, winners):
    analysis = SOLVER.analyse(Four(size=size, shapes=("1", "2", "3L")), distance=False)
    assert {len(move.cells) for move, found in analysis.items() if found.value == 1} == winners


def test_a_position_is_as_good_as_its_best_move():
    for state, (value, distance) in middle_game_outcomes().items():
        assert outcome(next(iter(SOLVER.analyse(state).values()))) == (value, distance), state


def test_symmetry_changes_no_outcome():
    for index, (state, expected) in enumerate(middle_game_outcomes().items()):
        position = twin.parse(state.notation())
        image = position.image(7919 * (index + 1) % position.symmetry_count)
        assert outcome(SOLVER.solve(parse(image.notation()))) == expected


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("memory", [1, 4096, 2**24])
def test_any_table_and_any_threads_give_the_same_outcome(threads, memory):
    solver = Solver(threads=threads, memory=memory, book=False)
    for state, expected in middle_game_outcomes().items():
        solution = solver.solve(state)
        assert outcome(solution) == expected, state
        check_line(solution)


@pytest.mark.parametrize("name", ["quarto-5", "four7-8"])
def test_threads_that_split_long_searches(name):
    solver = Solver(threads=5, memory=2**16, book=False)
    for case in read_cases(f"benchmarks/positions/{name}.tsv")[:8]:
        solution = solver.solve(state := parse(case["position"]), distance=False)
        assert solution.value == int(case["value"])
        assert SOLVER.solve(state.play(solution.best_move), distance=False).value == -solution.value


def test_python_threads_share_one_solver():
    expected = middle_game_outcomes()
    with ThreadPoolExecutor(4) as pool:
        solutions = pool.map(Solver(threads=2, book=False).solve, expected)
    assert list(map(outcome, solutions)) == list(expected.values())


@pytest.mark.parametrize("text", ["0.../.7../..a./...d 3", "four size=5 shapes=1,2,3L"])
def test_the_table_is_kept_until_it_is_cleared(text):
    solver, state = Solver(book=False), parse(text)
    first, second = (solver.solve(state, distance=False).nodes for _ in range(2))
    solver.clear()
    assert second < first / 2
    assert solver.solve(state, distance=False).nodes == first


def test_solutions_survive_pickling():
    solution = SOLVER.solve(parse(WON_QUARTO))
    assert pickle.loads(pickle.dumps(solution)) == solution


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Solver(threads=0), ValueError, "threads"),
        (lambda: Solver(threads=1.5), TypeError, "threads"),
        (lambda: Solver(memory=-1), ValueError, "memory"),
        (lambda: Solver(memory=2**60), MemoryError, "table"),
        (lambda: Solver(memory=2**80), MemoryError, "table"),
        (lambda: Limit(seconds=float("nan")), ValueError, "seconds"),
        (lambda: Limit(nodes=-1), ValueError, "nodes"),
        (lambda: SOLVER.solve("quarto"), TypeError, "parse"),
        (lambda: SOLVER.solve(Quarto(), Limit()), TypeError, "positional"),
        (lambda: SOLVER.solve(Quarto(), limit=1), TypeError, "Limit"),
        (lambda: SOLVER.solve(Quarto(), progress=1), TypeError, "progress"),
        (lambda: SOLVER.prove(Quarto(), executor=2), TypeError, "Executor"),
        (lambda: SOLVER.solve_many(Quarto()), TypeError, "several"),
        (lambda: list(SOLVER.solve_many([None])), TypeError, "NoneType"),
    ],
)
def test_bad_arguments_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_an_analysis_is_copied_as_any_dict_is():
    for state in (parse(WON_QUARTO), parse("0123/..../..../.... -")):
        analysis = SOLVER.analyse(state)
        assert type(analysis)(analysis) == analysis == dict(analysis)
        assert pickle.loads(pickle.dumps(analysis)).svg() == analysis.svg()


def test_a_copied_solver_keeps_a_subclasss_attributes():
    class Named(Solver):
        name = None

    (solver := Named(threads=2)).name = "mine"
    assert (copy(solver).name, repr(copy(solver))) == ("mine", repr(solver))
