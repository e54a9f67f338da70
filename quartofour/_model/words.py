"""Small parts of English sentences."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum


class Side(Enum):
    """A player, as an explanation speaks to the one who made the move."""

    YOU = "you"
    OPPONENT = "your opponent"

    @property
    def other(self) -> Side:
        return Side.OPPONENT if self is Side.YOU else Side.YOU

    def does(self, verb: str) -> str:
        if self is Side.OPPONENT:
            verb = "has" if verb == "have" else verb + "s"
        return f"{self.value} {verb}"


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
