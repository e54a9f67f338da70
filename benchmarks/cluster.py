"""A simulation of `prove` on many workers, with the real coordinator, tree and checkpoint.

Only the searches are modelled, and they take no real time. Real random walks down the proof supply
its size, how that divides among the moves, and the error of sampling. Some of the winner's choices
fail. The clock runs while the coordinator works, and jumps to the next job's end while it waits.
"""

from __future__ import annotations

import heapq
import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from itertools import count
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple
from unittest.mock import patch

from quartofour import Four, Limit
from quartofour._parallel.workers import Workers
from quartofour._proofs import jobs, prover
from quartofour._proofs.checkpoint import Checkpoint
from quartofour._solving import sampling
from quartofour._solving.sampling import Lead, Probe
from quartofour._solving.searcher import Searcher

from .harness import command, option, positive

MODELLED = "probe", "sampled_size", "cheapest_win"  # the functions of a job that search
WRONG_CHOICES = 0.03  # the share of the winner's moves that look good, but lose
SPREAD = 0.7  # the standard deviation of a position's log cost, around the networks' estimate
CANDIDATES = 8  # how many of the winner's best-ranked moves may win
BLUNDER_NODES = 100  # the least cost of refuting any other move
KEPT_OF_A_SPLIT = 0.7  # the share of an interrupted search's nodes that went to finished moves
SECONDS_TO_SEND = 0.002  # what a job costs the coordinator in Dask's client


class Truth(NamedTuple):
    """A modelled position: its proof's size, its value, and the value that a search expects."""

    nodes: float
    is_won: bool
    looks_won: bool


class Truths:
    """The modelled positions. They lie on disk, so the memory measured is the coordinator's."""

    def __init__(self) -> None:
        self._rows = sqlite3.connect("")  # a temporary file
        self._rows.execute("CREATE TABLE truths (position PRIMARY KEY, nodes, is_won, looks_won)")

    def __getitem__(self, state: Four) -> Truth:
        found = self._rows.execute("SELECT * FROM truths WHERE position = ?", [state._packed])
        _, nodes, is_won, looks_won = found.fetchone()
        return Truth(nodes, bool(is_won), bool(looks_won))

    def setdefault(self, state: Four, truth: Truth) -> Truth:
        row = state._packed, *truth
        added = self._rows.execute("INSERT OR IGNORE INTO truths VALUES (?, ?, ?, ?)", row)
        return truth if added.rowcount else self[state]


class Meter:
    """Replaces a searcher and its search: it counts nodes against the limit, and does no work."""

    def __init__(self, speed: float, limit: Limit) -> None:
        self.nodes, self._speed = 0, speed
        self.most_nodes = min(limit._nodes, limit._seconds * speed)

    @property
    def seconds(self) -> float:
        return self.nodes / self._speed

    @property
    def is_spent(self) -> bool:
        return self.nodes >= int(self.most_nodes)

    def spend(self, nodes: float) -> int:
        self.nodes += (spent := int(min(nodes, self.most_nodes - self.nodes)))
        return spent

    @contextmanager
    def search(self, *_: object, **__: object) -> Iterator[Meter]:
        yield self


class Model:
    """Gives each position a value and a cost when its parent is split."""

    def __init__(self, start: Four, seconds: float) -> None:
        sampler = sampling.new_sampler(start, Limit(seconds=seconds))
        sampler.sample()
        self.start, self.nodes, self.speed = start, sampler.nodes, sampler.nodes / sampler.seconds
        self._is_won = sampler.winner == start.player
        self._errors = [sample / sampler.nodes for sample in sampler.samples]
        self._walk_nodes = seconds * self.speed / len(sampler.samples)
        self._shares, self._ratios = defaultdict(list), []
        for state, found in sampler.probes.items():
            if found.open_leads and state.player != sampler.winner:
                self._shares[state._most_moves_left].append(sampling.shares_of(found.open_leads))
            elif found.open_leads:
                numbers = sorted(lead.disproof_number for lead in found.open_leads)
                self._ratios.append([number / numbers[0] for number in numbers[:CANDIDATES]])

    def restart(self, seed: int) -> None:
        self._seed, self._random, self._truths = seed, Random(seed), Truths()
        root = Truth(self.nodes, self._is_won, self._is_won)
        self._truths.setdefault(self.start.canonical(), root)

    def run_job(self, job: jobs.Job, limit: Limit) -> jobs.Outcome:
        for question in job.questions:  # a move that was never a candidate loses
            self._truths.setdefault(
                question.state, Truth(max(question.size, BLUNDER_NODES), True, True)
            )
        return jobs.run_job(Meter(self.speed, limit), job, limit)

    def probe(self, meter: Meter, state: Four, target: int, nodes: float) -> Probe:
        truth = self._truths[state]
        if (spent := meter.spend(min(truth.nodes + 1, nodes))) >= truth.nodes:
            return Probe(truth.is_won, state._actions()[0] if truth.is_won else -1, [], spent)
        self._random.seed(b"%d" % self._seed + state._packed)  # so every run meets the same tree
        children = list(state._distinct_children().items())
        self._random.shuffle(children)
        if truth.looks_won:
            return Probe(None, -1, self._choices(children, truth.nodes), spent)
        return Probe(None, -1, self._replies(state, children, truth, spent), spent)

    def sampled_size(
        self, meter: Meter, state: Four, found: Probe, prior: float, most_nodes: float
    ) -> float:
        nodes = self._truths[state].nodes
        share = jobs.SAMPLED_SHARE_IF_WON if found.looks_won else jobs.SAMPLED_SHARE
        walks = 1 + int(min(share * nodes, most_nodes) / self._walk_nodes)
        meter.spend(walks * self._walk_nodes)
        errors = self._random.choices(self._errors, k=min(walks, len(self._errors)))
        priors = [] if prior == inf else [prior] * sampling.WALKS_OF_A_PRIOR
        return fmean([nodes * error for error in errors] + priors)

    def cheapest_win(
        self, meter: Meter, state: Four, found: Probe, size: float, nodes: float
    ) -> tuple[Probe, float]:
        """The choice takes its time, but is not credited with a cheaper proof."""
        meter.spend(nodes)
        return found, size

    def _noise(self) -> float:
        return self._random.lognormvariate(-(SPREAD**2) / 2, SPREAD)

    def _choices(self, children: list[tuple[Four, int]], nodes: float) -> list[Lead]:
        ratios = self._random.choice(self._ratios)[: len(children)]
        for index, ((child, _), ratio) in enumerate(zip(children, ratios, strict=False)):
            fails = index < len(ratios) - 1 and self._random.random() < WRONG_CHOICES
            self._truths.setdefault(child, Truth(nodes * ratio * self._noise(), fails, False))
        numbers = [(1000, ratio) for ratio in ratios] + [(1, 1000)] * len(children)
        return [
            Lead(action, None, *two) for (_, action), two in zip(children, numbers, strict=False)
        ]

    def _replies(
        self, state: Four, children: list[tuple[Four, int]], truth: Truth, spent: float
    ) -> list[Lead]:
        depth = min(self._shares, key=lambda left: abs(left - state._most_moves_left))
        shares = sorted(self._random.choice(self._shares[depth])[: len(children)], reverse=True)
        costs = [share * self._noise() for share in shares]
        [escape] = self._random.choices(range(len(shares)), shares) if truth.is_won else [None]
        leads, scale, kept = [], truth.nodes / sum(costs), KEPT_OF_A_SPLIT * spent
        for index, ((child, action), share) in enumerate(zip(children, shares, strict=False)):
            own = Truth(scale * costs[index], True, True)
            own = self._truths.setdefault(
                child, Truth(truth.nodes, False, False) if index == escape else own
            )
            kept -= own.nodes
            is_settled = kept > 0 and own.is_won and index < len(shares) - 1
            number = share ** (1 / sampling.EVENNESS)
            leads.append(Lead(action, is_settled or None, 1e9 * number, 1e12))
        return leads


class Cluster(Workers):
    """Workers on a simulated clock. A job is modelled at once, and delivered when it would end."""

    def __init__(self, model: Model, size: int) -> None:
        super().__init__()
        self._model, self._size, self._numbers = model, size, count()
        self._ends: list[tuple[float, int, Future[Any], bytes]] = []
        self._offset = -perf_counter()
        self.waited, self.jobs, self.longest = 0.0, 0, 0.0

    @property
    def count(self) -> int:
        return self._size

    def now(self) -> float:
        return self._offset + perf_counter()

    def sleep(self, seconds: float) -> None:
        self._offset, self.waited = self._offset + seconds, self.waited + seconds

    def submit(self, work: Any, item: Any, limit: Any) -> Future[Any]:
        pickle.dumps(item)
        started, future = perf_counter(), Future()
        outcome = self._model.run_job(item, limit)
        sent = pickle.dumps(outcome)
        self._offset += SECONDS_TO_SEND - (perf_counter() - started)
        heapq.heappush(
            self._ends, (self.now() + outcome.seconds, next(self._numbers), future, sent)
        )
        self._stoppers[future] = future.cancel
        self.jobs, self.longest = self.jobs + 1, max(self.longest, outcome.seconds)
        return future

    def wait(self, futures: Iterable[Future[Any]]) -> set[Future[Any]]:
        done: set[Future[Any]] = set()
        while self._ends and (not done or self._ends[0][0] <= self.now()):
            end, _, future, sent = heapq.heappop(self._ends)
            if not future.cancelled():
                self.sleep(max(end - self.now(), 0))
                future.set_result(pickle.loads(sent))
                done.add(future)
        return done


def simulate(model: Model, workers: int, seed: int, path: Path) -> str:
    import resource  # Windows lacks it

    model.restart(seed)
    searcher, cluster = Searcher(1, 2**20, False), Cluster(model, workers)
    with (
        patch.multiple(jobs, **{name: getattr(model, name) for name in MODELLED}),
        patch.multiple(prover, perf_counter=cluster.now, sleep=cluster.sleep),
        closing(Checkpoint(path, model.start)) as checkpoint,
    ):
        proof = prover.Prover(searcher, model.start)
        proof.keep_work_in(checkpoint)
        nodes, seconds = proof.run(cluster, Limit(seconds=1e300), None).nodes, cluster.now()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    proof, started = prover.Prover(searcher, model.start), perf_counter()
    with closing(Checkpoint(path, model.start)) as checkpoint:
        proof.replay(checkpoint, needs_tree=True)
    resuming = perf_counter() - started
    return (
        f"{workers:,} workers: {seconds:.3g} s, {nodes:.2g} nodes, "
        f"{cluster.jobs:,} jobs of at most {cluster.longest:.3g} s, "
        f"{sum(1 for _ in proof.tree.rows()):,} rows; the coordinator is "
        f"{1 - cluster.waited / seconds:.1%} busy, takes under {memory:,} MiB, and resumes its "
        f"{path.stat().st_size >> 20:,} MiB in {resuming:.1f} s"
    )


@command(
    option("position", type=Four.parse),
    option("workers", type=positive, nargs="+", help="one simulation for each number"),
    option("--seconds", type=float, default=20, help="of real walks"),
    option("--seed", type=int, default=1),
)
def cluster(position: Four, workers: list[int], seconds: float, seed: int) -> None:
    """Simulate a proof of FOUR on many workers, with the real coordinator."""
    model = Model(position, seconds)
    print(f"sampled: {model.nodes:.2g} nodes, at {model.speed:,.0f} a second")
    for size in workers:
        with TemporaryDirectory() as folder:
            print(simulate(model, size, seed, Path(folder, "proof.db")))
