"""Quarto's opening books: every position with a piece in hand and only a few pieces placed.

A file is one line that names its format, then three columns compressed together. They hold
little-endian numbers, with a row for each canonical position in the order of the keys:

    4 bytes   the key minus the previous key
    2 bytes   a best action
    1 byte    the distance: odd in a win, even in a loss, and 0 in a draw
"""

from __future__ import annotations

import struct
import zlib
from bisect import bisect_left
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from .._kernels import DATA
from .kernel import kernel, unpack, words_for

# Each book's rules, and up to how many placed pieces it goes. Other rules are quick without a book.
BOOKS = {"quarto": 4, "quarto squares": 4, "quarto torus": 3}
MOST_PIECES = max(BOOKS.values())
FORMAT = b"quartofour book 1\n"


class Entry(NamedTuple):
    action: int
    distance: int


def path_of(rules: int) -> Path:
    return DATA / f"{'-'.join(words_for(rules)) or 'quarto'}-book.bin"


def write_book(path: Path, entries: dict[bytes, Entry]) -> None:
    rows = sorted((kernel.book_key(packed), *e) for packed, e in entries.items())
    keys, actions, distances = zip(*rows, strict=True)
    steps = [key - before for before, key in pairwise((0, *keys))]
    columns = struct.pack(f"<{len(rows)}I{len(rows)}H", *steps, *actions) + bytes(distances)
    path.write_bytes(FORMAT + zlib.compress(columns, 9))


class Book:
    def __init__(self, path: Path) -> None:
        stored = path.read_bytes()
        if not stored.startswith(FORMAT):
            raise ValueError(f"{path} is not an opening book of this version")
        self._columns = zlib.decompress(stored[len(FORMAT) :])
        self._rows = len(self._columns) // 7
        self._keys = list(accumulate(struct.unpack_from(f"<{self._rows}I", self._columns)))

    def entry(self, packed: bytes) -> Entry | None:
        """Look up a position. The entry's action is for the canonical form of the position."""
        key = kernel.book_key(packed)
        row = bisect_left(self._keys, key)
        if row == self._rows or self._keys[row] != key:
            return None
        [action] = struct.unpack_from("<H", self._columns, 4 * self._rows + 2 * row)
        return Entry(action, self._columns[6 * self._rows + row])


@cache
def book_for(rules: int) -> Book | None:
    return Book(path_of(rules)) if " ".join(["quarto", *words_for(rules)]) in BOOKS else None


def entry_of(packed: bytes) -> Entry | None:
    # The books also serve games with `calls`. They hold no position with a complete line, and in
    # any other that option changes no value or distance, since not calling a line never helps.
    parts = unpack(packed)
    if 16 - parts.empty.bit_count() > MOST_PIECES or parts.hand == kernel.NO_PIECE:
        return None
    book = book_for(parts.rules)
    return book.entry(packed) if book else None


def look_up(packed: bytes, plies: int) -> tuple[bool, int] | None:
    """Answer from the book whether the mover wins within odd `plies`, or survives even ones."""
    entry = entry_of(packed)
    if entry is None or entry.distance == 1:  # a win in one may need a call, which the search adds
        return None
    ends_in_time = 0 < entry.distance <= plies
    is_won = entry.distance % 2 == 1
    answer = ends_in_time and is_won if plies % 2 else is_won or not ends_in_time
    child = kernel.after(kernel.canonical(packed), entry.action)
    assert child is not None
    return answer, kernel.action_to(packed, child)
