"""Hold FOUR's estimates to the true values, on the positions that a limit leaves unproven.

A Brier score is the mean square of the error in the chance to win. The constant guess is the share
of wins among the same positions, which is the best constant there is.
"""

from __future__ import annotations

import argparse
from bisect import bisect
from itertools import pairwise
from statistics import fmean, pvariance

from quartofour import Limit, Solver, parse

from . import sets

NAMES = (*sets.GOOD_PLAY, "four9-14", "four7-8")
EDGES = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)

Guess = tuple[float, bool]  # the chance that was given, and whether the mover wins


def guesses_for(name: str, limit: Limit) -> list[Guess]:
    solver, guesses = Solver(book=False), []
    for position, value in sets.load(name).expected.items():
        solver.clear()
        solution = solver.solve(parse(position), distance=False, limit=limit)
        if solution.value is None and solution.estimate is not None:
            guesses.append(((1 + solution.estimate) / 2, value > 0))
    return guesses


def print_score(name: str, guesses: list[Guess]) -> None:
    if guesses:
        score = fmean((chance - wins) ** 2 for chance, wins in guesses)
        constant = pvariance([float(wins) for _, wins in guesses])
        print(f"{name:<16}{len(guesses):>9}{score:>8.3f}{constant:>10.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--nodes", type=int, default=100, help="default: %(default)s")
    limit = Limit(nodes=max(parser.parse_args().nodes, 0))
    by_set = {name: guesses_for(name, limit) for name in NAMES}
    print(f"{'set':<16}{'unproven':>9}{'Brier':>8}{'constant':>10}")
    for name, guesses in by_set.items():
        print_score(name, guesses)
    print_score("all good play", [guess for name in sets.GOOD_PLAY for guess in by_set[name]])

    print(f"\n{'chance given':<16}{'positions':>9}{'mean':>8}{'won':>10}")
    every = [guess for guesses in by_set.values() for guess in guesses]
    for index, (low, high) in enumerate(pairwise(EDGES), 1):
        if band := [guess for guess in every if bisect(EDGES, guess[0]) == index]:
            mean, won = (fmean(column) for column in zip(*band, strict=True))
            print(f"{f'{low:.0%} to {high:.0%}':<16}{len(band):>9}{mean:>8.0%}{won:>10.0%}")


if __name__ == "__main__":
    main()
