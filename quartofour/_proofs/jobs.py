"""A job: one question about one position, for a few seconds at most."""

from __future__ import annotations

from typing import NamedTuple

from .._core.limit import Limit
from .._core.questions import bounds_by_answer, plies_for
from .._core.state import AnyState
from .._kernels.search import NO_ACTION
from .._solving.budget import Budget
from .._solving.engine import Engine


class Job(NamedTuple):
    state: AnyState
    target: int  # can the mover reach this value?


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


def run_job(engine: Engine, job: Job, limit: Limit) -> Outcome:
    state = job.state
    with engine.search() as search:
        budget = Budget(search, False, limit)  # a proof rests on no book
        answer, action = budget.ask(state, plies_for(job.target))
        if answer is None:
            leads = state._game.leads(search) if state is budget.asked else []
            finding = Finding(state, action=action, leads=[Lead(*lead) for lead in leads])
        else:
            bounds = bounds_by_answer(state, job.target, answer)
            finding = Finding(state, *bounds, action if answer else NO_ACTION)
        return finding, budget.nodes
