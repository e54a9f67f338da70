"""Checks of plain arguments."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

if TYPE_CHECKING:
    from numpy.random import Generator

Seed: TypeAlias = "SupportsIndex | Generator | None"


def quoted(text: str) -> str:
    """The user's text for an error message: in quotes, escaped, and cut to 60 characters."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def seed_number(seed: Any) -> int | None:
    """A seed as a number or None. From a NumPy generator it draws one, which advances it."""
    if hasattr(seed, "bit_generator"):
        return int(seed.integers(2**63))
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, SupportsIndex)):
        kind = type(seed).__name__
        raise TypeError(f"seed must be a whole number or a NumPy Generator, not {kind}")
    return None if seed is None else whole_number("seed", seed, 0)


def check_function(name: str, function: object) -> None:
    if function is not None and not callable(function):
        raise TypeError(f"{name} must be a function, not {type(function).__name__}")
