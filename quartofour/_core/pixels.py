"""The few shapes that the pictures in pixels use. A picture is rows of RGB bytes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .svg import PAPER

if TYPE_CHECKING:
    from numpy.typing import NDArray


def new_picture(width: int, height: int) -> NDArray[Any]:
    import numpy as np

    return np.full((height, width, 3), rgb(PAPER), np.uint8)


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour.removeprefix("#")))


def square(picture: NDArray[Any], x: int, y: int, radius: int, colour: str) -> None:
    picture[y - radius : y + radius, x - radius : x + radius] = rgb(colour)


def disc(picture: NDArray[Any], x: int, y: int, radius: int, colour: str) -> None:
    import numpy as np

    offsets = np.arange(-radius, radius) + 0.5
    inside = np.hypot(offsets, offsets[:, None]) <= radius
    picture[y - radius : y + radius, x - radius : x + radius][inside] = rgb(colour)
