"""Finding puzzles: positions with a forced win of a given length, and only one way to win."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import inf
from random import Random
from time import monotonic
from typing import Any

from ._kernels.search import Search
from ._model.checks import Seed, seed_number, whole_number
from ._model.limit import Limit, check_limit, stopped_by
from ._model.replay import replay
from ._model.solution import DRAW, plain_fields
from ._model.state import AnyState, Move, check_state
from ._solver import Solver, solver_or_new

# The search gives up after this many games without a new puzzle, or this many seconds if it has no
# limit of its own.
MOST_GAMES, MOST_SECONDS = 50_000, 20
LONGEST_DETOUR = 4  # the most moves by which a game may outlast the puzzle that is taken from it
# FOUR's opening moves are slow to play, so up to this many games share an opening.
GAMES_PER_OPENING = 16


@dataclass(frozen=True)
class Puzzle:
    """A position to win. At each of the winner's turns but the last, exactly one move wins."""

    state: AnyState
    """The position, with the winner to move."""
    line: tuple[Move, ...]
    """The solution: the winner's moves, and the longest defence between them."""

    @property
    def last_moves(self) -> tuple[Move, ...]:
        """Every move that wins at the line's last turn. The line itself has only the first."""
        last = replay(self.state, self.line[:-1])[-1]
        return tuple(move for move in last.legal_moves() if last.play(move).winner is not None)

    def to_dict(self) -> dict[str, Any]:
        """As `puzzles --json` prints it: plain data, with the position and moves as notation."""
        return {"position": self.state.notation()} | plain_fields(self, ["line", "last_moves"])

    def _repr_svg_(self) -> str:
        return self.state.svg()


def puzzles(
    start: AnyState,
    *,
    win_in: int,
    count: int,
    seed: Seed = None,
    solver: Solver | None = None,
    limit: Limit | None = None,
) -> Iterator[Puzzle]:
    """Yield puzzles lazily, no two of them equal up to symmetry.

    Each is from a different random game, whose players take a win in one and avoid giving one.

    Args:
        start: Where those games begin, which also sets the rules.
        win_in: The length of each solution. It is odd, and counts both players' moves.
        count: How many to find.
        seed: The same seed gives the same puzzles, with any solver.
        solver: The solver to use. By default, the search has one of its own.
        limit: For the whole search, from the first `next`. It then ends with fewer puzzles.

    Raises:
        ValueError: At once, if no game from `start` can have such a win. Later, unless the limit
            has seconds or nodes, if no new puzzle turns up in 50,000 games or in 20 seconds.

    Example:
        >>> [puzzle] = puzzles(Quarto(), win_in=3, count=1, seed=1)
        >>> len(puzzle.line), Solver().solve(puzzle.state).verdict
        (3, 'win in 3')
    """
    check_state(start)
    check_limit(limit)
    win_in, count = whole_number("win_in", win_in, 1), whole_number("count", count, 0)
    solver = solver_or_new(solver)
    if win_in % 2 == 0:
        raise ValueError(f"win_in counts both players' moves, so it must be odd, not {win_in}")
    if win_in > (most := 0 if start.is_over else start._most_moves_left):
        raise ValueError(f"there is no win in {win_in}: the game has at most {most} moves left")
    return find_puzzles(start, win_in, count, Random(seed_number(seed)), solver, limit)


class Patience:
    """A stop flag that sets itself if it is not renewed for `seconds`, or for MOST_GAMES games."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.renew()

    def renew(self) -> None:
        self._end, self.games_left = monotonic() + self._seconds, MOST_GAMES

    def is_set(self) -> bool:
        return monotonic() > self._end or not self.games_left


class LimitReached(Exception):
    """Unwinds the search for puzzles when its limit or its patience runs out."""


def find_puzzles(
    start: AnyState, win_in: int, count: int, random: Random, solver: Solver, limit: Limit | None
) -> Iterator[Puzzle]:
    is_bounded = limit is not None and (limit.seconds, limit.nodes) != (None, None)
    patience, seen, opening = Patience(inf if is_bounded else MOST_SECONDS), set[AnyState](), start
    with solver._searcher.search(stopped_by(patience, limit)) as search, suppress(LimitReached):
        while len(seen) < count and not search.is_spent and not patience.is_set():
            patience.games_left -= 1
            ending = plausible_game(search, opening, random)[-win_in - LONGEST_DETOUR :]
            opening = ending[0] if patience.games_left % GAMES_PER_OPENING else start
            for state in reversed(ending):
                line = puzzle_line(search, state, win_in)
                if line and state.canonical() not in seen:
                    seen.add(state.canonical())
                    yield Puzzle(state, line)
                    patience.renew()
                    opening = start
                    break
    if len(seen) < count and patience.is_set() and not is_bounded:
        raise ValueError(
            f"found {len(seen):,} of {count:,} puzzles, and then no new win in {win_in} in "
            f"{MOST_GAMES - patience.games_left:,} games; such puzzles are rare here, or "
            "there are no more"
        )


def plausible_game(search: Search, state: AnyState, random: Random) -> list[AnyState]:
    """Play random moves that allow no win in one, while any exist. Returns the unfinished
    positions."""
    states, can_win = [state], succeeds(search, state, 1)
    while not can_win:
        actions, can_win = states[-1]._actions(), True
        while actions and can_win:
            state = states[-1]._after(actions.pop(int(random.random() * len(actions))))
            can_win = succeeds(search, state, 1)
        if state.is_over:
            break
        states.append(state)
    return states


def puzzle_line(search: Search, state: AnyState, plies: int) -> tuple[Move, ...]:
    """Return the solution if the position is a puzzle of exactly this length, and otherwise ()."""
    # Skip positions whose expected proof is larger than is usual for FOUR's wins of this length.
    if (state._nodes_to_prove() or 0) > min(max(10 ** (plies / 2), 300), 1e6):
        return ()
    if not succeeds(search, state, plies) or (plies > 1 and succeeds(search, state, plies - 2)):
        return ()
    return forced_line(search, state, plies)


def forced_line(search: Search, state: AnyState, plies: int) -> tuple[Move, ...]:
    """Given a win in exactly `plies`, return a line in which the winner has no choice, or ().

    The loser may play any of the longest defences. The last move need not be the only one.
    """
    horizon, wanted = (DRAW, 2) if plies > 1 else (0, 1)
    winning = (a for a in state._actions() if not succeeds(search, state._after(a), horizon))
    if not (found := list(islice(winning, wanted))):
        raise state._contradiction("it is won, but none of its moves wins")
    action, *others = found
    if others or plies == 1:
        return () if others else (state._move_of(action),)
    lost = state._after(action)
    for reply in lost._actions():
        won = lost._after(reply)
        if not succeeds(search, won, plies - 4) and (rest := forced_line(search, won, plies - 2)):
            return state._move_of(action), lost._move_of(reply), *rest
    return ()


def succeeds(search: Search, state: AnyState, plies: int) -> bool:
    """Return whether the mover wins within odd `plies`, or survives even ones.

    Puzzles use only this answer and never the search's move, which depends on what the table holds.
    That is why a seed gives the same puzzles with any solver.
    """
    if state.is_over or plies < 1:
        return state.winner is None and plies % 2 == 0
    if (answer := state._kernel.answer(search, state._packed, plies)[0]) is None:
        raise LimitReached
    return answer
