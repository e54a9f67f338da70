"""One run of a proof, from the checks of its files to its last export."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path

from .._model.limit import Limit
from .._model.state import AnyState
from .._parallel.workers import open_workers
from .._solving.engine import Engine
from ..errors import ProofError
from .checkpoint import Checkpoint
from .export import Export, check_apart
from .files import ProofRow, read_proof
from .prover import ProofSolution, Prover
from .size import ProofSize, proof_size

FileName = str | PathLike[str]

log = logging.getLogger("quartofour")


def prove(
    engine: Engine,
    state: AnyState,
    *,
    executor: Executor | None,
    checkpoint: FileName | None,
    limit: Limit | None,
    progress: Callable[[ProofSolution], object] | None,
    export: FileName | None,
    known: FileName | Iterable[FileName],
    workers: int | None,
    leaf_nodes: int | None,
) -> ProofSolution:
    if export is not None and checkpoint is not None:
        check_apart(Path(export), Path(checkpoint))
    output = None if export is None else Export(Path(export))
    proofs, limit = read_known(state, known), limit or Limit()
    prover = Prover(engine, state, leaf_nodes)

    def report(solution: ProofSolution) -> None:
        if progress:
            progress(solution)
        if output:
            output.refresh(prover.tree)

    with ExitStack() as stack:
        if checkpoint is not None:
            opened = stack.enter_context(closing(Checkpoint(Path(checkpoint), state)))
            prover.replay(opened, needs_tree=bool(output or proofs))
            prover.keep_work_in(opened)
        prover.adopt(proofs, limit)
        try:
            with open_workers(engine, executor, workers) as team:
                solution = prover.run(team, limit, report if progress or output else None)
        except ProofError:  # nothing that rests on a false leaf is worth an export
            raise
        except BaseException:
            export_after_failure(output, prover)
            raise
    if output:
        try:
            if progress:  # so that the caller has the result even if the export fails
                progress(solution)
        finally:
            output.write(prover.tree)
    return solution


def dry_run(
    engine: Engine,
    state: AnyState,
    checkpoint: FileName | None,
    known: FileName | Iterable[FileName],
    limit: Limit,
    seed: int | None,
) -> ProofSize:
    """It changes neither the engine's table nor any file."""
    proofs, prover = read_known(state, known), Prover(Engine(1, engine.memory, False), state)
    if checkpoint is not None and Path(checkpoint).exists():
        with closing(Checkpoint(Path(checkpoint), state)) as opened:
            prover.replay(opened, needs_tree=bool(proofs))
    prover.adopt(proofs, limit)
    return proof_size(prover, limit, seed, engine.book)


def export_after_failure(output: Export | None, prover: Prover) -> None:
    """A second failure must not hide the first."""
    try:
        if output:
            output.write(prover.tree)
    except OSError as error:
        log.warning("%s", error)


def read_known(state: AnyState, known: FileName | Iterable[FileName]) -> dict[str, list[ProofRow]]:
    names = [known] if isinstance(known, str | PathLike) else known
    return {str(name): rows_for(state, Path(name)) for name in names}


def rows_for(state: AnyState, path: Path) -> list[ProofRow]:
    rows = read_proof(path)
    if rows[0].state._rules != state._rules:
        raise ProofError(f"{path} is a proof under other rules: of {rows[0].state.notation()}")
    return rows
