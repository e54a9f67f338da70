"""A job: one question about one position, for a few seconds at most."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .._batches import worker_solver
from .._effort import DRAW, NO_ACTION, WIN, Effort
from .._four import Four
from .._kernels import kernels
from .._solution import Limit
from .._solver import Solver
from .._state import AnyState


class Job(NamedTuple):
    state: AnyState
    target: int  # can the mover reach this value?
    limit: Limit


class Lead(NamedTuple):
    """What an unfinished search knew about the position after one move."""

    action: int
    is_won: bool | None
    to_succeed: float
    to_fail: float


class Finding(NamedTuple):
    """Proven bounds of a canonical position, or with `leads`, the decision to split it."""

    state: AnyState
    lowest: int = -1
    highest: int = 1
    action: int = NO_ACTION
    leads: list[Lead] | None = None


Outcome = tuple[Finding, int]  # and the nodes that it took


def run_job(solver: Solver, job: Job, on_progress: Callable[[], object] | None = None) -> Outcome:
    state = job.state
    search = solver._take_search()
    try:
        effort = Effort(search, None, job.limit)  # a proof rests on no book
        effort.on_progress = on_progress
        answer, action = effort.ask(state, WIN if job.target else DRAW)
        if answer is None:
            has_leads = isinstance(state, Four) and state is effort.asked
            leads = [Lead(*lead) for lead in kernels.four_leads(search)] if has_leads else []
            finding = Finding(state, action=action, leads=leads)
        elif answer:
            finding = Finding(state, lowest=job.target if state._CAN_DRAW else 1, action=action)
        else:
            finding = Finding(state, highest=job.target - 1 if state._CAN_DRAW else -1)
        return finding, effort.nodes
    finally:
        solver._give_back(search)


def run_job_on_worker(memory: int, job: Job) -> Outcome:
    return run_job(worker_solver(memory, book=False), job)
