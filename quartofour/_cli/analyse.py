"""`analyse`: every move with its value."""

from argparse import Namespace

from .arguments import limit_of, read_position, solver_of
from .game_files import save_picture
from .output import StatusLine, check_writable, print_json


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
        save_picture(options.svg, solutions.svg())
    if state.is_over and not options.json:
        print(f"the game is over, {state.status}")
    width = max((len(str(move)) for move in solutions), default=0)
    verdict_width = max((len(solution.verdict) for solution in solutions.values()), default=0)
    for move, solution in solutions.items():
        if options.json:
            print_json(move=move, **solution.to_dict())
        else:
            replies = " ".join(map(str, solution.pv[1:]))
            print(f"{move!s:<{width}}  {solution.verdict:<{verdict_width}}  {replies}".rstrip())
    return 0
