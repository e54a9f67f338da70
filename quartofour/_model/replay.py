"""Positions from game records and from random play."""

import random
import re
from collections.abc import Iterable, Iterator

from .._phrases import Phrase
from ..errors import IllegalMoveError, NotationError
from .checks import Seed, seed_number, whole_number
from .state import AnyState, Move, StateT, check_state

MOST_FAILED_GAMES = 20_000
LONGEST_MOVE = 40  # characters, even if a space follows each; it keeps the joining linear
MOVE_NUMBER = re.compile(r"[0-9]+[.)]?")
ENDINGS = ("resign", "timeout", "draw", "abandoned")


def replay(start: StateT, moves: str | Iterable[Move | str | int]) -> list[StateT]:
    """Every position of a game, from `start` to the one after the last of the `moves`.

    The moves are a list of moves, notations or actions, or one text. FOUR's may be written as
    Abstract Play records them. They end at `resign`, `timeout`, `draw` or `abandoned`.

    Raises:
        NotationError, IllegalMoveError: For a bad move. The message gives its number.

    Example:
        >>> replay(Quarto(), ":7 b2:c")[-1]
        Quarto.parse('..../.7../..../.... c')
    """
    return play_through(start, moves)[0]


def play_through(
    start: StateT, moves: str | Iterable[Move | str | int]
) -> tuple[list[StateT], list[Move]]:
    """As `replay`, but it also returns the moves that were played."""
    check_state(start)
    if isinstance(moves, str):
        moves = split_moves(start, moves)
    states, played, read = [start], [], start._record_reader()
    for number, given in enumerate(moves, 1):
        if isinstance(given, str) and given.strip().lower() in ENDINGS:
            break
        state = states[-1]
        try:
            move = read(state, given)
        except (NotationError, IllegalMoveError) as error:
            raise type(error)(
                Phrase("move {number}: {error}", number=number, error=error)
            ) from None
        played.append(move)
        states.append(state.play(move))
    return states, played


def split_moves(start: AnyState, text: str) -> list[str]:
    """Split text into moves. Move numbers are dropped, and a move typed with spaces is joined."""

    def is_move(words: str) -> bool:
        try:
            start._read_move(words)
        except NotationError:
            return False
        return True

    moves: list[str] = []
    for word in filter(None, (word.strip(",;") for word in text.split())):
        joined = f"{moves[-1]} {word}" if moves and len(moves[-1]) < LONGEST_MOVE else ""
        if joined and (word == ":" or (not is_move(word) and is_move(joined))):
            moves[-1] = joined
        elif not MOVE_NUMBER.fullmatch(word):
            moves.append(word)
    return moves


def random_positions(
    start: StateT, plies: int, count: int, *, seed: Seed = None
) -> Iterator[StateT]:
    """Yield `count` unfinished positions lazily, each after `plies` random moves from `start`.

    The same `seed` gives the same positions.

    Raises:
        ValueError: If every game, or nearly every one, is over by then.
    """
    check_state(start)
    plies, count = whole_number("plies", plies, 0), whole_number("count", count, 0)
    generator = random.Random(seed_number(seed))
    if count and (start.is_over or plies >= start._most_moves_left):
        raise ValueError(f"every game from this position is over after {plies} plies")
    return (unfinished_position(start, plies, generator) for _ in range(count))


def unfinished_position(start: StateT, plies: int, generator: random.Random) -> StateT:
    for _ in range(MOST_FAILED_GAMES):
        state = start
        for _ in range(plies):
            if not (actions := state._actions()):
                break
            state = state._after(generator.choice(actions))
        if not state.is_over:
            return state
    raise ValueError(f"{MOST_FAILED_GAMES:,} random games were all over after {plies} plies")
