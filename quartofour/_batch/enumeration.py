"""All the positions at one depth, up to symmetry."""

from __future__ import annotations

from array import array
from math import isqrt
from typing import TYPE_CHECKING

from .._kernels.search import Search, Table
from .._model.checks import whole_number
from .._model.state import AnyState, check_state
from .._system.memory import spare_memory

if TYPE_CHECKING:
    from .._kernels.units import Level

MOST_CLASSES = 2**30  # the kernel's hash set counts in 32 bits
SLOT_BYTES = 16  # for each member of that set, at worst
BYTES_BESIDE_A_ROW = SLOT_BYTES + 16  # a level also keeps a weight
SMALL_LEVEL = 2000  # the level after it always fits
EXPECTED_REPEATS = 64


def count_positions(state: AnyState, depth: int) -> int:
    """The number of unfinished positions exactly `depth` moves after `state`, up to symmetry.

    Raises:
        MemoryError: If the free memory cannot hold all the positions of one depth.
    """
    return len(level_at_depth(state, depth))


def level_at_depth(state: AnyState, depth: int) -> Level:
    """The unfinished canonical positions after exactly so many moves."""
    check_state(state)
    depth, kernel = whole_number("depth", depth, 0), state._kernel
    level, most, is_sampled = kernel.Level(1, 1), MOST_CLASSES, False
    if depth >= state._most_moves_left:
        return level
    level.start_with(state._packed)
    for done in range(depth):
        if len(level) > SMALL_LEVEL:
            # A level is in memory twice as it leaves the kernel.
            most = min(spare_memory() // (2 * kernel.ROW_BYTES + BYTES_BESIDE_A_ROW), MOST_CLASSES)
            if not is_sampled and (crowded := first_crowded_depth(state, depth, most)):
                raise too_many(crowded, most)
            is_sampled = True
        parents, level = level, kernel.Level(1, most)
        if level.add_children(Search(Table(1), 1), parents, 0, 1) is None:
            raise too_many(done + 1, most)
    return level


def first_crowded_depth(state: AnyState, depth: int, most: int) -> int | None:
    """The first depth where random games show that there are more than `most` positions.

    Among n positions drawn from `most`, about n² / (2 * most) repeat an earlier one, and more if
    the draw is uneven. Half as many repeats are four standard deviations too few.
    """
    kernel = state._kernel
    rows = state._packed * isqrt(2 * EXPECTED_REPEATS * most)
    actions = array("q", [0]) * (len(rows) // kernel.ROW_BYTES)
    for done in range(1, depth + 1):
        kernel.write_random_actions(rows, None, done, actions)
        later = kernel.play_rows(rows, None, actions)
        assert isinstance(later, bytes)
        rows, standings = later, bytearray(3 * len(actions))
        kernel.write_standings(rows, standings)
        is_over = standings[len(actions) : 2 * len(actions)]
        unfinished = is_over.count(0)
        expected = unfinished**2 / (2 * most)
        if expected < EXPECTED_REPEATS / 2:
            break  # too few games go on to tell
        # Games that end early are often alike. They must not count, so they all become the start.
        distinct = kernel.unique_rows(kernel.replace_rows(rows, is_over, state._packed), None)
        repeats = unfinished + (1 in is_over) - len(distinct) // kernel.ROW_BYTES
        if repeats < expected / 2:
            return done
    return None


def too_many(depth: int, most: int) -> MemoryError:
    return MemoryError(
        f"there are more than {most:,} positions after {depth} moves, which is all that the "
        "memory holds; take a smaller depth, or a sample with Batch.random"
    )
