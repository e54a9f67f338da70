"""Any release as a player, behind the line protocol: its value is an index into the legal moves."""

import sys

from quartofour import Limit, Solver, parse


def main(seconds: float | None, nodes: int | None) -> None:
    solver, limit = Solver(book=False), Limit(seconds=seconds, nodes=nodes)
    for line in sys.stdin:
        state = parse(line)
        solution = solver.solve(state, distance=False, limit=limit)
        index = state.legal_moves().index(solution.pv[0])
        print(index, solution.seconds, solution.nodes, flush=True)
