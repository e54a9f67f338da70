"""Both games as a PettingZoo AEC environment. It needs the extra `pettingzoo`.

Importing it registers `quartofour/quarto_v0` and `quartofour/four_v0` for `pettingzoo.make`.
"""

from __future__ import annotations

from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ._environments import METADATA, checked_options, checked_render_mode, checked_start, rendering
from ._four import Four
from ._model.state import AnyState
from ._quarto import Quarto

try:
    import pettingzoo
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        "quartofour.pettingzoo needs PettingZoo: pip install 'quartofour[pettingzoo]'"
    ) from error

__all__ = ["env", "four_v0", "quarto_v0"]

_AGENTS = ("player_0", "player_1")


class _Game(NamedTuple):
    """Stands in for one of PettingZoo's game modules, as in `quarto_v0.env(squares=True)`."""

    name: str
    start: type[AnyState]

    def env(self, **settings: Any) -> Any:
        """An environment at the start. The `settings` are the game's options and those of `env`."""
        return _Ordered(self.raw_env(**settings))

    def raw_env(
        self, *, render_mode: str | None = None, mask_in_info: bool = False, **options: Any
    ) -> Any:
        """As `env`, but with no check of the calls' order."""
        return _Environment(self.start(**options), render_mode, mask_in_info)


quarto_v0 = _Game("quarto_v0", Quarto)
"""Quarto from its start. `quarto_v0.env(**options)` takes the options of `env` and of
`Quarto`, and so does `raw_env`, which lacks the wrapper that checks the order of calls."""
four_v0 = _Game("four_v0", Four)
"""The same for FOUR, with the options of `Four`."""

if hasattr(pettingzoo, "register"):  # its older releases have no registry
    for _game in quarto_v0, four_v0:
        pettingzoo.register("aec", f"quartofour/{_game.name}", _game.env)


def env(
    start_state: AnyState, *, render_mode: str | None = None, mask_in_info: bool = False
) -> Any:
    """An environment whose games begin at `start_state`, for the agents `player_0` and `player_1`.

    The winner gets 1 and the loser -1. An illegal action raises `IllegalMoveError`.
    `env.unwrapped.position` is the current position, ready for a `Solver`. `render_mode` is None,
    "ansi", "human" or "rgb_array". `reset(options={"position": p})` begins one game elsewhere.

    An observation is a dict of "observation" and "action_mask". With `mask_in_info` it is the bare
    array, as SuperSuit's wrappers need it, and the mask is in the agent's info.

    Raises:
        ValueError: If the game is over at `start_state`.
    """
    return _Ordered(_Environment(start_state, render_mode, mask_in_info))


def _forwarded(name: str) -> Any:
    """Forward an attribute to the wrapped environment. PettingZoo before 1.24.3 also sets it."""
    return property(attrgetter(f"env.{name}"), lambda self, value: setattr(self.env, name, value))


class _Ordered(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's wrapper, with properties in place of a `__getattr__` that is slower than a step.

    The attributes do not exist before `reset`, so the wrapper still raises its usual error then.
    """

    agents = _forwarded("agents")
    agent_selection = _forwarded("agent_selection")
    rewards = _forwarded("rewards")
    _cumulative_rewards = _forwarded("_cumulative_rewards")
    terminations = _forwarded("terminations")
    truncations = _forwarded("truncations")
    infos = _forwarded("infos")

    def __str__(self) -> str:
        return str(self.env)


class _Environment(AECEnv):  # type: ignore[misc]
    _mask_in_info = False  # the default for pickles of earlier releases, which lack it

    def __init__(self, start: AnyState, render_mode: str | None, mask_in_info: bool) -> None:
        super().__init__()
        self._start = self.position = checked_start(None, start)
        self.render_mode, self._mask_in_info = checked_render_mode(render_mode), mask_in_info
        game = next(game for game in (quarto_v0, four_v0) if isinstance(start, game.start))
        self.metadata = METADATA | {"name": game.name, "is_parallelizable": False}
        self.possible_agents = list(_AGENTS)
        self.state_space = spaces.Box(0, 1, start.to_array().shape, np.int8)
        self.action_spaces = {agent: spaces.Discrete(start.ACTION_COUNT) for agent in _AGENTS}
        self.observation_spaces = {agent: self._new_observation_space() for agent in _AGENTS}

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        given = checked_options(options, "position").get("position")
        self.position = checked_start(given, self._start)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.position.player]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._put_masks_in_infos()

    def observe(self, agent: str) -> Any:
        """The position as the agent sees it. Its mask is empty unless it is to move."""
        if agent not in _AGENTS:
            raise ValueError(f"the agents are {' and '.join(_AGENTS)}, not {agent!r}")
        position, player = self.position, _AGENTS.index(agent)
        planes = position.to_array(player=None if player == position.player else player)
        if self._mask_in_info:
            return planes
        return {"observation": planes, "action_mask": self._mask_of(player)}

    def state(self) -> Any:
        """The whole position, as the player to move sees it."""
        return self.position.to_array()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.position = position = self.position.play(action)
        self.agent_selection = _AGENTS[position.player]
        if position.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
            if (winner := position.winner) is not None:
                self.rewards = {a: 1 if n == winner else -1 for n, a in enumerate(self.agents)}
                self._accumulate_rewards()
        self._put_masks_in_infos()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return rendering(self.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _new_observation_space(self) -> Any:
        planes = spaces.Box(0, 1, self.state_space.shape, np.int8)
        mask = spaces.Box(0, 1, (self._start.ACTION_COUNT,), np.int8)
        return planes if self._mask_in_info else spaces.Dict(observation=planes, action_mask=mask)

    def _mask_of(self, player: int) -> Any:
        if player == self.position.player:
            return self.position.action_mask().view(np.int8)
        return np.zeros(self.position.ACTION_COUNT, np.int8)

    def _put_masks_in_infos(self) -> None:
        if self._mask_in_info:
            self.infos = {a: {"action_mask": self._mask_of(n)} for n, a in enumerate(_AGENTS)}
