"""FOUR's evaluation: the estimates, and what `solve`, `analyse` and `review` do with them."""

import random
import threading
from statistics import fmean, pvariance

import numpy as np
import pytest

from quartofour import Four, Limit, Quarto, Solution, Solver, parse, random_positions, replay
from quartofour._four.kernel import EVALUATION, kernel
from quartofour._kernels.search import Search, Table
from quartofour._solving.review import review_game
from tools.four_games import SUBPROOF, rows_of

from .helpers import ENDLESS, check_line, middle_games

GAME = (
    "R:a1,b1,a2 G:c0,d0,c1,d1 B:c3,c4,d4 R:e4,f4,e5,f5 Y:e2,e3,f3 B:z4,a4,z5,a5 G:i4,h5,i5 Y:i2,i3"
)
MIDDLE = replay(Four(), GAME)[-1]


@pytest.fixture
def own_evaluation():
    yield kernel.set_evaluation
    kernel.set_evaluation(EVALUATION.read_bytes())


@pytest.mark.parametrize("text", ["four", "four size=7", "four-beginner", "R a1", ENDLESS])
@pytest.mark.parametrize("limit", [Limit(nodes=0), Limit(seconds=0), Limit(nodes=2000)])
def test_an_unproven_position_has_an_estimate_and_no_claim(text, limit):
    solution = Solver(book=False).solve(parse(text), limit=limit)
    assert (solution.value, solution.bounds) == (None, (-1, 1))
    assert -1 < solution.estimate < 1
    assert solution.verdict.endswith("% to win (unproven)")
    assert solution.nodes < 4000
    check_line(solution)


def test_a_proven_estimate_is_the_value_and_quarto_has_no_other():
    for state in middle_games(1):
        solution = Solver().solve(state, limit=Limit(nodes=10**8))
        assert solution.estimate == solution.value is not None
    unproven = Solver(book=False).solve(Quarto(), limit=Limit(nodes=10))
    assert (unproven.estimate, unproven.verdict) == (None, "unproven")


@pytest.mark.parametrize(("estimate", "percent"), [(0.4, 70), (0.999, 99), (-0.999, 1)])
def test_an_estimate_never_reads_as_certain(estimate, percent):
    solution = Solution(MIDDLE, None, (-1, 1), None, None, (), 0, 0.0, estimate)
    assert solution.verdict == f"about {percent}% to win (unproven)"


def test_estimates_beat_a_constant_guess():
    solver, pairs = Solver(book=False), []
    for start, placed in ((Four(), 16), (Four.beginner(), 9)):
        for state in random_positions(start, placed, 40, seed=5):
            solution = solver.solve(state, distance=False, limit=Limit(nodes=100))
            if solution.value is None:
                pairs.append((solution.estimate, solver.solve(state, distance=False).value))
    assert len(pairs) > 40
    errors = [(estimate - value) ** 2 for estimate, value in pairs]
    assert fmean(errors) < pvariance([value for _, value in pairs]) / 2


def test_a_limit_of_nodes_repeats_and_the_colours_do_not_count():
    def estimate(state, nodes):
        return Solver().solve(state, limit=Limit(nodes=nodes)).estimate

    assert estimate(MIDDLE, 3000) == estimate(MIDDLE, 3000) != estimate(MIDDLE, 0)
    swapped = replay(Four(), GAME.translate(str.maketrans("RGBY", "GYRB")))[-1]
    assert estimate(swapped, 0) == estimate(MIDDLE, 0)


def test_a_limit_that_is_never_reached_costs_a_short_proof_nothing():
    for state in random_positions(Four(), 16, 5, seed=8):
        free, stoppable = (
            Solver().solve(state, distance=False, limit=limit)
            for limit in (None, Limit(stop=threading.Event()))
        )
        assert stoppable.nodes == free.nodes


def test_a_stop_leaves_an_estimate_and_progress_has_one():
    stop, seen = threading.Event(), []

    def progress(solution):
        seen.append(solution)
        stop.set()

    solution = Solver(threads=2).solve(parse(ENDLESS), limit=Limit(stop=stop), progress=progress)
    assert all(-1 < each.estimate < 1 for each in (seen[0], solution))


def test_a_full_look_ahead_leaves_the_rest_of_the_limit_to_the_proof():
    look_ahead = kernel.LookAhead(MIDDLE._packed, MIDDLE._actions(), False)
    engine = Solver(memory=1)._searcher
    with engine.search(Limit(seconds=60)) as search:
        look_ahead.grow(search)
        assert 10**4 < search.nodes < 10**7
    assert len(look_ahead.estimates()) == len(MIDDLE.legal_moves())


@pytest.mark.parametrize("actions", [[], [-1], [10**6]])
def test_a_look_ahead_refuses_illegal_actions(actions):
    with pytest.raises(ValueError, match="legal actions"):
        kernel.LookAhead(MIDDLE._packed, actions, False)


@pytest.mark.parametrize("state", [MIDDLE, Four(), parse("R a1")], ids=["8", "0", "1"])
def test_an_analysis_ranks_unproven_moves_by_their_estimates(state):
    limit = Limit(nodes=10_000)
    analysis = Solver(book=False).analyse(state, limit=limit)
    estimates = [solution.estimate for solution in analysis.values()]
    assert set(analysis) == set(state.legal_moves())
    assert estimates == sorted(estimates, reverse=True) and estimates[0] > estimates[-1]
    choice = Solver(book=False).solve(state, limit=limit).best_move
    assert analysis[choice].estimate >= estimates[len(estimates) // 4]


def test_an_analysis_proves_the_likely_moves_first():
    """A tenth of the whole analysis's nodes is enough to find a winner."""
    found = wins = 0
    for state in random_positions(Four(), 15, 12, seed=4):
        truth = Solver().analyse(state, distance=False)
        nodes = sum(solution.nodes for solution in truth.values())
        analysis = Solver().analyse(state, distance=False, limit=Limit(nodes=nodes // 10))
        assert all(analysis[move].value in (None, truth[move].value) for move in truth)
        if nodes > 20_000 and next(iter(truth.values())).value == 1:
            wins += 1
            found += next(iter(analysis.values())).value == 1
    assert found >= wins - 1 >= 2


def test_a_review_marks_a_large_drop_as_no_more_than_likely():
    states = replay(Four(), GAME)[:5]
    estimates = dict(zip(states, (0.1, 0.5, -0.4, 0.3, 0.6), strict=True))

    def solve(state):
        move = state.legal_moves()[-1]
        return Solution(state, None, (-1, 1), None, move, (move,), 0, 0.0, estimates[state])

    reviewed = review_game(Four(), GAME.split()[:4], solve)
    assert [(entry.estimate_before, entry.estimate_after) for entry in reviewed] == [
        (0.1, -0.5),
        (0.5, 0.3),
        (-0.3, -0.3),  # a position is at least as good as its move
        (0.3, -0.6),
    ]
    last_moves = [state.legal_moves()[-1] for state in states]
    assert [entry.preferred for entry in reviewed] == [last_moves[0], None, None, last_moves[3]]
    assert {(entry.before, entry.after, entry.better) for entry in reviewed} == {(None,) * 3}


def test_a_review_finds_the_worst_move_of_an_opening():
    limit, states = Limit(nodes=2000), replay(Four(), GAME)
    analyses = [Solver().analyse(state, limit=limit) for state in states[4:6]]
    placed = 4 + max((0, 1), key=lambda index: next(iter(analyses[index].values())).estimate)
    worst = list(analyses[placed - 4])[-1]
    entry = Solver().review(states[placed], [worst], limit=limit)[0]
    assert entry.preferred in states[placed].legal_moves() and entry.better is None


def test_the_evaluation_changes_no_answer(own_evaluation):
    states = [*random_positions(Four(), 16, 4, seed=6), Four(size=4)]

    def outcomes(limit):
        solutions = (Solver(book=False).solve(state, limit=limit) for state in states)
        return [(solution.value, solution.distance) for solution in solutions]

    expected = outcomes(None)
    own_evaluation(random.Random(1).randbytes(EVALUATION.stat().st_size))
    assert outcomes(None) == outcomes(Limit(nodes=10**6)) == expected
    with pytest.raises(ValueError, match="bytes"):
        own_evaluation(b"short")


def test_the_kernel_computes_the_trainers_network(own_evaluation):
    torch = pytest.importorskip("torch")
    from tools.train_four import Model

    torch.manual_seed(1)
    model = Model()
    for weights in model.parameters():
        weights.data = torch.round(256 * weights.data) / 256
    own_evaluation(model.packed())
    table = np.frombuffer(kernel.judge_moves(MIDDLE._packed), np.int32).reshape(-1, 4)
    children = [MIDDLE._after(action)._packed for action in table[:, 0].tolist()]
    expected = model(np.stack([rows_of(child) for child in children])).detach().numpy()
    assert expected.std(axis=0).min() > 0.02
    assert np.abs(table[:, 1:] / 256 - expected).max() < 0.02


def test_the_samples_inside_a_proof_have_the_solvers_values():
    solver, search, values = Solver(book=False), Search(Table(2**24), 1), []
    for state in random_positions(Four(), 13, 8, seed=1):
        search.begin(Limit(nodes=10**5))
        _, found = kernel.sample_proof(search, state._packed, 1000)
        subproofs = np.frombuffer(found, SUBPROOF)
        assert np.all((subproofs["nodes"] > 0) & (subproofs["nodes"] <= search.nodes))
        after = map(state.play, state.legal_moves())
        children = {rows_of(child._packed).tobytes(): child for child in after}
        for subproof in subproofs:
            if child := children.get(subproof["rows"].tobytes()):
                values.append(solver.solve(child, distance=False).value)
                assert values[-1] == (1 if subproof["wins"] else -1)
    assert set(values) == {-1, 1}


def test_training_resumes_to_the_same_weights(tmp_path, own_evaluation):
    pytest.importorskip("torch")
    from tools.train_four import Training

    straight = Training(tmp_path / "straight")
    for _ in range(2):
        straight.play_round(8)
    Training(tmp_path / "stopped").play_round(8)
    resumed = Training(tmp_path / "stopped")
    assert resumed.rounds == 1
    first_weights = resumed.model.packed()
    resumed.play_round(8)
    assert resumed.finish() == straight.finish() != first_weights
