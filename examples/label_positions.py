"""Label random Quarto positions with their exact values, and save them for NumPy.

Usage: python examples/label_positions.py labels.npz [COUNT]
"""

import sys

import numpy as np

from quartofour import Quarto, Solver, random_positions


def main(path: str, count: str = "1000") -> None:
    states = list(random_positions(Quarto(), plies=8, count=int(count), seed=1))
    solutions = list(Solver(threads=2).solve_many(states, distance=False))
    np.savez_compressed(
        path,
        positions=np.stack([state.to_array() for state in states]),
        masks=np.stack([state.action_mask() for state in states]),
        values=np.array([solution.value for solution in solutions], np.int8),
        actions=np.array([solution.state.action(solution.pv[0]) for solution in solutions]),
    )
    print(f"saved {len(states)} positions to {path}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
