"""The five levels of play. Levels 1 to 4 are fixed-depth searches in the kernels. Level 5 plays
by the solver's results, and chooses at random among equally good moves."""

from __future__ import annotations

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
from .._solver import Solver, solver_or_new
from .._solving.analysis import analyse
from .._solving.searcher import PositionSolver, book_value, solution_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SIGHT = {1: 0, 2: 2, 3: 4, 4: 6}  # each level's search depth, in plies
ONE_SECOND = Limit(seconds=1)
TIE_BREAK_NODES = 4_000_000  # the most for each step of choosing among moves of equal value
# Level 5 goes by estimates alone if a proof is expected to take more than this many nodes, and also
# more than this many times its limit.
NODES_OF_AN_OPENING, TIMES_THE_LIMIT = 1e11, 10_000
EQUAL_ESTIMATES = 0.04  # estimates this close count as equal; it is 2% of the chance to win


class Chooser:
    """Chooses one move at level 5. All its steps share the search's limit."""

    def __init__(self, search: Search, state: AnyState, random: Random) -> None:
        self._search, self._state, self._random = search, state, random
        self._actions = state._actions()
        random.shuffle(self._actions)  # so that the first suitable action is a random one

    def choose(self, progress: Progress | None) -> Solution:
        """Return the position's solution, with a move that keeps whatever value is proven."""
        search, state = self._search, self._state
        is_in_book = book_value(search, state) is not None
        most_nodes = max(NODES_OF_AN_OPENING, TIMES_THE_LIMIT * search.nodes_left)
        if not is_in_book and (state._nodes_to_prove() or 0) > most_nodes:
            return self._by_estimate(progress)
        solver = PositionSolver(state, search)
        solution = solver.solve(False, progress)
        search.on_progress = None
        if solution.value == 1 and is_in_book:  # another winning move might leave the book
            return self._with_move(solution, self._any_symmetric(state.action(solution.pv[0])))
        if solution.value:
            search.allow(TIE_BREAK_NODES, 0.5)
            solver.inquiry.find_line()
            measured = solver.solution(True)
            solution = measured if measured.distance else solution
        best, distance = state.action(solution.pv[0]), solution.distance
        if solution.value is None:
            return self._with_move(solution, self._unless_blunder(best))

        search.allow(TIE_BREAK_NODES, 0.5)
        if solution.value > 0:
            winning = self._reaching(distance or WIN, self._actions, only_one=True)
            return self._with_move(solution, winning[0] if winning else self._any_symmetric(best))
        # In a draw or a loss, play the candidate after which the opponent most often goes wrong.
        if solution.value == 0:
            equal, others = self._reaching(DRAW, self._actions) or [best], []
        else:
            # The candidates are the longest defences, and then any that do not lose at once.
            actions = self._sorted_by_estimate()
            equal = self._reaching((distance or 4) - 2, actions) or [best]
            others = self._reaching(2, [action for action in actions if action not in equal])
        search.allow(TIE_BREAK_NODES)
        plies, seed = plies_for(solution.value + 1), self._random.getrandbits(64)
        action = state._kernel.best_trap(search, state._packed, equal + others, plies, seed)
        if action in others:
            solution = replace(solution, distance=None)
        return self._with_move(solution, self._any_symmetric(action))

    def _sorted_by_estimate(self) -> list[int]:
        """Put the best-looking actions first, since the limit may allow only a few to be tried."""
        estimator = self._state._estimator(for_every_move=True)
        estimates = estimator.estimates() if estimator else {}
        return sorted(self._actions, key=lambda each: -estimates.get(each, -1) // EQUAL_ESTIMATES)

    def _by_estimate(self, progress: Progress | None) -> Solution:
        """Choose at random among the moves that look about as good as the best."""
        solutions = list(analyse(self._search, self._state, False, progress).values())
        bounds, least = solutions[0].bounds, (solutions[0].estimate or 0) - EQUAL_ESTIMATES
        chosen = self._random.choice(
            [each for each in solutions if each.bounds == bounds and (each.estimate or 0) >= least]
        )
        return self._with_move(chosen, self._state.action(chosen.pv[0]))

    def _reaching(self, plies: int, actions: list[int], only_one: bool = False) -> list[int]:
        """Return the actions that are proven to win within odd `plies`, or to survive even ones."""
        state = self._state
        return state._kernel.reaching(self._search, state._packed, actions, plies, only_one)

    def _unless_blunder(self, best: int) -> int:
        """Return an unfinished search's move, unless it misses a win in one or allows one."""
        best = self._any_symmetric(best)
        actions = [best, *(action for action in self._actions if action != best)]
        return (self._reaching(1, actions, True) or self._reaching(2, actions, True) or actions)[0]

    def _any_symmetric(self, action: int) -> int:
        """Return a random one of the actions that equal this one up to symmetry."""
        after = self._state._after
        image = after(action).canonical()
        return next(other for other in self._actions if after(other).canonical() == image)

    def _with_move(self, solution: Solution, action: int) -> Solution:
        move, search = self._state._move_of(action), self._search
        pv = solution.pv if move == solution.best_move else (move,)
        return replace(solution, best_move=move, pv=pv, nodes=search.nodes, seconds=search.seconds)


def check_unfinished(state: AnyState) -> None:
    check_state(state)
    if state.is_over:
        raise ValueError(f"there is no move to choose: the game is over, {state.status}")


class Player:
    """A computer opponent for both games.

    Args:
        level: Level 1 is careless, and levels 2 to 4 look two, four and six moves ahead. Level 5
            keeps every value that it can prove, and sets traps in a draw or a loss.
        limit: For each move, at every level. A tight one reduces the depth of levels 3 and 4.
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
        self._limit, self._solver = limit, solver_or_new(solver)
        self._random = Random(seed_number(seed))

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

        It takes a `Batch`, or positions with the same rules. The limit applies to each row.

        Example:
            >>> games = Batch([parse("012./..../..../.... 3"), parse("0123/..../..../.... -")])
            >>> Player(level=2).choose_actions(games)
            array([70, -1], dtype=int16)
        """
        given = Batch(batch)
        actions = new_array((len(given),), "int16", "the actions")
        if self._level in SIGHT:
            self._search_to_depth(given._model, given._rows, actions)
        else:  # each row needs a solve, so a loop in Python adds little
            actions[:] = [NO_ACTION if s.is_over else s.action(self.choose(s)) for s in given]
        return actions

    def decide(self, state: AnyState, *, progress: Progress | None = None) -> Solution:
        """A solution with the chosen move as `best_move`, and at level 5 what is proven of it.

        `state`, `progress` and the error are those of `choose`.
        """
        check_unfinished(state)
        check_function("progress", progress)
        if self._level in SIGHT:
            work = self._search_to_depth(state, state._packed, line := array("h", [NO_ACTION]))
            return solution_of(state, (-1, 1, None, list(line), *work), False)
        with self._solver._searcher.search(self._limit) as search:
            if self._limit is None:
                self._solver._searcher.prepare_long_search(search, state, None, False)
            return Chooser(search, state, self._random).choose(progress)

    def _search_to_depth(self, model: AnyState, rows: bytes, actions: object) -> tuple[int, float]:
        """Write each row's move at levels 1 to 4. Returns the last row's nodes and seconds."""
        sight, seed = SIGHT[self._level], self._random.getrandbits(64)
        with self._solver._searcher.search(self._limit) as search:
            model._kernel.write_choices(search, rows, sight, seed, actions)
            return search.nodes, search.seconds
