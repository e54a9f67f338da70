"""Checks a proof file. It trusts the rules and the search, and nothing that built the proof."""

from __future__ import annotations

from collections.abc import Iterator

from .._core.state import AnyState
from .._solver import Solver
from .files import Row


def faults_of_inner_rows(rows: list[Row]) -> Iterator[str]:
    """Check by the rules alone. Every move adds a piece, so no row can rest on itself."""
    states = [row.state() for row in rows]
    bounds: dict[AnyState, tuple[int, int]] = {}
    for row, state in zip(rows, states, strict=True):
        lowest, highest = bounds.get(state.canonical(), (-1, 1))
        bounds[state.canonical()] = max(lowest, row.lowest), min(highest, row.highest)

    def bounds_of(state: AnyState) -> tuple[int, int]:
        if state.is_over:
            return (0, 0) if state.winner is None else (-1, -1)
        return bounds.get(state.canonical(), (-1, 1))

    for row, state in zip(rows, states, strict=True):
        if row.is_leaf and not state.is_over:
            continue
        after = [bounds_of(state.play(move)) for move in state.legal_moves()]
        lowest, highest = bounds_of(state)
        if after:
            lowest, highest = max(-high for _, high in after), max(-low for low, _ in after)
        if row.lowest > lowest or row.highest < highest:
            yield (
                f"{row} claims {row.lowest} to {row.highest}, "
                f"but its moves only show {lowest} to {highest}"
            )


def check_leaves(leaves: list[Row], solver: Solver) -> Iterator[str | None]:
    """Solve each leaf again, and yield its fault, or None if it holds."""
    yield from (None for row in leaves if row.highest - row.lowest == 2)  # these claim nothing
    leaves = [row for row in leaves if row.highest - row.lowest < 2]
    solutions = solver.solve_many((row.state() for row in leaves), distance=False)
    for row, solution in zip(leaves, solutions, strict=True):
        holds = row.lowest <= solution.bounds[0] <= row.highest
        claim = f"{row} claims {row.lowest} to {row.highest}"
        yield None if holds else f"{claim}, but its value is {solution.value}"
