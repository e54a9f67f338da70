"""Plot the time to solve a random position against the pieces placed. Needs Matplotlib."""

from __future__ import annotations

import argparse
from statistics import mean

from matplotlib.figure import Figure

from quartofour import parse, random_positions

from .programs import ROOT
from .serve import TimedSolver

# Each start, its numbers of pieces, and its marker.
CURVES = {
    "quarto": (range(1, 13), "o"),
    "quarto squares": (range(1, 13), "s"),
    "four-beginner": (range(6, 15), "^"),
    "four": (range(12, 21), "v"),
}


def mean_seconds(start: str, placed: int, count: int) -> float:
    plies = placed + start.startswith("quarto")  # its first move places nothing
    solver = TimedSolver()
    states = random_positions(parse(start), plies, count, seed=1)
    return mean(solver.ask(state.notation()).seconds for state in states)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.plot", description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="positions a point")
    parser.add_argument("--output", default=ROOT / "docs" / "images" / "times.png")
    options = parser.parse_args()
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for start, (pieces, marker) in CURVES.items():
        times = [mean_seconds(start, placed, options.count) for placed in pieces]
        axes.semilogy(pieces, times, marker=marker, label=start)
    axes.set(xlabel="pieces placed", ylabel="mean seconds for the value", xticks=range(0, 21, 2))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.output)


if __name__ == "__main__":
    main()
