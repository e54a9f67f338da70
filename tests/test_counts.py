"""Perft with merging, held to the plain walk. test_rules.py holds that to the twin."""

import json
import random

import pytest

from quartofour import Four, Quarto, _counting as counting, divide, parse, perft, random_positions
from quartofour._cli import main
from quartofour._parallel import threads
from quartofour._solving import sampling

from . import history, twin
from .helpers import WON_QUARTO


@pytest.fixture
def eager(monkeypatch):
    """Even the smallest count merges each level that it can, and shares it among the threads."""
    monkeypatch.setattr(counting, "SMALL_WALK", 1)
    monkeypatch.setattr(counting, "SURE_MERGE", 0)


def deep_count(start, most):
    """A position of the game, and its greatest depth with few enough sequences."""
    game = history.quiet_game(start, random.Random(1))
    state, depth = game[len(game) * 2 // 3], 2
    while 0 < perft(state, depth, merge=False) < most:
        depth += 1
    return state, max(depth - 1, 4)


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize("threads", [1, 2])
def test_merging_agrees_with_the_plain_walk_under_every_rule(threads):
    for start in history.STARTS[threads - 1 :: threads]:
        state, depth = deep_count(start, 100_000)
        expected = divide(state, depth, merge=False)
        assert perft(state, depth, threads=threads) == sum(expected.values()), state
        if threads == 1:
            assert divide(state, depth) == expected, state


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize(
    ("start", "plies"), [(Quarto(calls=True), 13), (Quarto(squares=True), 12), (Four(size=4), 3)]
)
def test_the_twin_judges_both(start, plies):
    [state] = random_positions(start, plies, 1, seed=2)
    expected = twin.perft(twin.parse(state.notation()), 4)
    assert perft(state, 4) == perft(state, 4, merge=False) == expected > 0


@pytest.mark.parametrize("threads", [1, 2])
def test_deep_counts_from_the_start(threads):
    assert perft(Quarto(), 7, threads=threads) == 324_908_701_286_400
    assert sum(divide(Four.beginner(), 4, threads=threads).values()) == 12_670_080


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize("memory", [0, 5000, 50_000])
def test_a_level_that_does_not_fit_is_walked_from_the_last_that_did(memory):
    state = parse(WON_QUARTO).play("b1:7").play("a1:0")
    counter = counting.MoveCounter(1, True, memory=memory)
    assert counter.total(state, 6) == perft(state, 6, merge=False)


def test_weights_and_counts_may_pass_64_bits():
    search, kernel = counting.new_search(None), Quarto._kernel
    level = kernel.Level(1, 1)
    level.start_with(Quarto()._packed, 2**64 - 1)
    for _ in range(3):
        parents, level = level, kernel.Level(4, 10**6)
        level.add_children(search, parents, 0, 1)
    assert level.count(search, 1, 0, 1) == (2**64 - 1) * 146_764_800


def test_progress_rises_to_the_number_of_moves(monkeypatch):
    monkeypatch.setattr(threads, "SECONDS_BETWEEN_REPORTS", 0.001)
    seen = []
    divide(Quarto(), 7, progress=lambda done, moves: seen.append((done, moves)))
    assert seen == sorted(seen) and seen[0] == (0, 16) and 0 < seen[-1][0] <= 16


@pytest.mark.parametrize("count", [perft, divide])
@pytest.mark.parametrize("options", [{}, {"merge": False}, {"merge": False, "threads": 2}])
def test_a_count_of_years_says_so(monkeypatch, count, options):
    def warn(message, *arguments):
        raise TimeoutError(message % arguments)

    monkeypatch.setattr(sampling.log, "warning", warn)
    with pytest.raises(TimeoutError, match="this count may take about .* years"):
        count(Quarto(), 14, **options)


@pytest.mark.parametrize("flags", [[], ["--no-merge"], ["--divide"], ["--threads", "1"]])
def test_the_command(capsys, flags):
    assert main(["perft", "quarto", "4", "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["count"] == 146_764_800
