"""Importing this registers `quartofour_quarto` and `quartofour_four` with OpenSpiel.

It needs the extra `openspiel`. The games' parameters are the options of `Quarto` and `Four`.
OpenSpiel's names cannot hold commas, so shapes and attributes are joined by `_`, as in
`quartofour_four(size=7,shapes=1_2_3L)`. Observations have their planes last, or first with
`channels_first=True`. A state's `position` suits a `Solver`.
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ._four import Four
from ._model.state import AnyState
from ._quarto import Quarto

try:
    import pyspiel
except ImportError as error:
    raise ImportError(
        "quartofour.openspiel needs OpenSpiel: pip install 'quartofour[openspiel]'"
    ) from error

__all__: list[str] = []


def _game_type(name: str, parameters: dict[str, object]) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=f"quartofour_{name.lower()}",
        long_name=f"{name} (quartofour)",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters,
    )


_QUARTO = _game_type(
    "Quarto",
    {
        "squares": False,
        "torus": False,
        "attributes": "_".join(Quarto().attributes),
        "calls": False,
        "channels_first": False,
    },
)
_FOUR = _game_type("FOUR", {"size": 9, "shapes": "1_2_3L_4O", "channels_first": False})


def _words(joined: str) -> list[str]:
    return re.findall("[^_+,]+", joined)


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game_type: Any, start: AnyState, parameters: dict[str, Any]) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=start.ACTION_COUNT,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=start._most_moves_left,
        )
        super().__init__(game_type, info, parameters)
        self.start, self._channels_first = start, parameters.get("channels_first", False)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    def new_initial_state(self) -> _State:
        return _State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if params:
            raise ValueError(f"the observer takes no parameters, not {params}")
        recalls = bool(iig_obs_type and iig_obs_type.perfect_recall)
        return _Observer(self.start, recalls=recalls, channels_first=self._channels_first)


class _QuartoGame(_Game):
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        options = {**_QUARTO.parameter_specification, **(params or {})}
        options["attributes"] = _words(options["attributes"])
        del options["channels_first"]
        super().__init__(_QUARTO, Quarto(**options), params or {})


class _FourGame(_Game):
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        options = {**_FOUR.parameter_specification, **(params or {})}
        start = Four(size=options["size"], shapes=_words(options["shapes"]))
        # OpenSpiel reads a lone 1 as a number, so that is written 1_.
        options["shapes"] = "_".join(start.shapes) + "_" * (len(start.shapes) == 1)
        super().__init__(_FOUR, start, options)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.position = game.start

    def current_player(self) -> Any:
        return pyspiel.PlayerId.TERMINAL if self.position.is_over else self.position.player

    def is_terminal(self) -> bool:
        return self.position.is_over

    def returns(self) -> list[float]:
        return {None: [0.0, 0.0], 0: [1.0, -1.0], 1: [-1.0, 1.0]}[self.position.winner]

    def __str__(self) -> str:
        return str(self.position)

    def _legal_actions(self, player: int) -> list[int]:
        return self.position._actions()

    def _apply_action(self, action: int) -> None:
        self.position = self.position.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.position._move_of(action))


class _Observer:
    """Shows the whole position from a player's side, or with perfect recall the list of moves."""

    def __init__(self, start: AnyState, *, recalls: bool, channels_first: bool) -> None:
        self._recalls, self._axes = recalls, (2, 0, 1) if channels_first else (0, 1, 2)
        planes = start.to_array().transpose(self._axes).astype(np.float32, order="C")
        self.tensor = None if recalls else planes.reshape(-1)
        self.dict = {} if recalls else {"observation": planes}

    def set_from(self, state: _State, player: int) -> None:
        if not self._recalls:
            planes = state.position.to_array(player=player)
            self.dict["observation"][:] = planes.transpose(self._axes)

    def string_from(self, state: _State, player: int) -> str:
        return str(state.history_str()) if self._recalls else state.position.notation()


pyspiel.register_game(_QUARTO, _QuartoGame)
pyspiel.register_game(_FOUR, _FourGame)
