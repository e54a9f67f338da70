"""Fit the weights that order Quarto's moves, and write them to the package's data.

It walks down the proofs of random positions, going where the search spends its nodes, and solves
each move of each position on the way. With p the softmax of the negated scores, trying moves at
random costs Σ p·nodes / Σ p·success until one succeeds. The weights minimise the log of that.
It needs the extra `train`.
"""

from __future__ import annotations

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from quartofour import Quarto, random_positions
from quartofour._kernels.search import Search, Table
from quartofour._model.solution import DRAW, WIN
from quartofour._quarto.kernel import RULES_BYTE, WEIGHTS, kernel

from .training import Tensor, add_out_option, nn, torch, use_one_core, write_whole

Floats = np.typing.NDArray[np.float32]

FEATURES = 64
CELL_FEATURES = np.arange(FEATURES) < 32  # these score the cell, and the rest the piece given
# Each weight's bound. The first 16 are small, since the kernel sums four of them in one byte.
LARGEST = np.repeat([24, 127, 127, 127], 16)
FEWEST_CELLS, MOST_CELLS = 6, 12  # the numbers of empty cells that are sampled
UPPER_CELLS = 9  # with fewer, the search orders cells and pieces separately
MOST_SAMPLES = 12_000
RULES_HELP = 'such as "quarto torus"; by default the plain game and squares'


class Choice(NamedTuple):
    """A solved move. It succeeds if it wins for an attacker, or at least draws for a defender."""

    action: int
    succeeds: bool
    nodes: int
    features: bytes


Group = list[Choice]
Samples = defaultdict[tuple[bool, int], list[Group]]  # by attacking and empty cells


def until_success(choices: Group) -> Group:
    """Return the choices that a search would try in this order: up to the first that succeeds."""
    ends = [index + 1 for index, choice in enumerate(choices) if choice.succeeds]
    return choices[: ends[0]] if ends else choices


def masked(choice: Choice, mask: np.typing.NDArray[np.bool_]) -> Choice:
    return choice._replace(features=(np.frombuffer(choice.features, np.int8) * mask).tobytes())


def groups_of(choices: Group, attacking: bool, empties: int) -> list[Group]:
    """Group the choices as the search orders them: as whole moves, or late in the game as cells
    and then as pieces."""
    if empties >= UPPER_CELLS + attacking:
        return [choices]
    cells, gift_groups = [], []
    by_cell = sorted(choices, key=lambda choice: choice.action // 18)
    for _, run in groupby(by_cell, key=lambda choice: choice.action // 18):
        gifts = list(run)
        tried = until_success(sorted(gifts) if attacking else gifts)
        cell = tried[-1]._replace(nodes=sum(choice.nodes for choice in tried))
        cells.append(masked(cell, CELL_FEATURES))
        if not attacking and choices[0] in gifts:
            gift_groups.append([masked(gift, ~CELL_FEATURES) for gift in gifts])
    return [cells, *gift_groups]


def solved_moves(search: Search, state: Quarto, attacking: bool, most: int) -> Iterator[Choice]:
    """Solve up to `most` of the moves that do not lose at once, in the search's order."""
    ours, theirs = (WIN, DRAW) if attacking else (DRAW, WIN)
    for action, features in kernel.survey(search, state._packed, ours, most):
        before = search.nodes
        is_refuted, _ = kernel.answer(search, state._after(action)._packed, theirs)
        yield Choice(action, not is_refuted, search.nodes - before, features)


def gather(start: Quarto, seconds: float, generator: random.Random) -> Samples:
    """Collect samples for `seconds`, by walking down the proofs of random positions."""
    samples: Samples = defaultdict(list)
    table = Table(2**24)
    search = Search(table, 1)

    def walk(state: Quarto, attacking: bool, empties: int) -> None:
        table.clear()
        most = 240 if empties < 11 else 40 if empties < 12 else 24
        choices = list(solved_moves(search, state, attacking, most))
        kept = samples[attacking, empties]
        if len(kept) < MOST_SAMPLES and any(choice.succeeds for choice in choices):
            groups = groups_of(choices, attacking, empties)
            kept += [group for group in groups if any(choice.succeeds for choice in group)]
        lower = [samples[side, cells] for side in (False, True) for cells in range(6, empties)]
        if choices and empties > FEWEST_CELLS and min(map(len, lower)) < MOST_SAMPLES:
            tried = until_success(choices)
            costs = [choice.nodes for choice in tried]
            for choice in set(generator.choices(tried, costs, k=2 if empties > 8 else 1)):
                walk(state.play(choice.action), not attacking, empties - 1)

    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        [empties] = generator.choices([12, 11, 10], [2, 4, 10])
        seed = generator.getrandbits(32)
        [state] = random_positions(start, 17 - empties, 1, seed=seed)
        walk(state, generator.random() < 0.5, empties)
    return samples


def fit(groups: list[Group], prior: Floats) -> Floats:
    """Fit the weights, with a penalty for leaving `prior`, since samples can be scarce."""
    choices = [choice for group in groups for choice in group]
    owners = torch.tensor([number for number, group in enumerate(groups) for _ in group])
    packed = np.frombuffer(b"".join(choice.features for choice in choices), np.int8)
    features = torch.from_numpy(packed.reshape(-1, FEATURES).astype(np.float32))
    nodes = torch.tensor([choice.nodes + 1.0 for choice in choices])
    success = torch.tensor([float(choice.succeeds) for choice in choices])

    def by_group(values: Tensor, how: str = "sum") -> Tensor:
        return torch.zeros(len(groups)).scatter_reduce(0, owners, values, how, include_self=False)

    start = torch.from_numpy(prior)
    weights = nn.Parameter(start.clone())
    optimiser = torch.optim.Adam([weights], betas=(0.9, 0.99), eps=1e-5, weight_decay=0.002)
    for step in range(300):
        scores = -features @ weights
        raised = (scores - by_group(scores.detach(), "amax")[owners]).exp()
        chance = raised / by_group(raised)[owners] + 1e-4
        costs = (by_group(chance * nodes) / by_group(chance * success)).log()
        optimiser.param_groups[0]["lr"] = 0.05 * (1 - step / 300)
        optimiser.zero_grad()
        ((costs.sum() + 1.5 * (weights - start).square().sum()) / len(groups)).backward()
        optimiser.step()
    return weights.detach().numpy()


def stored_weights() -> np.typing.NDArray[np.int8]:
    """The shipped weights, indexed by rules, attacking, empty cells and feature."""
    return np.fromfile(WEIGHTS, np.int8).reshape(-1, 2, 17, FEATURES)


def number_of(start: Quarto) -> int:
    """The index of the start's rules, as in ext/quarto/rules/patterns.pxi."""
    return 4 * (start._packed[RULES_BYTE] >> 4) + 4 - len(start.attributes)


def fit_variant(start: Quarto, rounds: int, seconds: float, seed: int) -> bytes:
    use_one_core()
    generator, table = random.Random(seed), stored_weights()
    for _ in range(rounds):
        samples = gather(start, seconds, generator)
        for attacking in (False, True):
            weights = np.zeros(FEATURES, np.float32)
            by_empties = table[number_of(start), int(attacking)]
            for empties in range(FEWEST_CELLS, MOST_CELLS + 1):
                if groups := samples[attacking, empties]:
                    weights = fit(groups, weights)
                    print(start.notation()[22:], f"{attacking=} {empties=}: {len(groups)} samples")
                scaled = weights / max(np.max(np.abs(weights) / LARGEST), 1e-9)
                by_empties[empties] = np.round((by_empties[empties] + scaled) / 2)  # fits are noisy
            # Earlier positions are too slow to sample, so they copy later weights. In the plain
            # game those have the same parity of empty cells, which matters most there.
            for empties in range(MOST_CELLS + 1, 17):
                by_empties[empties] = by_empties[empties - (2 if number_of(start) < 4 else 1)]
        kernel.set_weights(table.tobytes())
    return bytes(table[number_of(start)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fit_quarto", description=__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=60, help="of sampling in each round")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("starts", nargs="*", type=Quarto.parse, metavar="RULES", help=RULES_HELP)
    add_out_option(parser, WEIGHTS)
    options = parser.parse_args()
    table = stored_weights()
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        fits = {
            start: pool.submit(fit_variant, start, options.rounds, options.seconds, options.seed)
            for start in options.starts or [Quarto(), Quarto(squares=True)]
        }
        for start, fitted in fits.items():
            table[number_of(start)].flat = np.frombuffer(fitted.result(), np.int8)
    write_whole(options.out, table.tobytes())


if __name__ == "__main__":
    main()
