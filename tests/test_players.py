"""The five levels."""

import random
import threading
from collections import Counter
from math import comb
from statistics import fmean

import numpy as np
import pytest

from benchmarks.strength import novice, wins_at_once
from quartofour import (
    Batch,
    Four,
    Labels,
    Limit,
    Player,
    Quarto,
    Solver,
    parse,
    random_positions,
    tournament,
)

from .helpers import ENDLESS, SMALL_FOUR, WON_QUARTO, middle_games
from .mixtures import STARTS, mixture, quick_positions

SOLVER = Solver(memory=2**24)
AMPLE = Limit(nodes=10**6)


def player(level=5, seed=1, limit=AMPLE):
    return Player(level=level, limit=limit, seed=seed, solver=SOLVER)


def late_games(count):
    starts = {Quarto(): 9, Quarto(calls=True): 10, Four.beginner(): 12, Four(size=5): 6}
    groups = (random_positions(start, plies, count, seed=2) for start, plies in starts.items())
    return [state for states in groups for state in states]


def test_level_5_keeps_the_value_and_the_distance_of_a_win():
    for state in late_games(12) + middle_games(2):
        exact, chosen = SOLVER.solve(state), player().decide(state)
        after = SOLVER.solve(state.play(chosen.best_move))
        assert chosen.value == exact.value == -after.value
        assert chosen.distance is None or chosen.distance == after.distance + 1 == exact.distance
        assert exact.value < 1 or chosen.distance


@pytest.mark.parametrize("nodes", [0, 30, 1000])
def test_level_5_keeps_what_it_proves_under_a_tight_limit(nodes):
    for state in late_games(12):
        chosen = Player(limit=Limit(nodes=nodes), solver=Solver(memory=2**16)).decide(state)
        lowest, highest = chosen.bounds
        assert lowest <= -SOLVER.solve(state.play(chosen.best_move)).value <= highest


@pytest.mark.parametrize(("level", "sight"), [(1, 1), (2, 2), (3, 4), (4, 6)])
def test_a_level_sees_so_far_and_errs_beyond(level, sight):
    def seen(solution):
        is_in_sight = solution.distance is not None and solution.distance <= sight
        return solution.value * (100 - solution.distance) if is_in_sight else 0

    errors = 0
    for state in late_games(8) + middle_games(6)[::6] + middle_games(6)[3::6]:
        analysis = SOLVER.analyse(state)
        chosen = analysis[player(level).choose(state)]
        assert seen(chosen) == max(map(seen, analysis.values()))
        errors += chosen.value < max(solution.value for solution in analysis.values())
    assert errors


def best_in_sight(labels, sight):
    """A mask of each row's actions that win soonest, or else lose latest."""
    distances, is_legal = labels.action_distances, labels.action_values != Labels.ILLEGAL
    is_seen = (distances > 0) & (distances <= sight)
    scores = np.where(is_legal, is_seen * labels.action_values * (100 - distances), -100)
    return is_legal & (scores == scores.max(axis=1, keepdims=True))


@pytest.mark.parametrize("start", STARTS)
def test_a_batch_gets_the_choices_of_each_level(start):
    batch = quick_positions(start)
    labels, rows = SOLVER.label(batch, actions=True, distance=True), np.flatnonzero(~batch.is_over)
    allowed = [best_in_sight(labels, sight) for sight in (1, 2, 4, 6)]
    allowed.append(labels.action_values == labels.value[:, None])
    for level, mask in zip(Player.LEVELS, allowed, strict=True):
        actions = player(level).choose_actions(batch)
        assert actions.dtype == np.int16 and np.array_equal(actions == -1, batch.is_over)
        assert mask[rows, actions[rows]].all()
        assert np.array_equal(actions, player(level).choose_actions(list(batch))) or level == 5


@pytest.mark.parametrize(("start", "plies"), [(Quarto(), 9), (Four(size=5), 6)])
@pytest.mark.parametrize(("level", "sight"), [(2, 2), (3, 4), (4, 6)])
def test_moves_that_look_equal_are_equally_likely(start, plies, level, sight):
    states = Batch.random(start, plies, 4, seed=1, quiet=True)
    masks = best_in_sight(SOLVER.label(states, actions=True, distance=True), sight)
    for state, mask in zip(states, masks, strict=True):
        counts = Counter(player(level).choose_actions(Batch.repeat(state, 100 * mask.sum())))
        assert sorted(counts) == list(np.flatnonzero(mask))
        assert 55 < min(counts.values()) <= max(counts.values()) < 145


def test_level_1_blunders_if_one_of_eight_moves_does():
    state = parse("01../..../..../.... 2")
    blunders = [bool(wins_at_once(state.play(move))) for move in state.legal_moves()]
    expected = 1 - comb(blunders.count(False), 8) / comb(len(blunders), 8)
    games = Batch.repeat(state, 2000)
    after = games.play(player(1).choose_actions(games))
    is_punished = after.play(player(2).choose_actions(after)).is_over
    assert 0.3 < expected < 0.9 and abs(fmean(is_punished) - expected) < 0.04


@pytest.mark.parametrize("start", ["quarto squares calls", "four"])
@pytest.mark.parametrize("level", Player.LEVELS)
def test_a_batch_of_whole_games_keeps_its_limit_or_stop(start, level):
    batch, stop = mixture(start, 1), threading.Event()
    stop.set()
    for limit in Limit(nodes=50), Limit(stop=stop):
        after = batch.play(player(level, limit=limit).choose_actions(batch))
        wins = [bool(wins_at_once(state)) for state in batch]
        assert np.array_equal(after.winner[wins], batch.player[wins]) and any(wins)


def test_each_row_has_the_limit_to_itself():
    batch = Batch.random(Quarto(), 10, 300, seed=1, quiet=True)
    mask = best_in_sight(SOLVER.label(batch, actions=True, distance=True), 6)
    own = Player(level=4, limit=Limit(nodes=20_000), seed=1)
    assert mask[np.arange(len(batch)), own.choose_actions(batch)].all()
    assert sum(own.decide(state).nodes for state in batch) > 2 * own.limit.nodes


def test_a_stop_during_a_batch_leaves_legal_actions():
    batch, stop = Batch.repeat(parse(ENDLESS), 1000), threading.Event()
    threading.Timer(0.1, stop.set).start()
    assert len(batch.play(player(4, limit=Limit(stop=stop)).choose_actions(batch))) == 1000


@pytest.mark.parametrize("level", [2, 4, 5])
def test_no_limit_hides_a_win_or_a_loss_in_one(level):
    for state in [*late_games(10), *random_positions(Four(size=4), 4, 60, seed=1)]:
        after = state.play(player(level, limit=Limit(nodes=0)).choose(state))
        if wins_at_once(state):
            assert after.winner == state.player
        elif wins_at_once(after):
            assert all(wins_at_once(state.play(move)) for move in state.legal_moves())


@pytest.mark.parametrize(
    ("start", "plies", "value"), [(Quarto(), 10, 0), (Quarto(), 9, -1), (Four(size=5), 5, -1)]
)
def test_level_5_leaves_many_ways_to_go_wrong(start, plies, value):
    def share_of_errors(state, move):
        replies = SOLVER.analyse(state.play(move), distance=False).values()
        return fmean(reply.value < -value for reply in replies)

    ours, usual, best = [], [], []
    for state in random_positions(start, plies, 1000, seed=3):
        solution = SOLVER.solve(state)
        if solution.value != value or solution.distance == 2:
            continue
        moves = [move for move, found in SOLVER.analyse(state).items() if found.value == value]
        shares = {move: share_of_errors(state, move) for move in moves}
        ours.append(fmean(shares[player(seed=seed).choose(state)] for seed in range(20)))
        usual.append(fmean(shares.values()))
        best.append(max(shares.values()))
        if len(ours) == 8:
            break
    assert fmean(ours) > (2 * fmean(usual) + fmean(best)) / 3


def test_a_loss_that_is_too_deep_for_traps_is_defended_by_estimate():
    state = Four.beginner().play("R:a1,b1,a2")
    looks = Solver(book=False).analyse(state, limit=Limit(nodes=0))
    best = max(solution.estimate for solution in looks.values())
    for seed in range(5):
        chosen = player(seed=seed, limit=Limit(nodes=0)).decide(state)
        assert chosen.value == -1 and looks[chosen.best_move].estimate > best - 0.05


@pytest.mark.parametrize("start", ["quarto", SMALL_FOUR])
@pytest.mark.parametrize("level", [1, 5])
def test_games_vary_and_a_seed_repeats_them(start, level):
    def game(seed):
        state, solver = parse(start), Solver(memory=2**20)
        both = Player(level=level, limit=Limit(nodes=20_000), seed=seed, solver=solver)
        while not state.is_over:
            state = state.play(both.choose(state))
        return state

    games = [game(seed) for seed in range(3)]
    assert len(set(games)) == 3 and game(0) == games[0]


def test_level_5_varies_among_wins_that_are_not_symmetric():
    state = parse("012./456./..../.... 3")
    assert {str(player(seed=seed).choose(state)) for seed in range(20)} == {"d1", "d2"}


def test_level_5_varies_among_openings_that_look_alike():
    limit, openings = Limit(nodes=2000), set()
    for seed in range(4):
        state, both = Four(), player(seed=seed, limit=limit)
        for _ in range(4):
            chosen = both.decide(state)
            best = next(iter(SOLVER.analyse(state, limit=limit).values()))
            assert chosen.estimate > best.estimate - 0.1
            state = state.play(chosen.best_move)
        openings.add(state.canonical())
    assert len(openings) > 1


def test_a_novice_beats_level_1():
    generator = random.Random(1)
    agents = {"novice": lambda state: novice(generator, state), "level 1": player(1)}
    result = tournament(Quarto(), agents, games=6, limit=Limit(nodes=0))
    assert result.standings["novice"].share > 0.6


@pytest.mark.parametrize("level", Player.LEVELS)
def test_every_level_keeps_its_limit(level):
    """A search looks at its limit every 2,000 nodes or sooner."""
    for state in parse("quarto torus").play(":0"), Four.beginner().play("R:a1"):
        solver = Solver(memory=2**20, book=False)
        assert Player(level=level, limit=Limit(nodes=300), solver=solver).decide(state).nodes < 3000
    (stop := threading.Event()).set()
    assert player(level, limit=Limit(stop=stop)).decide(parse(ENDLESS)).nodes < 2000


def test_the_steps_of_level_5_share_one_limit():
    state = parse("0.../.7../..a./e..d 3")
    needed = Solver().solve(state, distance=False).nodes
    chosen = Player(limit=Limit(nodes=3 * needed), seed=1).decide(state)
    assert chosen.value is not None and needed < chosen.nodes < 3 * needed + 2000


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        *(({"level": level}, ValueError) for level in (0, 6)),
        *(({"level": level}, TypeError) for level in ("3", 2.0, True)),
        ({"limit": 1}, TypeError),
        ({"solver": "mine"}, TypeError),
    ],
)
def test_bad_settings(settings, error):
    with pytest.raises(error, match=next(iter(settings))):
        Player(**settings)


def test_bad_positions():
    with pytest.raises(ValueError, match="over"):
        player().choose(parse("0123/..../..../.... -"))
    with pytest.raises(TypeError, match="parse"):
        player().choose(WON_QUARTO)
    with pytest.raises(TypeError, match="several"):
        player().choose_actions(Quarto())
