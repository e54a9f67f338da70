"""Reads the game that a command names, and saves games and pictures."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import Move, write_game
from .._io.game_files import GameRecord, read_record
from .._model.state import AnyState
from .arguments import read_position
from .output import save_text

MOST_BYTES_READ = 2**20  # more than `read_game` takes
PICTURE_START = '<svg xmlns="http://www.w3.org/2000/svg" width="'
PICTURE_MARK = ' font-family="sans-serif" role="img"><title>'


def game_of(options: Namespace, following: Sequence[str] = ()) -> GameRecord:
    """The game in --file, or a game with no moves that starts at POSITION."""
    if (options.position is None) == (options.file is None):
        raise ValueError("expected either a position, such as quarto or four, or --file")
    if options.file is None:
        try:
            return GameRecord(read_position(options.position, following))
        except ValueError as error:
            if os.path.isfile(options.position):
                raise ValueError(f"{error}; to read that file, put --file before it") from None
            raise
    if options.file == "-":
        name, content = "standard input", sys.stdin.buffer.read(MOST_BYTES_READ)
    else:
        with open(options.file, "rb") as file:
            name, content = options.file, file.read(MOST_BYTES_READ)
    try:
        return read_record(content)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def save_game(path: Path, start: AnyState, moves: Sequence[Move]) -> None:
    """An existing file is moved aside, unless it is an earlier, unedited save of this game."""
    text = write_game(start, moves)

    def is_earlier(old: str) -> bool:
        words = old.split()
        return words == text.split()[: len(words)] and old.splitlines()[:2] == text.splitlines()[:2]

    save_text(path, text, is_earlier)


def save_picture(path: Path, svg: str) -> None:
    """An existing file is moved aside, unless it is one of our pictures."""
    save_text(path, svg, lambda old: old.startswith(PICTURE_START) and PICTURE_MARK in old[:200])
