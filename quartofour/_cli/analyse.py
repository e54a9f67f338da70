"""`analyse`: every move with its value."""

from argparse import Namespace

from .arguments import check_writable, limit_of, read_position, solver_of
from .output import StatusLine, fields_of, print_json


def run(options: Namespace) -> int:
    state = read_position(options.position)
    if options.svg:
        check_writable(options.svg)
    with StatusLine() as status:
        solutions = solver_of(options).analyse(
            state,
            distance=not options.value_only,
            limit=limit_of(options),
            progress=status.show_search if status.is_visible else None,
        )
    if options.svg:
        options.svg.write_text(solutions.svg(), encoding="utf-8")
    if state.is_over and not options.json:
        print(f"the game is over, {state.status}")
    width = max((len(str(move)) for move in solutions), default=0)
    for move, solution in solutions.items():
        if options.json:
            print_json(move=move, **fields_of(solution))
        else:
            replies = " ".join(map(str, solution.pv[1:]))
            print(f"{move!s:<{width}}  {solution.verdict:<11} {replies}".rstrip())
    return 0
