"""The size of a proof, by Knuth's method of random walks.

A walk goes down the proof. The winner takes the move that looks cheapest. The loser takes a random
move, a costly one more often, and the walk's weight is divided by that move's chance. The first
small position is solved, and its nodes times the weight are one sample of the proof's nodes.

That leaves out what the winner's wrong choices cost, and what transpositions save. The samples have
a long tail, so the mean of a few is mostly too low.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from .._kernels.search import Search
from .._model.questions import plies_for
from .._model.state import AnyState

PROBE_NODES = 1000  # enough for a search to judge every move
SMALL_WORK = 3e5  # a position is solved if the networks expect less work, in their own unit,
LEAF_NODES = 3_000_000  # and if it then takes at most so many nodes
EVENNESS = 0.8  # real costs differ less than expected ones: by about this power
WALKS_OF_A_PRIOR = 2  # an earlier estimate weighs as much as so many samples
MOST_PROBES_KEPT = 2000


class Lead(NamedTuple):
    """What an unfinished search knew about the position after one move, for its player to move.

    The proof and disproof numbers estimate the work of showing that this player wins, or loses.
    """

    action: int
    is_won: bool | None
    proof_number: float
    disproof_number: float


class Probe(NamedTuple):
    """A search of one question. If a limit ends it, there is no answer, but there may be leads."""

    answer: bool | None
    action: int
    leads: list[Lead]
    nodes: int = 0
    seconds: float = 0

    @property
    def open_leads(self) -> list[Lead]:
        return [lead for lead in self.leads if lead.is_won is None]

    @property
    def numbers(self) -> tuple[float, float]:
        """The position's own proof and disproof numbers."""
        moves = self.open_leads
        least = min((lead.disproof_number for lead in moves), default=inf)
        return least, sum(lead.proof_number for lead in moves)

    @property
    def looks_won(self) -> bool:
        proof, disproof = self.numbers
        return proof <= disproof


def probe(search: Search, state: AnyState, target: int, nodes: float) -> Probe:
    """Ask whether the mover reaches the target value, for at most so many nodes."""
    nodes_before, started = search.nodes, search.seconds
    search.allow(nodes)
    answer, action = state._kernel.answer(search, state._packed, plies_for(target))
    search.allow()
    leads = [] if answer is not None else [Lead(*lead) for lead in state._leads(search)]
    if answer is None and state._nodes_to_prove() == inf:  # the search takes no empty board
        leads = [first_lead(search, *child) for child in state._distinct_children().items()]
    return Probe(answer, action, leads, search.nodes - nodes_before, search.seconds - started)


def first_lead(search: Search, child: AnyState, action: int) -> Lead:
    found, expected = probe(search, child, 1, PROBE_NODES), child._nodes_to_prove() or 1
    is_judged = 0 < found.numbers[1] < inf
    return Lead(action, found.answer, *(found.numbers if is_judged else (expected, expected)))


def shares_of(leads: Iterable[Lead]) -> list[float]:
    """How the work of refuting these moves is expected to divide among them."""
    odds = [max(min(lead.proof_number, 3 * lead.disproof_number), 1) ** EVENNESS for lead in leads]
    total = sum(odds)
    return [each / total for each in odds]


class Sampler:
    """Walks down the proof that `winner` does not lose `root`, within the search's limit."""

    def __init__(self, search: Search, root: AnyState, winner: int, random: Random) -> None:
        self._search, self._root, self.winner, self._random = search, root, winner, random
        self.probes: dict[AnyState, Probe] = {}
        self.samples: list[float] = []
        self._seconds: list[float] = []
        self._guess = 0.0  # from a walk that the limit cut short

    @property
    def nodes(self) -> float:
        return fmean(self.samples) if self.samples else self._guess

    @property
    def error(self) -> float:
        count = len(self.samples)
        return stdev(self.samples) / sqrt(count) if count > 1 else self.nodes

    @property
    def seconds(self) -> float:
        if self._seconds:
            return fmean(self._seconds)
        return self._guess * self._search.seconds / max(self._search.nodes, 1)

    def sample(self, share: float = inf, most_nodes: float = inf, prior: float = inf) -> float:
        """The estimate, after walks that have cost this share of it, or so many nodes."""
        search, started = self._search, self._search.nodes
        total, count = (0.0, 0) if prior == inf else (WALKS_OF_A_PRIOR * prior, WALKS_OF_A_PRIOR)
        while True:
            nodes_before = search.nodes
            if self._walk():
                total, count = total + self.samples[-1], count + 1
            estimate = total / count if count else self._guess
            # In a small proof every walk soon meets only positions that are solved already.
            is_exhausted = search.nodes == nodes_before and len(self.samples) > MOST_PROBES_KEPT
            is_enough = search.nodes - started >= min(share * estimate, most_nodes)
            if is_enough or is_exhausted or search.is_spent:
                return estimate

    def _walk(self) -> bool:
        """Returns whether the walk reached its end, and so gave a sample."""
        state, weight = self._root, 1.0
        while (found := self._probe(state)).answer is None:
            moves = found.open_leads or even_leads(state, found)
            if state.player == self.winner:
                lead = min(moves, key=lambda lead: lead.disproof_number)
            else:
                shares = shares_of(moves)
                [index] = self._random.choices(range(len(moves)), shares)
                lead, weight = moves[index], weight / shares[index]
            state = state._after(lead.action)
            if self._search.is_spent:
                self._guess = weight * (state._nodes_to_prove() or max(found.nodes, 1))
                return False
        self.samples.append(weight * found.nodes)
        self._seconds.append(weight * found.seconds)
        return True

    def _probe(self, state: AnyState) -> Probe:
        if state.is_over:
            return Probe(False, -1, [])
        if found := self.probes.get(state):
            return found
        target = 0 if state.player == self.winner else 1
        found = probe(self._search, state, target, PROBE_NODES)
        if found.answer is None and (not found.leads or found.numbers[target] < SMALL_WORK):
            first, found = found, probe(self._search, state, target, LEAF_NODES)
            work = first.nodes + found.nodes, first.seconds + found.seconds
            found = Probe(found.answer, found.action, found.leads, *work)
        if len(self.probes) < MOST_PROBES_KEPT:
            self.probes[state] = found
        return found


def even_leads(state: AnyState, found: Probe) -> list[Lead]:
    """For a search that gives no leads, as Quarto's: all moves cost alike, and it guesses one."""
    actions = state._distinct_children().values()
    return [Lead(action, None, 1, 1 if action == found.action else 2) for action in actions]


def sampler_for(
    search: Search, state: AnyState, found: Probe, value: int | None = None, seed: int | None = 0
) -> Sampler:
    """From a first probe. Without a known value, it assumes the winner that the probe favours."""
    is_won = found.looks_won if value is None else value > 0
    sampler = Sampler(search, state, state.player ^ (not is_won), Random(seed))
    sampler.probes[state] = found
    return sampler
