"""Measure how often an agent's policy keeps a Quarto position's value. Put yours in `policy`."""

import numpy as np

from quartofour import Batch, Quarto, Solver


def policy(arrays: np.ndarray) -> np.ndarray:
    """A score for each action. This one gives the piece that is least like the one in hand."""
    in_hand = arrays[:, 0, 0, 6:10] @ [8, 4, 2, 1]
    differing = in_hand[:, None] ^ np.arange(Quarto.ACTION_COUNT) % 18
    return sum(differing >> bit & 1 for bit in range(4))


def main(count: int = 10_000) -> None:
    solver = Solver(threads=2)
    print("placed  choices  agent  random")
    for placed in (12, 11, 10, 9):
        batch = Batch.random(Quarto(), placed + 1, count, seed=1, quiet=True)
        labels, legal = solver.label(batch, actions=True), batch.action_mask()
        keeps = labels.action_values == labels.value[:, None]
        matters = (keeps != legal).any(axis=1)  # some move would throw the value away
        chosen = np.where(legal, policy(batch.to_array()), -np.inf).argmax(axis=1)
        agent = keeps[np.arange(count), chosen][matters].mean()
        chance = (keeps.sum(axis=1) / legal.sum(axis=1))[matters].mean()
        print(f"{placed:6} {matters.sum():8} {agent:6.0%} {chance:7.0%}")


if __name__ == "__main__":
    main()
