"""Every move of a game."""

from collections.abc import Callable, Iterable

from .._core.games import play_through
from .._core.solution import ReviewedMove, Solution
from .._core.state import AnyState, Move


def review_game(
    start: AnyState, moves: str | Iterable[Move | str | int], solve: Callable[[AnyState], Solution]
) -> list[ReviewedMove]:
    states, played = play_through(start, moves)
    # From the end backwards. A position is at least as good as the move that was played in it.
    bounds = [solve(states[-1]).bounds]
    best_moves: list[Move] = []
    for state, move in zip(reversed(states[:-1]), reversed(played), strict=True):
        lowest, highest, best = -bounds[0][1], 1, move
        if lowest < 1:
            solution = solve(state)
            highest = solution.bounds[1]
            if solution.bounds[0] > lowest and solution.best_move:
                lowest, best = solution.bounds[0], solution.best_move
        bounds.insert(0, (lowest, highest))
        best_moves.insert(0, best)

    reviewed = []
    for index, (move, best) in enumerate(zip(played, best_moves, strict=True)):
        (lowest, highest), (next_lowest, next_highest) = bounds[index], bounds[index + 1]
        next_lowest = max(next_lowest, -highest)  # and no move is better than its position
        bounds[index + 1] = next_lowest, next_highest
        before = lowest if lowest == highest else None
        after = -next_lowest if next_lowest == next_highest else None
        better = best if before is not None and -next_lowest < before else None
        reviewed.append(ReviewedMove(move, before, after, better))
    return reviewed
