"""Print, as JSON, how often a second a state is encoded, pickled, and stepped in PettingZoo.

batches.py runs it under any release: single_states.py SECONDS [FOLDER OF FURTHER PACKAGES…]
"""

import json
import pickle
import random
import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np

from quartofour import Four, Quarto, State, random_positions


def rate(work: Callable[[], int], seconds: float) -> float:
    """The best of three runs. The work returns how many steps it took."""
    rates = []
    for _ in range(3):
        steps, started = 0, perf_counter()
        while not steps or perf_counter() - started < seconds:
            steps += work()
        rates.append(steps / (perf_counter() - started))
    return max(rates)


def encode(states: list[State]) -> int:
    for state in states:
        state.to_array()
    return len(states)


def send(states: list[State]) -> int:
    for state in states:
        pickle.loads(pickle.dumps(state))
    return len(states)


def stepper(start: State) -> Callable[[], int]:
    from quartofour.pettingzoo import env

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

    return play


def main(seconds: str, *folders: str) -> None:
    sys.path += folders
    rates = {}
    for name, start in (("Quarto", Quarto()), ("FOUR", Four())):
        states = list(random_positions(start, 10, 50, seed=1))
        works = {"to_array": partial(encode, states), "pickle": partial(send, states)}
        for work, function in (works | {"PettingZoo": stepper(start)}).items():
            rates[f"{name}, {work}"] = rate(function, float(seconds))
    print(json.dumps(rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
