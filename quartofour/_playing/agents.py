"""The one idea of an agent, for tournaments, engines and environments, and the random baseline."""

from __future__ import annotations

import operator
import os
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex

from .._batch.batch import Batch
from .._model.checks import Seed, seed_number
from .._model.limit import Limit
from .._model.state import AnyState, Move, MoveT, State, check_state
from .._quarto import Quarto, QuartoMove
from .._quarto.kernel import kernel
from ..errors import AgentError, IllegalMoveError, NotationError
from .player import ONE_SECOND, Player

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Answer = Move | str | SupportsIndex
LONGEST_REASON = 300  # characters


class Chooses(Protocol):
    def choose(self, state: Any, /) -> Answer: ...


Agent = Chooses | Callable[[Any], Answer]


class RandomPlayer:
    """The baseline of courses: in Quarto a random cell, and then a random piece.

    It calls a line that it happens to complete. In FOUR, every legal move is equally likely.

    Args:
        seed: The same seed gives the same choices.
    """

    def __init__(self, *, seed: Seed = None) -> None:
        import numpy as np

        self._random = np.random.default_rng(seed_number(seed))

    def choose(self, state: State[MoveT]) -> MoveT:
        """A legal move in `state`.

        Raises:
            ValueError: If the game is over.
        """
        check_unfinished(state)
        return state.move(int(self.choose_actions(Batch([state]))[0]))

    def choose_actions(self, batch: Batch[Any]) -> NDArray[np.int16]:
        """An action for each row of `batch`, or -1 where the game is over."""
        import numpy as np

        batch = Batch(batch)
        if not isinstance(batch._model, Quarto):
            return batch.random_actions(seed=int(self._random.integers(2**63))).astype(np.int16)
        legal = batch.action_mask().reshape(-1, kernel.NO_CELL + 1, kernel.ACTIONS_PER_CELL)
        cells = (self._random.random(legal.shape[:2]) + legal.any(axis=2)).argmax(axis=1)
        endings = legal[np.arange(len(legal)), cells]
        scores = self._random.random(endings.shape) + endings
        scores[:, kernel.CALL] += endings[:, kernel.CALL]
        actions = kernel.ACTIONS_PER_CELL * cells + scores.argmax(axis=1)
        return np.where(endings.any(axis=1), actions, -1).astype(np.int16)


def agent_of(given: Agent | int | str, seed: Seed = None, limit: Limit = ONE_SECOND) -> Agent:
    """A level or "random" stands for that player, with the seed."""
    if isinstance(given, str) and given == "random":
        return RandomPlayer(seed=seed)
    if isinstance(given, SupportsIndex):
        return Player(level=given, limit=limit, seed=seed)
    if isinstance(given, str | type) or not callable(getattr(given, "choose", given)):
        raise TypeError(
            "an agent is an object with choose(state), a function of the state, a level or "
            f"'random', not {given!r:.60}"
        )
    return given


def ask(agent: Agent, state: State[MoveT]) -> MoveT:
    """The legal move that an `agent` chooses in `state`, as a tournament asks for it.

    An agent has `choose(state)`, or is a function of the state, and returns a move, its text or its
    action. In Quarto it may give a piece along with a placement that ends the game.

    Raises:
        AgentError: If the agent raises an error, exits, or answers with no legal move.
        ValueError: If the game is over.

    Example:
        >>> ask(lambda state: "d1:4", parse("012./..../..../.... 3"))
        <QuartoMove d1>
    """
    check_unfinished(state)
    return move_meant(state, call_agent(getattr(agent, "choose", agent), state))


def begin_game(agent: Agent) -> None:
    if hasattr(agent, "new_game"):
        call_agent(agent.new_game)


def call_agent(method: Any, *arguments: object) -> object:
    try:
        return method(*arguments)
    except (AgentError, KeyboardInterrupt):
        raise
    except BaseException as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"in {os.path.basename(place.filename)}, line {place.lineno}"
        reason = f"it raised {type(error).__name__} {where}: {error}"
        raise AgentError(reason[:LONGEST_REASON]) from error


def move_meant(state: State[MoveT], answer: Any) -> MoveT:
    try:
        return state.move(answer)
    except IllegalMoveError as error:
        move = state._read_move(answer) if isinstance(answer, str) else answer
        if not isinstance(move, Move) and operator.index(move) in range(state.ACTION_COUNT):
            move = state._move_of(operator.index(move))
        if isinstance(move, QuartoMove) and replace(move, give=None) in state.legal_moves():
            return state.move(replace(move, give=None))
        raise AgentError(str(error)) from None
    except (NotationError, TypeError) as error:
        raise AgentError(str(error)) from None


def check_unfinished(state: AnyState) -> None:
    check_state(state)
    if state.is_over:
        raise ValueError(f"there is no move to choose: the game is over, {state.status}")
