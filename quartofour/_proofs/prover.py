"""Hands a proof's jobs to workers, and keeps what they find."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from math import inf, sqrt
from time import perf_counter, sleep
from typing import NamedTuple

from .._kernels.search import NO_ACTION, SECONDS_BETWEEN_REPORTS
from .._model.limit import Limit, is_stopped
from .._model.solution import Solution, tightened, value_of
from .._model.state import AnyState
from .._parallel.workers import Workers
from .._solving.sampling import LONG_SECONDS, PROBE_NODES, Lead, probe, warn_of
from .._solving.searcher import Searcher
from ..errors import ProofError, WorkerError
from .checkpoint import Checkpoint
from .files import ProofRow
from .jobs import (
    Finding,
    Job,
    Outcome,
    Question,
    run_job,
    run_small_job,
    sampled_size,
    scaled_leads,
)
from .tree import Node, Tree

# A job may take these seconds, or this share of the whole proof if that is more. The share leaves
# room for an estimate that is too high, below a promise of a ten-thousandth.
JOB_SECONDS, JOB_SHARE = 10.0, 0.75e-4
FIRST_JOB_SECONDS = 7.0  # it finds the size, and a warning should follow within ten seconds
JOBS_PER_WORKER = 4  # as the end nears, jobs shrink so that so many are left for each worker,
SECONDS_PER_WORKER = 0.02  # but not below this times the workers, or the coordinator falls behind
MANY_JOBS = 32  # with so many running, several are collected at a time
TRUSTED_SHARE = 0.02  # finished jobs correct the estimate once they outweigh this share of it
MOST_ATTEMPTS = 3
LEVELS_SHOWN = 4


@dataclass(frozen=True)
class ProofSolution(Solution):
    """A solution that also says how far its proof has come."""

    settled: tuple[tuple[int, int], ...] = ()
    """How many distinct moves are settled, and of how many. The first pair is for the root, and
    each later one is a level further down the line that is being worked on."""
    nodes_left: int | None = None
    """The nodes that the rest is expected to take. It is None until a position of FOUR has been
    sampled, and in Quarto until the end."""
    seconds_left: float | None = None
    """The time that those take the present workers."""

    def __post_init__(self) -> None:
        if self.value is not None:
            object.__setattr__(self, "estimate", self.value)


class Running(NamedTuple):
    """A job's questions, as the tree knows them."""

    nodes: list[Node]
    target: int


class Prover:
    def __init__(self, searcher: Searcher, state: AnyState, leaf_nodes: int | None = None) -> None:
        self.searcher, self.state, self.tree = searcher, state, Tree(state)
        self.nodes, self._earlier_seconds, self._started = 0, 0.0, perf_counter()
        self._leaf_nodes = leaf_nodes
        self._checkpoint: Checkpoint | None = None
        self._running: dict[Future[Outcome], Running] = {}
        self._taken: set[Node] = set()
        self._failures: Counter[Node] = Counter()
        self._job_nodes, self._job_seconds = 1e5, 0.1  # of this run, after a guess at the speed
        self._expected_nodes = self._real_nodes = 0.0  # of the jobs that answered their questions
        self._worker_count = 1

    @property
    def seconds(self) -> float:
        """Earlier runs on the checkpoint included."""
        return self._earlier_seconds + perf_counter() - self._started

    @cached_property
    def _estimate(self) -> float | None:
        estimator = self.state._estimator(for_every_move=False)
        return None if estimator is None else max(estimator.estimates().values())

    @property
    def _speed(self) -> float:
        """One worker's nodes a second."""
        return self._job_nodes / self._job_seconds

    @property
    def _nodes_left(self) -> float | None:
        """The tree's estimate, corrected by how far it was off for the finished jobs.

        The correction goes only halfway, since early jobs also pay for filling the table.
        """
        root = self.tree.root
        if root.is_settled or not (root.children and root.size):
            return 0 if root.is_settled else None
        prior = TRUSTED_SHARE * root.size
        return root.size * sqrt((prior + self._real_nodes) / (prior + self._expected_nodes))

    def replay(self, checkpoint: Checkpoint, *, needs_tree: bool) -> None:
        checkpoint.replay(self.tree.relearn, self.tree.update, is_value_enough=not needs_tree)
        self.nodes, self._earlier_seconds = checkpoint.nodes, checkpoint.seconds
        self._started = perf_counter()

    def keep_work_in(self, checkpoint: Checkpoint) -> None:
        checkpoint.prepare(is_needed=not self.tree.root.is_settled)
        self._checkpoint = checkpoint

    def adopt(self, proofs: dict[str, list[ProofRow]], limit: Limit) -> None:
        """Take the leaves of these files as known. One contradiction, and none of them is kept."""
        findings: list[Finding] = []
        for name, rows in proofs.items():
            try:
                findings += self._learn_rows(rows, limit)
                self.tree.check_root()
            except ProofError as error:
                raise ProofError(f"{name} does not hold: {error}") from None
        self._store([f for f in findings if not f.is_split or self.tree.is_split(f.state)])

    def run(
        self, workers: Workers, limit: Limit, progress: Callable[[ProofSolution], object] | None
    ) -> ProofSolution:
        self._started = report_at = perf_counter()
        deadline, most_nodes = self._started + limit._seconds, self.nodes + limit._nodes
        may_warn, busy_since = limit.seconds is None and limit.nodes is None, self._started
        try:
            while not self.tree.root.is_settled and not is_stopped(limit):
                seconds, nodes = deadline - perf_counter(), most_nodes - self.nodes
                if nodes > 0:
                    self._fill(workers, limit, deadline, nodes)
                if not self._running or seconds < -SECONDS_BETWEEN_REPORTS:
                    break
                if len(self._running) >= MANY_JOBS:  # each round takes time, however few it ends
                    sleep(min(2 * (perf_counter() - busy_since), SECONDS_BETWEEN_REPORTS))
                done, busy_since = workers.wait(self._running), perf_counter()
                if done:
                    self._collect(workers, done)
                    self._cancel(workers, self.tree.waits_for())
                if may_warn and (left := self._seconds_left()) and left > LONG_SECONDS:
                    warn_of(left, f"the proof of {self.state.notation()!r}")
                    may_warn = False
                if progress and perf_counter() >= report_at + SECONDS_BETWEEN_REPORTS:
                    progress(self._solution())
                    report_at = perf_counter()
        finally:
            finished = [future for future in self._running if has_succeeded(future)]
            self._collect(workers, finished)
            self._cancel(workers, lambda node, target: False)
        seconds, nodes = max(deadline - perf_counter(), 0), max(most_nodes - self.nodes, 0)
        guess = self._find_move(Limit(seconds=seconds, nodes=nodes, stop=limit.stop))
        self._keep_verdict()
        return self._solution(guess)

    def _learn_rows(self, rows: list[ProofRow], limit: Limit) -> list[Finding]:
        """What was news. Inner rows only say where to split, since their bounds follow."""
        root, states = self.tree.root.state, [row.state.canonical() for row in rows]
        if root not in states and root._distinct_children().keys() & states:
            rows, states = [ProofRow(root, -1, 1, is_leaf=False), *rows], [root, *states]
        news, kept = [], set(states)
        for row, state in zip(reversed(rows), reversed(states), strict=True):  # children first
            known = self.tree.fact_of(state)
            if row.is_leaf:
                finding = Finding(state, *tightened(state, (row.lowest, row.highest)))
                if finding.lowest > finding.highest:
                    raise ProofError(f"{row} claims a draw, which this game does not have")
            elif known.is_leaf and known.lowest < known.highest:
                is_open = row.lowest < row.highest
                if is_open and state != root and kept.isdisjoint(state._distinct_children()):
                    kept.discard(state)
                    continue  # it holds no work, and the job that splits it will choose a move
                is_sampled = is_open and not is_stopped(limit)
                finding = Finding(state, leads=self._sampled_leads(state) if is_sampled else [])
            else:
                continue
            if self.tree.is_news(finding):
                news.append(finding)
            self.tree.learn(finding)
            if finding.is_split:
                self.tree.update()
        self.tree.update()
        return news

    def _sampled_leads(self, state: AnyState) -> list[Lead]:
        """A proof file holds no estimates, so those of its open rows are made again."""
        if not state._HAS_LONG_SEARCHES:
            return []
        limit = Limit(seconds=SECONDS_BETWEEN_REPORTS)
        with self.searcher.one_thread().search(limit, book=False) as search:
            found = probe(search, state, 1, PROBE_NODES)
            return scaled_leads(found, sampled_size(search, state, found, inf, inf))

    def _seconds_left(self) -> float | None:
        left = self._nodes_left
        return None if left is None else left / self._speed / self._worker_count

    def _job_size(self) -> tuple[float, float]:
        """The nodes that a job should take, and the seconds that it may."""
        left, count = self._nodes_left or 0, self._worker_count
        seconds = max(JOB_SECONDS, JOB_SHARE * (self.nodes + left) / self._speed)
        if not self.tree.root.children:
            seconds = FIRST_JOB_SECONDS
        nodes = 0.75 * seconds * self._speed
        if count > 1:
            shared = (left or self.tree.root.size) / (JOBS_PER_WORKER * count)
            nodes = min(nodes, max(shared, SECONDS_PER_WORKER * count * self._speed))
        return nodes, seconds

    def _fill(self, workers: Workers, limit: Limit, deadline: float, nodes: int) -> None:
        """Give each idle worker a job."""
        count = self._worker_count = workers.count
        most_nodes, most_seconds = self._job_size()
        work = run_job if self._leaf_nodes is None else partial(run_small_job, self._leaf_nodes)
        groups = self.tree.open_groups(self._taken, most_nodes / 2 if work is run_job else 0)
        for group, target in islice(groups, max(count - len(self._running), 0)):
            seconds = min(most_seconds, deadline - perf_counter())
            if seconds <= 0 or is_stopped(limit):
                return
            questions = [Question(n.state, target, n.size, bool(n.parents)) for n in group]
            most = Limit(seconds=seconds, nodes=-(-nodes // count))
            future = workers.submit(work, Job(questions, most_nodes), most)
            self._running[future] = Running(group, target)
            self._taken.update(group)

    def _release(self, future: Future[Outcome]) -> Running:
        job = self._running.pop(future)
        self._taken.difference_update(job.nodes)
        return job

    def _collect(self, workers: Workers, done: Iterable[Future[Outcome]]) -> None:
        findings = []
        try:
            for future in done:
                asked = self._release(future).nodes
                try:
                    outcome = workers.result(future)
                except WorkerError:
                    raise
                except Exception:
                    self._failures[asked[0]] += 1
                    if self._failures[asked[0]] >= MOST_ATTEMPTS:
                        raise
                else:
                    findings += outcome.findings
                    self.nodes += outcome.nodes
                    self._job_nodes += outcome.nodes
                    self._job_seconds += outcome.seconds
                    if not any(finding.is_split for finding in outcome.findings):
                        self._expected_nodes += sum(n.size for n in asked[: len(outcome.findings)])
                        self._real_nodes += outcome.nodes
        finally:
            self._keep(findings)

    def _keep(self, findings: list[Finding]) -> None:
        """If the disk is full, the tree still learns them, so that an export can hold them."""
        try:
            self._store(findings)
        finally:
            for finding in findings:
                self.tree.learn(finding)
            self.tree.update()

    def _store(self, findings: list[Finding]) -> None:
        """With them goes what the tree has derived from the earlier ones."""
        tree = self.tree
        if self._checkpoint and findings:
            unsplit = [state for state in tree.unsplit if not tree.is_split(state)]
            news = [*tree.derived.values(), *findings]
            self._checkpoint.add(news, unsplit, self.nodes, self.seconds)
        if findings:
            tree.derived, tree.unsplit = {}, []

    def _keep_verdict(self) -> None:
        """A finished checkpoint ends with the root's value, so that it opens without a replay."""
        root = self.tree.root
        if root.is_settled and self._checkpoint and not self._checkpoint.verdict():
            self._store([Finding(root.state, root.lowest, root.highest, root.best_action())])

    def _cancel(self, workers: Workers, is_needed: Callable[[Node, int], bool]) -> None:
        for future, job in list(self._running.items()):
            if not any(is_needed(node, job.target) for node in job.nodes):
                workers.cancel(future)
                self._release(future)

    def _find_move(self, limit: Limit) -> int:
        """A proof file's leaf names no move, so a root that was read as one is searched again.

        Returns that search's guess, which is shown but never stored.
        """
        root = self.tree.root
        lacks_move = root.children is None and root.action == NO_ACTION and not root.state.is_over
        if lacks_move and root.lowest > -1:
            job = Job([Question(root.state, root.lowest, 0)], inf)
            [finding], nodes, _ = run_job(self.searcher, job, limit)
            root.check(finding.lowest, finding.highest)
            if finding.lowest >= root.lowest:
                root.action = finding.action
            self.nodes += nodes
            return finding.action
        return NO_ACTION

    def _settled(self) -> tuple[tuple[int, int], ...]:
        shares: list[tuple[int, int]] = []
        node = self.tree.root
        while node.children and len(shares) < LEVELS_SHOWN:
            shares.append((sum(child.is_settled for child in node.children), len(node.children)))
            node = min(node.children, key=lambda child: child.is_settled)
        return tuple(shares) or ((0, len(node.state._distinct_children())),)

    def _solution(self, guess: int = NO_ACTION) -> ProofSolution:
        state, root = self.state, self.tree.root
        if (action := root.best_action()) == NO_ACTION:
            action = guess
        if state.is_over:
            actions = []
        elif action != NO_ACTION:
            actions = [state._action_to(root.state._after(action))]
        else:
            actions = state._actions()[:1]
        pv = tuple(map(state._move_of, actions))
        bounds, best_move = (root.lowest, root.highest), pv[0] if pv else None
        work, left = (self.nodes, self.seconds), self._nodes_left
        estimate = None if root.is_settled else self._estimate
        return ProofSolution(
            *(state, value_of(bounds), bounds, None, best_move, pv, *work, estimate),
            settled=self._settled(),
            nodes_left=None if left is None else round(left),
            seconds_left=self._seconds_left(),
        )


def has_succeeded(future: Future[Outcome]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None
