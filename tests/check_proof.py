"""Check a proof file with none of the package's code: the twin's rules, and the C++ baseline.

It follows the root's claim down through the inner rows, and has the baseline solve every leaf that
the claim rests on. The status is 0 if no fault is found, 1 if one is, and 2 after an error.
"""

from __future__ import annotations

import argparse
import gzip
import os
import random
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from threading import Event, Thread
from time import perf_counter
from typing import NamedTuple

from benchmarks.programs import Program, ProgramError, build_baseline

from . import twin

TABLE_BITS = 20  # the baseline clears its table for each leaf, and the leaves are small
SECONDS_BETWEEN_LINES = 10


class ProofRow(NamedTuple):
    position: twin.Position
    lowest: int
    highest: int
    is_leaf: bool


def read_rows(path):
    content = path.read_bytes()
    text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode()
    lines = [line for line in text.splitlines() if line.strip()]
    if lines[:1] != ["# quartofour proof 1"] or len(lines) < 3:
        raise ValueError(f"{path} is not a proof file of format 1")
    fields = (line.split("\t") for line in lines[2:] if not line.startswith("#"))
    return [
        ProofRow(twin.parse(p), int(low), int(high), kind == "leaf")
        for p, low, high, kind in fields
    ]


def children_of(position):
    return map(position.play, position.legal_moves())


def final_value(position):
    return 0 if position.winner is None else -1


class Argument:
    """What the rows show, if their leaves are true. Those that it has used are in `leaves`."""

    def __init__(self, rows):
        self.leaves, self.inner_rows = set(), set()
        self._rows = defaultdict(list)
        for row in rows:
            self._rows[row.position.class_key()].append(row)
        self._follows = cache(self._follows)

    def shows(self, position, sign, bound):
        """Whether sign * value >= bound, for the player to move."""
        if bound <= -1:
            return True
        for row in self._rows.get(position.class_key(), ()):
            if (row.lowest if sign > 0 else -row.highest) >= bound:
                return self._follows(row, sign, bound)
        return position.is_over and sign * final_value(position) >= bound

    def _follows(self, row, sign, bound):
        if row.position.is_over:
            return sign * final_value(row.position) >= bound
        (self.leaves if row.is_leaf else self.inner_rows).add(row)
        enough = any if sign > 0 else all  # one good move, or no good move
        moves = (self.shows(child, -sign, bound) for child in children_of(row.position))
        return row.is_leaf or enough(moves)


def value_of(position, baseline):
    if position.is_over:
        return final_value(position)
    if (position.hand if isinstance(position, twin.Quarto) else position.last) is None:
        children = {child.class_key(): child for child in children_of(position)}
        return max(-value_of(child, baseline) for child in children.values())
    return baseline.ask(position.notation()).value


def solve_leaves(leaves, binary, values):
    with closing(Program([str(binary), "table-bits", str(TABLE_BITS)])) as baseline:
        for row in leaves:
            values[row] = value_of(row.position, baseline)


@contextmanager
def progress(describe):
    """Prints on standard error by the clock, since one leaf of FOUR may take hours."""
    ended, started = Event(), perf_counter()

    def report():
        while not ended.wait(SECONDS_BETWEEN_LINES):
            print(f"{describe()} ({perf_counter() - started:.0f} s)", file=sys.stderr, flush=True)

    Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def check(path, processes, sample, seed):
    """The faults that were found, and the number of leaves that were left unchecked."""
    root, *_ = rows = read_rows(path)
    print(f"{root.position.notation()}: the value is claimed to be {root.lowest} to {root.highest}")
    argument, started = Argument(rows), perf_counter()
    with progress(lambda: f"{len(argument.inner_rows):,} inner rows are reached"):
        for sign, bound in ((1, root.lowest), (-1, -root.highest)):
            if not argument.shows(root.position, sign, bound):
                return ["the root's claim does not follow from the other rows"], 0
    leaves = sorted(argument.leaves, key=lambda row: row.position.notation())
    print(
        f"by the rules, that follows from {len(argument.inner_rows):,} inner rows and "
        f"{len(leaves):,} leaves ({perf_counter() - started:.0f} s)",
        flush=True,
    )
    binary, started = build_baseline(type(root.position).__name__.lower()), perf_counter()
    chosen = random.Random(seed).sample(leaves, min(sample or len(leaves), len(leaves)))
    due, values = iter(chosen), {}  # each process takes the next leaf that is due
    with (
        progress(lambda: f"{len(values):,} of {len(chosen):,} leaves are solved"),
        ThreadPoolExecutor(processes) as pool,
    ):
        list(pool.map(lambda _: solve_leaves(due, binary, values), range(processes)))
    print(f"the baseline has solved {len(values):,} of them ({perf_counter() - started:.0f} s)")
    faults = [
        f"{row.position.notation()} claims {row.lowest} to {row.highest}, but is worth {value}"
        for row, value in values.items()
        if not row.lowest <= value <= row.highest
    ]
    return faults, len(leaves) - len(values)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.check_proof", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--processes", type=int, default=os.cpu_count(), help="default: all cores")
    parser.add_argument("--sample", type=int, metavar="N", help="solve only N leaves, at random")
    parser.add_argument("--seed", type=int, help="repeats that choice")
    options = parser.parse_args(arguments)
    if options.processes < 1 or (options.sample is not None and options.sample < 1):
        parser.error("--processes and --sample must be at least 1")
    try:
        faults, unchecked = check(options.file, options.processes, options.sample, options.seed)
    except (OSError, EOFError, ValueError, KeyError, ProgramError) as error:
        parser.error(f"cannot check {options.file}: {error}")
    verdict = f"no fault found, but {unchecked:,} leaves are unchecked" if unchecked else "proven"
    print(*(f"not proven: {fault}" for fault in faults) if faults else [verdict], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
