"""Train sb3-contrib's MaskablePPO against the random player, and grade it in a tournament.

It needs `pip install 'quartofour[gymnasium]' sb3-contrib`.
"""

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import quartofour.gymnasium  # noqa: F401 (it registers the environments)
from quartofour import Limit, Player, Quarto, RandomPlayer, tournament


def main(steps: int = 400_000, games: int = 1000) -> None:
    torch.set_num_threads(1)
    envs = make_vec_env("quartofour/Quarto-v0", 64, env_kwargs={"opponent": "random"})
    network = {"net_arch": [256, 256], "activation_fn": torch.nn.ReLU}
    settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 3, "learning_rate": 1e-3}
    model = MaskablePPO("MlpPolicy", envs, policy_kwargs=network, gamma=1, seed=1, **settings)
    model.learn(steps)

    def agent(state: Quarto) -> int:
        masks = state.action_mask()
        return int(model.predict(state.to_array(), action_masks=masks, deterministic=True)[0])

    for name, opponent in ("random", RandomPlayer(seed=1)), ("level 2", Player(level=2, seed=1)):
        agents = {"PPO": agent, name: opponent}
        print(tournament(Quarto(), agents, games=games, limit=Limit(nodes=100_000)), end="\n\n")


if __name__ == "__main__":
    main()
