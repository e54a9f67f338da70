"""`bench`: a short fixed run. With one thread, its nodes change only when the search does."""

from argparse import Namespace

from .. import BUILD, Solver, parse, random_positions
from .output import StatusLine, print_json, work_of

RUNS = (("quarto", 5, 20), ("quarto squares", 5, 20), ("four-beginner", 8, 20), ("four", 15, 20))


def run(options: Namespace) -> int:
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
