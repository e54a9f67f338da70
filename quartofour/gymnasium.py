"""Both games against a built-in opponent, for Gymnasium. It needs the extra `gymnasium`.

Importing it registers `quartofour/Quarto-v0` and `quartofour/Four-v0`.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import AgentError, Batch, Four, IllegalMoveError, Quarto, ask
from ._batch.arrays import truth_values, whole_numbers
from ._environments import METADATA, checked_options, checked_render_mode, checked_start, rendering
from ._model.checks import seed_number, whole_number
from ._model.state import AnyState
from ._playing.agents import Agent, agent_of, begin_game

try:
    import gymnasium
    from gymnasium.error import ResetNeeded
    from gymnasium.spaces import Box, Discrete
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError(
        "quartofour.gymnasium needs Gymnasium: pip install 'quartofour[gymnasium]'"
    ) from error

__all__ = ["GameEnv", "GameVectorEnv"]

_GAMES: dict[str, type[AnyState]] = {"Quarto": Quarto, "Four": Four}
_ROWS = {  # for a single environment's attribute, the vector one's that has a row for each game
    **{"position": "positions", "player": "players"},
    **{"action_masks": "action_masks", "render": "render"},
}

Planes = NDArray[np.int8]
Mask = NDArray[np.bool_]
Info = dict[str, Any]


class _Match:
    """The settings that both environments have: the rules, the opponent and the learner's side."""

    def __init__(
        self, game: str, options: Info, opponent: Agent | int | str, player: int | None
    ) -> None:
        if game not in _GAMES:
            raise ValueError(f"game must be 'Quarto' or 'Four', not {game!r}")
        if player is not None and whole_number("player", player, 0) > 1:
            raise ValueError(f"player must be 0, 1 or None, not {player}")
        self.start = _GAMES[game](**options)
        self.opponent, self._given, self._player = agent_of(opponent), opponent, player

    def spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        return Box(0, 1, self.start.to_array().shape, np.int8), Discrete(self.start.ACTION_COUNT)

    def reseed(self, generator: np.random.Generator) -> None:
        """Replace a built-in opponent with a new one, since its table affects its choices too."""
        self.opponent = agent_of(self._given, int(generator.integers(2**63)))

    def sides(self, generator: np.random.Generator, count: int) -> NDArray[np.int64]:
        is_random = self._player is None
        return generator.integers(2, size=count) if is_random else np.full(count, self._player)

    def replies(self, games: Batch[AnyState]) -> Batch[AnyState]:
        """Return the positions after the opponent has moved in each game."""
        if not hasattr(self.opponent, "choose_actions"):
            return Batch(state.play(ask(self.opponent, state)) for state in games)
        actions = self.opponent.choose_actions(games)
        try:
            return games.play(actions)
        except (TypeError, ValueError) as error:
            raise AgentError(f"the opponent's choose_actions is at fault: {error}") from None


class GameEnv(gymnasium.Env[Planes, Any]):
    """One game, as `gymnasium.make` gives it. A step is the learner's move and then the reply.

    Args:
        game: "Quarto" or "Four". The environment's id supplies it.
        opponent: A level, "random", or an agent as `ask` takes it.
        player: The learner's side, 0 or 1. With None it is chosen at random at each reset.
        render_mode: None, "ansi", "human" or "rgb_array".
        options: The game's options, such as `squares=True` or `size=7`.
    """

    metadata = METADATA
    """The render modes and the frame rate, for Gymnasium."""
    position: AnyState
    """The current position, ready for a `Solver`."""
    player: int
    """The learner's side in this episode."""

    def __init__(
        self,
        game: str,
        *,
        opponent: Agent | int | str = "random",
        player: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._match = _Match(game, options, opponent, player)
        self.observation_space, self.action_space = self._match.spaces()
        self.render_mode = checked_render_mode(render_mode)
        self.position, self.player, self._needs_reset = self._match.start, player or 0, True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        """Begin an episode, and return the observation and the info. The opponent may move first.

        A `seed` repeats the sides and a built-in opponent's choices. In `options`, "position" is
        this episode's start, as a state or as text.

        Raises:
            ValueError: If that game is over, or has other rules than the environment.
        """
        given = checked_options(options, "position").get("position")
        start = checked_start(given, self._match.start)
        super().reset(seed=seed)
        if seed is not None:
            self._match.reseed(self.np_random)
        begin_game(self._match.opponent)
        player = int(self._match.sides(self.np_random, 1)[0])
        self.position = start if start.player == player else self._reply_to(start)
        self.player, self._needs_reset = player, False
        return self._observe(is_illegal=False)

    def step(self, action: Any) -> tuple[Planes, float, bool, bool, Info]:
        """Play `action`, and return the observation, reward, termination, False and the info.

        The reward is 1, 0 or -1 at the end. An illegal action ends the episode with -1.

        Raises:
            AgentError: If the opponent fails to move.
        """
        if self._needs_reset:
            raise ResetNeeded("there is no episode under way; call reset first")
        position, is_illegal = self.position, False
        try:
            position = position if position.is_over else position.play(action)
        except IllegalMoveError:
            is_illegal = True
        if not (is_illegal or position.is_over):
            position = self._reply_to(position)
        self.position, self._needs_reset = position, is_illegal or position.is_over
        is_lost = is_illegal or position.winner == 1 - self.player
        reward = float(position.winner == self.player) - is_lost
        observation, info = self._observe(is_illegal)
        return observation, reward, self._needs_reset, False, info

    def action_masks(self) -> Mask:
        """True at each legal action, under the name that sb3-contrib looks for."""
        return self.position.action_mask()

    def render(self) -> Any:
        """The diagram or the picture that `render_mode` asks for."""
        return rendering(self.position, self.render_mode)

    def _reply_to(self, position: AnyState) -> AnyState:
        return position.play(ask(self._match.opponent, position))

    def _observe(self, is_illegal: bool) -> tuple[Planes, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().view(np.int8), "illegal": is_illegal}
        return self.position.to_array(player=self.player), info


class GameVectorEnv(VectorEnv[Planes, ArrayLike, NDArray[Any]]):
    """`num_envs` games in one `Batch`, as `gymnasium.make_vec` gives them.

    `game`, `opponent`, `player`, `render_mode` and the `options` are as in `GameEnv`. An opponent
    that has `choose_actions(batch)` is asked once for all the games. `autoreset_mode` is any of
    Gymnasium's three, and by default a finished game restarts in the next step. An episode is
    truncated after `max_episode_steps`.
    """

    positions: Batch[AnyState]
    """The current positions."""
    players: NDArray[np.int64]
    """The learner's side in each game."""

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        opponent: Agent | int | str = "random",
        player: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self._match = _Match(game, options, opponent, player)
        self.num_envs = count = whole_number("num_envs", num_envs, 1)
        self.single_observation_space, self.single_action_space = self._match.spaces()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.render_mode = checked_render_mode(render_mode)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self._mode}
        self._starts = self.positions = Batch.repeat(self._match.start, count)
        self.players, self._steps = np.zeros(count, np.int64), np.zeros(count, np.int64)
        is_endless = max_episode_steps in (None, -1)  # -1 means no limit in `gymnasium.make` too
        self._most_steps = (
            inf if is_endless else whole_number("max_episode_steps", max_episode_steps, 1)
        )
        self._have_ended: Mask | None = None  # None until the first reset

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Planes, Info]:
        """Begin an episode in each game, and return the observations and the infos.

        The `seed`, or a list with one for each game, seeds one generator for all games. In
        `options`, "position" is the start of these first episodes, or a batch with one for each
        game, and "reset_mask" says which games to reset.

        Raises:
            ValueError: If such a game is over or has other rules, or a list has a wrong length.
        """
        given, count = checked_options(options, "position", "reset_mask"), self.num_envs
        chosen = truth_values("reset_mask", given.get("reset_mask", np.ones(count, bool)), count)
        starts = self._starts_from(given.get("position"))
        if self._have_ended is None and not chosen.all():
            raise ResetNeeded("the first reset must begin every game")
        if not isinstance(seed, SupportsIndex | None):
            if len(seed) != count:
                raise ValueError(f"there are {count:,} games, but {len(seed):,} seeds")
            numbers = [number for number in seed if number is not None]
            seed = (
                np.random.SeedSequence(numbers).generate_state(1, np.uint64)[0] if numbers else None
            )
        super().reset(seed=seed_number(seed))
        if seed is not None:
            self._match.reseed(self.np_random)
        self._restart_and_reply(self.positions, chosen, starts)
        self._have_ended = ~chosen & (False if self._have_ended is None else self._have_ended)
        return self._observe(np.zeros(count, bool), chosen)

    def step(self, actions: ArrayLike) -> tuple[Planes, NDArray[np.float64], Mask, Mask, Info]:
        """Play one of the `actions` in each game. The results are those of `GameEnv.step`, in rows.

        Raises:
            AgentError: If the opponent fails to move.
        """
        ended, games, count = self._have_ended, self.positions, self.num_envs
        if ended is None or (self._mode == AutoresetMode.DISABLED and ended.any()):
            raise ResetNeeded("a game has no episode under way; call reset first")
        numbers = whole_numbers("actions", actions, count)
        in_range = numbers.clip(0, self._match.start.ACTION_COUNT - 1)
        is_due = ~ended & ~games.is_over
        is_legal = is_due & (numbers == in_range) & games.action_mask()[np.arange(count), in_range]
        games = _with_rows(games, is_legal, games[is_legal].play(numbers[is_legal]))
        self._steps += 1
        self._restart_and_reply(games, ended, self._starts)

        is_illegal, winners = is_due & ~is_legal, np.where(ended, -1, self.positions.winner)
        rewards = 1.0 * (winners == self.players) - (is_illegal | (winners == 1 - self.players))
        terminated = is_illegal | (self.positions.is_over & ~ended)
        truncated = self._steps >= self._most_steps
        self._have_ended = ending = terminated | truncated
        observations, infos = self._observe(is_illegal, np.ones(count, bool))
        if self._mode == AutoresetMode.SAME_STEP and ending.any():
            observations, infos = self._restart_at_once(ending, observations, infos)
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Mask:
        """A row for each game, True at its legal actions."""
        return self.positions.action_mask()

    def render(self) -> tuple[Any, ...]:
        """Each game's diagram or picture, as `render_mode` asks."""
        return tuple(rendering(position, self.render_mode) for position in self.positions)

    def call(self, name: str, *arguments: Any, **options: Any) -> tuple[Any, ...]:
        """Each game's attribute `name`. A method is called with the `arguments` and `options`."""
        if name in _ROWS:
            rows = getattr(self, _ROWS[name])
            return tuple(rows(*arguments, **options) if callable(rows) else rows)
        if callable(shared := getattr(self, f"single_{name}" if name.endswith("_space") else name)):
            raise AttributeError(f"{name} cannot be called for each game; call it on them all")
        return (shared,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Each game's attribute `name`, as in `call`."""
        return self.call(name)

    def _starts_from(self, given: Any) -> Batch[AnyState]:
        usual = self._match.start
        if isinstance(given, str) or not isinstance(given, Sequence):
            return Batch.repeat(checked_start(given, usual), self.num_envs)
        if len(given) != self.num_envs:
            raise ValueError(f"there are {self.num_envs:,} games, but {len(given):,} positions")
        if not isinstance(given, Batch):
            return Batch(checked_start(each, usual) for each in given)
        checked_start(given[int(given.is_over.argmax())], usual)  # a finished game, if there is one
        return given

    def _restart_and_reply(
        self, games: Batch[AnyState], restarting: Mask, starts: Batch[AnyState]
    ) -> None:
        """Restart the games in the mask, and let the opponent move wherever it is its turn."""
        sides = self._match.sides(self.np_random, self.num_envs)
        players = np.where(restarting, sides, self.players)
        games = games.replace(restarting, starts)
        if (is_theirs := ~games.is_over & (games.player != players)).any():
            games = _with_rows(games, is_theirs, self._match.replies(games[is_theirs]))
        self.positions, self.players = games, players
        self._steps[restarting] = 0

    def _restart_at_once(self, ending: Mask, last: Planes, infos: Info) -> tuple[Planes, Info]:
        """Restart the ended games, as the mode SAME_STEP asks, and put their ends in the infos."""
        final = np.full(self.num_envs, None, object)
        final[ending] = np.fromiter(last[ending], object)
        self._restart_and_reply(self.positions, ending, self._starts)
        self._have_ended = np.zeros_like(ending)
        observations, fresh = self._observe(np.zeros_like(ending), np.ones_like(ending))
        infos |= {f"_{key}": ending.copy() for key in ("action_mask", "illegal")}
        return observations, fresh | _with_masks(ending, final_obs=final, final_info=infos)

    def _observe(self, is_illegal: Mask, informed: Mask) -> tuple[Planes, Info]:
        if self.render_mode == "human":
            self.render()
        infos = _with_masks(
            informed, action_mask=self.action_masks().view(np.int8), illegal=is_illegal
        )
        return self.positions.to_array(player=self.players), infos


def _with_rows(games: Batch[AnyState], mask: Mask, rows: Batch[AnyState]) -> Batch[AnyState]:
    """Return a copy of `games` with the effect of `games[mask] = rows`."""
    return (games + rows)[np.where(mask, len(games) + mask.cumsum() - 1, np.arange(len(games)))]


def _with_masks(mask: Mask, **infos: Any) -> Info:
    """Add a key `_name` for each `name`, whose mask tells Gymnasium which games have that info."""
    return infos | {f"_{key}": mask.copy() for key in infos}


for _name in _GAMES:
    gymnasium.register(
        f"quartofour/{_name}-v0",
        entry_point=f"{__name__}:GameEnv",
        vector_entry_point=f"{__name__}:GameVectorEnv",
        kwargs={"game": _name},
    )
