"""Every move of a game."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._model.questions import Bounds, value_of
from .._model.replay import play_through
from .._model.solution import ReviewedMove, Solution
from .._model.state import AnyState, Move

LARGE_DROP = 0.4  # of the estimate: 20 points of the chance to win


class Standing(NamedTuple):
    """What the review knows of a position, for the player to move."""

    bounds: Bounds
    estimate: float | None
    best_move: Move | None


def review_game(
    start: AnyState, moves: str | Iterable[Move | str | int], solve: Callable[[AnyState], Solution]
) -> list[ReviewedMove]:
    states, played = play_through(start, moves)
    last = solve(states[-1])
    standings = [Standing(last.bounds, last.estimate, last.best_move)]
    for state, move in zip(reversed(states[:-1]), reversed(played), strict=True):
        standings.insert(0, standing_before(state, move, standings[0], solve))

    reviewed, standing = [], standings[0]
    for state, move, following in zip(states[:-1], played, standings[1:], strict=True):
        lowest = max(following.bounds[0], -standing.bounds[1])  # no move beats its position
        following = following._replace(bounds=(lowest, following.bounds[1]))
        reviewed.append(judge_move(state, move, standing, following))
        standing = following
    return reviewed


def standing_before(
    state: AnyState, move: Move, following: Standing, solve: Callable[[AnyState], Solution]
) -> Standing:
    """A position is at least as good as the move that was played in it."""
    lowest = -following.bounds[1]
    if lowest == 1:
        return Standing((1, 1), 1, move)
    solution = solve(state)
    solution._check_move(move, following.bounds)
    estimate, best = solution.estimate, move
    if solution.bounds[0] > lowest:
        lowest, best = solution.bounds[0], solution.best_move or move
    elif solution.value is None and estimate is not None and following.estimate is not None:
        estimate, best = max(estimate, -following.estimate), solution.best_move or move
    return Standing((lowest, solution.bounds[1]), estimate, best)


def judge_move(
    state: AnyState, move: Move, standing: Standing, following: Standing
) -> ReviewedMove:
    before, their_value = value_of(standing.bounds), value_of(following.bounds)
    after = None if their_value is None else -their_value
    is_mistake = before is not None and -following.bounds[0] < before
    better = standing.best_move if is_mistake else None
    estimate_before, theirs = estimate_of(standing), estimate_of(following)
    estimate_after = None if theirs is None else -theirs
    is_doubtful = (
        estimate_before is not None
        and estimate_after is not None
        and estimate_before - estimate_after >= LARGE_DROP
    )
    preferred = standing.best_move if is_doubtful and not better else None
    return ReviewedMove(
        move,
        before,
        after,
        better,
        estimate_before,
        estimate_after,
        None if preferred == move else preferred,
        state,
        state.player,
        following.best_move if is_mistake else None,
    )


def estimate_of(standing: Standing) -> float | None:
    value = value_of(standing.bounds)
    return standing.estimate if value is None else value
