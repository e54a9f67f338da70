"""Hypothesis strategies for the twin's games and positions, all reached by random play."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, count
from typing import NamedTuple

from hypothesis import strategies as st

from . import twin

SHAPE_CHOICES = [shapes for n in (4, 3, 2, 1) for shapes in combinations(twin.four.SHAPES, n)]
QUARTO_STARTS = [twin.Quarto(squares=s, calls=c) for c in (False, True) for s in (False, True)]
QUARTO_STARTS += [
    twin.Quarto(torus=True),
    twin.Quarto(squares=True, torus=True, calls=True),
    twin.Quarto(attributes=("height", "shape", "fill")),
    twin.Quarto(squares=True, attributes=("colour", "fill"), calls=True),
    twin.Quarto(torus=True, attributes=("colour",)),
]
FOUR_STARTS = [
    twin.Four(size=size, shapes=shapes) for size in range(3, 10) for shapes in SHAPE_CHOICES
]
NAMED_FOUR_STARTS = [twin.Four(), twin.Four(size=7, shapes=("1", "2", "3L"))]


class Game(NamedTuple):
    positions: tuple[twin.Position, ...]  # the start first, so one more than the moves
    moves: tuple[str, ...]


@cache
def random_game(start, seed, *, silent=False):
    """A whole game. Silent players never call or claim a line."""
    generator = random.Random(seed)
    positions, moves = [start], []
    while legal := positions[-1].legal_moves():
        moves.append(generator.choice([m for m in legal if not (silent and m.endswith("!"))]))
        positions.append(positions[-1].play(moves[-1]))
    return Game(tuple(positions), tuple(moves))


def game_with_missed_line(start, first_seed):
    """A silent game, and the number of moves up to its first missed line."""
    for seed in count(first_seed):
        game = random_game(start, seed, silent=True)
        for ply, position in enumerate(game.positions):
            if position.mark == "missed":
                return game, ply


seeds = st.integers(0, 2**32)
quarto_starts = st.sampled_from(QUARTO_STARTS)
calls_starts = st.sampled_from([start for start in QUARTO_STARTS if start.calls])
four_starts = st.sampled_from(NAMED_FOUR_STARTS) | st.sampled_from(FOUR_STARTS)

quarto_games = st.builds(random_game, quarto_starts, seeds)
four_games = st.builds(random_game, four_starts, seeds)


@st.composite
def positions_in(draw, games):
    # Hypothesis's own choice would favour the first position, and starts are all alike.
    return draw(st.randoms(use_true_random=True)).choice(draw(games).positions)


@st.composite
def marked_positions(draw):
    game, ply = game_with_missed_line(draw(calls_starts), draw(seeds))
    missed = game.positions[ply]
    called = game.positions[ply - 1].play(game.moves[ply - 1][:2] + "!")
    return draw(st.sampled_from([missed, called, missed.play("!")]))


@st.composite
def dead_line_positions(draw):
    game, ply = game_with_missed_line(draw(calls_starts), draw(seeds))
    return draw(st.sampled_from(game.positions[ply + 1 :]))


@st.composite
def mid_move_positions(draw):
    """The mover has placed a piece and has yet to give one."""
    game = random_game(draw(quarto_starts), draw(seeds), silent=True)
    unmarked = [position for position in game.positions[-2::-1] if not position.mark]
    return replace(draw(st.sampled_from(unmarked)), hand=None)


quarto_positions = st.one_of(
    positions_in(quarto_games), marked_positions(), dead_line_positions(), mid_move_positions()
)
four_positions = positions_in(four_games)

# For parametrising a test by game. A plain union would give FOUR one example in five.
POSITIONS = {"quarto": quarto_positions, "four": four_positions}
GAMES = {"quarto": quarto_games, "four": four_games}
