"""Fit the network that judges FOUR's moves, and write it to the package's data.

It walks down the proofs of random positions and solves the moves of each position one by one. The
network learns each move's odds and cost, and a rank that puts cheap winners first.
"""

from __future__ import annotations

import argparse
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quartofour import Four, random_positions
from quartofour._four.kernel import WEIGHTS, kernel
from quartofour._kernels.search import Search, Table

from .adam import Adam, Floats, softmax_by_group, sum_by_group

HIDDEN, OUTPUTS, ONE = 32, 4, 64
RANK, ODDS, COST_IF_GOOD, COST_IF_BAD = range(OUTPUTS)
BEST_MOVES, RANDOM_MOVES = 7, 5
GROUPS_PER_BATCH = 192

# Each variant, the pieces placed in its first positions, and its share of the time.
VARIANTS = {
    "four-beginner": (range(4, 10), 10),
    "four": (range(11, 18), 6),
    "four size=6 shapes=1,2,3L": (range(1, 6), 1),
    "four size=6": (range(2, 7), 1),
    "four size=7": (range(5, 11), 1),
}


class Trial(NamedTuple):
    action: int
    rows: bytes
    shape: int
    wins: bool
    work: int


class Samples(NamedTuple):
    """Moves in groups, one group for each position."""

    rows: NDArray[np.uint16]  # padded with a row that stays zero
    shapes: NDArray[np.int64]
    wins: Floats
    work: Floats
    sizes: NDArray[np.int64]


class Walker:
    def __init__(self, seed: int, most_nodes: int) -> None:
        self._random, self._most_nodes = random.Random(seed), most_nodes
        self._table = Table(2**26)
        self._search = Search(self._table, 1)
        self.groups: list[list[Trial]] = []

    def try_moves(self, state: Four) -> list[Trial]:
        """The best-ranked moves and a few others, until two turn out too hard."""
        survey = kernel.Survey(self._search, state._packed)
        ranked = sorted(survey.moves, key=lambda move: -move[2] + self._random.random())
        rest = ranked[BEST_MOVES:]
        chosen = ranked[:BEST_MOVES] + self._random.sample(rest, min(RANDOM_MOVES, len(rest)))
        trials: list[Trial] = []
        self._table.clear()
        for count, (move, action, _, rows) in enumerate([] if survey.is_quick_win else chosen):
            [(wins, work)] = survey.solve([move], self._most_nodes)
            if wins is not None:
                trials.append(Trial(action, rows, len(state.move(action).cells) - 1, wins, work))
            elif count > len(trials):
                break
        return trials

    def walk(self, state: Four) -> None:
        if trials := self.try_moves(state):
            self.groups.append(trials)
            # Follow the moves that the search would try: those up to the first winner.
            tried = next((trials[: n + 1] for n, trial in enumerate(trials) if trial.wins), trials)
            branches = 3 if len(tried) > 3 else 2
            for trial in set(self._random.choices(tried, [t.work**0.5 for t in tried], k=branches)):
                self.walk(state.play(trial.action))

    def gather(self, seconds: float) -> None:
        """Every kind of first position gets its share of the time, however quick it is."""
        shares = {
            (name, placed): share / len(depths)
            for name, (depths, share) in VARIANTS.items()
            for placed in depths
        }
        spent: Counter[tuple[str, int]] = Counter()
        while spent.total() < 1e9 * seconds:
            name, placed = kind = min(shares, key=lambda kind: spent[kind] / shares[kind])
            started = time.monotonic_ns()
            seed = self._random.getrandbits(32)
            self.walk(next(random_positions(Four.parse(name), placed, 1, seed=seed)))
            spent[kind] += time.monotonic_ns() - started


def gather(weights: bytes, seed: int, seconds: float) -> Samples:
    kernel.set_weights(weights)
    walker = Walker(seed, most_nodes=int(2000 * seconds))
    walker.gather(seconds)
    trials = [trial for group in walker.groups for trial in group]
    padding = np.full(64, len(weights) // HIDDEN - 4 * OUTPUTS, np.uint16).tobytes()
    rows = b"".join((trial.rows + padding)[: len(padding)] for trial in trials)
    return Samples(
        np.frombuffer(rows, np.uint16).reshape(len(trials), -1),
        np.array([trial.shape for trial in trials]),
        np.array([trial.wins for trial in trials], np.float32),
        np.array([trial.work for trial in trials], np.float32),
        np.array([len(group) for group in walker.groups]),
    )


def errors_of(outputs: Floats, batch: Samples) -> Floats:
    """The slope of the loss in each output."""
    errors = np.zeros_like(outputs)
    worth = batch.wins * (batch.work + 8) ** -2
    total_worth = sum_by_group(worth, batch.sizes) + np.float32(1e-30)
    has_winner = sum_by_group(batch.wins, batch.sizes) > 0
    chances = softmax_by_group(outputs[:, RANK], batch.sizes)
    errors[:, RANK] = 4 * has_winner * (chances - worth / total_worth)
    errors[:, ODDS] = 0.5 + 0.5 * np.tanh(outputs[:, ODDS] / 2) - batch.wins
    for kind, applies in ((COST_IF_GOOD, batch.wins), (COST_IF_BAD, 1 - batch.wins)):
        # Aims at the mean of the root of the work: between its median and its heavy-tailed mean.
        ratio = np.exp(np.minimum((np.log(batch.work) - outputs[:, kind]) / 2, 1.5))
        errors[:, kind] = applies * (1 - ratio)
    importance = (sum_by_group(batch.work, batch.sizes) / 1000) ** 0.3
    return (errors * importance[:, None]).astype(np.float32)


def train(samples: Samples, weights: Floats, epochs: int, generator: np.random.Generator) -> None:
    inputs, heads = weights[: -4 * OUTPUTS], weights[-4 * OUTPUTS :]
    starts, adam = np.cumsum(samples.sizes) - samples.sizes, Adam(weights)
    steps = epochs * len(starts) // GROUPS_PER_BATCH
    for step in range(steps):
        groups = generator.integers(len(starts), size=GROUPS_PER_BATCH)
        sizes = samples.sizes[groups]
        each = np.arange(sizes.sum())
        picked = each + np.repeat(starts[groups] - np.cumsum(sizes) + sizes, sizes)
        batch = Samples(*(column[picked] for column in samples[:4]), sizes)  # type: ignore[call-arg]
        features = np.zeros((len(each), len(inputs) + 1), np.float32)
        for column in batch.rows.T:
            features[each, column] += 1
        hidden = np.maximum(features[:, :-1] @ inputs, 0)
        outputs = (hidden @ heads.T).reshape(-1, OUTPUTS, 4)
        errors = np.zeros_like(outputs)
        errors[each, :, batch.shapes] = errors_of(outputs[each, :, batch.shapes], batch)
        errors = errors.reshape(len(each), -1) / len(each)
        gradient = np.vstack(
            [features[:, :-1].T @ (errors @ heads * (hidden > 0)), errors.T @ hidden]
        )
        rate = 0.01 * (1 - step / steps)
        adam.step(gradient, rate)
        np.clip(weights * (1 - 0.03 * rate), -127 / ONE, 127 / ONE, out=weights)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fit_four", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=330, help="of sampling in each round")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    generator = np.random.default_rng(options.seed)
    stored = WEIGHTS.read_bytes()
    for _ in range(options.rounds):
        with ProcessPoolExecutor(2) as pool:
            seeds = generator.integers(2**32, size=2).tolist()
            parts = list(pool.map(gather, [stored] * 2, seeds, [options.seconds] * 2))
        samples = Samples(*map(np.concatenate, zip(*parts, strict=True)))
        print(f"{len(samples.sizes):,} positions, {len(samples.wins):,} moves", flush=True)
        weights = generator.normal(0.01, 0.05, (len(stored) // HIDDEN, HIDDEN)).astype(np.float32)
        train(samples, weights, options.epochs, generator)
        stored = np.round(ONE * weights).astype(np.int8).tobytes()
        WEIGHTS.write_bytes(stored)


if __name__ == "__main__":
    main()
