"""Time batches, labels, arrays, pickles and PettingZoo, each beside the way that it replaces."""

from __future__ import annotations

import argparse
import json
import os
import random
import site
import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from quartofour import Batch, Four, Quarto, Solver, State

from .release import RELEASE_HELP, release_python
from .single_states import rate

STARTS: dict[str, State] = {"Quarto": Quarto(), "FOUR": Four()}
SINGLE_TARGETS = {"to_array": (10, 40), "PettingZoo": (3, 3), "pickle": (3, 3)}
BATCH_SIZE = 1024


def report(name: str, ours: float, other: str, theirs: float, target: float) -> None:
    rates = f"{ours:,.0f} a second; {other}: {theirs:,.0f}"
    print(f"{name}: {rates}; {ours / theirs:.2f}× (target {target}×)", flush=True)


def timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def self_play(start: State) -> Callable[[], int]:
    batch, generator = Batch.repeat(start, BATCH_SIZE), np.random.default_rng(1)

    def play() -> int:
        nonlocal batch
        for _ in range(30):
            batch.to_array()
            batch.action_mask()
            batch = batch.play(batch.random_actions(generator))
            batch = batch.replace(batch.is_over, start)
        return 30 * BATCH_SIZE

    return play


def connect_four() -> Callable[[], int]:
    import pyspiel

    game, generator = pyspiel.load_game("connect_four"), random.Random(1)

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.legal_actions_mask()
            state.apply_action(generator.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def time_self_play(seconds: float) -> None:
    theirs = rate(connect_four(), seconds)
    for (name, start), target in zip(STARTS.items(), (20, 2), strict=True):
        ours = rate(self_play(start), seconds)
        report(f"{name}, steps of self-play", ours, "OpenSpiel's connect_four", theirs, target)


def labels_a_second(batch: Batch, threads: int) -> float:
    solvers = (Solver(threads=threads) for _ in range(3))
    return len(batch) / min(timed(partial(s.label, batch, actions=True)) for s in solvers)


def time_labels(scale: float) -> None:
    """Each has ten pieces placed."""
    sets = {
        "Quarto": (Batch.random(Quarto(), 11, int(200_000 * scale), seed=1), 100),
        "FOUR's beginner game": (Batch.random(Four.beginner(), 10, int(400 * scale), seed=1), 1),
    }
    for name, (batch, step) in sets.items():
        solver, sample = Solver(), batch[::step]
        seconds = sum(timed(partial(solver.analyse, state, distance=False)) for state in sample)
        one, two = (labels_a_second(batch, threads) for threads in (1, 2))
        report(f"{name}, every action's value", one, "analyse", len(sample) / seconds, 4)
        report(f"{name}, the same on two threads", two, "one", one, 1.7)


def single_rates(python: str, folder: Path | None, seconds: float) -> dict[str, float]:
    """The interpreter's own packages come first, and then ours, which have PettingZoo."""
    script = Path(__file__).with_name("single_states.py")
    command = [python, "-P", str(script), str(seconds), *site.getsitepackages()]
    environment = {**os.environ, "PYTHONPATH": str(folder or "")}
    return json.loads(subprocess.check_output(command, env=environment))


def time_single_states(release: str, seconds: float) -> None:
    ours = single_rates(sys.executable, Path(sys.modules["quartofour"].__path__[0]).parent, seconds)
    theirs = single_rates(release, None, seconds)
    for work, targets in SINGLE_TARGETS.items():
        for name, target in zip(STARTS, targets, strict=True):
            key = f"{name}, {work}"
            report(key, ours[key], "the release", theirs[key], target)


def time_scaling(count: int) -> None:
    batch = Batch.random(Quarto(), 11, count, seed=1)
    actions = batch.random_actions(1)
    steps: dict[str, Callable[[], object]] = {
        "random": lambda: Batch.random(Quarto(), 11, count, seed=1),
        "play": lambda: batch.play(actions),
        "to_array": batch.to_array,
        "unique": batch.unique,
        "label": lambda: Solver().label(batch),
    }
    print(f"{count:,} Quarto positions:")
    for name, step in steps.items():
        seconds = min(timed(step) for _ in range(3))
        tracemalloc.start()
        result = step()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        del result
        each = f"{1e9 * seconds / count:,.0f} ns each"
        print(f"  {name:<9}{seconds:8.3f} s {each:>15}; its result takes {size / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.batches", description=__doc__)
    parser.add_argument("--release", default="0.1.0", help=RELEASE_HELP)
    parser.add_argument("--scale", type=float, default=1, help="of all the work; default: 1")
    options = parser.parse_args()
    release = release_python(options.release)
    time_self_play(options.scale)
    time_labels(options.scale)
    time_single_states(release, options.scale / 2)
    for count in (100_000, 1_000_000):
        time_scaling(int(count * options.scale))


if __name__ == "__main__":
    main()
