"""How FOUR divides a limit between the exact search and the look-ahead that estimates values.

Early positions cannot be proven under any usual limit, but the caller still needs a good move. The
look-ahead, a best-first search on the evaluation, supplies one. It proves nothing.
"""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from .._kernels.search import FIRST_ROUND_NODES, NO_ACTION, Search
from .kernel import kernel
from .pieces import count_placed

if TYPE_CHECKING:
    from .._kernels.units import Inquiry, LookAhead, MoveInquiry
    from .state import Four

# Each pair (n, share) gives the proof that share of the limit if it is expected to take at most n
# times the limit. The expectation can be far off, so even a hopeless proof gets a little.
PROOF_SHARES = ((2, 0.85), (20, 0.6), (500, 0.25))
LEAST_PROOF_SHARE = 0.04
LONG_PROOF = 10**7  # nodes; a shorter proof is tried before any look-ahead
LOOK_BEFORE_A_PROOF = 1 / 500  # the most of a proof's expected nodes to spend on a look-ahead first

# These three are for the analysis of every move, which works in rounds.
LOOK_AHEAD_SHARE = 0.5  # of what is left of the limit
LEAST_WEIGHT = 1 / 4  # the nodes for the worst-looking move, as a share of those for the best
FARTHEST_REACH = 200  # a proof is put off if it is expected to take this many times its allowance


class FourEstimator:
    """FOUR's `Estimator`, for one unfinished position."""

    def __init__(self, state: Four, for_every_move: bool) -> None:
        self._state, self._for_every_move = state, for_every_move

    @cached_property
    def _look_ahead(self) -> LookAhead:
        """Made at first use, since it evaluates every move, which a quick proof does not need."""
        state = self._state
        may_be_symmetric = count_placed(state._packed) <= kernel.MOST_PIECES_WITH_SYMMETRY
        actions = state._distinct_children().values() if may_be_symmetric else state._actions()
        return kernel.LookAhead(state._packed, list(actions), self._for_every_move)

    def estimates(self) -> dict[int, float]:
        return self._look_ahead.estimates()

    def find_value(self, search: Search, inquiry: Inquiry) -> None:
        """Give the proof its share of the limit, and the look-ahead the rest if the proof fails.

        A long proof is also preceded by some look-ahead, so that its progress has a good estimate.
        """
        cost = self._state._nodes_to_prove()
        fitting = (share for times, share in PROOF_SHARES if cost <= times * search.nodes_left)
        share = next(fitting, LEAST_PROOF_SHARE)
        first_look = (1 - share) / 2 if cost > LONG_PROOF else 0
        if first_look:
            self._look(search, LOOK_BEFORE_A_PROOF * cost, first_look)
        search.allow(share=share / (1 - first_look))
        if not inquiry.find_value():
            for action, opponent_wins, _, _ in self._state._leads(search):
                if opponent_wins:
                    self._look_ahead.settle(action, False)
            self._look(search, inf, 1)
        search.allow()
        if not search.is_spent:  # the look-ahead stops early if its tree is full or complete
            inquiry.find_value()

    def find_values(self, search: Search, inquiry: MoveInquiry) -> None:
        """Work on every move in rounds, each four times as long as the last, up to the limit."""
        nodes_each = FIRST_ROUND_NODES
        while self._run_round(search, inquiry, nodes_each) and not search.is_spent:
            nodes_each *= 4

    def _run_round(self, search: Search, inquiry: MoveInquiry, nodes_each: int) -> bool:
        """Try to prove the position, look ahead, and then try each move, the best-looking first.

        Returns whether any move is still unproven.
        """
        state = self._state

        def prove(action: int, position: Four, nodes: float) -> None:
            is_in_reach = position._nodes_to_prove() <= FARTHEST_REACH * nodes
            if is_in_reach or (search.uses_book and position._book_value() is not None):
                inquiry.find_value(action, int(min(nodes, 2**62)))

        prove(NO_ACTION, state, nodes_each * len(unproven_actions(inquiry)))
        if unproven := unproven_actions(inquiry):
            cost = sum(state._after(action)._nodes_to_prove() for action in unproven)
            nodes, seconds = search.nodes, search.seconds
            most_nodes = min(nodes_each * len(unproven) / 4, LOOK_BEFORE_A_PROOF * cost)
            self._look(search, most_nodes, LOOK_AHEAD_SHARE)
            chances = {action: (1 + value) / 2 for action, value in self.estimates().items()}
            unproven.sort(key=lambda action: -chances[action])
            inquiry.charge(unproven[0], search.nodes - nodes, search.seconds - seconds)
            for action in unproven:
                weight = max(LEAST_WEIGHT, chances[action] / chances[unproven[0]])
                prove(action, state._after(action), nodes_each * weight)
        for action, value in inquiry.values().items():
            if value is not None:
                self._look_ahead.settle(action, value > 0)
        search.allow()
        return bool(unproven_actions(inquiry))

    def _look(self, search: Search, nodes: float, share: float) -> None:
        search.allow(nodes, share)
        self._look_ahead.grow(search)


def unproven_actions(inquiry: MoveInquiry) -> list[int]:
    return [action for action, value in inquiry.values().items() if value is None]
