"""Play each level against the one below, and a novice against level 1, in both games.

The players change sides after each game. A score counts a win as 1 and a draw as a half.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from statistics import fmean, stdev

from quartofour import Limit, Move, Player, State, parse

Chooser = Callable[[State[Move]], Move]


def wins_at_once(state: State[Move]) -> list[Move]:
    return [move for move in state.legal_moves() if state.play(move).winner == state.player]


def novice(generator: random.Random, state: State[Move]) -> Move:
    """Takes a win, and avoids giving one. It knows only the rules."""
    moves = wins_at_once(state) or list(state.legal_moves())
    generator.shuffle(moves)
    return next((move for move in moves if not wins_at_once(state.play(move))), moves[0])


def scores_of(start: State[Move], ours: Chooser, theirs: Chooser, games: int) -> list[float]:
    scores = []
    for game in range(games):
        state, side = start, game % 2
        while not state.is_over:
            state = state.play((ours if state.player == side else theirs)(state))
        scores.append(0.5 if state.winner is None else float(state.winner == side))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.levels", description=__doc__)
    parser.add_argument("starts", nargs="*", default=["quarto", "four"], metavar="POSITION")
    parser.add_argument("--games", type=int, default=100, help="a match; default: %(default)s")
    parser.add_argument("--seconds", type=float, default=1, help="a move; default: %(default)s")
    parser.add_argument("--nodes", type=int, help="a move, in place of --seconds, to repeat a run")
    parser.add_argument(
        "--levels",
        type=int,
        nargs="+",
        choices=Player.LEVELS,
        default=Player.LEVELS,
        help="the matches: each of these against the level below, and the novice against 1",
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.games < 2:
        parser.error("--games must be at least 2")
    by_nodes = options.nodes is not None
    limit = Limit(nodes=options.nodes) if by_nodes else Limit(seconds=options.seconds)

    def player(level: int) -> Chooser:
        return Player(level=level, limit=limit, seed=10 * options.seed + level).choose

    for name in options.starts:
        for level in options.levels:
            ours = player(level) if level > 1 else partial(novice, random.Random(options.seed))
            below = max(1, level - 1)
            scores = scores_of(parse(name), ours, player(below), options.games)
            counts, error = Counter(scores), stdev(scores) / len(scores) ** 0.5
            print(
                f"{name}: {f'level {level}' if level > 1 else 'novice'} against level {below}: "
                f"{fmean(scores):.0%}, standard error {error:.0%} "
                f"(won {counts[1]}, drew {counts[0.5]}, lost {counts[0]})",
                flush=True,
            )


if __name__ == "__main__":
    main()
