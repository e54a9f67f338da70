"""One run of a proof, from the checks of its files to its last export.

A dry run only finds its size: the real nodes where they fit the limit, and otherwise a sample.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from .._kernels.search import NO_ACTION, Search
from .._model.limit import Limit
from .._model.solution import plain_fields
from .._model.state import AnyState
from .._parallel.workers import open_workers
from .._solving.sampling import PROBE_NODES, Lead, Probe, Sampler, probe, sampler_for
from .._solving.searcher import Searcher
from ..errors import ProofError
from .checkpoint import Checkpoint
from .export import Export, check_apart
from .files import ProofRow, read_proof
from .prover import ProofSolution, Prover
from .tree import Node, Tree

FIRST_SHARE = 0.05  # of the limit, or of the proof if that is less, for a first sample
PROOF_SHARE = 0.9  # of the rest of the limit, for a proof that seems to fit it


@dataclass(frozen=True)
class ProofSize:
    """What `Solver.proof_size` expects `prove` to take."""

    state: AnyState
    """The position that was asked about."""
    nodes: int
    """The expected nodes, or the real ones if the position was solved within the limit."""
    error: int
    """Their standard error, which is 0 for real nodes. A short sample tends to be too low."""
    core_seconds: float
    """The time that one core of this machine needs for them."""
    winner: int | None
    """The player whose win the figure assumes, or None where nothing is assumed."""

    def to_dict(self) -> dict[str, Any]:
        """As `prove --dry-run --json` prints it: plain data, with the position as its notation."""
        names = ("nodes", "error", "core_seconds", "winner")
        return {"position": self.state.notation()} | plain_fields(self, names)


def proof_size(prover: Prover, limit: Limit, seed: int | None, uses_book: bool) -> ProofSize:
    """The size of what the prover has left to do. Its searcher must be new, and have one thread."""
    state, searcher, nodes_before = prover.state, prover.searcher, prover.nodes
    if prover.tree.root.is_settled:
        return ProofSize(state, 0, 0, 0.0, None)
    can_draw = state._kernel.CAN_DRAW
    with Searcher(1, searcher.memory, False).search(limit) as search:
        value = state._book_value() if uses_book and not can_draw else None
        sampler = sampler_of(prover.tree, search, value, seed)
        if not can_draw:  # Quarto's proofs are short, and its samples poor
            sampler.sample(FIRST_SHARE, FIRST_SHARE * search.nodes_left)
        seconds, nodes = limit._seconds - search.seconds, limit._nodes - search.nodes
        if sampler.seconds <= seconds and sampler.nodes <= nodes:
            share = replace(limit, seconds=PROOF_SHARE * seconds, nodes=int(PROOF_SHARE * nodes))
            started = perf_counter()
            with open_workers(searcher, None) as workers:
                if prover.run(workers, share, None).value is not None:
                    real = prover.nodes - nodes_before
                    return ProofSize(state, real, 0, perf_counter() - started, None)
        tried = prover.nodes - nodes_before
        sampler.sample(most_nodes=nodes - tried)
    sides = 2 if can_draw else 1  # a draw takes one proof for each player, and they are alike
    return ProofSize(
        state,
        round(max(sides * sampler.nodes, tried, 1)),
        round(max(sides * sampler.error, 1)),
        sides * sampler.seconds,
        None if can_draw else sampler.winner,
    )


def sampler_of(tree: Tree, search: Search, value: int | None, seed: int | None) -> Sampler:
    """Its walks follow the tree's open moves, as far as the tree goes."""
    probes = {node.state: probe_of(node) for node in tree.open_splits() if not node.is_settled}
    root = tree.root.state
    first = probes.get(root) or probe(search, root, 1, PROBE_NODES)
    sampler = sampler_for(search, root, first, value, seed)
    sampler.probes |= probes
    return sampler


def probe_of(node: Node) -> Probe:
    actions = node.state._distinct_children()
    leads = [
        Lead(actions[child.state], None, child.proof_number, child.disproof_number)
        for child in node.children or ()
        if not child.is_settled
    ]
    return Probe(None, NO_ACTION, leads)


FileName = str | PathLike[str]

log = logging.getLogger("quartofour")


def prove(
    searcher: Searcher,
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
    prover = Prover(searcher, state, leaf_nodes)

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
            with open_workers(searcher, executor, workers) as team:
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
    searcher: Searcher,
    state: AnyState,
    checkpoint: FileName | None,
    known: FileName | Iterable[FileName],
    limit: Limit,
    seed: int | None,
) -> ProofSize:
    """It changes neither the searcher's table nor any file."""
    proofs, prover = read_known(state, known), Prover(Searcher(1, searcher.memory, False), state)
    if checkpoint is not None and Path(checkpoint).exists():
        with closing(Checkpoint(Path(checkpoint), state)) as opened:
            prover.replay(opened, needs_tree=bool(proofs))
    prover.adopt(proofs, limit)
    return proof_size(prover, limit, seed, searcher.book)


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
