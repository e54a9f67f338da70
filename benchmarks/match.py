"""Play FOUR under a time limit, against a player who leaves the opponent the fewest moves.

Each opening is two random moves, and is played from both sides on both boards, with no book.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from functools import partial

from quartofour import Four, Limit, Move, Solver, random_positions

from .run import positive

Player = Callable[[Four], Move]


def fewest_replies(generator: random.Random, state: Four) -> Move:
    def replies(move: Move) -> tuple[int, float]:
        return len(state.play(move).legal_moves()), generator.random()

    return min(state.legal_moves(), key=replies)


def solver_player(seconds: float) -> Player:
    solver, limit = Solver(book=False), Limit(seconds=seconds)
    return lambda state: solver.solve(state, distance=False, limit=limit).pv[0]


def winner_of(state: Four, players: list[Player]) -> int | None:
    while not state.is_over:
        state = state.play(players[state.player](state))
    return state.winner


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.match", description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.05, help="a move; default: %(default)s")
    parser.add_argument("--openings", type=positive, default=30, help="default: %(default)s")
    parser.add_argument("--rival", type=float, metavar="S", help="play the solver at S seconds")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    ours, rival = (
        solver_player(options.seconds),
        partial(fewest_replies, random.Random(options.seed)),
    )
    theirs: Player = rival if options.rival is None else solver_player(options.rival)
    for name in ("four-beginner", "four"):
        openings = list(random_positions(Four.parse(name), 2, options.openings, seed=options.seed))
        for side, players in enumerate(([ours, theirs], [theirs, ours])):
            wins = sum(winner_of(state, players) == side for state in openings)
            print(f"{name}, as player {side}: won {wins} of {len(openings)}", flush=True)


if __name__ == "__main__":
    main()
