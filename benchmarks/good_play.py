"""Measure FOUR's full game on positions from good play.

A game is two random moves, and then the solver's own under a limit of nodes.

  speed     time the stored sets beside a release
  verdicts  find how many pieces must be placed before the value is proven in time
  make      play the games of the stored sets again, and solve them
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing
from math import ceil
from statistics import geometric_mean

from quartofour import Four, Limit, Solver, random_positions

from . import sets
from .programs import Program, ProgramError
from .release import LAST_RELEASE, RELEASE_HELP, release_python, serve_command
from .run import positive

MOVE_LIMIT = Limit(nodes=10_000)
LAST_PLACED = max(sets.GOOD_PLAY.values())


def good_games(count: int, seed: int) -> Iterator[dict[int, Four]]:
    """Each game's unfinished positions, by the pieces placed."""
    for state in random_positions(Four(), 2, count, seed=seed):
        solver, game = Solver(book=False), {}
        while len(state.pieces) < LAST_PLACED and not state.is_over:
            state = state.play(solver.solve(state, distance=False, limit=MOVE_LIMIT).pv[0])
            if not state.is_over:
                game[len(state.pieces)] = state
        yield game


def make(count: int) -> None:
    lines = {name: ["game\tposition\tvalue\n"] for name in sets.GOOD_PLAY}
    for game in good_games(count, seed=1):
        for name, placed in sets.GOOD_PLAY.items():
            if placed in game:
                value = Solver(book=False).solve(game[placed], distance=False).value
                lines[name].append(f"four\t{game[placed].notation()}\t{value}\n")
    for name, rows in lines.items():
        (sets.POSITIONS / f"{name}.tsv").write_text("".join(rows), encoding="utf-8")


def speed(release: str) -> None:
    with (
        closing(Program(serve_command(sys.executable))) as ours,
        closing(Program(serve_command(release_python(release)))) as theirs,
    ):
        for name in sets.GOOD_PLAY:
            pairs = []
            for position, value in sets.load(name).expected.items():
                pairs.append((ours.ask(position), theirs.ask(position)))
                if any(answer.value != value for answer in pairs[-1]):
                    raise ProgramError(f"{position} is {value}, but the answers were {pairs[-1]}")
            by_time = geometric_mean(old.seconds / new.seconds for new, old in pairs)
            by_nodes = geometric_mean(old.nodes / new.nodes for new, old in pairs)
            total, old_total = (sum(pair[side].seconds for pair in pairs) for side in (0, 1))
            print(
                f"{name}: {by_time:.2f}× as fast and {by_nodes:.2f}× fewer nodes (geometric means);"
                f" {total:.1f} s in all, against {old_total:.1f} s",
                flush=True,
            )


def is_proven(state: Four, limit: Limit) -> bool:
    return Solver(book=False).solve(state, distance=False, limit=limit).value is not None


def verdicts(count: int, seconds: float) -> None:
    """From the end backwards, until a position takes too long."""
    earliest, limit = [], Limit(seconds=seconds)
    for game in good_games(count, seed=2):
        placed = max(game)
        while placed in game and is_proven(game[placed], limit):
            placed -= 1
        earliest.append(placed + 1)
    earliest.sort()
    print("pieces placed at the first verdict:", *earliest)
    for words, share in (("half the games", 0.5), ("nine of ten", 0.9)):
        print(f"within {seconds:g} s in {words}: {earliest[ceil(share * count) - 1]} placed")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.good_play",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("task", choices=["speed", "verdicts", "make"])
    add("--release", default=LAST_RELEASE, help=RELEASE_HELP)
    add("--games", type=positive, help="default: 20 for verdicts, and 40 for make")
    add("--seconds", type=float, default=10, help="for a verdict; default: %(default)s")
    options = parser.parse_args()
    try:
        if options.task == "speed":
            speed(options.release)
        elif options.task == "verdicts":
            verdicts(options.games or 20, options.seconds)
        else:
            make(options.games or 40)
    except (ProgramError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
