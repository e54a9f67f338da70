"""What the terminal shows of a game. Each game has a module that provides it."""

from __future__ import annotations

from typing import Any, Protocol

from rich.text import Text

from .. import Four, Quarto
from . import four_board, quarto_board
from .output import AnyState


class Board(Protocol):
    """Each `state` and `move` is the game's own."""

    MOVES_FILTER: str
    """An example of what may follow the command `moves`."""

    def draw(self, state: Any) -> list[Text]:
        """The board's lines. Colour only repeats what the letters say."""

    def explain(self, state: Any) -> list[str]:
        """How to type a move, and the rules in play, as paragraphs."""

    def tags_of(self, move: Any) -> set[str]:
        """The words that select this move in a list, in lower case."""

    def summarise_moves(self, state: Any) -> list[str]:
        """The legal moves in a few lines."""

    def remark_on(self, state: Any, move: str) -> str | None:
        """What one must know to find a move, as it was written, on the next board."""


BOARDS: dict[type, Board] = {Quarto: quarto_board, Four: four_board}


def board_for(state: AnyState) -> Board:
    return BOARDS[type(state)]
