"""`review`: where a game was won and lost."""

from argparse import Namespace

from .._analysis import review_game
from .._solution import VALUE_NAMES, Solution
from .._state import AnyState
from .arguments import limit_of, read_position, solver_of
from .output import StatusLine, print_json


def run(options: Namespace) -> int:
    start = read_position(options.position, options.moves)
    solver = solver_of(options)

    def solve(state: AnyState) -> Solution:
        status.show(f"reviewing move {start._most_moves_left() - state._most_moves_left() + 1}")
        return solver.solve(state, distance=False, limit=limit_of(options))

    with StatusLine() as status:
        reviewed = review_game(start, " ".join(options.moves), solve)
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
