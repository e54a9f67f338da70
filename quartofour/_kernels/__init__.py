"""Loads the compiled kernels. Each game has one extension module, or unit, for each CPU build."""

import os
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from .cpu import features

DATA = Path(__file__).parent.with_name("data")
GAMES = ("four", "quarto")

_SSE4 = {"sse3", "ssse3", "sse4.1", "sse4.2", "popcnt"}
_AVX2 = _SSE4 | {"avx", "avx2", "bmi", "bmi2", "lzcnt"}
NEEDS: dict[str, set[str]] = {
    "avx512": _AVX2 | {"avx512f", "avx512vl", "avx512bw", "fma", "f16c"},
    "avx2": _AVX2,
    "sse4": _SSE4,
    "neon": {"neon"},
    "simd128": {"simd128"},
    "portable": set(),
}
"""The builds, fastest first, with every CPU feature that each uses. A missing entry risks wrong
answers and not just a crash: a processor without LZCNT runs it as BSR."""


def runnable_builds() -> list[str]:
    """The builds that suit this processor, fastest first, whether or not they are installed."""
    present = features()
    return [build for build, needs in NEEDS.items() if needs <= present]


def usable_builds() -> list[str]:
    return [build for build in runnable_builds() if _is_installed(build)]


def _unit_name(game: str, build: str) -> str:
    """FOUR has no unit of its own for AVX-512."""
    return f"{__name__}.{game}_{build}".replace("four_avx512", "four_avx2")


def _is_installed(build: str) -> bool:
    return all(find_spec(_unit_name(game, build)) for game in GAMES)


def _import_units(build: str) -> dict[str, ModuleType]:
    return {game: import_module(_unit_name(game, build)) for game in GAMES}


def _refusal(build: str) -> ImportError:
    if build not in NEEDS:
        reason = "there is no such build"
    elif not _is_installed(build):
        reason = "it is not installed"
    else:
        reason = "this processor lacks " + ", ".join(sorted(NEEDS[build] - features()))
    choices = ", ".join(usable_builds())
    message = f"cannot use the build {build!r}: {reason}; QUARTOFOUR_BUILD may be {choices}"
    return ImportError(message)


def _choose() -> tuple[str, dict[str, ModuleType]]:
    """One build for all the games: the one that is forced, or else the fastest that works."""
    if forced := os.environ.get("QUARTOFOUR_BUILD", ""):
        if forced not in usable_builds():
            raise _refusal(forced)
        return forced, _import_units(forced)
    *faster, slowest = runnable_builds()
    for build in faster:
        try:
            return build, _import_units(build)
        except ImportError as error:
            warnings.warn(f"the {build} build failed, so a slower one runs: {error}", stacklevel=2)
    return slowest, _import_units(slowest)


BUILD, _UNITS = _choose()


def load(game: str) -> Any:
    """A game's unit, in the chosen build."""
    return _UNITS[game]
