"""Benchmark results, as a table or as JSON lines."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import geometric_mean

from .sets import GRADED

SOLVER = "quartofour"


@dataclass(frozen=True)
class Row:
    """One program on one set. `ratio` is its time over the plain solver's."""

    set: str
    game: str
    program: str
    positions: int
    seconds: float
    nodes: int
    ratio: float
    wrong: int


class Report:
    def __init__(self, *, as_json: bool):
        self._as_json = as_json
        self._rows: list[Row] = []

    def add(self, rows: Sequence[Row]) -> None:
        if not self._as_json and not self._rows:
            print(f"A ratio is a time over {SOLVER}'s: above 1, {SOLVER} is faster.\n")
            print(f"{'set':<14}{'seconds':>11}{'nodes':>16}{'ratio':>9}  program")
        self._rows += rows
        for row in rows:
            text = f"{row.set:<14}{row.seconds:>11.4f}{row.nodes:>16,}{row.ratio:>9.2f}"
            text += f"  {row.program}" + (f"  ({row.wrong} WRONG)" if row.wrong else "")
            print(json.dumps(asdict(row)) if self._as_json else text, flush=True)

    def print_means(self) -> None:
        """The geometric mean of each program's ratios over each game's graded sets."""
        groups: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in self._rows:
            if row.set in GRADED and row.program != SOLVER and row.ratio > 0:
                groups[row.game, row.program].append(row)
        if groups and not self._as_json:
            print("\nGeometric means over the graded sets that were run")
        for (game, program), rows in groups.items():
            mean = geometric_mean(row.ratio for row in rows)
            sets = [row.set for row in rows]
            record = {"game": game, "program": program, "sets": sets, "geometric_mean": mean}
            print(json.dumps(record) if self._as_json else f"{game:<41}{mean:>9.2f}  {program}")
