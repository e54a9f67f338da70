"""Messages that keep their data, so that a front end can put them in its own words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from string import Formatter
from typing import Any, Self

Wording = Mapping[str, str | Callable[..., object]]
"""A front end's words for each key: another template, or a function of the facts."""


class Phrase(str):
    """The library's wording of `template`, which also remembers the `facts` that filled it.

    A fact may be a phrase itself, such as the name of a player or a cell. A phrase that some front
    end words differently has a `key`. Errors carry a phrase as their message.
    """

    template: str
    key: str
    facts: dict[str, Any]

    def __new__(cls, template: str, key: str = "", **facts: object) -> Self:
        phrase = super().__new__(cls, template.format_map(facts))
        phrase.template, phrase.key, phrase.facts = template, key, facts
        return phrase

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as plain text, so that stored errors do not depend on this module."""
        return str, (str(self),)


def reworded(message: object, wording: Wording) -> Iterator[Any]:
    """The parts of a phrase or an error in a front end's words. Plain text stays as it is."""
    if isinstance(message, ValueError) and len(message.args) == 1:
        message = message.args[0]
    if not isinstance(message, Phrase):
        yield str(message)
    elif callable(template := wording.get(message.key, message.template)):
        yield template(**message.facts)
    else:
        for text, name, _, _ in Formatter().parse(template):
            yield text
            if name:
                yield from reworded(message.facts[name], wording)
