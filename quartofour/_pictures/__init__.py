"""SVG pictures. Shapes and letters say all that the colours do."""

from collections.abc import Mapping
from typing import Any

from .._four import Four
from .._quarto import Quarto
from .._solution import Solution
from .._state import AnyState
from .four import draw_four
from .quarto import draw_quarto


def draw(state: AnyState, values: Mapping[Any, Solution] | None = None) -> str:
    """The position, and the value of each move if `values` is an analysis of it."""
    if isinstance(state, Quarto):
        return draw_quarto(state, values or {})
    assert isinstance(state, Four)
    return draw_four(state, values or {})
