"""Train FOUR's evaluation from nothing, and write it to the package's data.

Each round plays games with the evaluation so far, and then learns from the latest two thirds of
all rounds. The folder keeps every finished round, so the same command resumes after a stop.
It needs the extra `train`.
"""

import argparse
import io
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quartofour._four.kernel import EVALUATION, kernel

from .four_games import Games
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

COLOUR_FEATURES, COLOUR_ROWS, _, BOARD_ROWS, WIDTH, FIRST_LAYER, SECOND_LAYER = (
    kernel.evaluation_sizes()
)
UNIT, OUTPUT_GAIN = 256, 4  # the kernel's weights are in 256ths, and its outputs are scaled up
CEILING, HEAVIEST = 8, 2  # the largest activation, and the largest weight
FORMAT = 2  # of the saved state
BATCH = 1024
RATE = 0.003
COST_WEIGHT = 0.5
REUSE = 8  # a round trains on this many samples for each new one
LARGE_NODES = 2_000_000  # expected, of the largest proof that is tried
LAST_REUSE = 4  # the last pass trains on this many for each one that is kept


class Model(nn.Module):
    """The network of ext/four/evaluation/network.pxi, in PyTorch."""

    def __init__(self) -> None:
        super().__init__()
        self.of_colour = nn.Parameter(0.03 * torch.randn(COLOUR_ROWS, WIDTH))
        self.of_board = nn.Parameter(0.02 * torch.randn(BOARD_ROWS, 2 * WIDTH))
        self.first = nn.Linear(2 * WIDTH, FIRST_LAYER)
        self.second = nn.Linear(FIRST_LAYER, SECOND_LAYER)
        self.outputs = nn.Linear(SECOND_LAYER, 3)
        self.outputs.bias.data[1:] = HEAVIEST  # at first, every proof looks too long to try

    def forward(self, rows: NDArray[np.uint16]) -> Tensor:
        """For each position: the log odds of a win, and a proof's log nodes if won and if lost."""
        split = 4 * COLOUR_FEATURES
        board = sum_rows(self.of_board, rows[:, split:])
        colours = sum_rows(self.of_colour, rows[:, :split].reshape(-1, COLOUR_FEATURES))
        colours = clipped(colours.view(-1, 4, WIDTH) + board[:, None, :WIDTH])
        pooled = torch.cat([colours.sum(1), clipped(board[:, WIDTH:])], 1)
        outputs: Tensor = self.outputs(clipped(self.second(clipped(self.first(pooled)))))
        return OUTPUT_GAIN * outputs

    def keep_in_range(self) -> None:
        for weights in self.parameters():
            weights.data.clamp_(-HEAVIEST, HEAVIEST)

    def packed(self) -> bytes:
        """The weights as the kernel takes them."""
        layers = self.first, self.second, self.outputs
        parts = self.of_colour, self.of_board, *(layer.weight for layer in layers)
        flat = torch.cat([part.flatten() for part in (*parts, *(layer.bias for layer in layers))])
        flat = functional.pad(flat, (0, -len(flat) % 16))
        return bytes(torch.round(UNIT * flat).detach().numpy().astype("<i2").tobytes())


def clipped(values: Tensor) -> Tensor:
    return functional.hardtanh(values, 0, CEILING)


def loss_of(model: Model, samples: NDArray[np.void]) -> tuple[Tensor, Tensor]:
    """The losses of the odds and of the costs. Each cost is weighted by its outcome's chance."""
    outputs, labels = model(samples["rows"]), torch.from_numpy(samples["labels"].copy())
    chance, costs = labels[:, 0], labels[:, 1:]
    odds_loss = functional.binary_cross_entropy_with_logits(outputs[:, 0], chance)
    errors = cost_errors(costs.nan_to_num(), outputs[:, 1:])
    weights = torch.stack([chance, 1 - chance], 1) * costs.isfinite()
    return odds_loss, (weights * errors).sum(1).mean()


def games_of(number: int) -> Games:
    """A round's games. Their proofs grow as the estimates of a proof's cost improve."""
    cheap_nodes = 100 if number < 6 else 400 if number < 12 else 800
    return Games(number, cheap_nodes, min(cheap_nodes << max(number - 12, 0), LARGE_NODES))


class Training:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        self._folder, self._state_file = folder, folder / "state.pt"
        self.model, self.rounds = Model(), 0
        self._optimiser = torch.optim.AdamW(
            self.model.parameters(), RATE, betas=(0.9, 0.99), weight_decay=0.05, fused=True
        )
        if self._state_file.exists():
            state = torch.load(self._state_file)
            if state.get("format") != FORMAT:
                raise ValueError(f"{self._state_file} is not a training state of format {FORMAT}")
            self.model.load_state_dict(state["model"])
            self._optimiser.load_state_dict(state["optimiser"])
            self.rounds = state["rounds"]

    def play_round(self, games: int) -> str:
        """Play, learn and save. Returns a line with the losses on the new games before learning."""
        number, started = self.rounds, time.process_time()
        kernel.set_evaluation(self.model.packed())
        samples = games_of(number).samples(games * min(number + 1, 8) // 8 or 1)
        np.save(self._folder / f"{number}.npy", samples)
        with torch.no_grad():
            odds_loss, cost_loss = loss_of(self.model, samples)
        self.rounds += 1
        self._learn(REUSE * len(samples), least_rate=0.1)
        self._save()
        return (
            f"round {self.rounds}: {len(samples):,} positions, losses {odds_loss:.3f} (odds) and "
            f"{cost_loss:.3f} (costs), {time.process_time() - started:.0f} s"
        )

    def finish(self) -> bytes:
        """The weights, after a last pass whose learning rate falls to 0. That pass is not saved."""
        self._learn(LAST_REUSE * len(self._kept_samples()), least_rate=0)
        return self.model.packed()

    def _kept_samples(self) -> NDArray[np.void]:
        numbers = range(self.rounds // 3, self.rounds)
        return np.concatenate([np.load(self._folder / f"{number}.npy") for number in numbers])

    def _learn(self, count: int, *, least_rate: float) -> None:
        samples, steps = self._kept_samples(), 1 + count // BATCH
        weights, generator = samples["weight"].astype(float), np.random.default_rng(self.rounds)
        batches = generator.choice(len(samples), (steps, BATCH), p=weights / weights.sum())
        for step, batch in enumerate(batches):
            self._optimiser.param_groups[0]["lr"] = RATE * min(1, least_rate + 2 - 2 * step / steps)
            odds_loss, cost_loss = loss_of(self.model, samples[batch])
            self._optimiser.zero_grad()
            torch.autograd.backward(odds_loss + COST_WEIGHT * cost_loss)
            self._optimiser.step()
            self.model.keep_in_range()

    def _save(self) -> None:
        state = {"model": self.model.state_dict(), "optimiser": self._optimiser.state_dict()}
        torch.save({"format": FORMAT, "rounds": self.rounds, **state}, content := io.BytesIO())
        write_whole(self._state_file, content.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train_four", description=__doc__)
    default = "default: %(default)s"
    parser.add_argument("--rounds", type=int, default=90, help=f"in all; {default}")
    parser.add_argument("--games", type=int, default=2800, help=f"a round; {default}")
    parser.add_argument("--folder", type=Path, default=Path("build/four-training"), help=default)
    add_out_option(parser, EVALUATION)
    options = parser.parse_args()
    if min(options.rounds, options.games) < 1:
        parser.error("--rounds and --games must be at least 1")
    use_one_core()
    try:
        training = Training(options.folder)
        while training.rounds < options.rounds:
            print(training.play_round(options.games), flush=True)
        write_whole(options.out, training.finish())
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("stopped; the same command resumes")
    print(f"wrote {options.out}")


if __name__ == "__main__":
    main()
