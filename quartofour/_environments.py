"""What the Gymnasium and PettingZoo environments share: rendering, and the checks of `reset`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

from ._io.parse import parse
from ._model.state import AnyState, check_state

RENDER_MODES = ("ansi", "human", "rgb_array")
METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 2}


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be None or in {RENDER_MODES}, not {mode!r}")
    return mode


def rendering(position: AnyState, mode: str | None) -> Any:
    if mode == "rgb_array":
        return position._paint()
    if mode == "human":
        print(position)
    return str(position) if mode == "ansi" else None


def checked_options(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    """Check `reset`'s options. An unknown one only warns, since PettingZoo's test passes one."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"options must be a dict, as in {{'position': ...}}, not {options!r:.60}")
    for name in options or ():
        if name not in known:
            takes = " and ".join(map(repr, known))
            warnings.warn(f"reset ignores the option {name!r}; it takes {takes}", stacklevel=3)
    return options or {}


def checked_start(given: AnyState | str | None, usual: AnyState) -> AnyState:
    """Return an episode's start, by default `usual`. It must be unfinished, with the same rules."""
    start = usual if given is None else parse(given) if isinstance(given, str) else given
    check_state(start)
    if start._rules != usual._rules:
        raise ValueError(
            f"a start must have the environment's game and options, but {start!r} is not like "
            f"{usual!r}"
        )
    if start.is_over:
        raise ValueError("the game is over, so it cannot start here")
    return start
