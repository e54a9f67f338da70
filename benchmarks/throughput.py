"""How many positions a second batches, labels, environments and opponents get through."""

import pickle
import random
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from quartofour import Batch, Four, Player, Quarto, Solver, State, random_positions

from .harness import command, option, rate, timed

Work = Callable[[], int]  # returns how many steps it made

STARTS: dict[str, State] = {"Quarto": Quarto(), "FOUR": Four()}
BATCH_SIZE = 1024


def print_rates(name: str, ours: float, other: str, theirs: float) -> None:
    print(f"{name}: {ours:,.0f} a second; {other}: {theirs:,.0f}; {ours / theirs:.2f}×")


def self_play(start: State) -> Work:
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


def connect_four() -> Work:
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


def single_state_work(start: State) -> dict[str, Work]:
    from quartofour.pettingzoo import env

    states = list(random_positions(start, 10, 50, seed=1))
    game, generator = env(start), random.Random(1)

    def play() -> int:
        game.reset()
        steps = 0
        for _ in game.agent_iter():
            observation, _, is_over, _, _ = game.last()
            legal = np.flatnonzero(observation["action_mask"])
            game.step(None if is_over else int(legal[generator.randrange(len(legal))]))
            steps += not is_over
        return steps

    return {
        "to_array": lambda: sum(state.to_array() is not None for state in states),
        "PettingZoo": play,
        "pickle": lambda: sum(pickle.loads(pickle.dumps(state)) is not None for state in states),
    }


def time_labels(name: str, batch: Batch, step: int) -> None:
    """Compare `label` with a loop over `analyse`, which is slow and gets every `step`th row."""
    solver, sample = Solver(), batch[::step]
    seconds = sum(timed(solver.analyse, state, distance=False)[0] for state in sample)
    one, two = (
        len(batch) / min(timed(Solver(threads=n).label, batch, actions=True)[0] for _ in range(3))
        for n in (1, 2)
    )
    print_rates(f"{name}, every action's value", one, "analyse", len(sample) / seconds)
    print_rates(f"{name}, the same on two threads", two, "one", one)


def time_scaling(count: int) -> None:
    batch = Batch.random(Quarto(), 11, count, seed=1)
    steps: dict[str, Callable[[], object]] = {
        "random": partial(Batch.random, Quarto(), 11, count, seed=1),
        "play": partial(batch.play, batch.random_actions(1)),
        "to_array": batch.to_array,
        "unique": batch.unique,
        "label": lambda: Solver().label(batch),
    }
    print(f"{count:,} Quarto positions:")
    for name, step in steps.items():
        seconds = min(timed(step)[0] for _ in range(3))
        tracemalloc.start()
        result = step()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        del result
        each = f"{1e9 * seconds / count:,.0f} ns each"
        print(f"  {name:<9}{seconds:8.3f} s {each:>15}; its result takes {size / 1e6:.1f} MB")


@command(option("--scale", type=float, default=1, help="multiplies all the work"))
def batches(scale: float) -> None:
    """Time batches, labels, arrays, pickles and PettingZoo."""
    theirs = rate(connect_four(), scale)
    for name, start in STARTS.items():
        ours = rate(self_play(start), scale)
        print_rates(f"{name}, steps of self-play", ours, "OpenSpiel's connect_four", theirs)
    # Both have ten pieces placed, since Quarto's first move only gives one.
    time_labels("Quarto", Batch.random(Quarto(), 11, int(200_000 * scale), seed=1), 100)
    beginner = Batch.random(Four.beginner(), 10, int(400 * scale), seed=1)
    time_labels("FOUR's beginner game", beginner, 1)
    for name, start in STARTS.items():
        for label, work in single_state_work(start).items():
            print(f"{name}, {label}: {rate(work, scale / 2):,.0f} a second")
    for count in (100_000, 1_000_000):
        time_scaling(int(count * scale))


def choose_actions(level: int, batch: Batch) -> int:
    """Choose a move in each row with a new player, so that every run starts from an empty table."""
    return len(Player(level=level, seed=1).choose_actions(batch))


def vector_steps(game: str, opponent: int | str) -> Work:
    """Step a vector environment. The work includes choosing the learner's random moves."""
    import gymnasium

    name = f"quartofour.gymnasium:quartofour/{game}-v0"
    games = gymnasium.make_vec(name, BATCH_SIZE, opponent=opponent, autoreset_mode="SameStep")
    games.reset(seed=1)
    generator = np.random.default_rng(1)

    def step() -> int:
        for _ in range(20):
            games.step(games.positions.random_actions(generator))
        return 20 * BATCH_SIZE

    return step


@command(option("--seconds", type=float, default=0.5, help="for each run"))
def opponents(seconds: float) -> None:
    """Time each level's moves in a batch, and Gymnasium's steps."""
    for name, batch in (
        ("Quarto with 8 placed", Batch.random(Quarto(), 9, 2000, seed=1)),
        ("FOUR with 18 placed", Batch.random(Four(), 18, 200, seed=1)),
    ):
        for level in Player.LEVELS:
            moves = rate(partial(choose_actions, level, batch), seconds)
            print(f"{name}, level {level}: {moves:,.0f} moves a second")
    for game, levels in ("Quarto", (1, 2, 3)), ("Four", (1, 2)):
        for opponent in ("random", *levels):
            steps = rate(vector_steps(game, opponent), seconds)
            print(f"{game}-v0, opponent={opponent!r}: {steps:,.0f} steps a second")
