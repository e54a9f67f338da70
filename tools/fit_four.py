"""Fit the move network that orders FOUR's moves, and write it to the package's data.

The samples are trials: moves that are solved one by one, on random walks down the proofs of many
positions. Each round gathers trials with the network so far, and fits a new one to all rounds. It
learns each move's odds and cost, and a rank that puts cheap winners first. The folder keeps each
round's trials, so the same command resumes after a stop. It needs the extra `train`.
"""

import argparse
import io
import random
import sys
from collections import Counter
from collections.abc import Iterator
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quartofour import Four, Limit, random_positions
from quartofour._four.kernel import WEIGHTS, kernel
from quartofour._kernels.search import Search, Table

from .four_games import Moves, after
from .training import (
    Tensor,
    add_out_option,
    cost_errors,
    functional,
    nn,
    sum_rows,
    torch,
    use_one_core,
    write_whole,
)

HIDDEN, OUTPUTS, SHAPES, ONE = kernel.HIDDEN, 4, 4, 64  # the kernel's weights are in 64ths
RANK, ODDS, COST_IF_GOOD, COST_IF_BAD = range(OUTPUTS)
ROWS = WEIGHTS.stat().st_size // HIDDEN
HEAVIEST = 127 / ONE
BATCH, EPOCHS, RATE = 192, 6, 0.01

BEST_MOVES, RANDOM_MOVES = 7, 5  # tried in each position
START_NODES = 4000  # expected, of the proof of a walk's first position
MOST_NODES = 12_000  # for one move
MOST_ROWS = kernel.MOST_ROWS  # a move's features; a shorter list is padded with 0xffff
# Work is the kernel's measure of a search's time. These stand for the time spent in Python.
WORK_OF_A_START, WORK_OF_A_SURVEY = 30_000, 3000
NOISE = 0.3  # added to the moves' log odds, so that well-played games differ
TRIAL = np.dtype([("rows", "<u2", MOST_ROWS), ("shape", "u1"), ("wins", "?"), ("work", "<f4")])
GROUP = BEST_MOVES + RANDOM_MOVES  # a position's trials, padded with trials whose work is 0


class Source(NamedTuple):
    """A kind of position from which walks start."""

    variant: str
    is_good_play: bool
    placed: range
    share: int  # of the work


SOURCES = (
    Source("four", True, range(4, 12), 10),
    Source("four", True, range(12, 17), 6),
    Source("four", False, range(12, 18), 4),
    Source("four size=8", True, range(2, 8), 5),
    Source("four size=7", True, range(2, 10), 3),
    Source("four-beginner", True, range(2, 10), 3),
    Source("four-beginner", False, range(5, 11), 5),
    Source("four size=6 shapes=1,2,3L", False, range(2, 6), 1),
    Source("four size=6", False, range(3, 7), 1),
)


class Experiment:
    """Solves a position's best-ranked moves and a few others, until two turn out too hard."""

    def __init__(self, generator: random.Random, table: Table, search: Search) -> None:
        self._random, self._table, self._search = generator, table, search
        self._too_hard = self.wasted_work = 0
        self.actions: list[int] = []
        self.trials = np.zeros(GROUP, TRIAL)

    def choose(self, ranks: list[int]) -> Iterator[int]:
        ranked = sorted(range(len(ranks)), key=lambda index: self._random.random() - ranks[index])
        rest = ranked[BEST_MOVES:]
        self._table.clear()
        for index in ranked[:BEST_MOVES] + self._random.sample(rest, min(RANDOM_MOVES, len(rest))):
            if self._too_hard < 2:
                self._search.begin(Limit(nodes=MOST_NODES))
                yield index

    def note(self, action: int, shape: int, rows: bytes, wins: bool | None, work: int) -> None:
        if wins is None:
            self._too_hard += 1
            self.wasted_work += work
            return
        padded = np.frombuffer(rows.ljust(2 * MOST_ROWS, b"\xff"), "<u2")
        self.trials[len(self.actions)] = padded, shape, wins, work
        self.actions.append(action)
        if wins:  # a real search stops here, so the next move must not gain from these entries
            self._table.clear()


class Walker:
    def __init__(self, seed: int) -> None:
        self._random, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._table = Table(2**26)
        self._search = Search(self._table, 1)
        self._groups: list[NDArray[np.void]] = []

    def gather(self, count: int) -> NDArray[np.void]:
        """The trials of at least `count` positions. Each source gets its share of the work."""
        spent: Counter[tuple[Source, int]] = Counter()
        kinds = [(source, placed) for source in SOURCES for placed in source.placed]
        while len(self._groups) < count:
            kind = min(kinds, key=lambda kind: spent[kind] * len(kind[0].placed) / kind[0].share)
            spent[kind] += WORK_OF_A_START + self._walk(self._first_position(*kind))
        return np.stack(self._groups)

    def _first_position(self, source: Source, placed: int) -> bytes:
        """Good play is two random moves, and then the evaluation's best, with some noise.

        A position that is too hard for trials gives way to one inside its proof.
        """
        at_random, seed = 2 if source.is_good_play else placed, self._random.getrandbits(32)
        [state] = random_positions(Four.parse(source.variant), at_random, 1, seed=seed)
        position = state._packed
        for _ in range(placed - at_random):
            if moves := Moves(position):
                position = moves.child(moves.in_game(self._noise, NOISE))
        while (moves := Moves(position)) and moves.labels().likely_cost > log(START_NODES):
            position = moves.child(moves.in_proof(self._noise))
        return position

    def _walk(self, position: bytes) -> int:
        """Gather trials here and below a few of the moves. Returns the work that it took."""
        experiment = Experiment(self._random, self._table, self._search)
        kernel.survey(self._search, position, experiment)
        trials, actions = experiment.trials, experiment.actions
        work = WORK_OF_A_SURVEY + int(trials["work"].sum()) + experiment.wasted_work
        if actions:
            self._groups.append(trials)
            # Follow the moves that the search would try: those up to the first winner.
            count = trials["wins"].argmax() + 1 if trials["wins"].any() else len(actions)
            weights = np.sqrt(trials["work"][:count]).tolist()
            chosen = self._random.choices(actions[:count], weights, k=3 if count > 3 else 2)
            work += sum(self._walk(after(position, action)) for action in set(chosen))
        return work


def outputs_of(weights: Tensor, groups: NDArray[np.void]) -> Tensor:
    """The network of ext/four/search/move_network.pxi, indexed by position, move and output."""
    inputs, heads = weights[: -OUTPUTS * SHAPES], weights[-OUTPUTS * SHAPES :]
    trials = groups.ravel()
    rows = np.minimum(trials["rows"], len(inputs))  # the padding selects a row of zeros
    hidden = sum_rows(functional.pad(inputs, (0, 0, 0, 1)), rows).relu()
    by_shape = (hidden @ heads.T).view(-1, OUTPUTS, SHAPES)
    shapes = torch.from_numpy(trials["shape"].astype(np.int64))
    return by_shape[torch.arange(len(trials)), :, shapes].view(*groups.shape, OUTPUTS)


def loss_of(outputs: Tensor, groups: NDArray[np.void]) -> Tensor:
    work, wins = (torch.from_numpy(groups[name].astype(np.float32)) for name in ("work", "wins"))
    is_trial, worth = work > 0, wins * (work + 8) ** -2
    ranks = outputs[..., RANK].masked_fill(~is_trial, -1e4).log_softmax(1)
    rank_errors = -ranks * worth / (worth.sum(1, keepdim=True) + 1e-30)
    odds_errors = functional.softplus(outputs[..., ODDS]) - wins * outputs[..., ODDS]
    costs = torch.where(wins > 0, outputs[..., COST_IF_GOOD], outputs[..., COST_IF_BAD])
    errors = 4 * rank_errors + odds_errors + 2 * cost_errors(work.clamp(min=1).log(), costs)
    return (is_trial * errors).mean()


def fit(groups: NDArray[np.void], generator: np.random.Generator) -> bytes:
    """The weights as the kernel takes them."""
    weights = nn.Parameter(torch.from_numpy(generator.normal(0.01, 0.05, (ROWS, HIDDEN))).float())
    optimiser = torch.optim.AdamW([weights], RATE, (0.9, 0.99), 1e-5, 0.03, fused=True)
    steps = 1 + EPOCHS * len(groups) // BATCH
    importance = groups["work"].sum(1, dtype=float) ** 0.3
    batches = generator.choice(len(groups), (steps, BATCH), p=importance / importance.sum())
    for step, chosen in enumerate(batches):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / steps)
        batch = groups[chosen]
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(outputs_of(weights, batch), batch))
        optimiser.step()
        weights.data.clamp_(-HEAVIEST, HEAVIEST)
    return bytes(torch.round(ONE * weights).detach().numpy().astype(np.int8).tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fit_four", description=__doc__)
    default = "default: %(default)s"
    parser.add_argument("--rounds", type=int, default=3, help=f"in all; {default}")
    parser.add_argument("--positions", type=int, default=1_000_000, help=f"a round; {default}")
    parser.add_argument("--folder", type=Path, default=Path("build/four-trials"), help=default)
    add_out_option(parser, WEIGHTS)
    options = parser.parse_args()
    if min(options.rounds, options.positions) < 1:
        parser.error("--rounds and --positions must be at least 1")
    use_one_core()
    files = [options.folder / f"{number}.npy" for number in range(options.rounds)]
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        for number in range(max(sum(file.exists() for file in files) - 1, 0), options.rounds):
            if not files[number].exists():
                np.save(content := io.BytesIO(), Walker(number).gather(options.positions))
                write_whole(files[number], content.getvalue())
            groups = np.concatenate([np.load(file) for file in files[: number + 1]])
            kernel.set_weights(weights := fit(groups, np.random.default_rng(number)))
            write_whole(options.out, weights)
            print(f"round {number + 1}: {len(groups):,} positions in all", flush=True)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("stopped; the same command resumes")
    print(f"wrote {options.out}")


if __name__ == "__main__":
    main()
