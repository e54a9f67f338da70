"""How a player picks one move: from the solver's answers, and by chance where they are equal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random
from time import perf_counter

from .._core.limit import Limit, allowance
from .._core.questions import WIN
from .._core.solution import Progress, Solution
from .._core.state import AnyState
from .._kernels.search import Search
from .budget import Budget
from .engine import Engine
from .traps import best_trap, reaches

# The work that may go into a choice among moves of a proven value, whatever the limit.
MOST_NODES_FOR_STYLE = 4_000_000
# Estimates alone decide where a proof is expected to take more than both of these.
NODES_OF_AN_OPENING, TIMES_THE_LIMIT = 1e11, 10_000
EQUAL_ESTIMATES = 0.04  # two points of the chance of a win
MOVES_FOR_A_SLIP = 8
PLAIN_SIGHT = 2  # a win or a loss in one move takes no search, so no limit hides it


class Chooser:
    """One move's choice. All its steps share the limit."""

    def __init__(
        self, engine: Engine, search: Search, state: AnyState, limit: Limit | None, random: Random
    ) -> None:
        self._engine, self._search, self._state, self._random = engine, search, state, random
        self._limit, self._started, self._nodes = limit, perf_counter(), 0
        self._current: Budget | None = None
        actions = state._actions()
        random.shuffle(actions)
        self._children = {action: state._after(action) for action in actions}

    def carelessly(self) -> Solution:
        """A win at once, or else the worst of a few moves, as far as the next reply shows.

        Mere chance would be too strong: in FOUR it wins a third of its games against a novice.
        """
        budget, actions = self._budget(self._rest()), list(self._children)
        few = actions[:MOVES_FOR_A_SLIP]
        slips = (action for action in few if reaches(budget, self._children[action], 1))
        return self._unproven(next(chain(self._reaching(budget, 1, actions), slips), actions[0]))

    def by_sight(self, sight: int) -> Solution:
        """Any move that wins soonest, or else loses latest, as far as `sight` moves show."""
        budget, actions = self._budget(self._rest()), list(self._children)
        for plies in range(1, sight + 1):
            if plies % 2:
                is_won, action = budget.ask(self._state, plies)
                if is_won is not False:
                    found = next(self._reaching(budget, plies, actions), None)
                    if is_won or found is not None:
                        return self._unproven(action if found is None else found)
            elif (safe := next(self._reaching(budget, plies, actions), None)) is not None:
                del actions[: actions.index(safe)]
        return self._unproven(actions[0])

    def by_proof(self, progress: Progress | None) -> Solution:
        """A move that keeps whatever the solver can prove."""
        if self._is_far_from_proof():
            return self._by_estimate(progress)
        solution = self._solve(self._rest(), False, progress)
        if solution.value:
            measured = self._solve(self._rest(0.5, MOST_NODES_FOR_STYLE), True, None)
            solution = measured if measured.distance else solution
        best, distance = self._state.action(solution.pv[0]), solution.distance
        if solution.value is None:
            return self._playing(self._guess(best), solution)

        budget = self._budget(self._rest(0.5, MOST_NODES_FOR_STYLE))
        actions = list(self._children)
        if solution.value > 0:
            winning = self._reaching(budget, distance or WIN, actions)
            return self._playing(next(winning, self._any_like(best)), solution)
        if solution.value == 0:
            equal = list(self._reaching(budget, WIN - 1, actions)) or [self._any_like(best)]
            others = []
        else:
            # Any move keeps a loss. The longest defences come first, and none loses at once.
            actions = self._by_first_look(actions)
            equal = list(self._reaching(budget, (distance or 4) - 2, actions)) or [best]
            others = list(self._reaching(budget, 2, [a for a in actions if a not in equal]))
        candidates = {action: self._children[action] for action in equal + others}
        budget = self._budget(self._rest(1, MOST_NODES_FOR_STYLE))
        action = best_trap(candidates, solution.value, budget, self._random)
        if action in others:
            solution = replace(solution, distance=None)
        return self._playing(self._any_like(action), solution)

    def _by_first_look(self, actions: list[int]) -> list[int]:
        """The best-looking first, since the limit may leave time to sample only a few."""
        look_ahead = self._state._game.look_ahead(self._state, for_every_move=True)
        estimates = look_ahead.estimates() if look_ahead else {}
        return sorted(actions, key=lambda action: -estimates.get(action, -1) // EQUAL_ESTIMATES)

    def _is_far_from_proof(self) -> bool:
        budget = self._budget(self._rest())
        nodes = self._state._game.nodes_to_prove(self._state) or 0
        is_far = nodes > max(NODES_OF_AN_OPENING, TIMES_THE_LIMIT * budget.nodes_left)
        return is_far and not budget.is_in_book(self._state)

    def _by_estimate(self, progress: Progress | None) -> Solution:
        """Any of the moves that look about as good as the best."""
        analysis = self._engine.analyse(self._state, False, self._rest(), progress, None)
        solutions = list(analysis.values())
        self._nodes += sum(solution.nodes for solution in solutions)
        bounds, least = solutions[0].bounds, (solutions[0].estimate or 0) - EQUAL_ESTIMATES
        chosen = self._random.choice(
            [each for each in solutions if each.bounds == bounds and (each.estimate or 0) >= least]
        )
        return self._playing(self._state.action(chosen.pv[0]), chosen)

    def _reaching(self, budget: Budget, plies: int, actions: list[int]) -> Iterator[int]:
        """The actions that are proven to win within odd plies, or to survive even ones."""
        is_owed = plies <= PLAIN_SIGHT  # one such action is found even beyond the limit
        for action in actions:
            if not is_owed and budget.is_spent:
                return
            answer = plies > 0 and reaches(budget, self._children[action], plies - 1)
            if answer is None:
                return
            if not answer:
                is_owed = False
                yield action

    def _guess(self, best: int) -> int:
        """The search's best move so far, unless a tight limit has left it a plain blunder."""
        actions = [self._any_like(best), *self._children]
        budget = self._budget(self._rest())
        sound = chain(self._reaching(budget, 1, actions), self._reaching(budget, 2, actions))
        return next(sound, actions[0])

    def _any_like(self, action: int) -> int:
        """One of the actions that equal this one up to symmetry."""
        image = self._children[action].canonical()
        return next(other for other, child in self._children.items() if child.canonical() == image)

    def _solve(self, limit: Limit, distance: bool, progress: Progress | None) -> Solution:
        solution = self._engine.solve(self._state, distance, limit, progress)
        self._nodes += solution.nodes
        return solution

    def _budget(self, limit: Limit) -> Budget:
        self._nodes = self._nodes_so_far
        self._current = Budget(self._search, self._engine.book, limit)
        return self._current

    @property
    def _nodes_so_far(self) -> int:
        return self._nodes + (self._current.nodes if self._current else 0)

    def _rest(self, share: float = 1, most_nodes: int | None = None) -> Limit:
        """A share of what is left of the limit."""
        limit = self._limit or Limit()
        seconds, nodes = allowance(limit)
        seconds = max(0, share * (seconds - (perf_counter() - self._started)))
        nodes = max(0, int(share * (nodes - self._nodes_so_far)))
        return Limit(
            seconds=None if limit.seconds is None else seconds,
            nodes=most_nodes if limit.nodes is None else min(nodes, most_nodes or nodes),
            stop=limit.stop,
        )

    def _unproven(self, action: int) -> Solution:
        return self._playing(action, Solution(self._state, None, (-1, 1), None, None, (), 0, 0))

    def _playing(self, action: int, solution: Solution) -> Solution:
        move = self._state._game.move_of(action)
        return replace(
            solution,
            best_move=move,
            pv=solution.pv if move == solution.best_move else (move,),
            nodes=self._nodes_so_far,
            seconds=perf_counter() - self._started,
        )
