"""Counts of move sequences and of positions."""

from collections.abc import Callable

from ._errors import whole_number
from ._state import AnyState, MoveT, State, StateT, check_state


def perft(state: AnyState, depth: int) -> int:
    """The number of move sequences of exactly this length."""
    check_state(state)
    return count_sequences(state, whole_number("depth", depth, 0), None)


def divide(state: State[MoveT], depth: int) -> dict[MoveT, int]:
    """For each legal move, the number of sequences of this length that start with it."""
    check_state(state)
    if whole_number("depth", depth, 0) == 0:
        return {}
    return {move: perft(state.play(move), depth - 1) for move in state.legal_moves()}


def count_positions(state: AnyState, depth: int) -> int:
    """The number of unfinished positions after exactly so many moves, up to symmetry."""
    check_state(state)
    if whole_number("depth", depth, 0) >= state._most_moves_left():
        return 0
    level = set() if state.is_over else {state}
    for _ in range(depth):
        level = next_level(level)
    return len(level)


def count_sequences(state: AnyState, depth: int, on_report: Callable[[], object] | None) -> int:
    if depth == 0:
        return 1
    if depth > state._most_moves_left():
        return 0
    return type(state)._perft(state._packed, depth, on_report)


def next_level(level: set[StateT]) -> set[StateT]:
    """The unfinished canonical positions one move later."""
    children = {child for state in level for child in state._distinct_children()}
    return {child for child in children if not child.is_over}
