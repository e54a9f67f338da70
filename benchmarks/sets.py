"""The sets of positions, with their known answers."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

POSITIONS = Path(__file__).resolve().parent / "positions"

GRADED = (
    *("quarto-8", "quarto-6", "quarto-5", "quarto-4", "quarto-3", "squares-6", "squares-4"),
    *("four7-10", "four7-8", "four9-16", "four9-14"),
)
OTHER_RULES = ("torus-5", "squares-torus-3")
GOOD_PLAY = {f"four9-good-{placed}": placed for placed in (10, 12, 13, 14)}
EMPTY_BOARDS = {
    "quarto-empty": "..../..../..../.... 0",
    "squares-empty": "..../..../..../.... 0 squares",
}
PERFT_DEPTH = 4
PERFT_COUNTS = {
    "....g../...gg../....Y../YYbbGrr/...bG.r e1 size=7 shapes=1,2,3L": 7_254_535,
    ".y/RR b1 size=8": 261_644_294,
    "bb..../.RRgg./..Rgg./....YY/.YYg.Y/...RRb/...RR. a1 size=8": 75_399_000,
    "....BB/...rB./Bggr../..g.../.BB.../.Y..../YYr... e1 shapes=1,2,3L": 38_693_064,
    "bb/.b/.Y/.Y a1 size=5": 11_199_769,
}
DEFAULT_SETS = (*GRADED, "four-perft")
ALL_SETS = (*DEFAULT_SETS, *OTHER_RULES, *GOOD_PLAY, *EMPTY_BOARDS)


@dataclass(frozen=True)
class PositionSet:
    name: str
    game: str
    expected: dict[str, int]  # each position's value, or its count if there is a perft depth
    perft_depth: int | None = None


def load(name: str) -> PositionSet:
    if name == "four-perft":
        return PositionSet(name, "four", PERFT_COUNTS, PERFT_DEPTH)
    if name in EMPTY_BOARDS:
        return PositionSet(name, "quarto", {EMPTY_BOARDS[name]: 0})
    with (POSITIONS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return PositionSet(name, rows[0]["game"], {row["position"]: int(row["value"]) for row in rows})
