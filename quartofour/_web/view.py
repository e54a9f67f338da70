"""What the page's requests rest on: their JSON fields, and one interface to both games.

A field that is missing or has the wrong type is a `ValueError`.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self, TypeVar

from .. import IllegalMoveError, Move, State
from .._io.parse import short_notation
from .._model.words import Side
from .._phrases import Wording, reworded

Json = dict[str, Any]
T = TypeVar("T")

KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def checked(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind) or type(value) is not kind:  # True must not pass for an int
        raise ValueError(f"'{name}' must be {KINDS[kind]}")
    return value


def field(data: Json, name: str, kind: type[T]) -> T:
    return checked(data.get(name), kind, name)


def items(data: Json, name: str, kind: type[T]) -> list[T]:
    return [checked(item, kind, f"{name}[]") for item in field(data, name, list)]


def number(data: Json, name: str, least: int, most: int) -> int:
    if not least <= (value := field(data, name, int)) <= most:
        raise ValueError(f"'{name}' runs from {least} to {most}")
    return value


PLAYER_WORDS: Wording = {
    "player": lambda player: ("the first player", "the second player")[player],
    # Only the page knows the players' names, so it gets this phrase as data.
    "does": lambda side, verb, third: {"isMover": side is Side.YOU, "verb": verb, "third": third},
}


class View(ABC):
    """A position as the page draws it."""

    NAME: ClassVar[str]
    WORDING: ClassVar[Wording]
    """The page's words for this game's phrases, wherever they appear."""
    state: State[Any]

    @abstractmethod
    def __init__(self, state: Any) -> None: ...

    @classmethod
    @abstractmethod
    def set_up(cls, options: Json, draft: Json | None) -> Self:
        """The position that the user has set up in `draft`, or else the start with `options`."""

    @abstractmethod
    def after(self, move: Any) -> Self: ...

    @abstractmethod
    def parts(self) -> Json:
        """The options, and whatever else this game's board needs."""

    @abstractmethod
    def move_parts(self, move: Any) -> Json: ...

    @abstractmethod
    def move_of(self, parts: Json) -> Move:
        """The move with these parts, whether it is legal or not."""

    @abstractmethod
    def board_wording(self) -> Wording:
        """More of the page's words, for a phrase about the board on show. They use no notation."""

    def say(self, phrase: object) -> list[Any]:
        """The parts of a phrase about this board, in the page's words."""
        return list(reworded(phrase, {**self.WORDING, **self.board_wording()}))

    def legal(self, attempt: str | Json) -> Move:
        """The legal move for a notation or its parts. An error gives only the rule it breaks."""
        try:
            move: Move = self.state.move(
                attempt if isinstance(attempt, str) else self.move_of(attempt)
            )
        except IllegalMoveError as error:
            raise IllegalMoveError("".join(self.say(error.reason))) from None
        return move

    def move(self, move: Move) -> Json:
        return {"text": str(move), **self.move_parts(move)}

    def position(self) -> Json:
        state = self.state
        return {
            "game": self.NAME,
            "notation": short_notation(state),
            "player": state.player,
            "over": state.is_over,
            "winner": state.winner,
            "moves": [self.move(move) for move in state.legal_moves()],
            **self.parts(),
        }
