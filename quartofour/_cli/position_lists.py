"""Reads lists of positions: one a line, or a column of a CSV file."""

from __future__ import annotations

import csv
import io
import re
import select
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from .. import parse
from .._core.lines import LONGEST_LINE, read_lines
from .output import AnyState

LINES_BEFORE_HEADER = 10
LINES_IN_A_ROW = 50
ENDS_IN_SHAPES = re.compile(r"shapes\s*=\s*\w+\s*$", re.IGNORECASE)
STARTS_WITH_SHAPE = re.compile(r"\s*(1|2|3L|4O)(\s|$)", re.IGNORECASE)

Line = tuple[int, str | None]
NumberedLines = Iterator[Line]


class Entry(NamedTuple):
    line: int
    position: AnyState | str  # or why there is none


class Header(NamedTuple):
    delimiter: str
    column: int
    columns: int


def read_positions(name: str) -> Iterator[Entry | None]:
    """None means that the next line may be long in coming, as from a person or another program."""
    is_stdin = name == "-"
    with io.FileIO(sys.stdin.fileno() if is_stdin else name, closefd=not is_stdin) as file:
        is_live = not file.seekable()
        for entry in entries_of(enumerate(read_lines(file), 1)):
            if entry:
                yield entry
            if is_live and not select.select([file], [], [], 0)[0]:
                yield None


def entries_of(lines: NumberedLines) -> Iterator[Entry | None]:
    ahead, header = find_header(lines)
    while numbered := ahead.popleft() if ahead else next(lines, None):
        number, line = numbered
        if line is None:
            yield Entry(number, f"longer than {LONGEST_LINE:,} characters")
        elif is_remark(line) and not (header and is_row(line, header)):
            yield None
        elif header is None:
            yield entry_of(number, line)
        elif row := whole_row(line, header.delimiter, ahead, lines):
            yield entry_of_row(number, row, header)
        else:
            yield Entry(number, "a quotation mark is never closed")


def find_header(lines: NumberedLines) -> tuple[deque[Line], Header | None]:
    """Read on until a header or a position. Without a header, the lines read are handed back."""
    held: deque[Line] = deque()
    for number, line in lines:
        if header := line and header_of(line):
            return deque(), header
        if line is None or not is_remark(line):
            held.append((number, line))
            if is_surely_position(line or "") or len(held) > LINES_BEFORE_HEADER:
                break
    return held, None


def is_surely_position(line: str) -> bool:
    """A game's name may be the title above a header, unless it is typed as a position is."""
    text = line.partition("#")[0]
    return ("/" in text or text.islower()) and not isinstance(entry_of(0, text).position, str)


def header_of(line: str) -> Header | None:
    for delimiter in "\t;,":
        names = [name.strip().lower() for name in fields_of(line, delimiter)]
        is_numbered = len(names) > 1 and names[0] == "#"
        if "position" in names and (is_numbered or not is_remark(line)):
            return Header(delimiter, names.index("position"), len(names))
    return None


def is_remark(line: str) -> bool:
    """A comment or a blank line. A spreadsheet leaves its delimiters in a blank one."""
    return not line.strip().strip(',;\t" ') or line.lstrip().lstrip('"').startswith("#")


def is_row(line: str, header: Header) -> bool:
    """A line such as `#1,quarto` is no comment, but `# 1,quarto` is."""
    is_commented_out = header.column == 0 or line.lstrip().startswith("# ")
    return not is_commented_out and not isinstance(entry_of_row(0, line, header).position, str)


def fields_of(text: str, delimiter: str) -> list[str]:
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])


def whole_row(text: str, delimiter: str, ahead: deque[Line], lines: NumberedLines) -> str | None:
    """A quoted field may go on in the next lines. If it never ends, they are left to be read."""
    used = 0
    while is_open(text, delimiter):
        ahead.extend(islice(lines, used == len(ahead)))
        more = ahead[used][1] if used < min(len(ahead), LINES_IN_A_ROW) else None
        if more is None or len(text) + len(more) > LONGEST_LINE:
            return None
        text, used = f"{text}\n{more}", used + 1
    if used and not is_well_quoted(text, delimiter):
        return None
    for _ in range(used):
        ahead.popleft()
    return text


def entry_of_row(number: int, text: str, header: Header) -> Entry:
    fields = fields_of(text, header.delimiter)
    if len(fields) <= header.column or not fields[header.column].strip():
        return Entry(number, "the position column is empty")
    position, *rest = fields[header.column :]
    if header.delimiter == "," and ENDS_IN_SHAPES.search(position) and f'{position}"' not in text:
        # The commas between shapes lack their quotes. That is clear only if the columns add up.
        parts = list(takewhile(STARTS_WITH_SHAPE.match, rest))
        if parts and len(parts) != len(fields) - header.columns:
            return Entry(number, "its shapes may run into the next column; put them in quotes")
        position = ",".join([position, *parts])
    return entry_of(number, position)


def is_open(text: str, delimiter: str) -> bool:
    return '"' in text and fields_of(text + "\n", delimiter)[-1].endswith("\n")


def is_well_quoted(text: str, delimiter: str) -> bool:
    try:
        next(csv.reader([text], delimiter=delimiter, strict=True))
    except csv.Error:
        return False
    return True


def entry_of(number: int, text: str) -> Entry:
    try:
        return Entry(number, parse(text.partition("#")[0].strip().strip('"')))
    except ValueError as error:
        return Entry(number, str(error))
