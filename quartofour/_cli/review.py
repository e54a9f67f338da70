"""`review`: where a game was won and lost."""

from argparse import Namespace

from .. import replay
from .arguments import limit_of, read_position, solver_of
from .output import VALUE_NAMES, StatusLine, print_json


def run(options: Namespace) -> int:
    start = read_position(options.position, options.moves)
    moves = " ".join(options.moves)
    numbers = {state: number for number, state in enumerate(replay(start, moves), 1)}
    with StatusLine() as status:
        reviewed = solver_of(options).review(
            start,
            moves,
            limit=limit_of(options),
            progress=lambda solution: status.show(f"reviewing move {numbers[solution.state]}"),
        )
    width = max((len(str(entry.move)) for entry in reviewed), default=0)
    for index, entry in enumerate(reviewed):
        if options.json:
            print_json(move=entry.move, before=entry.before, after=entry.after, better=entry.better)
            continue
        before, after = VALUE_NAMES[entry.before], VALUE_NAMES[entry.after]
        verdict = before if before == after else f"{before} -> {after}"
        if entry.better:
            verdict += f"  mistake: {entry.better} keeps the {before}"
        player = (start.player + index) % 2
        print(f"{index + 1:>2}. player {player}  {entry.move!s:<{width}}  {verdict}")
    return 0
