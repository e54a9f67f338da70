"""The opening books of FOUR's 7×7 games, made from their proofs. They have values but no distances.

A file is one line that names its format, then its rows, sorted and compressed together:

    99 bytes   a canonical position, packed
     2 bytes   a winning action, little-endian, or LOST
"""

import zlib
from bisect import bisect_left
from functools import cache
from pathlib import Path

from .._kernels import DATA
from .._kernels.search import NO_ACTION
from .._model.solution import DRAW
from .kernel import kernel
from .notation import likeness, read_position
from .pieces import SIZE, count_placed, last_of, options_of, pack, pieces_of, shapes_of

NAMES = {"four-beginner": "four-beginner", "four size=7": "four-7"}  # each start's file name
NAMES_BY_OPTIONS = {options_of(read_position(name)): name for name in NAMES}
MOST_PIECES = 9
FORMAT = b"quartofour strategy 1\n"
LOST = 0xFFFF
ROW_BYTES = kernel.ROW_BYTES + 2


def proof_of(name: str) -> Path:
    return DATA / f"{NAMES[name]}.tsv.gz"


def path_of(name: str) -> Path:
    return DATA / f"{NAMES[name]}-book.bin"


def write_book(path: Path, actions: dict[bytes, int]) -> None:
    rows = sorted(packed + action.to_bytes(2, "little") for packed, action in actions.items())
    path.write_bytes(FORMAT + zlib.compress(b"".join(rows), 9))


@cache
def rows_of(name: str) -> bytes:
    return zlib.decompress(path_of(name).read_bytes().removeprefix(FORMAT))


def entry_of(packed: bytes) -> int | None:
    """Return the canonical position's winning action, or LOST, or None if it is not in the book."""
    if (name := NAMES_BY_OPTIONS.get(options_of(packed))) is None:
        return None
    rows, canonical = rows_of(name), kernel.canonical(packed)
    starts = range(0, len(rows), ROW_BYTES)
    start = ROW_BYTES * bisect_left(starts, canonical, key=lambda at: rows[at : at + ROW_BYTES])
    row = rows[start : start + ROW_BYTES]
    return int.from_bytes(row[-2:], "little") if row.startswith(canonical) else None


def look_up(packed: bytes, plies: int) -> tuple[bool, int] | None:
    """Answer a search's question from the book. Without distances, it needs an endless horizon."""
    if plies < DRAW or (action := entry_of(packed)) is None:
        return None
    if action == LOST:
        return False, NO_ACTION
    lost = kernel.after(kernel.canonical(packed), action)
    assert lost is not None
    return True, kernel.action_to(packed, lost)


def value_of(packed: bytes) -> int | None:
    """Return the value if the book has it or implies it.

    A position is won if it follows one that the book has as lost. The book leaves out the easy ones
    of these, so this takes back the last move, trying each piece as the one played before it.
    """
    if options_of(packed) not in NAMES_BY_OPTIONS or count_placed(packed) > MOST_PIECES + 1:
        return None
    if (action := entry_of(packed)) is not None:
        return -1 if action == LOST else 1
    last = last_of(packed)
    earlier = [piece for piece in pieces_of(packed) if piece != last]
    for piece in earlier:
        is_before = last and piece.player != last.player and not likeness(piece, last)
        if is_before and entry_of(pack(packed[SIZE], shapes_of(packed), earlier, piece)) == LOST:
            return 1
    return None
