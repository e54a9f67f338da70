"""Small parts of sentences, and of the notation of both games."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum

from .._phrases import Phrase
from ..errors import NotationError


class Side(Enum):
    """A player in an explanation, which addresses the one who made the move as "you"."""

    YOU = "you"
    OPPONENT = "your opponent"

    @property
    def other(self) -> Side:
        return Side.OPPONENT if self is Side.YOU else Side.YOU

    def does(self, verb: str) -> Phrase:
        """This player as the subject of `verb`, as in "you have" and "your opponent has"."""
        third = "has" if verb == "have" else verb + "s"
        template = "you {verb}" if self is Side.YOU else "your opponent {third}"
        return Phrase(template, "does", side=self, verb=verb, third=third)


def player_name(player: int) -> Phrase:
    return Phrase("player {player}", "player", player=player)


def printable(text: str) -> str:
    """The text with its control characters escaped, as in `\\x1b`, so that it is safe to print."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def listed(words: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c"."""
    joint = joint if joint.startswith(",") else f" {joint}"
    return f"{', '.join(words[:-1])}{joint} {words[-1]}" if words[1:] else words[0]


def duration(seconds: float) -> str:
    """A rough time, such as "about 40 minutes" or "about 100 years"."""
    units = {"year": 365.25 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
    unit = next((name for name, length in units.items() if seconds >= 1.5 * length), "second")
    count = max(round(float(f"{seconds / units[unit]:.1g}")), 1)
    return f"about {count:,} {unit}{'s' * (count > 1)}"


LONGEST_POSITION = 1000


def words_of(text: str) -> list[str]:
    """Split a position into words, ignoring spaces around "/", "," and "="."""
    if not isinstance(text, str):
        raise TypeError(f"expected a position as text, not {type(text).__name__}")
    if len(text) > LONGEST_POSITION:
        raise NotationError(f"a position has at most 1,000 characters, not {len(text):,}")
    words = re.sub(" ?([/,=]) ?", r"\1", " ".join(text.split())).split()
    if not words:
        raise NotationError("the position is empty; expected rows, or a name such as 'quarto'")
    return words


def split_rows(words: list[str], is_more_rows: re.Pattern[str]) -> tuple[list[str], list[str]]:
    """The rows, which slashes or line ends separate, and the words after them."""
    count = 1
    while count < len(words) and is_more_rows.fullmatch(words[count]):
        count += 1
    return "/".join(words[:count]).split("/"), words[count:]


def cell_name(row: int, column: int) -> str:
    """Columns left of `a` are `z` and `y`, and rows above 1 are 0 and -1."""
    return f"{chr(ord('a') + column % 26)}{row + 1}"
