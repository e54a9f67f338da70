"""Parses a position of either game, by working out which game's notation it is."""

import re

from .._four import Four
from .._four.notation import STARTS
from .._four.pieces import CELL_PATTERN
from .._model.checks import quoted
from .._model.state import AnyState
from .._model.words import words_of
from .._quarto import Quarto
from ..errors import NotationError

FOUR_WORD = re.compile(f"{CELL_PATTERN.pattern}|(size|shapes)=.*", re.IGNORECASE)
NAMES = ("four-beginner", "four", "quarto")  # of the starts; one with options comes before its game


def parse(text: str) -> Quarto | Four:
    """Read `text` as a position of either game, or as "quarto", "four" or "four-beginner".

    Raises:
        NotationError: If the text is not notation.
        InvalidPositionError: If the position breaks the rules.

    Example:
        >>> parse("four size=5")
        Four.parse('- - size=5')
    """
    first, *rest = words_of(text)
    if first.lower() == "quarto":
        return Quarto.parse(text)
    if first.lower() in STARTS or first == "-":
        return Four.parse(text)
    if re.fullmatch(r"[\w-]{3,}", first) and re.search(r"[^\W0-9a-fA-FRGYrgy]", first):
        raise NotationError(
            f"{quoted(first)} is not a position; expected rows, quarto, four or four-beginner"
        )
    # The letter b and the dot belong to both games. Other letters decide, or else the next words.
    lead = len(re.findall("[RGYrgy]", first)) - len(re.findall("[0-9ac-fAC-F]", first))
    is_four = lead > 0 if lead else any(map(FOUR_WORD.fullmatch, rest))
    return Four.parse(text) if is_four else Quarto.parse(text)


def short_notation(state: AnyState) -> str:
    """The notation, but a start has its name: `quarto squares`."""
    notation = state.notation()
    for name in NAMES:
        start = parse(name).notation()
        if f"{notation} ".startswith(f"{start} "):
            return name + notation.removeprefix(start)
    return notation
