"""Estimate the nodes that FOUR's start would take, from the growth of random positions' cost.

Size 7, whose true cost is known, shows how far off the method is.
"""

from __future__ import annotations

import argparse
from math import exp, log
from statistics import linear_regression, mean

from quartofour import parse, random_positions

from .serve import TimedSolver

PIECES_PLACED = {
    "four-beginner": range(10, 4, -1),
    "four size=7": range(10, 4, -1),
    "four size=8": range(13, 8, -1),
    "four": range(16, 11, -1),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.estimate", description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="positions a point")
    count, solver = parser.parse_args().count, TimedSolver()
    for start, pieces in PIECES_PLACED.items():
        logs = []
        for placed in pieces:
            states = random_positions(parse(start), placed, count, seed=1)
            nodes = mean(solver.ask(state.notation()).nodes for state in states)
            print(f"{start}, {placed} placed: {nodes:,.0f} nodes", flush=True)
            logs.append(log(nodes))
        slope, at_start = linear_regression(pieces, logs)
        print(f"{start}: {exp(-slope):.1f}× a piece, so {exp(at_start):.1e} nodes from the start")


if __name__ == "__main__":
    main()
