"""Fit the move network that orders FOUR's moves, and write it to the package's data.

Each round solves moves with the network so far, and fits a new one to all rounds: each move's odds
and cost, and a rank that puts cheap winners first. It needs the extra `train`.
"""

from __future__ import annotations

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from numpy.typing import NDArray

from quartofour._four.kernel import WEIGHTS, kernel

from .four_trials import Walker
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

HIDDEN, OUTPUTS, SHAPES, ONE = kernel.HIDDEN, 4, 4, 64
RANK, ODDS, COST_IF_GOOD, COST_IF_BAD = range(OUTPUTS)
ROWS = WEIGHTS.stat().st_size // HIDDEN
HEAVIEST = 127 / ONE
BATCH, EPOCHS, RATE = 192, 6, 0.01
PARTS = 2  # of a round, each in a process of its own


def gather(weights: bytes, seed: int, count: int) -> NDArray[np.void]:
    kernel.set_weights(weights)
    return Walker(seed).gather(count)


def outputs_of(weights: Tensor, groups: NDArray[np.void]) -> Tensor:
    """By position, move and output. ext/four/search/move_network.pxi is the same network."""
    inputs, heads = weights[: -OUTPUTS * SHAPES], weights[-OUTPUTS * SHAPES :]
    trials = groups.ravel()
    rows = np.minimum(trials["rows"], len(inputs))  # the filling chooses a row of zeros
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
    parser.add_argument("--rounds", type=int, default=2, help=default)
    parser.add_argument("--positions", type=int, default=250_000, help=f"a round; {default}")
    parser.add_argument("--seed", type=int, default=1, help=default)
    add_out_option(parser, WEIGHTS)
    options = parser.parse_args()
    if min(options.rounds, options.positions) < 1 or options.seed < 0:
        parser.error("--rounds and --positions must be at least 1, and --seed at least 0")
    use_one_core()
    generator, weights = np.random.default_rng(options.seed), WEIGHTS.read_bytes()
    parts: list[NDArray[np.void]] = []
    counts = [-(-options.positions // PARTS)] * PARTS
    try:
        for number in range(1, options.rounds + 1):
            seeds = generator.integers(2**32, size=PARTS).tolist()
            with ProcessPoolExecutor(PARTS, get_context("spawn")) as pool:
                parts += pool.map(gather, [weights] * PARTS, seeds, counts)
            weights = fit(np.concatenate(parts), generator)
            write_whole(options.out, weights)
            print(f"round {number}: {sum(map(len, parts)):,} positions in all", flush=True)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("stopped; each finished round has been written")
    print(f"wrote {options.out}")


if __name__ == "__main__":
    main()
