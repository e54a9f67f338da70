"""Compare the solver's values with the baselines' on fresh random positions of every variant.

Half of the positions are Quarto's and half are FOUR's. One solver keeps its table throughout.
The exit status is 1 after any disagreement.
"""

from __future__ import annotations

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations, islice, product

from quartofour import Four, Limit, Quarto, Solver, random_positions

from .programs import Program, ProgramError, build_baseline
from .run import positive

SHAPES = ("1", "2", "3L", "4O")
TABLE_BITS = 13  # the baselines clear their table for each position

# How many plies earlier than usual a position is drawn, and how often.
EARLIER = {-2: 20, -1: 25, 0: 35, 1: 15, 2: 4, 3: 1}
BATCH = 8
DEEP_PLIES = {"quarto": 3, "four": 2}  # so much earlier: Quarto's table starts at ten empty cells

ATTRIBUTES = Quarto().attributes
QUARTO_STARTS = [
    Quarto(squares=squares, torus=torus, attributes=attributes, calls=calls)
    for count in range(len(ATTRIBUTES), 0, -1)
    for attributes in combinations(ATTRIBUTES, count)
    for squares, torus, calls in product((False, True), repeat=3)
]
# With one shape the first piece ends the game, so there is no position to draw.
FOUR_STARTS = [
    Four(size=size, shapes=shapes)
    for size in range(3, 10)
    for count in range(2, len(SHAPES) + 1)
    for shapes in combinations(SHAPES, count)
]


def game_length(start: Quarto | Four, generator: random.Random) -> int:
    """The median length of a few random games."""
    lengths = []
    for _ in range(15):
        state, length = start, 0
        while not state.is_over:
            state = state.play(str(generator.choice(state.legal_moves())))
            length += 1
        lengths.append(length)
    return sorted(lengths)[len(lengths) // 2]


def late_positions(
    start: Quarto | Four, generator: random.Random, depth: int
) -> Iterator[Quarto | Four]:
    """An endless supply, mostly quick to solve."""
    length = game_length(start, generator)
    usual = min(10, length - 2) if isinstance(start, Quarto) else length - min(5, length // 2 + 1)
    latest = length - 1
    while True:
        [earlier] = generator.choices(list(EARLIER), list(EARLIER.values()))
        plies = min(max(usual - earlier - depth, 1), latest)
        yield from random_positions(start, plies, BATCH, seed=generator.getrandbits(32))


def compare(game: str, count: int, limit: Limit, generator: random.Random, is_deep: bool) -> int:
    """Print a row for each variant of the game, and return the number of disagreements."""
    starts: list[Quarto | Four] = [*QUARTO_STARTS] if game == "quarto" else [*FOUR_STARTS]
    solver = Solver(book=False)
    disagreements = 0
    with closing(
        Program([str(build_baseline(game)), "table-bits", str(TABLE_BITS + 5 * is_deep)])
    ) as baseline:
        for index, start in enumerate(starts):
            share = len(range(index, count, len(starts)))
            values: Counter[int | None] = Counter()
            wrong = 0
            solutions = solver.solve_many(
                late_positions(start, generator, DEEP_PLIES[game] * is_deep),
                distance=False,
                limit=limit,
            )
            for solution in islice((s for s in solutions if s.value is not None), share):
                state, ours = solution.state, solution.value
                theirs = baseline.ask(state.notation()).value
                values[ours] += 1
                if ours != theirs:
                    wrong += 1
                    print(f"DISAGREE {state.notation()}: solver {ours}, baseline {theirs}")
            if share:
                variant = " ".join([game, *start.notation().split()[2:]])
                print_row(variant, share, values[1], values[0], values[-1], wrong)
            disagreements += wrong
    return disagreements


def print_row(variant: str, *columns: int | str) -> None:
    print(f"{variant:<60}" + "".join(f"{column:>11}" for column in columns), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare", description=__doc__)
    parser.add_argument("--count", type=positive, default=10_000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=random.getrandbits(32), help="default: random")
    parser.add_argument(
        "--deep", action="store_true", help="earlier positions, which use the table"
    )
    parser.add_argument("--nodes", type=positive, help="skip harder ones (2,000; deep: 30,000)")
    options = parser.parse_args()
    limit = Limit(nodes=options.nodes or (30_000 if options.deep else 2000))
    generator = random.Random(options.seed)
    print_row("variant", "positions", "won", "drawn", "lost", "disagree")
    try:
        disagreements = compare(
            "quarto", options.count - options.count // 2, limit, generator, options.deep
        )
        disagreements += compare("four", options.count // 2, limit, generator, options.deep)
    except ProgramError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{options.count:,} positions with seed {options.seed}: {disagreements} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
