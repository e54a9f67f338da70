"""Estimates for what a limit leaves unproven, and the sharing of the limit with the proof."""

from __future__ import annotations

from .._core.game import LookAhead
from .._core.state import AnyState
from .budget import Budget
from .knowledge import Knowledge

# The proof's share of a limit, by how many times the limit it is expected to take. That guess can
# be far off, so the proof always has some.
PROOF_SHARES = ((2, 0.85), (20, 0.6), (500, 0.25))
LEAST_PROOF_SHARE = 0.04
LONG_PROOF = 10**7  # nodes; a shorter one is tried before any look-ahead
LOOK_BEFORE_A_PROOF = 1 / 500  # of its expected nodes, at most


def proof_share(nodes_to_prove: float, budget: Budget) -> float:
    room = budget.nodes_left
    fitting = (share for times, share in PROOF_SHARES if nodes_to_prove <= times * room)
    return next(fitting, LEAST_PROOF_SHARE)


def best_guess(look_ahead: LookAhead) -> tuple[int, float]:
    """The action that looks best, and its estimate."""
    return max(look_ahead.estimates().items(), key=lambda pair: pair[1])


def first_estimate(state: AnyState) -> float | None:
    """From one look at each move of an unfinished position."""
    look_ahead = state._game.look_ahead(state, for_every_move=False)
    return None if look_ahead is None else best_guess(look_ahead)[1]


class Estimator:
    """Finds a position's value, or failing that, an estimate and the move that looks best."""

    def __init__(self, knowledge: Knowledge, budget: Budget) -> None:
        self._knowledge, self._budget = knowledge, budget
        self._look_ahead: LookAhead | None = None

    def find_value(self) -> None:
        knowledge, budget, state = self._knowledge, self._budget, self._knowledge.state
        if not (budget.is_limited and knowledge.lacks_value):
            knowledge.find_value(budget)
            return
        nodes = state._game.nodes_to_prove(state)
        if nodes is None or budget.is_in_book(state):
            knowledge.find_value(budget)
        else:
            self._share_the_limit(nodes)
        self.note_guess()

    def note_guess(self) -> None:
        """Bring the knowledge of an unproven position up to date, without any more search."""
        knowledge = self._knowledge
        if knowledge.lacks_value:
            if look_ahead := self._started_look_ahead():
                knowledge.action, knowledge.estimate = best_guess(look_ahead)
            if not (look_ahead and self._budget.is_limited):
                knowledge.take_guess(self._budget)

    def _share_the_limit(self, nodes_to_prove: float) -> None:
        """A long proof comes between two looks, so that there is an estimate while it runs."""
        knowledge, budget = self._knowledge, self._budget
        share = proof_share(nodes_to_prove, budget)
        first_look = (1 - share) / 2 if nodes_to_prove > LONG_PROOF else 0
        if first_look:
            self._look(first_look, LOOK_BEFORE_A_PROOF * nodes_to_prove)
        budget.allow(share=share / (1 - first_look))
        knowledge.find_value(budget)
        if knowledge.lacks_value and (look_ahead := self._started_look_ahead()):
            for action in budget.refuted_actions(knowledge.state):
                look_ahead.settle(action, False)
            self._look(1)
        budget.allow()
        if knowledge.lacks_value and not budget.is_spent:  # the look-ahead had no more to learn
            knowledge.find_value(budget)

    def _look(self, share: float, nodes: float = float("inf")) -> None:
        if look_ahead := self._started_look_ahead():
            self._budget.allow(nodes, share)
            self._budget.grow(look_ahead)

    def _started_look_ahead(self) -> LookAhead | None:
        if self._look_ahead is None:
            state = self._knowledge.state
            self._look_ahead = state._game.look_ahead(state, for_every_move=False)
        return self._look_ahead
