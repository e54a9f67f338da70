"""Compare the solver's answers with the baselines', on fresh positions of every variant."""

from __future__ import annotations

import random
import re
import shlex
from argparse import ArgumentError
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from quartofour import Batch, Four, Labels, Limit, Player, Quarto, Solution, Solver

from .harness import command, option, positive
from .programs import Program, build_baseline
from .sets import VARIANTS

AnyState = Quarto | Four

MOST_NODES = {"quarto": 60_000, "four": 500}  # a node of FOUR costs its baseline far more time
DEEP = 20  # --deep multiplies MOST_NODES by this
HARD = 10_000  # a solve of more nodes is counted in the column `hard`
SIBLINGS, MOST_MOVES = 24, 40  # how many of a position's siblings, and of its moves, are compared
TABLE_BITS = 14  # the baselines clear their table for each position
COLUMNS = ("values", "hard", "distances", "labels", "threaded", "disagree")


class Claim(NamedTuple):
    """What the solver says of a position, for the player to move."""

    state: AnyState
    value: int
    distance: int | None
    column: str | None = None  # the report's column that counts it, as well as `values`

    def after(self, action: int) -> Claim:
        """Turn a claim about a move into the claim about the position after it."""
        column = None if self.column == "hard" else self.column
        distance = self.distance and self.distance - 1
        return Claim(self.state.play(action), -self.value, distance, column)


class Game:
    """One random game, and what a solver claims about the positions in it and beside it."""

    def __init__(self, start: AnyState, solver: Solver, nodes: int, seed: int) -> None:
        self._solver, self._limit, self._random = solver, Limit(nodes=nodes), random.Random(seed)
        self._with_distance = self._random.random() < 1 / 8
        self._player = Player(level=2, seed=seed, solver=solver)  # it avoids a loss in one move
        self._states = [start]
        while not self._states[-1].is_over:
            self._states.append(self._any_child(self._states[-1]))

    def claims(self) -> Iterator[Claim]:
        unsolved, solved = self._states[:-1], []
        while unsolved and (claims := self._solve(unsolved[-1])):
            solved.append(unsolved.pop())
            yield from claims
        if unsolved:
            for sibling in dict.fromkeys(self._any_child(unsolved[-1]) for _ in range(SIBLINGS)):
                yield from self._solve(sibling)
        if solved:
            [state] = self._random.choices(solved, [*range(1, len(solved)), 1])
            # Only without a limit does Quarto search many positions together.
            limit = self._limit if isinstance(state, Four) or self._random.random() < 0.2 else None
            claims = list(self._random.choice([self._analyse, self._label])(state, limit))
            yield from self._random.sample(claims, min(len(claims), MOST_MOVES))

    def _any_child(self, state: AnyState) -> AnyState:
        return state.play(self._player.choose(state))

    def _solve(self, state: AnyState) -> list[Claim]:
        solution = self._solver.solve(state, distance=self._with_distance, limit=self._limit)
        if solution.value is None or state.is_over:
            return []
        column = "hard" if solution.nodes > HARD else None
        claim = Claim(state, solution.value, solution.distance, column)
        return [claim, claim.after(first_action(solution))]

    def _analyse(self, state: AnyState, limit: Limit | None) -> Iterator[Claim]:
        for found in self._solver.analyse(
            state, distance=self._with_distance, limit=limit
        ).values():
            if found.value is not None:
                yield Claim(state, found.value, found.distance).after(first_action(found))

    def _label(self, state: AnyState, limit: Limit | None) -> Iterator[Claim]:
        """Label the state's children, and in half of the games each of their moves too."""
        rows, with_actions = Batch([state]).children()[0], self._random.random() < 0.5
        rows = rows[: 3 if with_actions and self._random.random() < 0.9 else MOST_MOVES]
        labels = self._solver.label(
            rows, actions=with_actions, distance=self._with_distance, limit=limit
        )
        for index, row in enumerate(rows):
            if row.is_over or labels.value[index] == Labels.UNPROVEN:
                continue
            distance = -1 if labels.distance is None else labels.distance[index]
            yield (claim := label_claim(row, labels.value[index], distance))
            yield claim.after(labels.best_action[index])
            if labels.action_values is not None:
                distances = labels.action_distances
                for action in (labels.action_values[index] > Labels.UNPROVEN).nonzero()[0]:
                    distance = -1 if distances is None else distances[index, action]
                    value = labels.action_values[index, action]
                    yield label_claim(row, value, distance).after(action)


def label_claim(state: AnyState, value: int, distance: int) -> Claim:
    return Claim(state, int(value), None if distance < 0 else int(distance), "labels")


def first_action(solution: Solution) -> int:
    return solution.state.action(solution.pv[0])


def false_claims(claims: list[Claim], program: Program) -> Iterator[str]:
    """Describe each claim that `program` denies. With distances, it answers value × distance."""
    answers = program.ask_all([claim.state.notation() for claim in claims])
    for claim, answer in zip(claims, answers, strict=True):
        if claim.value * (claim.distance or 1) != answer.value:
            yield f"{claim.state.notation()}: solver {claim[1:3]}, other program {answer.value}"


def compare_variants(
    game: str, starts: list[AnyState], count: float, nodes: int, seed: int, peer: str | None
) -> Iterator[Counter[str | None]]:
    """Yield a row of the report for each start of one game, after checking `count` values."""
    generator, threaded = random.Random(seed), Solver(threads=2, book=False)
    solvers = [*[Solver(book=False)] * 4, threaded, Solver(memory=2**16, book=False)]
    bits = TABLE_BITS + 4 * (nodes > MOST_NODES[game])
    baseline = [str(build_baseline(game)), "table-bits", str(bits)]
    with (
        closing(Program(shlex.split(peer) if peer else baseline)) as value_judge,
        closing(Program([*baseline, "distance", "1"])) as distance_judge,
    ):
        for start in starts:
            tally: Counter[str | None] = Counter()
            while tally["values"] < count:
                solver = generator.choice(solvers)
                claims = Game(start, solver, nodes, generator.getrandbits(32)).claims()
                values, distances, faults = split_claims(claims, start)
                faults += false_claims(values, value_judge)
                faults += false_claims(distances, distance_judge)
                for fault in faults:
                    print("DISAGREE", fault)
                compared = len(values) + len(distances)
                tally.update(claim.column for claim in values + distances)
                tally.update(values=compared, distances=len(distances), disagree=len(faults))
                tally.update(threaded=compared * (solver is threaded))
            yield tally


def split_claims(claims: Iterator[Claim], start: AnyState) -> tuple[list, list, list[str]]:
    """Return the distinct claims of values, those of distances, and the faults in ended games."""
    values, distances, faults = [], [], []
    for claim in {claim[:3]: claim for claim in claims}.values():
        if claim.state.is_over:
            if claim.value != -(claim.state.winner is not None) or claim.distance:
                faults.append(f"{claim.state.notation()}: solver {claim[1:3]}, but it is over")
        elif claim.state != start:  # the baselines need a piece in hand or on the board
            (distances if claim.distance else values).append(claim)
    return values, distances, faults


def name_of(start: AnyState) -> str:
    return " ".join([type(start).__name__.lower(), *start.notation().split()[2:]])


def print_row(variant: str, *columns: str) -> None:
    print(f"{variant:<64}" + "".join(f"{column:>11}" for column in columns))


@command(
    option("--count", type=positive, default=10_000, help="the least number of values"),
    option("--seed", type=int, help="default: random"),
    option("--only", type=re.compile, default="", metavar="REGEX", help="the variants that match"),
    option("--nodes", type=positive, help="for a position; default: 60,000, and 500 in FOUR"),
    option("--deep", action="store_true", help=f"{DEEP} times those nodes"),
    option("--peer", metavar="COMMAND", help="a program that gives the values, for the baseline"),
)
def compare(
    count: int, seed: int | None, only: re.Pattern, nodes: int | None, deep: bool, peer: str | None
) -> int:
    """Check the solver's answers against the baselines', in every variant.

    Each random game is solved from its end backwards, as in a review, until a position takes too
    many nodes. Then come the siblings of the earliest one that was solved, and every move of a
    later one, by `analyse` or `label`. The position after each best move is compared too. The
    solvers keep their tables throughout: one as usual, one with two threads, and one with very
    little memory. The exit status is 1 after any disagreement.
    """
    seed = random.getrandbits(32) if seed is None else seed
    chosen = {
        game: matching
        for game, starts in VARIANTS.items()
        if (matching := [start for start in starts if only.search(name_of(start))])
    }
    if not chosen:
        raise ArgumentError(None, "no variant matches --only; a name is like 'quarto squares'")
    print_row("variant", *COLUMNS)
    total: Counter[str | None] = Counter()
    for game, starts in chosen.items():
        most_nodes = nodes or MOST_NODES[game] * (DEEP if deep else 1)
        each = count / len(chosen) / len(starts)
        rows = compare_variants(game, starts, each, most_nodes, seed, peer)
        for start, tally in zip(starts, rows, strict=True):
            print_row(name_of(start), *(f"{tally[column]:,}" for column in COLUMNS))
            total += tally
    print_row(f"in all, with seed {seed}", *(f"{total[column]:,}" for column in COLUMNS))
    return 1 if total["disagree"] else 0
