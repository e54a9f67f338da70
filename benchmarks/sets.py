"""The positions to measure on: the stored sets with their answers, and every variant's start."""

import csv
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection, Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from quartofour import Four, Limit, Move, Quarto, Solver, State, parse, random_positions

POSITIONS = Path(__file__).resolve().parent / "positions"

GRADED = (  # random positions, from easy to hard; the last number is the pieces placed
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
HELP = f"{', '.join(ALL_SETS)} (default: those up to four-perft)"

SHAPES, ATTRIBUTES = ("1", "2", "3L", "4O"), Quarto().attributes
VARIANTS: dict[str, list[Quarto | Four]] = {  # the start under every choice of rules
    "quarto": [
        Quarto(squares=squares, torus=torus, attributes=attributes, calls=calls)
        for count in range(len(ATTRIBUTES), 0, -1)
        for attributes in combinations(ATTRIBUTES, count)
        for squares, torus, calls in product((False, True), repeat=3)
    ],
    # With one shape the first piece ends the game, so there is nothing to solve.
    "four": [
        Four(size=size, shapes=shapes)
        for size in range(3, 10)
        for count in range(2, len(SHAPES) + 1)
        for shapes in combinations(SHAPES, count)
    ],
}


class PositionSet(NamedTuple):
    name: str
    game: str
    expected: dict[str, int | None]  # each position's value, or its count at the perft depth
    perft_depth: int | None = None


def load(name: str) -> PositionSet:
    if name == "four-perft":
        return PositionSet(name, "four", PERFT_COUNTS, PERFT_DEPTH)
    if name in EMPTY_BOARDS:
        return PositionSet(name, "quarto", {EMPTY_BOARDS[name]: 0})
    with (POSITIONS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return PositionSet(name, rows[0]["game"], {row["position"]: int(row["value"]) for row in rows})


def one_of(names: Collection[str]) -> Callable[[str], str]:
    """Make an argparse type for a set's name. With `choices`, argparse refuses an empty list."""

    def check(name: str) -> str:
        if name not in names:
            raise ArgumentTypeError(f"no set is named {name!r}; choose from {', '.join(names)}")
        return name

    return check


def good_move(solver: Solver, state: State) -> Move:
    return solver.solve(state, distance=False, limit=Limit(nodes=10_000)).pv[0]


def good_games(count: int, seed: int) -> Iterator[dict[int, Four]]:
    """Play FOUR well after two random moves. Yields each game's positions, by pieces placed."""
    for state in random_positions(Four(), 2, count, seed=seed):
        solver, game = Solver(book=False), {}
        while len(state.pieces) < max(GOOD_PLAY.values()) and not state.is_over:
            state = state.play(good_move(solver, state))
            if not state.is_over:
                game[len(state.pieces)] = state
        yield game


def with_ending(position: str) -> str:
    """Return `position | moves`, where the moves finish the game with good play."""
    state, solver, moves = parse(position), Solver(book=False), []
    while not state.is_over:
        moves.append(good_move(solver, state))
        state = state.play(moves[-1])
    return f"{position} | {' '.join(map(str, moves))}"
