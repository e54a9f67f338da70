"""The public `Solver`, whose methods check their arguments and call the layers below."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from ._batch.batch import Batch
from ._batch.labels import Labeller, Labels, Request
from ._four.book import NAMES, proof_of
from ._model.checks import Seed, check_function, seed_number, whole_number
from ._model.limit import Limit, check_limit
from ._model.solution import Progress, ReviewedMove, Solution
from ._model.state import AnyState, Move, MoveT, State, check_state
from ._parallel.workers import check_executor, solve_in_order
from ._proofs.files import read_proof
from ._proofs.prove import ProofSize, dry_run, prove
from ._proofs.prover import ProofSolution
from ._proofs.verify import OtherSolver, Verification, verify
from ._solving.analysis import Analysis, analyse
from ._solving.review import Explanation, explain, review_game
from ._solving.searcher import Searcher

TWENTY_SECONDS = Limit(seconds=20)


class Solver:
    """Solves both games exactly, and keeps what it proves in a transposition table.

    One table serves all games and options, until `clear`. Several Python threads may use one solver
    at once, and a stack of 256 KiB is enough for each. A solver pickles as its settings, and
    arrives with an empty table. Ctrl-C, or an exception in a `progress` function, stops a search
    and reaches the caller, and the solver can still be used afterwards.

    Args:
        threads: How many threads a call may use.
        memory: The bytes for all its tables and trees. Less is slower, but never wrong.
        book: Whether to answer openings from the books that the package ships.

    Raises:
        MemoryError: If the table cannot be allocated.
    """

    MOST_THREADS: ClassVar[int] = 1024
    """The most `threads` that a solver takes."""

    def __init__(self, *, threads: int = 1, memory: int = 128 * 2**20, book: bool = True) -> None:
        if whole_number("threads", threads, 1) > self.MOST_THREADS:
            raise ValueError(f"threads must be at most {self.MOST_THREADS}, not {threads}")
        self._searcher = Searcher(int(threads), whole_number("memory", memory, 1), bool(book))

    def __repr__(self) -> str:
        own = self._searcher
        return f"Solver(threads={own.threads}, memory={own.memory}, book={own.book})"

    def __getstate__(self) -> dict[str, Any]:
        parts = dict(vars(self))
        searcher = parts.pop("_searcher")
        settings = {name: getattr(searcher, name) for name in ("threads", "memory", "book")}
        return parts | {"_engine": settings}  # the key that stored pickles have

    def __setstate__(self, parts: dict[str, Any]) -> None:
        vars(self).update(parts)
        self._searcher = Searcher(**vars(self).pop("_engine"))

    def solve(
        self,
        state: AnyState,
        *,
        distance: bool = True,
        limit: Limit | None = None,
        progress: Progress | None = None,
    ) -> Solution:
        """Find a position's value and a best move.

        Args:
            state: The position.
            distance: Also find the length and line of best play, which is slower in a win or loss.
                It is left out where a book gives the value and the distance would take hours.
            limit: When to give up, and return the bounds that are proven so far.
            progress: Receives the solution so far, a few times a second.

        Example:
            >>> solution = Solver().solve(parse("..4./..../3b../.c85 2"))
            >>> solution.verdict, solution.best_move
            ('win in 9', <QuartoMove b1:f>)
        """
        check_state(state)
        if limit is not None or progress is not None:
            check_limit(limit)
            check_function("progress", progress)
        return self._searcher.solve(state, distance, limit, progress)

    def analyse(
        self,
        state: State[MoveT],
        *,
        distance: bool = True,
        limit: Limit | None = None,
        progress: Progress | None = None,
        on_result: Callable[[Analysis[Any]], object] | None = None,
    ) -> Analysis[MoveT]:
        """Solve every legal move, as the player who makes it sees it.

        It first works on the position's own value, which bounds those of the moves. That work
        counts in the best move's `nodes`. Symmetric moves are solved once.

        Args:
            state: The position.
            distance: Also find each move's distance, which counts the move itself, and its line.
            limit: For the whole call. In FOUR, the likely moves get more of it.
            progress: Receives the position's solution so far, a few times a second.
            on_result: Receives the whole analysis so far, a few times a second.

        Returns:
            A dict from each move to its solution, best first. It is empty if the game is over.
        """
        check_state(state)
        check_function("progress", progress)
        check_function("on_result", on_result)
        check_limit(limit)
        if state.is_over:
            return Analysis(state=state)
        with self._searcher.search(limit) as search:
            distance = self._searcher.prepare_long_search(
                search, state, limit, distance, every_move=True
            )
            return analyse(search, state, distance, progress, on_result)

    def solve_many(
        self,
        states: Iterable[AnyState],
        *,
        distance: bool = True,
        limit: Limit | None = None,
        executor: Executor | None = None,
    ) -> Iterator[Solution]:
        """Yield a solution for each position, lazily and in order.

        Closing the iterator, or the limit's `stop`, ends the searches in flight. After a `stop`,
        the remaining positions are answered without a search.

        Args:
            states: The positions. Only a few are read ahead, so they may be endless.
            distance: As in `solve`.
            limit: For each position.
            executor: A `concurrent.futures.Executor` or a Dask client, whose workers each keep a
                table of `memory` bytes. Without one, each of the solver's threads takes a position,
                and they share its table.

        Raises:
            WorkerError: If the executor's workers cannot go on.
        """
        check_limit(limit)
        check_executor(executor)
        if isinstance(states, str) or not isinstance(states, Iterable):
            raise TypeError(f"expected several positions, not one {type(states).__name__}")
        return solve_in_order(self._searcher, iter(states), distance, limit, executor)

    def label(
        self,
        batch: Iterable[AnyState],
        *,
        actions: bool = False,
        distance: bool = False,
        limit: Limit | None = None,
        progress: Callable[[int, int], object] | None = None,
        executor: Executor | None = None,
    ) -> Labels:
        """Solve many positions, and return their values and best actions as arrays.

        Args:
            batch: A `Batch`, or positions of one game with the same options.
            actions: Also find every action's value, after the position's own, as `analyse` does.
            distance: Also find each position's distance.
            limit: Its seconds and nodes hold for each position. Its `stop` ends the whole call,
                and leaves the positions that would still take a search `Labels.UNPROVEN`.
            progress: Receives how many positions are done, and how many there are, a few times a
                second and at the end.
            executor: As in `solve_many`.

        Raises:
            WorkerError: If the executor's workers cannot go on.

        Example:
            >>> Solver().label([Quarto(), parse("..4./..../3b../.c85 2")]).value
            array([0, 1], dtype=int8)
        """
        check_limit(limit)
        check_executor(executor)
        check_function("progress", progress)
        request = Request(Batch(batch), bool(actions), bool(distance))
        return Labeller(self._searcher, request, limit, progress).run(executor)

    def prove(
        self,
        state: AnyState,
        *,
        executor: Executor | None = None,
        checkpoint: str | PathLike[str] | None = None,
        limit: Limit | None = None,
        progress: Callable[[ProofSolution], object] | None = None,
        export: str | PathLike[str] | None = None,
        known: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        workers: int | None = None,
        leaf_nodes: int | None = None,
    ) -> ProofSolution:
        """Find a value, but no distance, in jobs that a checkpoint can keep. It never uses a book.

        Args:
            state: The position.
            executor: Runs the jobs, as in `solve_many`.
            checkpoint: A SQLite file that keeps each finished job. A later call resumes from it.
            limit: For this call. It does not cut short the reading of `checkpoint` or `known`.
            progress: Receives the solution so far, a few times a second. With `export`, it also
                receives the result before the last write, which may fail.
            export: A proof file for what is proven, gzipped if its name ends in `.gz`.
            known: One or more proof files, whose leaves are trusted.
            workers: How many jobs run at a time. By default, one for each thread or worker.
            leaf_nodes: Start each job from an empty table, and split until no question about a
                leaf took more nodes. Leaves from `known` or from an earlier run stay as they are.

        Raises:
            CheckpointError: If `checkpoint` is damaged, or is not one of this position.
            ProofError: If a `known` file is no proof under these rules, or is contradicted.
            WorkerError: If the executor's workers cannot go on.
        """
        check_state(state)
        check_limit(limit)
        check_executor(executor)
        check_function("progress", progress)
        return prove(
            self._searcher,
            state,
            executor=executor,
            checkpoint=checkpoint,
            limit=limit,
            progress=progress,
            export=export,
            known=known,
            workers=None if workers is None else whole_number("workers", workers, 1),
            leaf_nodes=None if leaf_nodes is None else whole_number("leaf_nodes", leaf_nodes, 1),
        )

    def proof_size(
        self,
        state: AnyState,
        *,
        limit: Limit = TWENTY_SECONDS,
        seed: Seed = None,
        checkpoint: str | PathLike[str] | None = None,
        known: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    ) -> ProofSize:
        """Estimate what `prove` will cost, by random walks down the proof, on one thread.

        Args:
            state: The position.
            limit: For the sampling. A proof that fits it is run instead, and gives its real nodes.
            seed: With a limit in nodes, the same seed gives the same walks.
            checkpoint: As in `prove`, but it is only read. The size is then that of what is left.
            known: As in `prove`, with the same effect.

        Raises:
            ValueError: If the limit would never end the sampling. Files fail as in `prove`.

        Example:
            >>> size = Solver().proof_size(Four(size=4))
            >>> size.error, size.nodes == Solver().prove(Four(size=4)).nodes
            (0, True)
        """
        check_state(state)
        check_limit(limit)
        if limit is None or limit == Limit():
            raise ValueError("the sampling needs a limit, such as Limit(seconds=20)")
        return dry_run(self._searcher, state, checkpoint, known, limit, seed_number(seed))

    def verify(
        self,
        path: str | PathLike[str],
        *,
        sample: int | None = None,
        seed: Seed = None,
        progress: Callable[[int, int], object] | None = None,
        engine: OtherSolver | None = None,
    ) -> Verification:
        """Check a proof file's inner rows by the rules, and solve its leaves again, with no book.

        Args:
            path: The file. "four-beginner" and "four size=7" name the two proofs that the package
                ships, unless a file has that name.
            sample: Solve only this many of the leaves that the root depends on, chosen at random.
            seed: The same seed gives the same sample.
            progress: Receives how many leaves are solved, and how many will be.
            engine: An `ExternalPlayer`, whose program solves the leaves in place of our search,
                once for each thread. A leaf that it does not prove within its limit is unchecked.

        Returns:
            The report. A row that does not hold is its `fault`, and raises no error.

        Raises:
            ProofError: If the file is damaged, too large or not a proof file.
            AgentError: If the `engine` fails, or without a limit gives no value.
        """
        if engine is not None and not isinstance(engine, OtherSolver):
            raise TypeError(f"engine must be an ExternalPlayer, not {type(engine).__name__}")
        check_function("progress", progress)
        sample = None if sample is None else whole_number("sample", sample, 0)
        is_shipped = str(path) in NAMES and not Path(path).exists()
        file = proof_of(str(path)) if is_shipped else Path(path)
        return verify(self._searcher, read_proof(file), sample, seed_number(seed), progress, engine)

    def review(
        self,
        start: AnyState,
        moves: str | Iterable[Move | str | int],
        *,
        limit: Limit | None = None,
        progress: Progress | None = None,
        on_result: Callable[[list[ReviewedMove]], object] | None = None,
    ) -> list[ReviewedMove]:
        """Judge each move of a game by the values before and after it, from the end backwards.

        Args:
            start: The position before the first move.
            moves: The game, as `replay` takes it and with the same errors.
            limit: For each position.
            progress: Receives each position's solution, and the one so far a few times a second.
            on_result: Receives the review of the game's last moves, each time it grows by one.

        Example:
            >>> [first] = Solver().review(parse("..4./..../3b../.c85 2"), "b1:7")
            >>> first.before, first.after, first.better
            (1, 0, <QuartoMove b1:f>)
        """
        check_limit(limit)
        check_function("progress", progress)
        check_function("on_result", on_result)

        def solve(state: AnyState) -> Solution:
            solution = self._searcher.solve(state, False, limit, progress)
            if progress:
                progress(solution)
            return solution

        return review_game(start, moves, solve, on_result)

    def explain(
        self, state: AnyState, move: Move | str | int, *, limit: Limit | None = None
    ) -> Explanation:
        """Say why a move wins, holds or loses: its value, the line that follows, and its end.

        Args:
            state: The position before the move.
            move: As `State.play` takes it, and with the same errors.
            limit: For each position that is solved.

        Example:
            >>> why = Solver().explain(parse("..4./..../3b../.c85 2"), "b1:7")
            >>> why.text.splitlines()[0]
            'b1:7 is a mistake: it turns a win in 9 into a draw. b1:f keeps the win.'
        """
        check_state(state)
        check_limit(limit)
        return explain(
            state, state.move(move), lambda each: self._searcher.solve(each, True, limit)
        )

    def clear(self) -> None:
        """Forget everything in the table."""
        self._searcher.table.clear()


def solver_or_new(solver: Solver | None) -> Solver:
    """Check an optional `solver` argument, and make a solver if there is none."""
    if solver is not None and not isinstance(solver, Solver):
        raise TypeError(f"solver must be a Solver, not {type(solver).__name__}")
    return solver or Solver()
