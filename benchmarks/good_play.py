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

from quartofour import Four, Limit, Move, Solver, random_positions

from . import sets
from .programs import Program, ProgramError
from .release import LAST_RELEASE, RELEASE_HELP, release_python, serve_command
from .run import positive
from .serve import CALLS

MOVE_LIMIT = Limit(nodes=10_000)
LAST_PLACED = max(sets.GOOD_PLAY.values())


def good_move(solver: Solver, state: Four) -> Move:
    return solver.solve(state, distance=False, limit=MOVE_LIMIT).pv[0]


def good_games(count: int, seed: int) -> Iterator[dict[int, Four]]:
    """Each game's unfinished positions, by the pieces placed."""
    for state in random_positions(Four(), 2, count, seed=seed):
        solver, game = Solver(book=False), {}
        while len(state.pieces) < LAST_PLACED and not state.is_over:
            state = state.play(good_move(solver, state))
            if not state.is_over:
                game[len(state.pieces)] = state
        yield game


def make(names: list[str], count: int) -> None:
    games = list(good_games(count, seed=1))
    for name in names:
        placed, lines = sets.GOOD_PLAY[name], ["game\tposition\tvalue\n"]
        for state in (game[placed] for game in games if placed in game):
            value = Solver(book=False).solve(state, distance=False).value
            lines.append(f"four\t{state.notation()}\t{value}\n")
        (sets.POSITIONS / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")


def with_ending(position: str) -> str:
    """The position, a bar, and the rest of a well-played game."""
    state, solver, moves = Four.parse(position), Solver(book=False), []
    while not state.is_over:
        moves.append(good_move(solver, state))
        state = state.play(moves[-1])
    return f"{position} | {' '.join(map(str, moves))}"


def speed(name: str, call: str, rival: list[str]) -> None:
    """The two programs take turns, and must agree."""
    mode = [] if call == "value" else [call]
    with (
        closing(Program(serve_command(sys.executable) + mode)) as ours,
        closing(Program(rival + mode * (call != "threads"))) as theirs,
    ):
        pairs = []
        for position, value in sets.load(name).expected.items():
            line = with_ending(position) if call == "review" else position
            new, old = ours.ask(line), theirs.ask(line)
            if new.value != old.value or (call == "value" and new.value != value):
                raise ProgramError(f"{line} is {value}, but the answers were {new} and {old}")
            pairs.append((new, old))
    by_time = geometric_mean(old.seconds / new.seconds for new, old in pairs)
    by_nodes = geometric_mean(old.nodes / new.nodes for new, old in pairs)
    total, old_total = (sum(pair[side].seconds for pair in pairs) for side in (0, 1))
    print(
        f"{name}, {call}: {by_time:.2f}× as fast and {by_nodes:.2f}× fewer nodes (geometric means);"
        f" {total:.1f} s and {sum(new.nodes for new, _ in pairs):,} nodes in all,"
        f" against {old_total:.1f} s",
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
    add("sets", nargs="*", metavar="SET", help=f"default: {', '.join(sets.GOOD_PLAY)}")
    add("--call", choices=["value", *CALLS], default="value", help="threads: two beside one")
    add("--release", default=LAST_RELEASE, help=RELEASE_HELP)
    add("--games", type=positive, help="default: 20 for verdicts, and 40 for make")
    add("--seconds", type=float, default=10, help="for a verdict; default: %(default)s")
    options = parser.parse_intermixed_args()
    names = options.sets or [*sets.GOOD_PLAY]
    if not set(names) <= set(sets.GOOD_PLAY):
        parser.error(f"the sets are {', '.join(sets.GOOD_PLAY)}")
    try:
        if options.task == "speed":
            python = (
                sys.executable if options.call == "threads" else release_python(options.release)
            )
            for name in names:
                speed(name, options.call, serve_command(python))
        elif options.task == "verdicts":
            verdicts(options.games or 20, options.seconds)
        else:
            make(names, options.games or 40)
    except (ProgramError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
