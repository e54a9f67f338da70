"""Counts of move sequences. Equal positions are merged level by level, and the rest is walked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from math import log
from typing import TYPE_CHECKING, Any, TypeVar

from .._kernels.search import SECONDS_BETWEEN_REPORTS, Search, Table
from .._model.checks import check_function, whole_number
from .._model.limit import Limit
from .._model.state import AnyState, MoveT, State, check_state
from .._parallel.threads import Threads
from .._solving.forecast import LONG_SECONDS, warn_of
from .._system.memory import spare_memory
from .enumeration import BYTES_BESIDE_A_ROW

if TYPE_CHECKING:
    from .._kernels.units import Level

# Costs are in nodes of the plain walk, which are the positions before its last move.
MERGE_COST = 40  # of adding a position to a level
SURE_MERGE = 50 * MERGE_COST  # above so costly a walk, a merge that finds nothing costs only 2%
SMALL_WALK = 100_000  # it does not repay levels or threads
MEMORY = 2**30  # for two levels
LARGE_LEVEL = 50_000  # from this size on, a level's growth foretells that of the next ones
PARTS_PER_THREAD, MOVES_PER_THREAD, SHARDS, MOST_PATHS = 50, 8, 256, 256

T = TypeVar("T")


def perft(state: AnyState, depth: int, *, threads: int = 1, merge: bool = True) -> int:
    """The number of sequences of exactly `depth` moves from `state`.

    A count that is expected to take over an hour logs a warning, and Ctrl-C ends it.

    Args:
        state: The position.
        depth: The number of moves.
        threads: How many threads share the work.
        merge: Count only once below positions that are equal up to symmetry, in at most 1 GiB.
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
    """The count of `perft` for `state` and `depth`, divided by the first move, as a dict.

    `threads` and `merge` are as in `perft`. `progress` receives about how many moves are counted,
    and how many there are, a few times a second.
    """
    check_state(state)
    check_function("progress", progress)
    depth, threads = whole_number("depth", depth, 0), whole_number("threads", threads, 1)
    moves = len(state._actions())
    report = (lambda share: progress(int(share * moves), moves)) if progress else None
    return MoveCounter(threads, bool(merge), report).by_move(state, depth)


def new_search(limit: Limit | None) -> Search:
    search = Search(Table(1), 1)
    search.begin(limit)
    return search


class MoveCounter:
    """One call's counts. `report` receives the share that is done."""

    def __init__(
        self,
        threads: int,
        merge: bool,
        report: Callable[[float], object] | None = None,
        limit: Limit | None = None,
        memory: int = MEMORY,
    ) -> None:
        self._threads, self._merge, self._report, self._limit = threads, merge, report, limit
        self._memory, self._span = memory, (0.0, 1.0)  # where the count in hand lies in the whole
        self._parts = 1 if threads == 1 and not report else PARTS_PER_THREAD * threads
        self._times = 1.0  # how many such counts each thread has to do; 0 once a warning is out

    def total(self, state: AnyState, depth: int) -> int:
        if depth == 0:
            return 1
        if depth > state._most_moves_left:
            return 0
        if depth > 3 and (nodes := walk_nodes(state, depth)) > SMALL_WALK:
            if self._merge:
                return self._merged(state, depth, nodes)
            if self._parts > 1:
                return sum(self.by_move(state, depth).values())
            self._warn_if_long(state, depth, nodes)
        return state._kernel.perft(new_search(self._limit), state._packed, depth)

    def by_move(self, state: State[MoveT], depth: int) -> dict[MoveT, int]:
        """Threads take a move each if there are many, and otherwise share each move's count."""
        children = {move: state.play(move) for move in state.legal_moves()} if depth else {}
        if merges := self._merge and depth > 3:
            children = {move: child.canonical() for move, child in children.items()}
        distinct, counts = list(dict.fromkeys(children.values())), []
        if self._parts > 1 and (not merges or len(distinct) > MOVES_PER_THREAD * self._threads):
            tasks = [  # only the first may warn, and for all
                partial(self._alone, child, depth - 1, 0 if index else len(distinct))
                for index, child in enumerate(distinct)
            ]
            counts = self._run(tasks, is_reported=True)
        else:
            for index, child in enumerate(distinct):
                self._span = index / len(distinct), 1 / len(distinct)
                self._times = self._times and len(distinct) - index
                counts.append(self.total(child, depth - 1))
        count_of = dict(zip(distinct, counts, strict=True))
        return {move: count_of[child] for move, child in children.items()}

    def _alone(self, state: AnyState, depth: int, times: int, limit: Limit) -> int:
        """On one of the threads, with its share of the memory."""
        counter = MoveCounter(1, self._merge, None, limit, self._memory // self._threads)
        counter._times = times / self._threads
        return counter.total(state, depth)

    def _merged(self, state: AnyState, depth: int, nodes: float) -> int:
        """`nodes` is what the walk from the level in hand is expected to take."""
        kernel = state._kernel
        memory = self._memory if nodes < 1e7 else min(self._memory, spare_memory() // 2)
        most = max(memory // (kernel.ROW_BYTES + BYTES_BESIDE_A_ROW), 2)
        level, left = kernel.Level(1, 1), depth
        gain = growth = 1.0  # how far the last merge shrank the children, and grew the level
        level.start_with(state._packed)
        while size := len(level):
            paths = paths_for(nodes, left)
            widths = kernel.tree_widths(level.rows(size // paths + 1), left - 1, paths)
            nodes, below_a_child = size * sum(widths), sum(widths[1:]) / max(widths[0], 1)
            pays = below_a_child > SURE_MERGE or below_a_child * (1 - 1 / gain) > MERGE_COST
            goes_on = pays and size * (1 + growth / 2) < most
            if size > LARGE_LEVEL or not goes_on:
                more = min(int(log(most / size, max(growth, 2))), left - 2) if goes_on else 0
                last_walk = sum(widths[more:]) / max([1, *widths][more], 1)
                self._warn_if_long(state, depth, size * growth**more * last_walk / self._threads)
            if not goes_on:
                break
            cost = size * widths[0] * MERGE_COST
            is_shared = self._threads > 1 and cost > self._parts * SMALL_WALK
            later = kernel.Level(SHARDS if is_shared else 1, most - size)
            added = self._in_parts(later.add_children, level, cost, False)
            if None in added:
                break
            gain, growth = max(sum(added) / max(len(later), 1), 1), len(later) / size
            level, left, nodes = later, left - 1, nodes / gain
        return sum(self._in_parts(level.count, left, nodes, True))

    def _in_parts(
        self, work: Callable[..., Any], argument: Level | int, nodes: float, is_reported: bool
    ) -> list[Any]:
        parts = min(self._parts, int(nodes / SMALL_WALK) + 1)

        def take(part: int, limit: Limit | None) -> Any:
            return work(new_search(limit), argument, part, parts)

        if parts == 1:
            return [take(0, self._limit)]
        return self._run([partial(take, part) for part in range(parts)], is_reported)

    def _run(self, tasks: Sequence[Callable[[Limit], T]], is_reported: bool) -> list[T]:
        pool, (start, length) = Threads(self._threads), self._span
        try:
            futures = [pool.submit(partial(task, Limit(stop=pool.closed))) for task in tasks]
            while left := wait(futures, SECONDS_BETWEEN_REPORTS).not_done:
                if any(future.done() and future.exception() for future in futures):
                    futures = [future for future in futures if future.done()]
                elif self._report:
                    self._report(start + length * is_reported * (1 - len(left) / len(futures)))
            return [future.result() for future in futures]
        finally:
            pool.close()

    def _warn_if_long(self, state: AnyState, depth: int, nodes: float) -> None:
        if self._times * nodes > LONG_SECONDS * 1e6:  # no machine walks fewer nodes a second
            search = new_search(Limit(nodes=2_000_000))
            state._kernel.perft(search, state._packed, depth)
            if (seconds := self._times * nodes * search.seconds / search.nodes) > LONG_SECONDS:
                self._times = 0
                warn_of(seconds, "this count", "Ctrl-C")


def paths_for(nodes: float, depth: int) -> int:
    """So many random paths cost a hundredth of the walk that they measure."""
    return min(int(nodes / (100 * MERGE_COST * depth)) + 1, MOST_PATHS)


def walk_nodes(state: AnyState, depth: int) -> float:
    nodes = sum(state._kernel.tree_widths(state._packed, depth - 1, 1))
    if (paths := paths_for(nodes, depth)) > 1:
        return sum(state._kernel.tree_widths(state._packed, depth - 1, paths))
    return nodes
