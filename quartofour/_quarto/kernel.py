"""Loads Quarto's compiled unit, and packs positions and their options into the bytes that it takes.

A packed position is the struct `Quarto` of ext/quarto/rules/moves.pxi.
"""

from __future__ import annotations

from collections.abc import Iterable
from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

from .._kernels import DATA, load
from .._model.checks import quoted

if TYPE_CHECKING:
    from .._kernels.units import QuartoUnit

kernel: QuartoUnit = load("quarto")
WEIGHTS = DATA / "quarto-weights.bin"
kernel.set_weights(WEIGHTS.read_bytes())


LAYOUT = Struct("=QHHbBB?")
RULES_BYTE = 14


class Parts(NamedTuple):
    planes: int  # four bitboards of 16 cells, one for each attribute
    empty: int  # a bit for each empty cell
    pool: int  # a bit for each piece that is not on the board
    hand: int  # the piece in hand, or NO_PIECE
    mark: int  # QUIET, MISSED, CALLED or CLAIMED: what became of a complete line, with `calls`
    rules: int  # see `rules_byte`
    calls: bool


def pack(parts: Parts) -> bytes:
    return LAYOUT.pack(*parts)


def unpack(packed: bytes) -> Parts:
    return tuple.__new__(Parts, LAYOUT.unpack(packed))


PATTERNS = {"squares": kernel.SQUARES, "torus": kernel.TORUS}  # their bits in the rules' byte
ATTRIBUTE_BITS = {"height": 8, "colour": 4, "shape": 2, "fill": 1}
ATTRIBUTES = tuple(ATTRIBUTE_BITS)
TRAITS = {  # without the attribute, and with it
    8: ("short", "tall"),
    4: ("light", "dark"),
    2: ("round", "square"),
    1: ("solid", "hollow"),
}


def rules_byte(
    attributes: Iterable[str], error: type[ValueError] = ValueError, **patterns: object
) -> int:
    """Encode the rules: the PATTERNS in the high bits, and the ignored attributes in the low four.

    ext/quarto/rules/patterns.pxi reads this byte.
    """
    chosen = sum(PATTERNS[name] for name, is_on in patterns.items() if is_on)
    return chosen | (0 if attributes is ATTRIBUTES else 15 ^ counted_bits(attributes, error))


def counted_bits(attributes: Iterable[str], error: type[ValueError]) -> int:
    choices = ", ".join(ATTRIBUTES)
    if not isinstance(attributes, Iterable):
        raise TypeError(f"attributes must be some of {choices}, not {type(attributes).__name__}")
    counted = 0
    for given in attributes.split(",") if isinstance(attributes, str) else attributes:
        name = str(given).strip().lower().replace("color", "colour")
        if name not in ATTRIBUTE_BITS:
            raise error(f"unknown attribute {quoted(str(given))}; expected some of {choices}")
        if counted & ATTRIBUTE_BITS[name]:
            raise error(f"the attribute {name} is given twice")
        counted |= ATTRIBUTE_BITS[name]
    if not counted:
        raise error(f"expected at least one attribute of {choices}")
    return counted


def attributes_of(rules: int) -> tuple[str, ...]:
    return tuple(name for name, bit in ATTRIBUTE_BITS.items() if not rules & bit)


def words_for(rules: int) -> list[str]:
    """Return the words that stand for the rules in a position's notation."""
    words = [name for name, bit in PATTERNS.items() if rules & bit]
    return [*words, f"attributes={','.join(attributes_of(rules))}"] if rules & 15 else words


def traits_of(piece: int, attributes: int) -> tuple[str, ...]:
    return tuple(pair[bool(piece & bit)] for bit, pair in TRAITS.items() if attributes & bit)
