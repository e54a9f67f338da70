"""What a proof will cost: its real nodes where it fits the limit, and otherwise a sample."""

from __future__ import annotations

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from .._kernels.search import NO_ACTION, Search
from .._model.limit import Limit
from .._model.solution import plain_fields
from .._model.state import AnyState
from .._parallel.workers import open_workers
from .._solving.engine import Engine
from .._solving.sampling import PROBE_NODES, Lead, Probe, Sampler, probe, sampler_for
from .prover import Prover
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
    """The size of what the prover has left to do. Its engine must be new, and have one thread."""
    state, engine, nodes_before = prover.state, prover.engine, prover.nodes
    if prover.tree.root.is_settled:
        return ProofSize(state, 0, 0, 0.0, None)
    can_draw = state._kernel.CAN_DRAW
    with Engine(1, engine.memory, False).search(limit) as search:
        value = state._book_value() if uses_book and not can_draw else None
        sampler = sampler_of(prover.tree, search, value, seed)
        if not can_draw:  # Quarto's proofs are short, and its samples poor
            sampler.sample(FIRST_SHARE, FIRST_SHARE * search.nodes_left)
        seconds, nodes = limit._seconds - search.seconds, limit._nodes - search.nodes
        if sampler.seconds <= seconds and sampler.nodes <= nodes:
            share = replace(limit, seconds=PROOF_SHARE * seconds, nodes=int(PROOF_SHARE * nodes))
            started = perf_counter()
            with open_workers(engine, None) as workers:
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
