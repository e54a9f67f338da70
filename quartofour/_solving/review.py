"""Judges moves: which of a game lost value, and why one move wins, holds or loses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple

from .._model.replay import play_through, replay
from .._model.solution import VALUE_NAMES, Bounds, ReviewedMove, Solution, plain_fields, value_of
from .._model.state import AnyState, Move
from .._model.words import Side

LARGE_DROP = 0.4  # in the estimate, which is 20 percentage points in the chance to win

Solve = Callable[[AnyState], Solution]


class Appraisal(NamedTuple):
    """What the review knows of a position, for the player to move."""

    bounds: Bounds
    estimate: float | None
    best_move: Move | None


def review_game(
    start: AnyState,
    moves: str | Iterable[Move | str | int],
    solve: Solve,
    on_result: Callable[[list[ReviewedMove]], object] | None = None,
) -> list[ReviewedMove]:
    """Solve the positions from the last to the first, since each bounds the one before it.

    After each, `on_result` receives the review of the moves from there to the end.
    """
    states, played = play_through(start, moves)
    last = solve(states[-1])
    appraisals = [Appraisal(last.bounds, last.estimate, last.best_move)]
    for ply in reversed(range(len(played))):
        appraisals.insert(0, appraisal_before(states[ply], played[ply], appraisals[0], solve))
        if on_result:
            on_result(judge_moves(states[ply:], played[ply:], appraisals))
    return judge_moves(states, played, appraisals)


def judge_moves(
    states: list[AnyState], played: list[Move], appraisals: list[Appraisal]
) -> list[ReviewedMove]:
    """Go forwards, so that each position's upper bound also limits the move played in it."""
    reviewed, appraisal = [], appraisals[0]
    for state, move, following in zip(states[:-1], played, appraisals[1:], strict=True):
        lowest = max(following.bounds[0], -appraisal.bounds[1])
        following = following._replace(bounds=(lowest, following.bounds[1]))
        reviewed.append(judge_move(state, move, appraisal, following))
        appraisal = following
    return reviewed


def appraisal_before(state: AnyState, move: Move, following: Appraisal, solve: Solve) -> Appraisal:
    """The move played gives the position a lower bound. If that move wins, no search is needed."""
    lowest = -following.bounds[1]
    if lowest == 1:
        return Appraisal((1, 1), 1, move)
    solution = solve(state)
    solution._check_move(move, following.bounds)
    estimate, best = solution.estimate, move
    if solution.bounds[0] > lowest:
        lowest, best = solution.bounds[0], solution.best_move or move
    elif solution.value is None and estimate is not None and following.estimate is not None:
        estimate, best = max(estimate, -following.estimate), solution.best_move or move
    return Appraisal((lowest, solution.bounds[1]), estimate, best)


def judge_move(
    state: AnyState, move: Move, appraisal: Appraisal, following: Appraisal
) -> ReviewedMove:
    before, their_value = value_of(appraisal.bounds), value_of(following.bounds)
    after = None if their_value is None else -their_value
    is_mistake = before is not None and -following.bounds[0] < before
    better = appraisal.best_move if is_mistake else None
    estimate_before, theirs = estimate_of(appraisal), estimate_of(following)
    estimate_after = None if theirs is None else -theirs
    is_doubtful = (
        estimate_before is not None
        and estimate_after is not None
        and estimate_before - estimate_after >= LARGE_DROP
    )
    preferred = appraisal.best_move if is_doubtful and not better else None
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


def estimate_of(appraisal: Appraisal) -> float | None:
    value = value_of(appraisal.bounds)
    return appraisal.estimate if value is None else value


@dataclass(frozen=True)
class Explanation:
    """What `Solver.explain` finds about a move. Both solutions are for the player who makes it.

    `str` gives the text, and a notebook shows it with pictures of the line's start and end.
    """

    move: Move
    """The move that is explained."""
    before: Solution
    """The position's solution."""
    after: Solution
    """The move's solution, as in `Solver.analyse`: its distance and `pv` count the move."""
    line: tuple[Move, ...]
    """Best play after the move. It reaches the end of the game, unless the limit came first."""

    @property
    def text(self) -> str:
        """The verdict, the line and the reason for its end, as a paragraph each, one to a line.

        It speaks to the mover as "you". What is only estimated is marked as unproven.
        """
        return "\n".join([" ".join(self._verdict()), *self._details()])

    def to_dict(self) -> dict[str, Any]:
        """As `explain --json` prints it: plain data, with positions and moves as their notation."""
        solutions = {"before": self.before.to_dict(), "after": self.after.to_dict()}
        parts = plain_fields(self, ("move", "line", "text"))
        return {"position": self.before.state.notation()} | parts | solutions

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        states = replay(self.before.state, self._moves)
        shown = {states[-1]: "At the end of the line"} | {states[1]: f"After {self.move}"}
        figures = (
            f'<figure style="display:inline-block"><figcaption>{shown[state]}</figcaption>'
            f"{state.svg()}</figure>"
            for state in states
            if state in shown
        )
        return "".join([*(f"<p>{escape(line)}</p>" for line in self.text.splitlines()), *figures])

    @property
    def _moves(self) -> tuple[Move, ...]:
        return self.move, *self.line

    @property
    def _is_mistake(self) -> bool:
        return self.after.bounds[1] < self.before.bounds[0]

    def _details(self) -> list[str]:
        """The paragraphs after the verdict."""
        paragraphs = self._play(), why_over(self.before.state, *self._moves)
        return [text for text in map(" ".join, paragraphs) if text]

    def _verdict(self) -> Iterator[str]:
        move, before, after, best = self.move, self.before, self.after, self.before.best_move
        if self._is_mistake:
            yield f"{move} is a mistake: it turns {outcome(before)} into {outcome(after)}."
            if before.distance == 1 and best:
                yield from (f"{best} wins at once.", *why_over(before.state, best))
            else:
                yield f"{best} keeps the {VALUE_NAMES[before.bounds[0]]}."
        elif after.value is None:
            yield f"The value of {move} is not proven."
            if before.value is not None:
                yield f"The position is {outcome(before)}, which {best} keeps."
            if after.estimate is not None:
                yield f"After it, the estimate for you is {after.verdict}."
        elif after.distance == 1:
            yield f"{move} wins at once."
        elif before.value is None:
            yield f"{move} leads to {outcome(after)}. It is not proven that another move is better."
        elif after.value < 0:
            yield f"The position is already lost, and {move} leads to {outcome(after)}."
        else:
            yield f"{move} is a good move: it keeps {outcome(after)}."
        distances = {before.distance, after.distance} - {None}
        if before.value == after.value and len(distances) == 2:
            how = "wins sooner" if before.value == 1 else "holds out longer"
            yield f"{best} {how}, with {outcome(before)}."

    def _play(self) -> Iterator[str]:
        if self.line:
            effect = "punishes it" if self._is_mistake and self.after.value else "is best"
            yield f"The reply {self.line[0]} {effect}."
        if self.line[1:]:
            yield f"Best play goes on with {' '.join(map(str, self.line[1:]))}."
        if self.after.value is not None and not replay(self.before.state, self._moves)[-1].is_over:
            yield "The line to the end was out of reach."


def outcome(solution: Solution) -> str:
    if solution.value is None:
        return "at least a draw" if solution.bounds[0] == 0 else "at most a draw"
    return f"a {solution.verdict}"


def why_over(state: AnyState, *moves: Move) -> list[str]:
    """Sentences on why the moves end the game, or none if they do not."""
    states = replay(state, moves)
    return state._why_over(states, moves, Side.YOU) if states[-1].is_over else []


def explain(state: AnyState, move: Move, solve: Solve) -> Explanation:
    """Solve the positions before and after the move, and check that the two answers agree."""
    reply, before = solve(state.play(move)), solve(state)
    before._check_move(move, reply.bounds)
    if before.distance and reply.distance is not None and before.value == -reply.bounds[0]:
        gain = (before.distance - reply.distance - 1) * before.bounds[0]  # wins sooner, loses later
        if gain > 0 or (gain and move == before.best_move):
            raise state._contradiction(f"its distance does not fit that of {move}")
    line = best_play(reply, solve)
    # The position's value is the best of its moves' values, so each bounds the other.
    bounds = -reply.bounds[1], min(-reply.bounds[0], before.bounds[1])
    after = replace(
        within(reply, bounds),
        state=state,
        distance=len(line) + 1 if reply.distance is not None else None,
        best_move=move,
        pv=(move, *line) if reply.distance is not None else (move,),
        estimate=None if reply.estimate is None else -reply.estimate,
    )
    if bounds[0] > before.bounds[0]:
        before = replace(within(before, (bounds[0], before.bounds[1])), best_move=move, pv=(move,))
    return Explanation(move, before, after, line)


def within(solution: Solution, bounds: Bounds) -> Solution:
    return replace(solution, value=value_of(bounds), bounds=bounds)


def best_play(solution: Solution, solve: Solve) -> tuple[Move, ...]:
    """The best line, as far as it is proven. A draw's `pv` is one move, so it is extended."""
    if solution.value == 0 and solution.best_move:
        reply = solve(solution.state.play(solution.best_move))
        solution._check_move(solution.best_move, reply.bounds)
        return solution.best_move, *best_play(reply, solve)
    return solution.pv if solution.distance or solution.value == 1 else ()
