"""Estimate each first piece of FOUR, with no book. Where the answer is known, it is given too."""

from __future__ import annotations

import argparse

from quartofour import Four, Limit, Solver

from .run import positive


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.first_pieces", description=__doc__)
    parser.add_argument("--nodes", type=positive, default=10**6, help="default: %(default)s")
    limit = Limit(nodes=parser.parse_args().nodes)
    for name in ("four-beginner", "four"):
        start = Four.parse(name)
        for state in {len(move.cells): start.play(move) for move in start.legal_moves()}.values():
            estimate = Solver(book=False).solve(state, distance=False, limit=limit).estimate
            known = Solver().solve(state, distance=False, limit=Limit(nodes=0)).value
            assert estimate is not None
            truth = {None: "unproven", -1: "proven to win", 1: "proven to lose"}[known]
            print(f"{name}, {state.pieces[0].shape}: {(1 - estimate) / 2:.1%} estimated; {truth}")


if __name__ == "__main__":
    main()
