"""Compute Quarto's opening books, and write them to the package's data.

Each position with the most pieces placed is solved, and noted in a work file: after an
interruption, the same command goes on from there. The earlier positions follow from those.
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

from quartofour import Quarto, Solver, positions
from quartofour._quarto.book import BOOKS, Entry, path_of, write_book
from quartofour._quarto.kernel import RULES_BYTE

from .kernels import ROOT
from .worklog import WorkLog


def solve_level(states: set[Quarto], solver: Solver, work: Path) -> dict[Quarto, Entry]:
    known = WorkLog(work)
    names = {state: state.notation() for state in states}
    due = sorted((state for state in states if names[state] not in known), key=names.__getitem__)
    print(f"{len(due):,} of {len(states):,} positions are left to solve", flush=True)
    for state, solution in zip(due, solver.solve_many(due), strict=True):
        known.add(names[state], state.action(solution.pv[0]), solution.distance or 0)
    return {state: Entry(*known[names[state]]) for state in states}


def best_entry(state: Quarto, later: dict[Quarto, Entry]) -> Entry:
    def entry_of(child: Quarto, action: int) -> Entry:
        if child.is_over:
            return Entry(action, 1)
        return Entry(action, later[child].distance and later[child].distance + 1)

    def merit(entry: Entry) -> float:
        return entry.distance and (1 if entry.distance % 2 else -1) / entry.distance

    return max((entry_of(*child) for child in state._distinct_children().items()), key=merit)


def outcome(entry: Entry) -> str:
    if entry.distance <= 1:
        return "wins at once" if entry.distance else "draws"
    return "other wins" if entry.distance % 2 else "losses"


def make_book(start: Quarto, most_pieces: int, solver: Solver, work: Path) -> None:
    levels = [set(positions(start, placed + 1)) for placed in range(most_pieces + 1)]
    entries = solve_level(levels[-1], solver, work)
    for level in reversed(levels[:-1]):
        entries |= {state: best_entry(state, entries) for state in level}
    write_book(path_of(start._packed[RULES_BYTE]), {s._packed: e for s, e in entries.items()})
    for placed, level in enumerate(levels):
        counts = Counter(outcome(entries[state]) for state in level)
        print(f"{placed} placed:", *(f"{n:,} {k};" for k, n in sorted(counts.items())))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.make_book", description=__doc__)
    parser.add_argument("--threads", type=int, default=2, help="default: %(default)s")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "book.tsv", metavar="FILE")
    parser.add_argument("--book", action="append", choices=BOOKS, dest="books", help="default: all")
    options = parser.parse_args()
    solver = Solver(threads=options.threads, memory=2**31, book=False)
    for name in options.books or BOOKS:
        print(f"the book for {name}")
        make_book(Quarto.parse(name), BOOKS[name], solver, options.work)


if __name__ == "__main__":
    main()
