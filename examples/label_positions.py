"""Save equal numbers of distinct won, drawn and lost Quarto positions, with every action's value.

Usage: python examples/label_positions.py labels.npz [COUNT]
"""

import sys

import numpy as np

from quartofour import Batch, Quarto, Solver


def main(path: str, count: int = 100_000, plies: int = 10, copies: int = 4) -> None:
    solver, generator = Solver(threads=2), np.random.default_rng(1)
    quotas = {value: (count + 1 + value) // 3 for value in (-1, 0, 1)}
    found = dict.fromkeys(quotas, Batch.repeat(Quarto(), 0))
    while wanted := [value for value in quotas if len(found[value]) < quotas[value]]:
        batch = Batch.random(Quarto(), plies, count, seed=generator, quiet=True)
        values = solver.label(batch).value
        for value in wanted:
            found[value] = (found[value] + batch[values == value]).unique()[: quotas[value]]
    batch = (found[-1] + found[0] + found[1])[generator.permutation(count)]
    labels = solver.label(batch, actions=True)

    source = np.repeat(np.arange(count), copies)  # split a test set by this, not by row
    images, moved = batch[source].transform(generator.choice(batch.symmetry_count, len(source)))
    rows, actions = np.nonzero(moved >= 0)
    by_action = np.full(moved.shape, labels.ILLEGAL, np.int8)
    by_action[rows, moved[rows, actions]] = labels.action_values[source[rows], actions]
    arrays = {"positions": images.to_array(), "values": labels.value[source], "source": source}
    np.savez_compressed(path, action_values=by_action, **arrays)
    print(f"saved {count:,} positions, in {copies} symmetric copies each, to {path}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:]))
