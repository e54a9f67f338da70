"""Play FOUR under a limit, on one thread and with no book.

Each opening is two random moves, and is played from both sides. The rival is a release, the solver
at another limit, or by default a player who leaves the opponent the fewest moves.
"""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from math import sqrt

from quartofour import Four, Limit, Move, Solver, random_positions

from .programs import Program, ProgramError
from .release import LAST_RELEASE, RELEASE_HELP, isolated_command, release_python
from .run import positive

Player = Callable[[Four], Move]


def fewest_replies(generator: random.Random, state: Four) -> Move:
    def replies(move: Move) -> tuple[int, float]:
        return len(state.play(move).legal_moves()), generator.random()

    return min(state.legal_moves(), key=replies)


def solver_player(limit: Limit) -> Player:
    solver = Solver(book=False)
    return lambda state: solver.solve(state, distance=False, limit=limit).pv[0]


def release_player(release: str, limit: Limit, stack: ExitStack) -> Player:
    code = f"import benchmarks.mover as mover; mover.main({limit.seconds}, {limit.nodes})"
    program = stack.enter_context(closing(Program(isolated_command(release_python(release), code))))
    return lambda state: state.legal_moves()[program.ask(state.notation()).value]


def winner_of(state: Four, players: list[Player]) -> int | None:
    while not state.is_over:
        state = state.play(players[state.player](state))
    return state.winner


def play_match(start: Four, ours: Player, theirs: Player, openings: int, seed: int) -> str:
    states = list(random_positions(start, 2, openings, seed=seed))
    first, second = (
        sum(winner_of(state, players) == side for state in states)
        for side, players in enumerate(([ours, theirs], [theirs, ours]))
    )
    games, share = 2 * openings, (first + second) / (2 * openings)
    return (
        f"won {first + second} of {games}: {share:.0%} ± {sqrt(share * (1 - share) / games):.0%} "
        f"({first} as player 0, {second} as player 1)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.match", description=__doc__)
    add = parser.add_argument
    add("starts", nargs="*", metavar="START", help="default: four-beginner and four")
    add("--seconds", type=float, default=0.05, help="a move; default: %(default)s")
    add("--nodes", type=positive, help="a move, in place of the seconds")
    add("--openings", type=positive, default=30, help="default: %(default)s")
    add(
        "--rival", type=float, metavar="S", help="give the rival S seconds; alone, it is the solver"
    )
    add("--release", nargs="?", const=LAST_RELEASE, help=RELEASE_HELP)
    add("--seed", type=int, default=1)
    options = parser.parse_args()
    limit = Limit(nodes=options.nodes) if options.nodes else Limit(seconds=options.seconds)
    their_limit = limit if options.rival is None else Limit(seconds=options.rival)
    try:
        with ExitStack() as stack:
            theirs: Player = partial(fewest_replies, random.Random(options.seed))
            if options.release:
                theirs = release_player(options.release, their_limit, stack)
            elif options.rival is not None:
                theirs = solver_player(their_limit)
            for name in options.starts or ("four-beginner", "four"):
                start, ours = Four.parse(name), solver_player(limit)
                result = play_match(start, ours, theirs, options.openings, options.seed)
                print(f"{name}: {result}", flush=True)
    except (ProgramError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
