"""An opponent of five strengths."""

from __future__ import annotations

import random
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, cast

from .._batch.arrays import new_array
from .._batch.batch import Batch
from .._kernels.search import NO_ACTION
from .._model.checks import Seed, check_function, seed_number, whole_number
from .._model.limit import Limit, check_limit
from .._model.solution import Progress, Solution
from .._model.state import AnyState, MoveT, State, check_state
from .._solver import Solver
from .._solving.solve import solution_of
from .choosing import Chooser

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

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
