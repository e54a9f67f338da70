"""The size of a proof, by Knuth's method of random walks, and the warnings that rest on it.

A walk goes down the proof. The winner takes the move that looks cheapest. The loser takes a random
move, a costly one more often, and the walk's weight is divided by that move's chance. The first
small position is solved, and its nodes times the weight are one sample of the proof's nodes.

That leaves out what the winner's wrong choices cost, and what transpositions save. The samples have
a long tail, so the mean of a few is mostly too low.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable
from functools import lru_cache
from heapq import nsmallest
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from .._kernels.search import Search, Table
from .._model.limit import Limit
from .._model.solution import plies_for
from .._model.state import AnyState
from .._model.words import duration

PROBE_NODES = 1000  # enough for a search to judge every move
SMALL_WORK = 3e5  # a position is solved if the networks expect less work, in their own unit,
LEAF_NODES = 3_000_000  # and if it then takes at most so many nodes
EVENNESS = 0.8  # real costs differ less than expected ones: by about this power
WALKS_OF_A_PRIOR = 2  # an earlier estimate weighs as much as so many samples
MOST_PROBES_KEPT = 2000
MOST_IDLE_WALKS = 2000  # a small proof soon has so many walks that search nothing new


class Lead(NamedTuple):
    """What an unfinished search knew about the position after one move, for its player to move.

    The proof and disproof numbers estimate the work of showing that this player wins, or loses.
    """

    action: int
    is_won: bool | None
    proof_number: float
    disproof_number: float

    @property
    def chance(self) -> float:
        """Roughly, that the move wins. Each number is about its work over its chance squared."""
        return 1 / (1 + sqrt(self.disproof_number / self.proof_number))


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
        self.lost_walks = 0  # those that end in a position which the winner loses
        self._idle_walks = 0  # those that meet only positions which are solved already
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
            self._idle_walks += search.nodes == nodes_before
            is_exhausted = self._idle_walks > MOST_IDLE_WALKS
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
        self.lost_walks += found.answer != (state.player == self.winner)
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


CANDIDATES = 12  # of the moves that the networks find cheapest and safest
RISK = 30  # each 1% of a move's walks that the mover loses adds so many percent to its size
MARGIN = 1.5  # the other moves count as at least so many times as costly as the chosen one


def cheapest_win(
    search: Search, state: AnyState, found: Probe, size: float, nodes: float
) -> tuple[Probe, float]:
    """Sample the proofs after a winner's best moves, for about so many nodes in all.

    This is sequential halving: each round shares its nodes evenly, and drops the costlier half.
    Even a losing move beats most random replies, so the networks' doubts count as well.
    Returns the probe with the cheapest move as its guess, and that move's size in place of `size`.
    """
    leads = nsmallest(CANDIDATES, found.open_leads, lambda x: x.disproof_number / x.chance**2)
    samplers = {
        lead: Sampler(search, state._after(lead.action), state.player, Random(lead.action))
        for lead in leads
    }

    def risky_size(lead: Lead) -> float:
        sampler, walks = samplers[lead], len(samplers[lead].samples)
        if not walks:
            return inf
        return sampler.nodes * (1 + RISK * sampler.lost_walks / walks) / lead.chance**2

    for _ in range(rounds := (len(leads) - 1).bit_length()):
        for lead in leads:
            samplers[lead].sample(most_nodes=nodes / rounds / len(leads))
        leads = sorted(leads, key=risky_size)[: (len(leads) + 1) // 2]
    if not samplers[best := leads[0]].samples:
        return found, size
    favoured = best._replace(disproof_number=found.numbers[0] / MARGIN)
    leads = [favoured if lead == best else lead for lead in found.leads]
    return found._replace(action=best.action, leads=leads), max(samplers[best].nodes, 1)


LONG_SECONDS = 3600
DISTANCE_COST = 8  # times that of the value: the geometric mean in good play of FOUR with 12 placed
LEAST_NODES_SAMPLED = 1e6  # as the evaluation expects them; a smaller search is never long
MOST_SECONDS, SHARE = 4, 0.002  # for the sampling before a warning; the share is of the search
MEMORY = 2**25
# A distance counts as out of reach if a short sample puts its value above so many nodes. Such a
# sample is often several times too low, and an opening's distance is costlier than most.
FAR_NODES, NODES_TO_TELL = 2e7, 150_000

log = logging.getLogger("quartofour")


def warn_of(seconds: float, work: str, remedy: str = "--seconds, or a Limit in Python,") -> None:
    log.warning("%s may take %s; %s ends it sooner", work, duration(seconds), remedy)


def warn_if_long(
    state: AnyState, threads: int, limit: Limit | None, distance: bool, every_move: bool = False
) -> None:
    """For `Search.on_slow`. Of the limit, only its `stop` is used."""
    if state.is_over or (state._nodes_to_prove() or 0) < LEAST_NODES_SAMPLED / DISTANCE_COST:
        return
    sampler = new_sampler(state, Limit(seconds=MOST_SECONDS, stop=limit.stop if limit else None))
    # Where the mover loses, the value's proof covers every move already.
    times = len(state._distinct_children()) if every_move and sampler.winner == state.player else 1
    sampler.sample(SHARE * times * (DISTANCE_COST if distance else 1))
    seconds = times * sampler.seconds / threads
    what = f"the value{'s of the moves' * every_move} of {state.notation()!r}"
    if seconds > LONG_SECONDS:
        warn_of(seconds, what)
    elif distance and DISTANCE_COST * seconds > LONG_SECONDS:
        warn_of(DISTANCE_COST * seconds, what.replace("value", "distance", 1))


def is_distance_out_of_reach(state: AnyState) -> bool:
    """Whether only a book makes the value quick, so that nobody would wait for the distance."""
    if (state._nodes_to_prove() or 0) < LEAST_NODES_SAMPLED or state._book_value() is None:
        return False
    return is_far(state.canonical())


@lru_cache(1024)
def is_far(state: AnyState) -> bool:
    """Seeded and limited in nodes, so that every run decides alike."""
    return new_sampler(state, Limit(nodes=NODES_TO_TELL)).sample() > FAR_NODES


def new_sampler(state: AnyState, limit: Limit) -> Sampler:
    search = Search(Table(MEMORY), 1)
    search.begin(limit)
    return sampler_for(search, state, probe(search, state, 1, PROBE_NODES), state._book_value())
