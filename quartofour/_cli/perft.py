"""`perft`: the number of move sequences."""

from argparse import ArgumentTypeError, Namespace
from time import perf_counter

from .._batch.counting import MoveCounter
from .arguments import read_position, whole
from .output import StatusLine, print_json


def run(options: Namespace) -> int:
    state = read_position(options.position, [] if options.depth.isdecimal() else [options.depth])
    try:
        depth = whole(0)(options.depth)
    except ArgumentTypeError as error:
        raise ValueError(f"the depth: {error}") from None
    started = perf_counter()
    with StatusLine() as status:

        def report(share: float) -> None:
            status.show(f"{share:.0%} counted in {perf_counter() - started:,.0f} s")

        counter = MoveCounter(options.threads, not options.no_merge, report)
        counts = counter.by_move(state, depth) if options.divide else {}
        total = sum(counts.values()) if counts else counter.total(state, depth)
    if options.json:
        divided = {"divide": {str(move): n for move, n in counts.items()}} if options.divide else {}
        seconds = perf_counter() - started
        print_json(position=state.notation(), depth=depth, count=total, **divided, seconds=seconds)
        return 0
    for move, count in counts.items():
        print(move, count)
    print(f"total {total}" if options.divide else total)
    return 0
