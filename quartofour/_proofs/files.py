"""Proof files: tab-separated text, which may be gzipped."""

from __future__ import annotations

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .._core.errors import ProofError, quoted
from .._core.lines import read_lines
from .._core.state import AnyState
from .._parse import parse

VERSION = 1
HEADER = ["position", "lowest", "highest", "kind"]
BOUNDS = {"-1": -1, "0": 0, "1": 1, "+1": 1}


class Row(NamedTuple):
    position: str
    lowest: int
    highest: int
    is_leaf: bool
    line: int = 0

    def __str__(self) -> str:
        return f"line {self.line} ({self.position})"

    def state(self) -> AnyState:
        try:
            return parse(self.position)
        except ValueError as error:
            raise ProofError(f"line {self.line}: {error}") from None


def write_proof(path: Path, rows: Iterable[Row]) -> None:
    """An older file is replaced only by a whole new one."""
    lines = [f"# quartofour proof {VERSION}", "\t".join(HEADER)]
    for row in rows:
        kind = "leaf" if row.is_leaf else "inner"
        lines.append(f"{row.position}\t{row.lowest}\t{row.highest}\t{kind}")
    content = "\n".join([*lines, ""]).encode()
    if path.suffix == ".gz":
        content = gzip.compress(content, mtime=0)
    if path.exists() and not path.is_file():  # such as standard output
        path.write_bytes(content)
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def read_proof(path: Path) -> list[Row]:
    """The rows, the root first."""
    with path.open("rb") as file:
        try:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            rows = list(rows_of(gzip.GzipFile(fileobj=file) if is_packed else file))
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise ProofError(f"{path} is cut off or damaged") from None
        except ProofError as error:
            raise ProofError(f"{path}: {error}") from None
    if not rows:
        raise ProofError(f"{path} is cut off: it has no rows")
    return rows


def rows_of(file: io.BufferedIOBase) -> Iterator[Row]:
    lines = enumerate(read_lines(file), 1)
    first = re.fullmatch(r"# quartofour proof ([0-9]{1,9})\s*", next(lines, (1, ""))[1] or "")
    if not first:
        raise ProofError(f"not a proof: its first line is not '# quartofour proof {VERSION}'")
    if int(first[1]) != VERSION:
        raise ProofError(f"format {first[1]} needs a newer quartofour; this one reads {VERSION}")
    if (next(lines, (2, ""))[1] or "").split() != HEADER:
        raise ProofError(f"line 2 is not the header '{' '.join(HEADER)}'")
    for number, line in lines:
        if line is not None and (not line.strip() or line.startswith("#")):
            continue
        match (line or "").strip().split("\t"):
            case [position, lowest, highest, "leaf" | "inner" as kind] if BOUNDS.get(
                lowest, 2
            ) <= BOUNDS.get(highest, -2):
                yield Row(position, BOUNDS[lowest], BOUNDS[highest], kind == "leaf", number)
            case _:
                raise ProofError(
                    f"line {number}: expected a position, its lowest and highest value, and leaf "
                    f"or inner, not {'so long a line' if line is None else quoted(line)}"
                )
