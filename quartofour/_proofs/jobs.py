"""What a worker does in a proof: it answers a few questions, or finds that one must be split."""

from __future__ import annotations

from dataclasses import replace
from math import inf
from typing import NamedTuple
from zlib import crc32

from .._kernels.search import NO_ACTION, Search
from .._model.limit import Limit
from .._model.solution import bounds_by_answer
from .._model.state import AnyState
from .._solving.sampling import (
    PROBE_NODES,
    Lead,
    Probe,
    cheapest_win,
    probe,
    sampler_for,
    shares_of,
)
from .._solving.searcher import Searcher

BYTES_PER_NODE = 64  # so that a small leaf's table never fills
# The share of a position's size for the walks that measure it. Where the mover wins, a rough figure
# is enough, since the position after the chosen move is measured next.
SAMPLED_SHARE, SAMPLED_SHARE_IF_WON = 0.03, 0.005
# The share of a winner's size for choosing its move, and the range of nodes in which that pays.
CHOICE_SHARE, LEAST_CHOICE, MOST_CHOICE = 0.1, 5e5, 1e8


class Question(NamedTuple):
    """Can the mover reach the target value?"""

    state: AnyState
    target: int
    size: float  # the expected nodes, or 0 in a game without estimates
    is_sampled: bool = False  # the size is a share of a sampled one, and not only a network's guess


class Job(NamedTuple):
    """Questions about some moves of one position. One that would pass `most_nodes` is split."""

    questions: list[Question]
    most_nodes: float


class Finding(NamedTuple):
    """What has become known about a canonical position. It is one of three things:

    - Without `leads`, bounds that a search has proven, and the action that reaches the lower.
    - With `leads` and no bounds, a split. The leads' numbers are in nodes.
    - With no lead in `leads` and equal bounds, a value that follows from the position's children.
    """

    state: AnyState
    lowest: int = -1
    highest: int = 1
    action: int = NO_ACTION
    leads: list[Lead] | None = None

    @property
    def is_split(self) -> bool:
        return self.leads is not None and self.lowest < self.highest


class Outcome(NamedTuple):
    findings: list[Finding]
    nodes: int
    seconds: float


def run_job(searcher: Searcher, job: Job, limit: Limit) -> Outcome:
    """It leaves the other questions once one move succeeds, or once half of the job is spent."""
    findings = []
    with searcher.search(limit, book=False) as search:  # a proof rests on no book
        for question in job.questions:
            findings.append(finding := work_on(search, question, job.most_nodes))
            is_late = search.nodes > job.most_nodes / 2 or search.seconds > limit._seconds / 2
            if finding.highest < question.target or is_late or search.is_spent:
                break
        return Outcome(findings, search.nodes, search.seconds)


def run_small_job(leaf_nodes: int, searcher: Searcher, job: Job, limit: Limit) -> Outcome:
    """One question. A leaf must be small for a checker too, so nothing else may help its search."""
    limit = replace(limit, nodes=min(leaf_nodes, limit._nodes))
    fresh = Searcher(1, min(searcher.memory, BYTES_PER_NODE * leaf_nodes), False)
    [finding], nodes, seconds = run_job(fresh, Job(job.questions[:1], inf), limit)
    if finding.leads is not None or nodes > leaf_nodes:
        leads = [lead._replace(is_won=None) for lead in finding.leads or ()]
        finding = Finding(finding.state, action=finding.action, leads=leads)
    return Outcome([finding], nodes, seconds)


def work_on(search: Search, question: Question, most_nodes: float) -> Finding:
    """A position that might be too large is sampled first, so that little work is thrown away."""
    state, target, size, is_sampled = question
    if not size:
        return finding_of(question, probe(search, state, target, inf), 0)
    is_small = size <= most_nodes / 10
    found = probe(search, state, target, most_nodes / 4 if is_small else PROBE_NODES)
    if found.answer is None:
        prior = max(size, found.nodes) if is_sampled else inf
        size = sampled_size(search, state, found, prior, most_nodes / 5)
        # A split keeps the moves that are settled, and loses the work inside the move in hand.
        # Where the mover wins, that is nearly all the work, so such a position is split sooner.
        if size <= most_nodes / (3 if found.looks_won else 1) and not search.is_spent:
            found = probe(search, state, target, 2 * most_nodes)
        elif found.open_leads and found.looks_won and CHOICE_SHARE * size >= LEAST_CHOICE:
            nodes = min(CHOICE_SHARE * size, most_nodes, MOST_CHOICE)
            found, size = cheapest_win(search, state, found, size, nodes)
    return finding_of(question, found, max(size, found.nodes))


def sampled_size(
    search: Search, state: AnyState, found: Probe, prior: float, most_nodes: float
) -> float:
    sampler = sampler_for(search, state, found, seed=crc32(state._packed))
    return sampler.sample(
        SAMPLED_SHARE_IF_WON if found.looks_won else SAMPLED_SHARE, most_nodes, prior
    )


def finding_of(question: Question, found: Probe, size: float) -> Finding:
    state, target = question.state, question.target
    if found.answer is None:
        return Finding(state, action=found.action, leads=scaled_leads(found, size))
    bounds = bounds_by_answer(state, target, found.answer)
    return Finding(state, *bounds, found.action if found.answer else NO_ACTION)


def scaled_leads(found: Probe, size: float) -> list[Lead]:
    """The networks rank moves well, but may miss a size a thousandfold. So their numbers are scaled
    until the position's own comes to its sampled size."""
    moves = found.open_leads
    if found.looks_won:
        scales = [size / found.numbers[0]] * len(moves)
    else:
        shares = zip(shares_of(moves), moves, strict=True)
        scales = [size * share / lead.proof_number for share, lead in shares]
    return [lead for lead in found.leads if lead.is_won is not None] + [
        Lead(action, None, scale * proof_number, scale * disproof_number)
        for scale, (action, _, proof_number, disproof_number) in zip(scales, moves, strict=True)
    ]
