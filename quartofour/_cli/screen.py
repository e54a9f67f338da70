"""Boards and words on a terminal of any size."""

from __future__ import annotations

import shutil
import sys
import textwrap

from rich.console import Console

from .boards import board_for
from .output import AnyState, printable

WIDEST_TEXT = 100


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._board_height = self._lines_below_board = 0

    @property
    def room(self) -> int:
        """The lines that fit between the board and a prompt."""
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
        """Lines that end between words."""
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
