"""Boards and words on a terminal of any size. Each game has a module that draws its own board."""

from __future__ import annotations

import shutil
import sys
import textwrap
from typing import Any, Protocol

from rich.console import Console
from rich.text import Text

from .. import Four, Quarto
from .._four import terminal as four_board
from .._model.state import AnyState
from .._model.words import printable
from .._quarto import terminal as quarto_board


class TerminalGame(Protocol):
    """What each game's terminal.py provides. Its functions take that game's states and moves."""

    MOVES_FILTER: str
    """An example of what may follow the command `moves`."""

    def draw(self, state: Any) -> list[Text]:
        """The board's lines. Colour only repeats what the letters say."""

    def help_for(self, state: Any) -> list[str]:
        """How to type a move, and the rules in play, as paragraphs."""

    def tags_of(self, move: Any) -> set[str]:
        """The words that select this move in a list, in lower case."""

    def summarise_moves(self, state: Any) -> list[str]:
        """The legal moves in a few lines."""

    def remark_on(self, state: Any, move: str) -> str | None:
        """A note for after `move`, if the next board labels its cells differently."""


BOARDS: dict[type, TerminalGame] = {Quarto: quarto_board, Four: four_board}


def board_for(state: AnyState) -> TerminalGame:
    return BOARDS[type(state)]


WIDEST_TEXT = 100


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._board_height = self._lines_below_board = 0

    @property
    def room(self) -> int:
        """How many lines fit between the board and a prompt."""
        return shutil.get_terminal_size().lines - self._board_height - 2

    @property
    def has_lost_board(self) -> bool:
        """Whether the board has scrolled out of sight."""
        return sys.stdout.isatty() and self._lines_below_board > self.room + 1

    def draw(self, state: AnyState) -> None:
        lines = board_for(state).draw(state)
        for line in lines:
            line.rstrip()
            self._console.print(line)
        self._board_height, self._lines_below_board = len(lines), 0

    def wrap(self, paragraph: str, indent: int = 0) -> list[str]:
        """Wrap to the terminal's width, and never inside a word, which may be a move."""
        width = min(shutil.get_terminal_size().columns - 1, WIDEST_TEXT)
        return textwrap.wrap(
            printable(paragraph),
            max(width, 1),
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def say(self, *paragraphs: str, indent: int = 0) -> None:
        for paragraph in paragraphs:
            lines = self.wrap(paragraph, indent) or [""]
            print(*lines, sep="\n")
            self._lines_below_board += len(lines)

    def ask(self, prompt: str) -> str | None:
        """A line of input, or None at its end."""
        self._lines_below_board += 1
        try:
            text = input(prompt)
        except EOFError:
            print()
            return None
        if not sys.stdin.isatty():
            print(printable(text.rstrip()))
        return text.removeprefix("\ufeff").strip()
