"""The solver's public face."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING

from ._analysis import Analysis, review_game
from ._book import look_up
from ._effort import WIN, Effort, allowance
from ._errors import whole_number
from ._findings import Findings, plain_value
from ._kernels import kernels
from ._solution import Limit, ReviewedMove, Solution
from ._state import AnyState, Move, MoveT, State, check_state

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress = Callable[[Solution], object]
MOST_THREADS = 1024


class Solver:
    """Solves positions of both games exactly, and keeps what it learns in a table.

    `threads` share `memory` bytes of table. With `book`, openings are answered from stored results.
    Several Python threads may use one solver at once.
    """

    def __init__(self, *, threads: int = 1, memory: int = 128 * 2**20, book: bool = True) -> None:
        self._threads = whole_number("threads", threads, 1)
        if self._threads > MOST_THREADS:
            raise ValueError(f"threads must be at most {MOST_THREADS}, not {threads}")
        self._memory = whole_number("memory", memory, 1)
        self._book = look_up if book else None
        try:
            self._table = kernels.Table(self._memory)
        except (OSError, OverflowError):
            raise MemoryError(
                f"cannot allocate a table of {self._memory:,} bytes; ask for less memory"
            ) from None
        self._idle_searches: list[kernels.Search] = []

    def __repr__(self) -> str:
        return f"Solver(threads={self._threads}, memory={self._memory}, book={bool(self._book)})"

    def solve(
        self,
        state: AnyState,
        *,
        distance: bool = True,
        limit: Limit | None = None,
        progress: Progress | None = None,
    ) -> Solution:
        """The value and a best move, and with `distance` the length and line of best play.

        `progress` receives the solution so far a few times a second.
        """
        check_state(state)
        search = self._take_search()
        try:
            is_plain = not distance and limit is None and progress is None
            if is_plain and state._is_searchable() and not (self._book and self._book(state, WIN)):
                return plain_value(search, state)
            effort, findings = Effort(search, self._book, limit), Findings(state)
            if progress is not None:
                report = checked(progress)
                effort.on_progress = lambda: report(
                    findings.solution_so_far(effort, with_distance=distance)
                )
            findings.find_value(effort)
            if distance and findings.lacks_distance:
                findings.find_distance(effort)
            return findings.solution(effort, with_distance=distance)
        finally:
            self._give_back(search)

    def analyse(
        self,
        state: State[MoveT],
        *,
        distance: bool = True,
        limit: Limit | None = None,
        progress: Progress | None = None,
    ) -> dict[MoveT, Solution]:
        """Each legal move's solution, as its player sees it, best first."""
        check_state(state)
        search = self._take_search()
        try:
            effort = Effort(search, self._book, limit)
            analysis = Analysis(state, effort, with_distance=distance)
            if progress is not None:
                report = checked(progress)
                effort.on_progress = lambda: report(analysis.solution_so_far())
            analysis.run(in_rounds=limit is not None)
            return analysis.solutions()
        finally:
            self._give_back(search)

    def solve_many(
        self,
        states: Iterable[AnyState],
        *,
        distance: bool = True,
        limit: Limit | None = None,
        executor: Executor | None = None,
    ) -> Iterator[Solution]:
        """Solve lazily and in order, on the solver's threads or on an executor.

        The limit holds for each position.
        """
        from ._batches import checked_states, solve_in_order

        allowance(limit)
        check_executor(executor)
        if isinstance(states, str) or not isinstance(states, Iterable):
            raise TypeError(f"expected several positions, not one {type(states).__name__}")
        return solve_in_order(self, checked_states(iter(states)), distance, limit, executor)

    def prove(
        self,
        state: AnyState,
        *,
        executor: Executor | None = None,
        checkpoint: str | PathLike[str] | None = None,
        limit: Limit | None = None,
        progress: Progress | None = None,
    ) -> Solution:
        """Find the value in jobs of a few seconds. A checkpoint file keeps them, and resumes."""
        from ._proofs.prover import Prover

        check_state(state)
        allowance(limit)
        check_executor(executor)
        with Prover(self, state, checkpoint) as prover:
            return prover.run(executor, limit, None if progress is None else checked(progress))

    def review(
        self,
        start: AnyState,
        moves: str | Iterable[Move | str | int],
        *,
        limit: Limit | None = None,
    ) -> list[ReviewedMove]:
        """Each move of a game, with the value before and after it. The limit holds for each."""
        allowance(limit)
        return review_game(start, moves, partial(self.solve, distance=False, limit=limit))

    def clear(self) -> None:
        """Forget everything in the table."""
        self._table.clear()

    def _take_search(self) -> kernels.Search:
        try:
            return self._idle_searches.pop()
        except IndexError:
            return kernels.Search(self._table, self._threads)

    def _give_back(self, search: kernels.Search) -> None:
        search.begin(0, 0, None)  # lets go of the caller's objects
        self._idle_searches.append(search)

    def _one_thread(self) -> Solver:
        """A solver with the same table, for work that runs side by side."""
        twin = object.__new__(Solver)
        twin.__dict__.update(self.__dict__, _threads=1, _idle_searches=[])
        return twin


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be an Executor, not {type(executor).__name__}")


def checked(progress: Progress) -> Progress:
    if not callable(progress):
        raise TypeError(f"progress must be a function, not {type(progress).__name__}")
    return progress
