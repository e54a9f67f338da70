"""`perft` and `bench`: fixed work, whose counts check a build and whose times measure it."""

from argparse import ArgumentTypeError, Namespace
from time import perf_counter

from .. import BUILD, Solver, parse, random_positions
from .._counting import MoveCounter
from .arguments import read_position, whole
from .output import StatusLine, print_json, work_of


def run_perft(options: Namespace) -> int:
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


RUNS = (("quarto", 5, 20), ("quarto squares", 5, 20), ("four-beginner", 8, 20), ("four", 15, 20))


def run_bench(options: Namespace) -> int:
    solver = Solver(threads=options.threads, book=False)
    nodes, seconds = 0, 0.0
    with StatusLine() as status:
        for start, plies, count in RUNS:
            status.show(f"solving {start} after {plies} moves")
            for state in random_positions(parse(start), plies, count, seed=1):
                solver.clear()
                solution = solver.solve(state, distance=False)
                nodes, seconds = nodes + solution.nodes, seconds + solution.seconds
    positions = sum(count for _, _, count in RUNS)
    if options.json:
        print_json(
            positions=positions, nodes=nodes, seconds=seconds, cpu=BUILD, threads=options.threads
        )
    else:
        print(f"{positions} positions: {work_of(nodes, seconds)}, on the {BUILD} CPU path")
    return 0
