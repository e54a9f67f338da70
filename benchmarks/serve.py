"""The solver behind the line protocol: `python -m benchmarks.serve [perft D]`."""

from __future__ import annotations

import argparse
import sys
import time

from quartofour import Solver, parse, perft

from .programs import Answer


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
            count = perft(state, self._perft_depth)
            return Answer(count, time.perf_counter() - start, count)
        self._solver.clear()
        start = time.perf_counter()
        solution = self._solver.solve(state, distance=self._distance)
        seconds = time.perf_counter() - start
        assert solution.value is not None  # there is no limit
        return Answer(solution.value, seconds, solution.nodes)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serve", description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["perft"], help="count instead of solving")
    parser.add_argument("depth", nargs="?", type=int)
    options = parser.parse_args()
    if options.mode and options.depth is None:
        parser.error("perft needs a depth")
    solver = TimedSolver(perft_depth=options.depth)
    try:
        for line in sys.stdin:
            print(*solver.ask(line), flush=True)
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
