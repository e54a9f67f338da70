"""Prints what the kernels answer on many positions. Builds with as many lanes must print the same.

It holds node counts and lines of play, so even a difference that only reorders moves shows.
"""

import json

from quartofour import BUILD, Four, Limit, Quarto, Solver, perft, random_positions

QUARTO_STARTS = [
    *(Quarto(), Quarto(squares=True), Quarto(calls=True), Quarto(torus=True)),
    *(Quarto(squares=True, torus=True), Quarto(attributes=("height", "shape"))),
]
FOUR_STARTS = [Four(), Four.beginner(), Four(size=5), Four(size=6, shapes=("2", "3L", "4O"))]


def positions():
    for start in QUARTO_STARTS:
        for plies in range(1, 13):
            yield from random_positions(start, plies, 5, seed=plies)
    for start, longest in zip(FOUR_STARTS, (20, 13, 7, 5), strict=True):
        for plies in range(1, longest):
            yield from random_positions(start, plies, 3, seed=plies)


def transcript():
    """Pairs of what all builds share, and what depends on the number of lanes."""
    solver = Solver(threads=1, book=False)
    for state in positions():
        is_slow = isinstance(state, Four) and len(state.legal_moves()) > 40
        solution = solver.solve(state, limit=Limit(nodes=50 if is_slow else 2000))
        facts = [state.notation(), state.canonical().notation(), perft(state, 2)]
        work = [solution.value, solution.distance, solution.estimate, solution.nodes]
        work += map(str, solution.pv)
        if isinstance(state, Four):
            yield facts + work, []
        else:
            whole = solver.solve(state) if state.board.count(None) <= 11 else None
            yield [*facts, whole and whole.verdict], work
    cramped = Solver(memory=2**20, book=False)  # its ring of stored proofs wraps
    for state in random_positions(Four.beginner(), 8, 5, seed=1):
        yield [state.notation(), cramped.solve(state).nodes], []


if __name__ == "__main__":
    print(json.dumps({"build": BUILD, "rows": list(transcript())}))
