"""`puzzles`: positions to win in so many moves, with one way to do it."""

from argparse import Namespace

from .. import puzzles
from .arguments import limit_of, read_position, solver_of
from .output import StatusLine, print_json, print_warning


def run(options: Namespace) -> int:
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
