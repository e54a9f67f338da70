"""The five levels of play. Level 5 picks from the solver's answers, and by chance among equals."""

from __future__ import annotations

import random
from array import array
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, ClassVar, cast

from .._batch.arrays import new_array
from .._batch.batch import Batch
from .._kernels.search import NO_ACTION, Search
from .._model.checks import Seed, check_function, seed_number, whole_number
from .._model.limit import Limit, check_limit
from .._model.solution import DRAW, WIN, Progress, Solution, plies_for
from .._model.state import AnyState, MoveT, State, check_state
from .._solver import Solver
from .._solving.analysis import Analyser
from .._solving.engine import PositionSolver, solution_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The work that may go into a choice among moves of a proven value, whatever the limit.
MOST_NODES_FOR_STYLE = 4_000_000
# Estimates alone decide where a proof is expected to take more than both of these.
NODES_OF_AN_OPENING, TIMES_THE_LIMIT = 1e11, 10_000
EQUAL_ESTIMATES = 0.04  # two points of the chance of a win


class Chooser:
    """One move's choice. All its steps share the limit."""

    def __init__(self, search: Search, state: AnyState, random: Random) -> None:
        self._search, self._state, self._random = search, state, random
        self._actions = state._actions()
        random.shuffle(self._actions)

    def by_proof(self, progress: Progress | None) -> Solution:
        """A move that keeps whatever the solver can prove."""
        if self._is_far_from_proof():
            return self._by_estimate(progress)
        search, solver = self._search, PositionSolver(self._state, self._search)
        solution = solver.solve(False, progress)
        search.on_progress = None
        if solution.value == 1 and self._is_in_book():  # another win might lead beyond the book
            return self._playing(self._any_like(self._state.action(solution.pv[0])), solution)
        if solution.value:
            search.allow(MOST_NODES_FOR_STYLE, 0.5)
            solver.inquiry.find_line()
            measured = solver.solution(True)
            solution = measured if measured.distance else solution
        best, distance = self._state.action(solution.pv[0]), solution.distance
        if solution.value is None:
            return self._playing(self._guess(best), solution)

        search.allow(MOST_NODES_FOR_STYLE, 0.5)
        if solution.value > 0:
            winning = self._reaching(distance or WIN, self._actions, only_one=True)
            return self._playing(winning[0] if winning else self._any_like(best), solution)
        if solution.value == 0:
            equal, others = self._reaching(DRAW, self._actions) or [best], []
        else:
            # Any move keeps a loss. The longest defences come first, and none loses at once.
            actions = self._by_first_look(self._actions)
            equal = self._reaching((distance or 4) - 2, actions) or [best]
            others = self._reaching(2, [action for action in actions if action not in equal])
        search.allow(MOST_NODES_FOR_STYLE)
        state, plies = self._state, plies_for(solution.value + 1)
        seed = self._random.getrandbits(64)
        action = state._kernel.best_trap(search, state._packed, equal + others, plies, seed)
        if action in others:
            solution = replace(solution, distance=None)
        return self._playing(self._any_like(action), solution)

    def _by_first_look(self, actions: list[int]) -> list[int]:
        """The best-looking first, since the limit may leave time to sample only a few."""
        look_ahead = self._state._look_ahead(for_every_move=True)
        estimates = look_ahead.estimates() if look_ahead else {}
        return sorted(actions, key=lambda action: -estimates.get(action, -1) // EQUAL_ESTIMATES)

    def _is_far_from_proof(self) -> bool:
        nodes = self._state._nodes_to_prove() or 0
        is_far = nodes > max(NODES_OF_AN_OPENING, TIMES_THE_LIMIT * self._search.nodes_left)
        return is_far and not self._is_in_book()

    def _is_in_book(self) -> bool:
        return self._search.uses_book and self._state._book_value() is not None

    def _by_estimate(self, progress: Progress | None) -> Solution:
        """Any of the moves that look about as good as the best."""
        analysis = Analyser(self._state, self._search, with_distance=False).run(progress, None)
        solutions = list(analysis.values())
        bounds, least = solutions[0].bounds, (solutions[0].estimate or 0) - EQUAL_ESTIMATES
        chosen = self._random.choice(
            [each for each in solutions if each.bounds == bounds and (each.estimate or 0) >= least]
        )
        return self._playing(self._state.action(chosen.pv[0]), chosen)

    def _reaching(self, plies: int, actions: list[int], only_one: bool = False) -> list[int]:
        state = self._state
        return state._kernel.reaching(self._search, state._packed, actions, plies, only_one)

    def _guess(self, best: int) -> int:
        """The search's best move so far, unless a tight limit has left it a plain blunder."""
        best = self._any_like(best)
        actions = [best, *(action for action in self._actions if action != best)]
        return (self._reaching(1, actions, True) or self._reaching(2, actions, True) or actions)[0]

    def _any_like(self, action: int) -> int:
        """One of the actions that equal this one up to symmetry."""
        after = self._state._after
        image = after(action).canonical()
        return next(other for other in self._actions if after(other).canonical() == image)

    def _playing(self, action: int, solution: Solution) -> Solution:
        move = self._state._move_of(action)
        return replace(
            solution,
            best_move=move,
            pv=solution.pv if move == solution.best_move else (move,),
            nodes=self._search.nodes,
            seconds=self._search.seconds,
        )


SIGHT = {1: 0, 2: 2, 3: 4, 4: 6}  # the moves that a level looks ahead, counting both players'
ONE_SECOND = Limit(seconds=1)


class Player:
    """A computer opponent for both games.

    Args:
        level: Level 1 is careless, and levels 2 to 4 look two, four and six moves ahead. Level 5
            keeps every value that it can prove, and sets traps in a draw or a loss.
        limit: For each move, at every level. A tight one shortens the sight of levels 3 and 4.
            With None, level 5 searches until it has a proof.
        seed: With a limit in nodes and one thread, the same seed gives the same games, provided
            that the solver is new or cleared: what it has proven changes the choices.
        solver: The solver to use. By default, the player has one of its own.

    Example:
        >>> Player(limit=None).choose(parse("..4./..../3b../.c85 2"))
        <QuartoMove b1:f>
    """

    LEVELS: ClassVar[range] = range(1, 6)
    """The levels, from the weakest to the strongest."""

    def __init__(
        self,
        *,
        level: int = 5,
        limit: Limit | None = ONE_SECOND,
        seed: Seed = None,
        solver: Solver | None = None,
    ) -> None:
        self._level = whole_number("level", level, 1)
        if self._level not in self.LEVELS:
            raise ValueError(f"level must be at most {self.LEVELS[-1]}, not {level}")
        check_limit(limit)
        if solver is not None and not isinstance(solver, Solver):
            raise TypeError(f"solver must be a Solver, not {type(solver).__name__}")
        self._limit, self._solver = limit, solver or Solver()
        self._random = random.Random(seed_number(seed))

    def __repr__(self) -> str:
        return f"Player(level={self._level}, limit={self._limit})"

    @property
    def level(self) -> int:
        """The strength, from 1 to 5."""
        return self._level

    @property
    def limit(self) -> Limit | None:
        """The limit for each move."""
        return self._limit

    def choose(self, state: State[MoveT], *, progress: Progress | None = None) -> MoveT:
        """A legal move in `state`. At level 5, `progress` is called as in `Solver.solve`.

        Raises:
            ValueError: If the game is over.
        """
        return cast(MoveT, self.decide(state, progress=progress).best_move)

    def choose_actions(self, batch: Iterable[AnyState]) -> NDArray[np.int16]:
        """For each row of `batch`, an action that `choose` might have made; -1 if the game is over.

        It takes a `Batch`, or positions that would make one. The limit holds for each row.

        Example:
            >>> games = Batch([parse("012./..../..../.... 3"), parse("0123/..../..../.... -")])
            >>> Player(level=2).choose_actions(games)
            array([70, -1], dtype=int16)
        """
        given = Batch(batch)
        actions = new_array((len(given),), "int16", "the actions")
        if self._level in SIGHT:
            self._look_ahead(given._model, given._rows, actions)
        else:  # each row takes a proof, beside which this loop costs little
            actions[:] = [NO_ACTION if s.is_over else s.action(self.choose(s)) for s in given]
        return actions

    def decide(self, state: AnyState, *, progress: Progress | None = None) -> Solution:
        """A solution with the chosen move as `best_move`, and at level 5 what is proven of it.

        `state`, `progress` and the error are those of `choose`.
        """
        check_state(state)
        check_function("progress", progress)
        if state.is_over:
            raise ValueError(f"there is no move to choose: the game is over, {state.status}")
        if self._level in SIGHT:
            work = self._look_ahead(state, state._packed, line := array("h", [NO_ACTION]))
            return solution_of(state, (-1, 1, None, list(line), *work), False)
        with self._solver._engine.search(self._limit) as search:
            if self._limit is None:
                self._solver._engine.foresee(search, state, None, False)
            return Chooser(search, state, self._random).by_proof(progress)

    def _look_ahead(self, model: AnyState, rows: bytes, actions: object) -> tuple[int, float]:
        """Write each row's choice below level 5. Returns the nodes and seconds of the last."""
        sight, seed = SIGHT[self._level], self._random.getrandbits(64)
        with self._solver._engine.search(self._limit) as search:
            model._kernel.write_choices(search, rows, sight, seed, actions)
            return search.nodes, search.seconds
