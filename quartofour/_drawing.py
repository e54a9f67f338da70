"""Drawing primitives: SVG and HTML for files and notebooks, and RGB arrays for environments."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

INK, PAPER, FAINT = "#1d1d1f", "#ffffff", "#c9c9ce"
VALUE_FILLS = {1: "#a6dba0", 0: "#f0f0f0", -1: "#f4b6b0", None: PAPER}


def element(name: str, content: str = "", /, **attributes: object) -> str:
    pairs = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"


def box(x: float, y: float, width: float, height: float, fill: str, **more: object) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **more)


def label(
    x: float, y: float, text: str, size: float = 14, anchor: str = "middle", fill: str = INK
) -> str:
    """Return an SVG text element that is centred vertically on y."""
    baseline = round(y + 0.35 * size, 1)
    return element(
        "text", escape(text), x=x, y=baseline, font_size=size, text_anchor=anchor, fill=fill
    )


def moved(x: float, y: float, parts: Iterable[str], scale: float = 1) -> str:
    return element("g", "".join(parts), transform=f"translate({x} {y}) scale({scale})")


def document(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    content = [element("title", escape(title)), box(0, 0, width, height, PAPER), *parts]
    return element(
        "svg",
        "\n".join(content),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family="sans-serif",
        role="img",
    )


def html_table(head: Iterable[str], *body: Iterable[str]) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return element("tr", "".join(f"<{tag}>{escape(text)}</{tag}>" for text in cells))

    return element("table", row("th", head) + "".join(row("td", cells) for cells in body))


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
