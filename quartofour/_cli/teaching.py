"""`review`, `explain` and `puzzles`: where a game was lost, why, and positions to win."""

from argparse import Namespace

from .. import ReviewedMove, Solution, puzzles, replay
from .._model.solution import VALUE_NAMES
from .._model.state import AnyState
from .arguments import limit_of, read_position, solver_of
from .game_files import game_of
from .output import StatusLine, print_json, print_paragraphs, print_warning


def run_review(options: Namespace) -> int:
    start, saved_moves = game_of(options, options.moves)
    if options.file is None and not options.moves:
        raise ValueError("expected the moves after the position, or --file")
    moves = " ".join(options.moves) or saved_moves
    states = replay(start, moves)
    numbers = {state: min(number, len(states) - 1) for number, state in enumerate(states, 1)}
    solver, limit = solver_of(options), limit_of(options)
    with StatusLine() as status:
        reviewed = solver.review(
            start,
            moves,
            limit=limit,
            progress=lambda solution: status.show(f"reviewing move {numbers[solution.state]}"),
        )
    if not reviewed and not options.json:
        print("the game has no moves")
    width = max((len(str(entry.move)) for entry in reviewed), default=0)
    for number, (state, entry) in enumerate(zip(states, reviewed, strict=False), 1):
        is_explained = options.explain and (entry.better or entry.preferred)
        why = solver.explain(state, entry.move, limit=limit).text if is_explained else None
        if options.json:
            print_json(**entry.to_dict(), **({"explanation": why} if options.explain else {}))
        else:
            move = f"player {state.player}  {entry.move!s:<{width}}"
            print(f"{number:>2}. {move}  {comment_on(state, entry)}")
            print_paragraphs(why or "", indent="    ")
    return 0


def comment_on(state: AnyState, entry: ReviewedMove) -> str:
    before = verdict_of(state, entry.before, entry.estimate_before)
    after = verdict_of(state, entry.after, entry.estimate_after)
    if before == after:
        change = before
    elif "%" in before and "%" in after:  # about 70% -> about 40% to win (unproven)
        change = f"{before.partition('%')[0]}% -> {after}"
    else:
        change = f"{before} -> {after}"
    if entry.better:
        return f"{change}  mistake: {entry.better} keeps the {VALUE_NAMES[entry.before]}"
    if entry.preferred:
        return f"{change}  likely mistake: {entry.preferred} is preferred"
    return change


def verdict_of(state: AnyState, value: int | None, estimate: float | None) -> str:
    bounds = (-1, 1) if value is None else (value, value)
    return Solution(state, value, bounds, None, None, (), 0, 0, estimate).verdict


def run_explain(options: Namespace) -> int:
    state = read_position(options.position)
    with StatusLine() as status:
        status.show("solving")
        explanation = solver_of(options).explain(state, options.move, limit=limit_of(options))
    if options.json:
        print_json(**explanation.to_dict())
    else:
        print_paragraphs(explanation.text)
    return 0


def run_puzzles(options: Namespace) -> int:
    found, start = 0, read_position(options.position)
    with StatusLine() as status:
        status.show("looking for the first puzzle")
        for puzzle in puzzles(
            start,
            win_in=options.win_in,
            count=options.count,
            seed=options.seed,
            solver=solver_of(options),
            limit=limit_of(options),
        ):
            found += 1
            status.clear()
            if options.json:
                print_json(**puzzle.to_dict())
            else:
                lists = [puzzle.line, *([puzzle.last_moves] if puzzle.last_moves[1:] else [])]
                columns = (" ".join(map(str, moves)) for moves in lists)
                print(puzzle.state.notation(), *columns, sep="\t", flush=True)
            status.show(f"{found:,} of {options.count:,} puzzles found")
    if found < options.count:
        print_warning(f"the limit came after {found:,} of {options.count:,} puzzles")
    return 0
