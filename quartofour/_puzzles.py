"""Positions to win in so many moves, with one way to do it."""

from __future__ import annotations

from collections.abc import Iterator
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
from ._solver import Solver

# Without a new puzzle in so many games, or without a limit in so many seconds, the search ends.
MOST_GAMES, MOST_SECONDS = 50_000, 20
LONGEST_DETOUR = 4  # the moves by which a game may outlast the puzzle that is taken from it
ENDINGS_OF_AN_OPENING = 16  # or until one gives a puzzle; FOUR's opening moves are the slow ones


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

    Each is from another game between players who take a win in one move, and avoid giving one.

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
    if solver is not None and not isinstance(solver, Solver):
        raise TypeError(f"solver must be a Solver, not {type(solver).__name__}")
    if win_in % 2 == 0:
        raise ValueError(f"win_in counts both players' moves, so it must be odd, not {win_in}")
    if win_in > (most := 0 if start.is_over else start._most_moves_left):
        raise ValueError(f"there is no win in {win_in}: the game has at most {most} moves left")
    random = Random(seed_number(seed))
    return find_puzzles(start, win_in, count, random, solver or Solver(), limit)


class Patience:
    """A flag that sets itself some seconds after it was last renewed."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.renew()

    def renew(self) -> None:
        self._end, self.games_left = monotonic() + self._seconds, MOST_GAMES

    def is_set(self) -> bool:
        return monotonic() > self._end or not self.games_left


class Spent(Exception):
    """The search has reached its limit."""


def find_puzzles(
    start: AnyState, win_in: int, count: int, random: Random, solver: Solver, limit: Limit | None
) -> Iterator[Puzzle]:
    is_bounded = limit is not None and (limit.seconds, limit.nodes) != (None, None)
    patience, seen = Patience(inf if is_bounded else MOST_SECONDS), set[AnyState]()
    with solver._engine.search(stopped_by(patience, limit)) as search:
        composer, stem = Composer(search), start
        try:
            while len(seen) < count:
                if search.is_spent or patience.is_set():
                    raise Spent
                patience.games_left -= 1
                ending = composer.plausible_game(stem, random)[-win_in - LONGEST_DETOUR :]
                stem = ending[0] if patience.games_left % ENDINGS_OF_AN_OPENING else start
                for state in reversed(ending):
                    line = composer.only_line(state, win_in)
                    if line and state.canonical() not in seen:
                        seen.add(state.canonical())
                        yield Puzzle(state, line)
                        patience.renew()
                        stem = start
                        break
        except Spent:
            if patience.is_set() and not is_bounded:
                raise ValueError(
                    f"found {len(seen):,} of {count:,} puzzles, and then no new win in {win_in} in "
                    f"{MOST_GAMES - patience.games_left:,} games; such puzzles are rare here, or "
                    "there are no more"
                ) from None


class Composer:
    """It uses only the search's yes and no, which do not depend on what the table holds."""

    def __init__(self, search: Search) -> None:
        self._search = search

    def plausible_game(self, state: AnyState, random: Random) -> list[AnyState]:
        """Its unfinished positions."""
        states, can_win = [state], self._reaches(state, 1)
        while not can_win:
            actions, can_win = states[-1]._actions(), True
            while actions and can_win:
                state = states[-1]._after(actions.pop(int(random.random() * len(actions))))
                can_win = self._reaches(state, 1)
            if state.is_over:
                break
            states.append(state)
        return states

    def only_line(self, state: AnyState, plies: int) -> tuple[Move, ...]:
        """The solution, if the position is a puzzle of this length."""
        # FOUR's wins of this length lie where the evaluation expects so small a proof.
        if (state._nodes_to_prove() or 0) > min(max(10 ** (plies / 2), 300), 1e6):
            return ()
        if not self._reaches(state, plies) or (plies > 1 and self._reaches(state, plies - 2)):
            return ()
        return self._forced_line(state, plies)

    def _forced_line(self, state: AnyState, plies: int) -> tuple[Move, ...]:
        """Of a win in exactly so many. Any longest defence will do that leaves one way to win."""
        horizon, wanted = (DRAW, 2) if plies > 1 else (0, 1)
        winning = (a for a in state._actions() if not self._reaches(state._after(a), horizon))
        if not (found := list(islice(winning, wanted))):
            raise state._contradiction("it is won, but none of its moves wins")
        action, *others = found
        if others or plies == 1:
            return () if others else (state._move_of(action),)
        lost = state._after(action)
        for reply in lost._actions():
            won = lost._after(reply)
            if not self._reaches(won, plies - 4) and (rest := self._forced_line(won, plies - 2)):
                return state._move_of(action), lost._move_of(reply), *rest
        return ()

    def _reaches(self, state: AnyState, plies: int) -> bool:
        """Whether the mover wins within odd plies, or survives even ones."""
        if state.is_over or plies < 1:
            return state.winner is None and plies % 2 == 0
        answer = state._kernel.answer(self._search, state._packed, plies)[0]
        if answer is None:
            raise Spent
        return answer
