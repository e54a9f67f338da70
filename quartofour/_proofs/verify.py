"""Checks a proof file. It trusts the rules and the search, and nothing that built the proof."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, runtime_checkable

from .._model.solution import Bounds, bounds_by_rules, plain_fields, tightened
from .._model.state import AnyState
from .._parallel.threads import in_threads
from .._parallel.workers import solve_in_order
from .._solving.searcher import Searcher
from .files import ProofRow


@dataclass(frozen=True)
class Verification:
    """What the check of a proof file found, and how far it went."""

    state: AnyState
    """The file's root."""
    bounds: tuple[int, int]
    """The lowest and highest value that the file claims for its root."""
    fault: str | None
    """The first row that does not hold and why, or None."""
    inner_rows: int
    """How many rows claim to follow from those of their children."""
    leaves: int
    """How many rows rest on a search."""
    leaves_needed: int = 0
    """The leaves that the root's claim rests on. If it claims nothing, all that claim something."""
    leaves_solved: int = 0
    """The leaves that were solved again."""
    leaves_unchecked: int = 0
    """The leaves that are needed, and were not solved again."""

    @property
    def holds(self) -> bool:
        """Whether no fault was found, in as much as was checked."""
        return self.fault is None

    @property
    def proven(self) -> bool:
        """Whether every row that the root rests on was checked, and holds."""
        return self.holds and not self.leaves_unchecked

    def to_dict(self) -> dict[str, Any]:
        """As `verify --json` prints it: plain data, with the position as its notation."""
        names = (
            *("bounds", "holds", "proven", "fault", "inner_rows"),
            *("leaves", "leaves_needed", "leaves_solved", "leaves_unchecked"),
        )
        return {"position": self.state.notation()} | plain_fields(self, names)


@runtime_checkable
class OtherSolver(Protocol):
    """What the check needs of an `ExternalPlayer`."""

    def _value(self, state: AnyState) -> int | None: ...

    def _end_programs(self) -> None: ...


def verify(
    searcher: Searcher,
    rows: list[ProofRow],
    sample: int | None,
    seed: int | None,
    progress: Callable[[int, int], object] | None,
    other: OtherSolver | None,
) -> Verification:
    root, claims, leaves = rows[0], Claims(rows), [row for row in rows if row.is_leaf]
    fault = next(claims.faults(), None)
    counts = len(rows) - len(leaves), len(leaves)
    report = Verification(root.state, (root.lowest, root.highest), fault, *counts)
    if fault:
        return report
    chosen = [row for row in leaves if not row.claims_nothing and not row.state.is_over]
    needed = set(chosen) if root.claims_nothing else claims.leaves_under(root)
    if sample is not None:
        chosen = [row for row in chosen if row in needed]
        chosen = random.Random(seed).sample(chosen, min(sample, len(chosen)))
    solved, states = set(), [row.state for row in chosen]
    values = values_by(other, states, searcher.threads) if other else own_values(searcher, states)
    with closing(values):
        for done, (row, value) in enumerate(zip(chosen, values, strict=True), 1):
            if progress:
                progress(done, len(chosen))
            if value is not None:
                solved.add(row)
                if not row.lowest <= value <= row.highest:
                    fault = f"{claim_of(row)}, but its value is {value}"
                    break
    return replace(
        report,
        fault=fault,
        leaves_needed=len(needed),
        leaves_solved=len(solved),
        leaves_unchecked=len(needed - solved),
    )


def own_values(shared: Searcher, states: list[AnyState]) -> Generator[int | None, None, None]:
    searcher = shared.one_thread()
    searcher.threads, searcher.book = shared.threads, False
    with closing(solve_in_order(searcher, iter(states), False, None, None)) as solutions:
        yield from (solution.value for solution in solutions)


def values_by(
    other: OtherSolver, states: list[AnyState], threads: int
) -> Generator[int | None, None, None]:
    tasks = (partial(lambda state, _: other._value(state), state) for state in states)
    return in_threads(threads, tasks, on_end=other._end_programs)


def claim_of(row: ProofRow) -> str:
    return f"{row} claims {row.lowest} to {row.highest}"


class Claims:
    """Rows, judged by the rules alone. Every move adds a piece, so none rests on itself."""

    def __init__(self, rows: list[ProofRow]) -> None:
        self._rows = rows
        self._by_state: dict[AnyState, list[ProofRow]] = defaultdict(list)
        for row in rows:
            self._by_state[row.state.canonical()].append(row)
        self._children: dict[AnyState, list[AnyState]] = {}

    def faults(self) -> Iterator[str]:
        for row in self._rows:
            lowest, highest = tightened(row.state, (row.lowest, row.highest))
            if lowest > highest:
                yield f"{row} claims a draw, which this game does not have"
        for state, rows in self._by_state.items():
            lowest, highest = self._bounds_of(state)
            if lowest > highest:
                first, second = (
                    max(rows, key=lambda r: r.lowest),
                    min(rows, key=lambda r: r.highest),
                )
                yield f"{claim_of(first)}, but {claim_of(second)}"
        for row in self._rows:
            if not row.is_leaf or row.state.is_over:
                lowest, highest = self._bounds_by_moves(row.state.canonical())
                if row.lowest > lowest or row.highest < highest:
                    yield f"{claim_of(row)}, but its moves only show {lowest} to {highest}"
        root = self._rows[0]
        lowest, highest = self._bounds_by_moves(root.state.canonical())
        if root.lowest > highest or root.highest < lowest:
            yield f"{claim_of(root)}, but its moves show {lowest} to {highest}"

    def leaves_under(self, root: ProofRow) -> set[ProofRow]:
        """The leaves that the row's claim rests on, once the rules have found no fault."""
        if root.is_leaf:
            return set() if root.state.is_over else {root}
        leaves: set[ProofRow] = set()
        seen: set[tuple[AnyState, int, bool]] = set()
        start = root.state.canonical()
        # Each claim is that a value is at least the bound, or else at most the bound.
        open_claims = [(start, root.lowest, True), (start, root.highest, False)]
        while open_claims:
            state, bound, is_least = claim = open_claims.pop()
            if claim in seen or state.is_over or bound == (-1 if is_least else 1):
                continue
            seen.add(claim)
            rows = [row for row in self._by_state[state] if shows(row, bound, is_least)]
            if all(row.is_leaf for row in rows):
                leaves.add(rows[0])
                continue
            children = self._children_of(state)
            if is_least:  # one move is enough
                children = [min(children, key=lambda c: (self._bounds_of(c)[1], not c.is_over))]
            open_claims += [(child, -bound, not is_least) for child in children]
        return leaves

    def _children_of(self, state: AnyState) -> list[AnyState]:
        if state not in self._children:
            children = (state.play(move).canonical() for move in state.legal_moves())
            self._children[state] = list(dict.fromkeys(children))
        return self._children[state]

    def _bounds_of(self, state: AnyState) -> Bounds:
        if not (rows := self._by_state.get(state)) or state.is_over:
            return bounds_by_rules(state)
        return tightened(state, (max(row.lowest for row in rows), min(row.highest for row in rows)))

    def _bounds_by_moves(self, state: AnyState) -> Bounds:
        if not (after := [self._bounds_of(child) for child in self._children_of(state)]):
            return bounds_by_rules(state)
        return max(-highest for _, highest in after), max(-lowest for lowest, _ in after)


def shows(row: ProofRow, bound: int, is_least: bool) -> bool:
    lowest, highest = tightened(row.state, (row.lowest, row.highest))
    return lowest >= bound if is_least else highest <= bound
