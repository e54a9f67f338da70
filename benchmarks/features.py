"""Time the book, batches and split proofs, each beside the plain way to the same answer."""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from time import perf_counter

from quartofour import Solver, parse

from . import sets
from .programs import Program, build_baseline

PROOF = "four size=6 shapes=1,2,3L"


def timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def report(name: str, seconds: float, other: str, other_seconds: float) -> None:
    print(
        f"{name}: {seconds:.3f} s; {other}: {other_seconds:.3f} s; {other_seconds / seconds:.2f}×"
    )


def time_book(command: list[str]) -> None:
    ours = theirs = 0.0
    with closing(Program(command)) as program:
        for position in sets.load("quarto-3").expected:
            ours += timed(partial(Solver().analyse, parse(position)))
            theirs += program.ask(position).seconds
    report(
        "every move of quarto-3, with the book",
        ours,
        f"one value by {Path(command[0]).name}",
        theirs,
    )


def time_batch() -> None:
    states = list(map(parse, sets.load("quarto-5").expected))
    one, two = (Solver(threads=n).solve_many(states, distance=False) for n in (1, 2))
    report("a batch on two threads", timed(partial(list, two)), "one", timed(partial(list, one)))


def time_proof() -> None:
    solved = Solver().solve(parse(PROOF), distance=False)
    proven = Solver(threads=2).prove(parse(PROOF))
    if proven.value != solved.value:
        raise SystemExit(f"prove gives {proven.value}, but solve gives {solved.value}")
    report(
        f"prove '{PROOF}' with two workers, {proven.nodes:,} nodes",
        proven.seconds,
        f"solve on one thread, {solved.nodes:,} nodes",
        solved.seconds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument(
        "--peer", type=shlex.split, help="a Quarto program, in the baseline's place"
    )
    time_book(parser.parse_args().peer or [str(build_baseline("quarto"))])
    time_batch()
    time_proof()


if __name__ == "__main__":
    main()
