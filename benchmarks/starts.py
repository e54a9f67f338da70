"""Solve Quarto's start under every distinct choice of rules, and time the analysis of openings.

The start is solved on one thread without a book, once the first piece is given. The openings are
random positions with up to four pieces placed, analysed on two threads with the books.
"""

from __future__ import annotations

import argparse
from itertools import product
from time import perf_counter

from quartofour import Quarto, Solver, random_positions

ATTRIBUTES = Quarto().attributes
STARTS = [
    Quarto(squares=squares, torus=torus, attributes=ATTRIBUTES[:count])
    for torus, squares, count in product((False, True), (False, True), (4, 3, 2, 1))
]


def slowest_analysis(start: Quarto, count: int) -> float:
    openings = {
        state.canonical()
        for plies in range(6)
        for state in random_positions(start, plies, count, seed=1)
    }
    slowest = 0.0
    for state in openings:
        started = perf_counter()
        Solver(threads=2).analyse(state)
        slowest = max(slowest, perf_counter() - started)
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.starts", description=__doc__)
    parser.add_argument("--openings", type=int, default=3, help="for each number of pieces")
    count = parser.parse_args().openings
    print("lines\tattributes\tfirst to place\tnodes\tseconds\tslowest analysis")
    for start in STARTS:
        solution = Solver(book=False).solve(start.play(":0"))
        lines = " ".join(["squares"] * start.squares + ["torus"] * start.torus) or "plain"
        work = f"{solution.nodes:,}\t{solution.seconds:.2f}\t{slowest_analysis(start, count):.2f}"
        print(lines, len(start.attributes), solution.verdict, work, sep="\t", flush=True)


if __name__ == "__main__":
    main()
