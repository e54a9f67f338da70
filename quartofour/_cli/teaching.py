"""`review`, `explain` and `puzzles`: where a game was lost, why, and positions to win."""

from argparse import Namespace

from .. import ReviewedMove, puzzles
from .._model.solution import VALUE_NAMES, estimate_words, percent_to_win
from .._model.words import player_name, printable
from .arguments import limit_of, read_position, solver_of
from .game_files import game_of
from .output import StatusLine, print_json, print_paragraphs, print_warning


def run_review(options: Namespace) -> int:
    record = game_of(options, options.moves)
    if options.file is None and not options.moves:
        raise ValueError("expected the moves after the position, or --file")
    solver, limit = solver_of(options), limit_of(options)
    with StatusLine() as status:
        status.show("reviewing the last move")
        reviewed = solver.review(
            record.start,
            " ".join(options.moves) or record.moves,
            limit=limit,
            on_result=lambda so_far: status.show(f"moves reviewed: {len(so_far)}"),
        )
    if not reviewed and not options.json:
        print("the game has no moves")
    names = [printable(name) or player_name(n) for n, name in enumerate(record.names)]
    name_width = max(map(len, names))
    width = max((len(str(entry.move)) for entry in reviewed), default=0)
    for number, entry in enumerate(reviewed, 1):
        state = entry.state
        assert state  # only an old pickle lacks it
        is_explained = options.explain and (entry.better or entry.preferred)
        why = solver.explain(state, entry.move, limit=limit).text if is_explained else None
        if options.json:
            name = {"name": record.names[state.player]} if any(record.names) else {}
            print_json(
                **entry.to_dict(), **name, **({"explanation": why} if options.explain else {})
            )
        else:
            move = f"{names[state.player]:<{name_width}}  {entry.move!s:<{width}}"
            print(f"{number:>2}. {move}  {comment_on(entry)}")
            print_paragraphs(why or "", indent="    ")
    return 0


def comment_on(entry: ReviewedMove) -> str:
    before = verdict_of(entry.before, entry.estimate_before)
    after = verdict_of(entry.after, entry.estimate_after)
    is_estimated = entry.before is entry.after is None and entry.estimate_after is not None
    if before == after:
        change = before
    elif is_estimated and entry.estimate_before is not None:  # say "to win (unproven)" only once
        change = f"about {percent_to_win(entry.estimate_before)}% -> {after}"
    else:
        change = f"{before} -> {after}"
    if entry.better:
        return f"{change}  mistake: {entry.better} keeps the {VALUE_NAMES[entry.before]}"
    if entry.preferred:
        return f"{change}  likely mistake: {entry.preferred} is preferred"
    return change


def verdict_of(value: int | None, estimate: float | None) -> str:
    return VALUE_NAMES[value] if value is not None or estimate is None else estimate_words(estimate)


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
