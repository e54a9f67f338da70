"""Tells when a search would take too long to wait for, from a few samples of its size."""

from __future__ import annotations

import logging
from functools import lru_cache

from .._kernels.search import Search, Table
from .._model.limit import Limit
from .._model.state import AnyState
from .._model.words import duration
from .sampling import PROBE_NODES, Sampler, probe, sampler_for

LONG_SECONDS = 3600
DISTANCE_COST = 20  # times that of the value, in good play of FOUR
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
