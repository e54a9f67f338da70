"""The requests that need the solver.

Each function checks its request at once, so that a bad one is refused before the response begins.
It returns the work, which may then run on another thread.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from threading import Event
from typing import Any

from .. import Limit, Move, Player, ReviewedMove, Solution, Solver, State, puzzles
from .._model.solution import plain_fields
from .._solving.review import best_play, why_over
from .questions import Line
from .view import Json, View, number

Report = Callable[[Json], None]
Work = Callable[[Event, Report], Json]  # takes the flag that stops it, and where to send news

MOST_ANALYSIS_SECONDS = 300
MOST_SECONDS = 10  # for each position of a review or a lesson, or for each length of puzzle
MOVE_SECONDS = 1
LONGEST_PUZZLE = 15
MOST_TRIES = 200  # puzzles of one length to look through for one that takes thought


def analyse(solver: Solver, request: Json) -> Work:
    """Every move's value, best first, and the best line."""
    view = Line.read(request).end
    seconds = number(request, "seconds", 1, MOST_ANALYSIS_SECONDS)

    def work(stop: Event, report: Report) -> Json:
        solutions = solver.analyse(
            view.state,
            limit=Limit(seconds=seconds, stop=stop),
            on_result=lambda so_far: report(analysis_of(view, so_far)),
        )
        result = analysis_of(view, solutions)
        best = next(iter(solutions.values()), None)
        if best and best.value == 0:  # a draw's line is one move, and the rest takes more searches
            report(result)
            solve = partial(solver.solve, limit=Limit(seconds=MOVE_SECONDS, stop=stop))
            result = {**result, "line": line_of(view, best_play(best, solve))}
        return result

    return work


def analysis_of(view: View, solutions: Mapping[Move, Solution]) -> Json:
    values = [{"move": str(move), **value_of(solution)} for move, solution in solutions.items()]
    best = next(iter(solutions.values()), None)
    return {"values": values, "line": line_of(view, best.pv if best else ())}


def value_of(solution: Solution) -> Json:
    return plain_fields(solution, ("bounds", "distance", "estimate"))


def line_of(view: View, moves: Iterable[Move]) -> list[Json]:
    line = []
    for move in moves:
        line.append(view.move(move))
        view = view.after(move)
    return line


def reply(solver: Solver, request: Json) -> Work:
    """The solver's move at some level, and what it has proven."""
    line, level = Line.read(request), number(request, "level", 1, 5)
    if line.end.state.is_over:
        raise ValueError("the game is over")

    def work(stop: Event, report: Report) -> Json:
        player = Player(level=level, limit=Limit(seconds=MOVE_SECONDS, stop=stop), solver=solver)
        choice = player.decide(line.end.state)
        line.play(str(choice.best_move))
        return {**line.step(), "proof": {"value": choice.value, "distance": choice.distance}}

    return work


def review(solver: Solver, request: Json) -> Work:
    """The value before and after each move, for the player who made it.

    The news holds the moves from `ply` on, which the page keeps if the review is stopped.
    """
    line, seconds = Line.read(request), number(request, "seconds", 1, MOST_SECONDS)

    def news_of(reviewed: list[ReviewedMove]) -> Json:
        ply = len(line.moves) - len(reviewed)
        return {"ply": ply, "moves": list(map(judgement_of, line.views[ply:], reviewed))}

    def work(stop: Event, report: Report) -> Json:
        news = news_of([])

        def keep(so_far: list[ReviewedMove]) -> None:
            nonlocal news
            report(news := news_of(so_far))

        reviewed = solver.review(
            line.start,
            line.moves,
            limit=Limit(seconds=seconds, stop=stop),
            progress=lambda _: report(news),  # or the page would take a long search for a hang
            on_result=keep,
        )
        return news_of(reviewed)

    return work


def judgement_of(view: View, move: ReviewedMove) -> Json:
    return {
        "before": {"value": move.before, "estimate": move.estimate_before},
        "after": {"value": move.after, "estimate": move.estimate_after},
        "better": None if move.better is None else view.move(move.better),
        "preferred": None if move.preferred is None else view.move(move.preferred),
    }


def explain(solver: Solver, request: Json) -> Work:
    """The values before and after the line's last move, and best play from there to the end."""
    line, seconds = Line.read(request), number(request, "seconds", 1, MOST_SECONDS)
    if not line.moves:
        raise ValueError("there is no move to explain")
    view, move = line.views[-2], line.moves[-1]

    def work(stop: Event, report: Report) -> Json:
        limit = Limit(seconds=seconds, stop=stop)
        why = solver.explain(view.state, move, limit=limit)
        best, missed = why.before.best_move, []
        if best and why.before.distance == 1 and why.after.distance != 1:
            missed = reason_of(view, best)
        steps = []
        for reply in why.line:
            line.play(str(reply))
            steps.append(line.step())
        return {
            "before": value_of(why.before),
            "after": value_of(why.after),
            "best": best and view.move(best),
            "steps": steps,
            "reason": reason_of(view, move, *why.line),
            "missed": missed,
        }

    return work


def reason_of(view: View, *moves: Move) -> list[Any]:
    """Why the moves end the game, as the page's type `Reason`. It is empty if they do not."""
    return [part for text in why_over(view.state, *moves) for part in (" ", *view.say(text))][1:]


def hint(solver: Solver, request: Json) -> Work:
    """A move that is proven to win, or None."""
    view, seconds = Line.read(request).end, number(request, "seconds", 1, MOST_SECONDS)

    def work(stop: Event, report: Report) -> Json:
        found = solver.solve(view.state, limit=Limit(seconds=seconds, stop=stop))
        return {
            "move": view.move(found.best_move) if found.best_move and found.value == 1 else None
        }

    return work


def puzzle(solver: Solver, request: Json) -> Work:
    """A win in `length` under the line's rules, or a shorter one if none turns up in time."""
    start, seconds = Line.read(request).start, number(request, "seconds", 1, MOST_SECONDS)
    longest = number(request, "length", 1, LONGEST_PUZZLE)

    def work(stop: Event, report: Report) -> Json:
        limit = Limit(seconds=seconds, stop=stop)
        for length in reversed(range(1, longest + 1, 2)):
            with suppress(ValueError):  # these rules have no such puzzle
                found = puzzles(start, win_in=length, count=MOST_TRIES, solver=solver, limit=limit)
                for state in filter(takes_thought, (each.state for each in found)):
                    return {"start": state.notation(), "length": length}
        raise ValueError("these rules seem to have none")

    return work


def takes_thought(state: State[Any]) -> bool:
    """Whether most moves fail to win at once. Late in a game, all of the few may win."""
    moves = state.legal_moves()
    wins = sum(state.play(move).winner == state.player for move in moves)
    return len(moves) > 2 * max(wins, 1)


SEARCHES: dict[str, Callable[[Solver, Json], Work]] = {
    "analyse": analyse,
    "reply": reply,
    "review": review,
    "explain": explain,
    "hint": hint,
    "puzzle": puzzle,
}
