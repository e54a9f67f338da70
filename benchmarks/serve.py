"""The solver behind the line protocol: `python -m benchmarks.serve [perft D | CALL]`."""

from __future__ import annotations

import argparse
import sys
import time
from functools import partial
from inspect import signature

from quartofour import Solver, parse, perft

from .programs import Answer

CALLS = ("distance", "analyse", "review", "threads")
# The baselines walk every sequence, and so did the releases that have no such option.
PLAIN_WALK = {"merge": False} if "merge" in signature(perft).parameters else {}


class TimedSolver:
    """Answers as a program does: no book, and a table that is cleared outside the timing."""

    def __init__(self, *, threads: int = 1, distance: bool = False, perft_depth: int | None = None):
        self._solver = Solver(threads=threads, book=False)
        self._distance = distance
        self._perft_depth = perft_depth

    def ask(self, position: str) -> Answer:
        state = parse(position)
        if self._perft_depth is not None:
            start = time.perf_counter()
            count = perft(state, self._perft_depth, **PLAIN_WALK)
            return Answer(count, time.perf_counter() - start, count)
        self._solver.clear()
        start = time.perf_counter()
        solution = self._solver.solve(state, distance=self._distance)
        seconds = time.perf_counter() - start
        assert solution.value is not None  # there is no limit
        return Answer(solution.value, seconds, solution.nodes)


def ask_for_call(solver: Solver, call: str, line: str) -> Answer:
    """The value is a sum over the whole result, so that two programs' can be compared."""
    position, _, moves = line.partition("|")
    state, seen = parse(position), []
    solver.clear()
    start = time.perf_counter()
    if call == "review":
        values = [move.after for move in solver.review(state, moves, progress=seen.append)]
        nodes = sum({solution.state: solution.nodes for solution in seen}.values())
    else:
        if call == "analyse":
            seen += solver.analyse(state).values()
        else:
            seen.append(solver.solve(state, distance=call == "distance"))
        values = [solution.value * (solution.distance or 1) for solution in seen]
        nodes = sum(solution.nodes for solution in seen)
    return Answer(sum(values), time.perf_counter() - start, nodes)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serve", description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["perft", *CALLS], help="in place of the value")
    parser.add_argument("depth", nargs="?", type=int)
    options = parser.parse_args()
    if options.mode == "perft" and options.depth is None:
        parser.error("perft needs a depth")
    if options.mode in CALLS:
        solver = Solver(threads=2 if options.mode == "threads" else 1, book=False)
        ask = partial(ask_for_call, solver, options.mode)
    else:
        ask = TimedSolver(perft_depth=options.depth).ask
    try:
        for line in sys.stdin:
            print(*ask(line), flush=True)
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
