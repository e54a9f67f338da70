"""Hands a proof's jobs to workers, and keeps what they find."""

from __future__ import annotations

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Self

from .._core.errors import ProofError
from .._core.limit import Limit, allowance
from .._core.questions import tightened, value_of
from .._core.solution import Progress, Solution
from .._core.state import AnyState
from .._kernels.search import NO_ACTION
from .._solving.budget import SECONDS_BETWEEN_REPORTS
from .._solving.engine import Engine
from .._solving.streams import count_workers
from .checkpoint import Checkpoint
from .files import Row
from .jobs import Finding, Job, Lead, Outcome, run_job, run_job_on_worker
from .tree import Node, Tree

JOB_SECONDS = 10.0
CHOICE_SECONDS = 1.0
PROBE_SECONDS = 0.03  # for a position that looks too large: enough to judge its moves
SMALL_WORK, LARGE_WORK = 2e6, 1e8  # estimates, of about 0.1 and 5 seconds
JOBS_PER_WORKER = 6
MOST_ATTEMPTS = 3


class Running(NamedTuple):
    node: Node
    target: int
    unwanted: threading.Event


def seconds_for(node: Node, most_work: float) -> float:
    """A split keeps the settled moves, but loses the work inside the move in hand.

    Where the mover looks sure to win, that is nearly all the work, so such a job is kept short.
    """
    if node.to_succeed < node.to_fail:
        return PROBE_SECONDS if node.work > SMALL_WORK else CHOICE_SECONDS
    return PROBE_SECONDS if node.work > most_work else JOB_SECONDS


class Prover:
    def __init__(
        self,
        engine: Engine,
        state: AnyState,
        checkpoint: str | os.PathLike[str] | None,
        *,
        needs_rows: bool = False,
    ) -> None:
        self._engine, self._state, self._needs_rows = engine, state, needs_rows
        self.tree = Tree(state)
        self._running: dict[Future[Outcome], Running] = {}
        self._failures: Counter[Node] = Counter()
        self._nodes, self._earlier_seconds = 0, 0.0
        self._checkpoint = None if checkpoint is None else Checkpoint(Path(checkpoint), state)
        self._started = perf_counter()

    def __enter__(self) -> Self:
        if self._checkpoint:
            self._nodes, self._earlier_seconds = self._checkpoint.nodes, self._checkpoint.seconds
            only_last = self._has_verdict() and not self._needs_rows
            for finding in self._checkpoint.findings(only_last=only_last):
                self.tree.learn(finding)
        return self

    def __exit__(self, *_: object) -> None:
        if self._checkpoint:
            self._checkpoint.close()

    @property
    def seconds(self) -> float:
        """Earlier runs on the checkpoint included."""
        return self._earlier_seconds + perf_counter() - self._started

    def describe_progress(self) -> str:
        """The root's distinct moves that are settled, then the replies to the move in hand."""
        shares: list[str] = []
        node = self.tree.root
        while node.children and len(shares) < 4:
            settled = sum(child.lowest == child.highest for child in node.children)
            shares.append(f"{settled}/{len(node.children)}")
            node = node.children[0]
        first, *deeper = shares or [f"0/{len(node.state._distinct_children())}"]
        return f"{first} moves" + (f" (below: {' '.join(deeper)})" if deeper else "")

    def adopt(self, rows: Iterable[Row]) -> None:
        """Take a proof file's leaves as known. Its inner rows follow from them."""
        root = self.tree.root.state
        rows_by_state = {row.state().canonical(): row for row in rows}
        if root not in rows_by_state and rows_by_state.keys() & root._distinct_children():
            rows_by_state = {root: Row("", -1, 1, is_leaf=False)} | rows_by_state
        findings = []
        for state, row in reversed(rows_by_state.items()):  # children first
            if row.is_leaf:
                findings.append(self._finding_of(row, state))
            elif self.tree.node_of(state).children is None and not state.is_over:
                leads = self._probe(state) if row.lowest < row.highest else []
                findings.append(Finding(state, leads=leads))
        self._keep([finding for finding in findings if self.tree.is_news(finding)])

    def run(
        self,
        executor: Executor | None,
        limit: Limit | None,
        progress: Progress | None,
        workers: int | None = None,
    ) -> Solution:
        seconds, nodes = allowance(limit)
        self._started = report_at = perf_counter()
        deadline, most_nodes = self._started + seconds, self._nodes + nodes
        with ExitStack() as stack:
            workers = workers or count_workers(self._engine, executor)
            submit = self._submitter(executor, workers, stack)
            stack.callback(self._cancel, lambda running: True)
            while self.tree.root.lowest < self.tree.root.highest:
                seconds, nodes = deadline - perf_counter(), most_nodes - self._nodes
                if seconds > 0 and nodes > 0:
                    self._fill(submit, workers, seconds, -(-nodes // workers))
                if not self._running or seconds < -SECONDS_BETWEEN_REPORTS:
                    break
                self._collect(wait(self._running, SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED).done)
                self._cancel(lambda running: not self.tree.needs(running.node, running.target))
                if progress and perf_counter() >= report_at + SECONDS_BETWEEN_REPORTS:
                    progress(self._solution())
                    report_at = perf_counter()
        self._find_move(deadline - perf_counter(), most_nodes - self._nodes)
        self._keep_verdict()
        return self._solution()

    def _has_verdict(self) -> bool:
        last = self._checkpoint.findings(only_last=True) if self._checkpoint else []
        return any(f.state == self.tree.root.state and f.lowest == f.highest for f in last)

    def _keep_verdict(self) -> None:
        """A finished checkpoint ends with the root's value, so that it opens without a replay."""
        root = self.tree.root
        if root.lowest == root.highest and not self._has_verdict():
            self._keep([Finding(root.state, root.lowest, root.highest, root.best_action())])

    def _finding_of(self, leaf: Row, state: AnyState) -> Finding:
        lowest, highest = tightened(state, (leaf.lowest, leaf.highest))
        node = self.tree.node_of(state)
        if max(lowest, node.lowest) > min(highest, node.highest):
            raise ProofError(f"{leaf} of a proof file contradicts the rules, or what is known")
        return Finding(state, lowest, highest)

    def _probe(self, state: AnyState) -> list[Lead]:
        """A proof file holds no estimates, so those of its open rows are made again."""
        job = Job(state, 1, Limit(seconds=PROBE_SECONDS))
        return run_job(self._engine.one_thread(), job)[0].leads or []

    def _submitter(
        self, executor: Executor | None, workers: int, stack: ExitStack
    ) -> Callable[[Job, threading.Event], Future[Outcome]]:
        if executor is not None:
            return lambda job, _: executor.submit(run_job_on_worker, self._engine.memory, job)
        threads = stack.enter_context(ThreadPoolExecutor(workers, "quartofour"))
        engine = self._engine.one_thread()
        return lambda job, unwanted: threads.submit(run_job, engine, job, unwanted)

    def _fill(
        self,
        submit: Callable[[Job, threading.Event], Future[Outcome]],
        workers: int,
        seconds: float,
        nodes: int,
    ) -> None:
        """Give each idle worker a job. As the end nears, jobs shrink so that all have one."""
        most_work = min(
            max(self.tree.root.work / JOBS_PER_WORKER / workers, SMALL_WORK), LARGE_WORK
        )
        while len(self._running) < workers:
            question = self.tree.next_question({running.node for running in self._running.values()})
            if question is None:
                return
            node, target = question
            usual = seconds_for(node, most_work)
            job = Job(node.state, target, Limit(seconds=min(usual, seconds), nodes=nodes))
            running = Running(node, target, threading.Event())
            self._running[submit(job, running.unwanted)] = running

    def _collect(self, done: Iterable[Future[Outcome]]) -> None:
        findings = []
        try:
            for future in done:
                node = self._running.pop(future).node
                try:
                    finding, nodes = future.result()
                except Exception:
                    self._failures[node] += 1
                    if self._failures[node] >= MOST_ATTEMPTS:
                        raise
                else:
                    findings.append(finding)
                    self._nodes += nodes
        finally:
            self._keep(findings)

    def _keep(self, findings: list[Finding]) -> None:
        if self._checkpoint and findings:
            self._checkpoint.add(findings, self._nodes, self.seconds)
        for finding in findings:
            self.tree.learn(finding)

    def _cancel(self, is_useless: Callable[[Running], bool]) -> None:
        for future, running in list(self._running.items()):
            if is_useless(running):
                running.unwanted.set()
                future.cancel()
                del self._running[future]

    def _find_move(self, seconds: float, nodes: int) -> None:
        """A proof file's leaf names no move, so a root that was read as one is searched again."""
        root = self.tree.root
        lacks_move = root.children is None and root.action == NO_ACTION and not root.state.is_over
        if lacks_move and root.lowest > -1:
            limit = Limit(seconds=max(seconds, 0), nodes=max(nodes, 0))
            finding, nodes = run_job(self._engine, Job(root.state, root.lowest, limit))
            root.action = finding.action
            self._nodes += nodes

    def _solution(self) -> Solution:
        state, root = self._state, self.tree.root
        if state.is_over:
            actions = []
        elif (action := root.best_action()) != NO_ACTION:
            actions = [state._action_to(root.state._after(action))]
        else:
            actions = state._actions()[:1]
        pv = tuple(map(state._game.move_of, actions))
        bounds, best_move = (root.lowest, root.highest), pv[0] if pv else None
        return Solution(
            state, value_of(bounds), bounds, None, best_move, pv, self._nodes, self.seconds
        )
