"""The compiled units, and the choice among their builds."""

import os
import warnings
from importlib import import_module
from pathlib import Path
from types import ModuleType

from .cpu import runs_avx2

DATA = Path(__file__).parent.with_name("data")
_is_portable = os.environ.get("QUARTOFOUR_PORTABLE", "") not in ("", "0") or not runs_avx2()
BUILD = "portable" if _is_portable else "avx2"


def load(game: str) -> ModuleType:
    """A game's unit, in the chosen build."""
    global BUILD
    try:
        return import_module(f".{game}_{BUILD}", __name__)
    except ImportError as error:
        if BUILD == "portable":
            raise
        warnings.warn(f"the {BUILD} build failed, so a slower one runs: {error}", stacklevel=2)
        BUILD = "portable"
        return load(game)
