"""Counting positions, and counting move sequences (perft).

Both work breadth first. A level holds the distinct positions of one depth, up to symmetry, each
with the number of sequences that lead to it. Perft builds levels while that saves time and they fit
in memory, and then walks every sequence from the last level depth first.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from math import isqrt, log
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from ._kernels.search import Search, Table
from ._machine import spare_memory
from ._model.checks import check_function, whole_number
from ._model.limit import Limit
from ._model.state import AnyState, MoveT, State, check_state
from ._parallel.threads import in_threads
from ._solving.sampling import LONG_SECONDS, warn_of

if TYPE_CHECKING:
    from ._kernels.units import Level

MOST_CLASSES = 2**30  # the kernel's hash set counts in 32 bits
SLOT_BYTES = 16  # the most that the hash set takes for each member
BYTES_BESIDE_A_ROW = SLOT_BYTES + 16  # a level also keeps each position's count of sequences
SMALL_LEVEL = 2000  # the children of this many positions always fit in memory
EXPECTED_REPEATS = 64  # sets the size of the sample in `first_crowded_depth`


def count_positions(state: AnyState, depth: int) -> int:
    """The number of unfinished positions exactly `depth` moves after `state`, up to symmetry.

    Raises:
        MemoryError: If the free memory cannot hold all the positions of one depth.
    """
    return len(level_at_depth(state, depth))


def level_at_depth(state: AnyState, depth: int) -> Level:
    """Collect the unfinished canonical positions after exactly `depth` moves."""
    check_state(state)
    depth, kernel = whole_number("depth", depth, 0), state._kernel
    level, most, is_sampled = kernel.Level(1, 1), MOST_CLASSES, False
    if depth >= state._most_moves_left:
        return level
    level.start_with(state._packed)
    for done in range(depth):
        if len(level) > SMALL_LEVEL:
            # Each row counts twice, since the rows are copied when they leave the kernel.
            most = min(spare_memory() // (2 * kernel.ROW_BYTES + BYTES_BESIDE_A_ROW), MOST_CLASSES)
            if not is_sampled and (crowded := first_crowded_depth(state, depth, most)):
                raise too_many(crowded, most)
            is_sampled = True
        parents, level = level, kernel.Level(1, most)
        if level.add_children(new_search(), parents, 0, 1) is None:
            raise too_many(done + 1, most)
    return level


def first_crowded_depth(state: AnyState, depth: int, most: int) -> int | None:
    """Return the first depth at which random games show that there are over `most` positions.

    This is a birthday test. Among n positions drawn from `most`, about n² / (2 * most) repeat an
    earlier one, and more if the draw is uneven. Finding only half that many is four standard
    deviations too few, so there must be more positions.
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
            break  # too few games are unfinished for a reliable test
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


# Costs are in nodes of the depth-first walk, which counts the last moves without playing them.
MERGE_COST = 40  # of adding a position to a level
SURE_MERGE = 50 * MERGE_COST  # with this much below each position, merging wastes 2% at worst
SMALL_WALK = 100_000  # a smaller walk is not worth levels or threads
MEMORY = 2**30  # for two levels
LARGE_LEVEL = 50_000  # from this size on, a level's growth predicts that of the next ones
PARTS_PER_THREAD, MOVES_PER_THREAD, SHARDS, MOST_PATHS = 50, 8, 256, 256

T = TypeVar("T")


def perft(state: AnyState, depth: int, *, threads: int = 1, merge: bool = True) -> int:
    """The number of sequences of exactly `depth` moves from `state`.

    A count that is expected to take over an hour logs a warning, and Ctrl-C ends it.

    Args:
        state: The position.
        depth: The number of moves.
        threads: How many threads share the work.
        merge: Count the subtrees of equal or symmetric positions only once, using at most 1 GiB.
            Without it every sequence is walked, which tests and times the move generator.

    Example:
        >>> perft(Quarto(), 6)
        2999507189760
    """
    check_state(state)
    depth, threads = whole_number("depth", depth, 0), whole_number("threads", threads, 1)
    return MoveCounter(threads, bool(merge)).total(state, depth)


def divide(
    state: State[MoveT],
    depth: int,
    *,
    threads: int = 1,
    merge: bool = True,
    progress: Callable[[int, int], object] | None = None,
) -> dict[MoveT, int]:
    """The `perft` count for `state` and `depth`, as a dict with an entry for each first move.

    `threads` and `merge` are as in `perft`. `progress` receives about how many moves are counted,
    and how many there are, a few times a second.
    """
    check_state(state)
    check_function("progress", progress)
    depth, threads = whole_number("depth", depth, 0), whole_number("threads", threads, 1)
    moves = len(state._actions())
    report = (lambda share: progress(int(share * moves), moves)) if progress else None
    return MoveCounter(threads, bool(merge), report).by_move(state, depth)


def new_search(stop: Event | None = None, nodes: int | None = None) -> Search:
    search = Search(Table(1), 1)
    search.begin(Limit(nodes=nodes, stop=stop) if stop or nodes else None)
    return search


class MoveCounter:
    """The state of one `perft` or `divide`. `report` receives the share of the work done."""

    def __init__(
        self,
        threads: int,
        merge: bool,
        report: Callable[[float], object] | None = None,
        stop: Event | None = None,
        memory: int = MEMORY,
    ) -> None:
        self._threads, self._merge, self._report, self._stop = threads, merge, report, stop
        self._memory = memory
        self._span = 0.0, 1.0  # the current count's start and length, as shares of all the work
        self._parts = 1 if threads == 1 and not report else PARTS_PER_THREAD * threads
        self._repeats = 1.0  # counts like the current one per thread; 0 after a warning

    def total(self, state: AnyState, depth: int) -> int:
        if depth == 0:
            return 1
        if depth > state._most_moves_left:
            return 0
        if depth > 3 and (nodes := walk_nodes(state, depth)) > SMALL_WALK:
            if self._merge:
                return self._count_by_levels(state, depth, nodes)
            if self._parts > 1:
                return sum(self.by_move(state, depth).values())
            self._warn_if_long(state, depth, nodes)
        return state._kernel.perft(new_search(self._stop), state._packed, depth)

    def by_move(self, state: State[MoveT], depth: int) -> dict[MoveT, int]:
        """Count below each move. With many moves, threads take one each, or else share each one."""
        children = {move: state.play(move) for move in state.legal_moves()} if depth else {}
        if merges := self._merge and depth > 3:
            children = {move: child.canonical() for move, child in children.items()}
        distinct, counts = list(dict.fromkeys(children.values())), []
        if self._parts > 1 and (not merges or len(distinct) > MOVES_PER_THREAD * self._threads):
            tasks = [  # only the first task may warn of a long count, on behalf of them all
                partial(self._count_alone, child, depth - 1, 0 if index else len(distinct))
                for index, child in enumerate(distinct)
            ]
            counts = self._run(tasks, is_reported=True)
        else:
            for index, child in enumerate(distinct):
                self._span = index / len(distinct), 1 / len(distinct)
                self._repeats = self._repeats and len(distinct) - index
                counts.append(self.total(child, depth - 1))
        count_of = dict(zip(distinct, counts, strict=True))
        return {move: count_of[child] for move, child in children.items()}

    def _count_alone(self, state: AnyState, depth: int, times: int, stop: Event) -> int:
        """Count on a single thread, with that thread's share of the memory."""
        counter = MoveCounter(1, self._merge, None, stop, self._memory // self._threads)
        counter._repeats = times / self._threads
        return counter.total(state, depth)

    def _count_by_levels(self, state: AnyState, depth: int, nodes: float) -> int:
        """Build levels while that pays, and then walk from the last. `nodes` estimates the walk."""
        kernel = state._kernel
        memory = self._memory if nodes < 1e7 else min(self._memory, spare_memory() // 2)
        most = max(memory // (kernel.ROW_BYTES + BYTES_BESIDE_A_ROW), 2)
        level, left = kernel.Level(1, 1), depth
        gain = growth = 1.0  # at the last level: children per distinct position, and size ratio
        level.start_with(state._packed)
        while size := len(level):
            paths = paths_for(nodes, left)
            widths = kernel.tree_widths(level.rows(size // paths + 1), left - 1, paths)
            nodes, below_a_child = size * sum(widths), sum(widths[1:]) / max(widths[0], 1)
            pays = below_a_child > SURE_MERGE or below_a_child * (1 - 1 / gain) > MERGE_COST
            goes_on = pays and size * (1 + growth / 2) < most
            if size > LARGE_LEVEL or not goes_on:  # predict the walk after `more` further levels
                more = min(int(log(most / size, max(growth, 2))), left - 2) if goes_on else 0
                last_walk = sum(widths[more:]) / max([1, *widths][more], 1)
                self._warn_if_long(state, depth, size * growth**more * last_walk / self._threads)
            if not goes_on:
                break
            cost = size * widths[0] * MERGE_COST
            is_shared = self._threads > 1 and cost > self._parts * SMALL_WALK
            later = kernel.Level(SHARDS if is_shared else 1, most - size)
            added = self._in_parts(later.add_children, level, cost, False)
            if None in added:  # the new level did not fit
                break
            gain, growth = max(sum(added) / max(len(later), 1), 1), len(later) / size
            level, left, nodes = later, left - 1, nodes / gain
        return sum(self._in_parts(level.count, left, nodes, True))

    def _in_parts(
        self, work: Callable[..., Any], argument: Level | int, nodes: float, is_reported: bool
    ) -> list[Any]:
        parts = min(self._parts, int(nodes / SMALL_WALK) + 1)

        def take(part: int, stop: Event | None) -> Any:
            return work(new_search(stop), argument, part, parts)

        if parts == 1:
            return [take(0, self._stop)]
        return self._run([partial(take, part) for part in range(parts)], is_reported)

    def _run(self, tasks: Sequence[Callable[[Event], T]], is_reported: bool) -> list[T]:
        def report(share: float) -> None:
            if self._report:
                self._report(self._span[0] + self._span[1] * share * is_reported)

        return list(in_threads(self._threads, tasks, on_wait=report))

    def _warn_if_long(self, state: AnyState, depth: int, nodes: float) -> None:
        """Log a warning if a short trial shows that the walk would take over an hour."""
        if self._repeats * nodes > LONG_SECONDS * 1e6:  # any machine walks a million nodes a second
            search = new_search(nodes=2_000_000)
            state._kernel.perft(search, state._packed, depth)
            if (seconds := self._repeats * nodes * search.seconds / search.nodes) > LONG_SECONDS:
                self._repeats = 0
                warn_of(seconds, "this count", "Ctrl-C")


def paths_for(nodes: float, depth: int) -> int:
    """Return how many random paths may estimate a walk's size, at 1% of the cost of the walk."""
    return min(int(nodes / (100 * MERGE_COST * depth)) + 1, MOST_PATHS)


def walk_nodes(state: AnyState, depth: int) -> float:
    """Estimate the walk's nodes by Knuth's method: from one path, and from more if it is large."""
    nodes = sum(state._kernel.tree_widths(state._packed, depth - 1, 1))
    if (paths := paths_for(nodes, depth)) > 1:
        return sum(state._kernel.tree_widths(state._packed, depth - 1, paths))
    return nodes
