"""Run by a free-threaded Python: the GIL stays off, and threads can share a solver."""

import sys
from concurrent.futures import ThreadPoolExecutor

from quartofour import Solver

from .helpers import middle_games


def main():
    states, shared = middle_games(3), Solver(book=False)
    with ThreadPoolExecutor(4) as pool:
        values = [found.value for found in pool.map(shared.solve, states)]
    assert values == [Solver(book=False).solve(state).value for state in states]
    assert not sys._is_gil_enabled()


if __name__ == "__main__":
    main()
