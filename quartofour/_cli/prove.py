"""`prove`: a long proof that resumes."""

from __future__ import annotations

import sys
from argparse import Namespace
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import ExitStack
from pathlib import Path

from .. import ProofError, Solution, Solver
from .._proofs.files import Row, read_proof, write_proof
from .._proofs.jobs import Finding
from .._proofs.prover import Prover
from .arguments import check_writable, limit_of, read_position
from .output import AnyState, StatusLine, fields_of, print_json, print_solution, work_of

SECONDS_BETWEEN_LOG_LINES = 60
SECONDS_BETWEEN_EXPORTS = 300


def run(options: Namespace) -> int:
    state = read_position(options.position)
    if options.export:
        check_writable(options.export)
        if options.checkpoint and options.export.resolve() == options.checkpoint.resolve():
            raise ValueError("--export would overwrite the checkpoint; give it another file")
    known = [rows_for(state, path) for path in options.known or ()]
    solver = Solver(threads=options.workers or options.threads, memory=options.memory)
    with ExitStack() as stack:
        executor, workers = connect(options.scheduler, stack) if options.scheduler else (None, None)
        prover = Prover(solver._engine, state, options.checkpoint, needs_rows=bool(options.export))
        stack.enter_context(prover)
        for rows in known:
            prover.adopt(rows)
        watcher = Watcher(prover, stack.enter_context(StatusLine()), options.export)
        stack.callback(watcher.export)
        try:
            solution = prover.run(executor, limit_of(options), watcher, options.workers or workers)
        except (BrokenExecutor, CancelledError, RuntimeError) as error:
            raise OSError(f"the workers failed ({error!r}); the same command resumes") from None
    if options.json:
        print_json(**fields_of(solution))
    else:
        print_solution(solution)
        if solution.value is None:
            print(f"settled    {prover.describe_progress()}")
    return 0


def rows_for(state: AnyState, path: Path) -> list[Row]:
    rows = read_proof(path)
    if type(root := rows[0].state()) is not type(state) or (
        root._game.rules_of(root) != state._game.rules_of(state)
    ):
        raise ValueError(f"{path} is a proof under other rules: of {rows[0].position}")
    return rows


def connect(address: str, stack: ExitStack) -> tuple[Executor, int | None]:
    """A Dask cluster's executor, and how many threads it has."""
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("--scheduler needs Dask: pip install 'quartofour[dask]'") from None
    client = stack.enter_context(Client(address, timeout=10, set_as_default=False))
    return client.get_executor(pure=False), sum(client.nthreads().values()) or None


def proves_more(path: Path, prover: Prover) -> bool:
    """Whether the file is a proof with a leaf that an unfinished prover does not know."""
    if prover.tree.root.lowest == prover.tree.root.highest:
        return False
    try:
        leaves = [row for row in read_proof(path) if row.is_leaf] if path.is_file() else []
        return any(
            prover.tree.is_news(Finding(row.state().canonical(), row.lowest, row.highest))
            for row in leaves
        )
    except ProofError:
        return False


class Watcher:
    """Shows the progress, in a log too, and keeps the export fresh."""

    def __init__(self, prover: Prover, status: StatusLine, export_path: Path | None) -> None:
        self._prover, self._status, self._export_path = prover, status, export_path
        self._logged_at = self._exported_at = prover.seconds
        self._keeps_old_export = bool(export_path and proves_more(export_path, prover))

    def __call__(self, solution: Solution) -> None:
        text = (
            f"{solution.verdict}; settled {self._prover.describe_progress()}; "
            f"{work_of(solution.nodes, solution.seconds)}, "
            f"{solution.nodes / solution.seconds / 1e6:.1f}M/s"
        )
        self._status.show(text)
        if solution.seconds > self._logged_at + SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = solution.seconds
            if not self._status.is_visible:
                print(text, file=sys.stderr, flush=True)
        if solution.seconds > self._exported_at + SECONDS_BETWEEN_EXPORTS:
            self._exported_at = solution.seconds
            self.export()

    def export(self) -> None:
        path, tree = self._export_path, self._prover.tree
        if path and self._keeps_old_export and tree.root.lowest < tree.root.highest:
            new_path = path.with_name(f"new-{path.name}")
            self._status.clear()
            print(
                f"{path} holds other work (see --from), so this goes to {new_path}", file=sys.stderr
            )
            path = new_path
        if path:
            write_proof(path, tree.rows())
