"""`RandomPlayer`, and how tournaments, the UGI engine and environments call any agent."""

from __future__ import annotations

import operator
import os
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex

from .._batch.batch import Batch
from .._model.checks import Seed, seed_number
from .._model.limit import Limit
from .._model.state import Move, MoveT, State
from ..errors import AgentError, IllegalMoveError, NotationError
from .player import ONE_SECOND, Player, check_unfinished

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

LONGEST_REASON = 300  # characters


class Chooses(Protocol):
    def choose(self, state: Any, /) -> Move | str | SupportsIndex: ...


Agent = Chooses | Callable[[Any], Move | str | SupportsIndex]


class RandomPlayer:
    """An agent that plays at random, like the usual first opponent in a course on game AI.

    In Quarto it picks a random cell and then a random piece, and calls any line that it happens to
    complete. In FOUR, every legal move is equally likely.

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
        batch = Batch(batch)
        actions: NDArray[np.int64] = batch._model._random_actions(batch, self._random)
        return actions.astype("int16")


def agent_of(given: Agent | int | str, seed: Seed = None, limit: Limit = ONE_SECOND) -> Agent:
    """Make the built-in player for a level or for "random". Check and return any other agent."""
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
    """Call the user's code, and turn any error or exit but Ctrl-C into an `AgentError`."""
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
    """Return the legal move for an agent's answer, or raise `AgentError`."""
    try:
        return state.move(answer)
    except IllegalMoveError as error:
        move = state._read_move(answer) if isinstance(answer, str) else answer
        if not isinstance(move, Move) and operator.index(move) in range(state.ACTION_COUNT):
            move = state._move_of(operator.index(move))
        if isinstance(move, state._MOVE_TYPE) and state._repaired(move) in state.legal_moves():
            return state.move(state._repaired(move))
        raise AgentError(str(error)) from None
    except (NotationError, TypeError) as error:
        raise AgentError(str(error)) from None
