"""Both games as a PettingZoo AEC environment."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._core.state import AnyState, check_state

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        "quartofour.pettingzoo needs PettingZoo: pip install 'quartofour[pettingzoo]'"
    ) from error

__all__ = ["env"]


def env(start_state: AnyState, *, render_mode: str | None = None) -> Any:
    """An environment whose games begin at this position.

    The winner gets 1 and the loser -1. An illegal action raises `IllegalMoveError`.
    `env.unwrapped.position` is the current position, ready for a `Solver`.
    """
    return OrderEnforcingWrapper(_Environment(start_state, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    metadata = {
        "name": "quartofour_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, start: AnyState, render_mode: str | None) -> None:
        super().__init__()
        check_state(start)
        if start.is_over:
            raise ValueError("the game is over, so it cannot start here")
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self._start = self.position = start
        self.render_mode = render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {a: spaces.Discrete(start.ACTION_COUNT) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, start.to_array().shape, np.int8),
                action_mask=spaces.Box(0, 1, (start.ACTION_COUNT,), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.position = self._start
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.position.player]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        mask = self.position.action_mask() & (agent == self.possible_agents[self.position.player])
        return {"observation": self.position.to_array(), "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.position = self.position.play(action)
        self.agent_selection = self.possible_agents[self.position.player]
        self.terminations = dict.fromkeys(self.agents, self.position.is_over)
        if (winner := self.position.winner) is not None:
            self.rewards = {a: 1 if n == winner else -1 for n, a in enumerate(self.agents)}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
