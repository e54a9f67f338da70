"""Reads lists of positions: one a line, or a column of a CSV file."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count, islice, takewhile, zip_longest
from os import PathLike
from typing import NamedTuple

from .._model.state import AnyState
from ..errors import NotationError
from .parse import parse
from .text import LONGEST_LINE, read_lines

LINES_BEFORE_HEADER = 10
LINES_IN_A_ROW = 1000
ENDS_IN_LIST = re.compile(r"(shapes|attributes)\s*=\s*\w+\s*$", re.IGNORECASE)
STARTS_WITH_ITEM = re.compile(r"\s*(1|2|3L|4O|height|colou?r|shape|fill)([\s#]|$)", re.IGNORECASE)
BOARD_MARKS = re.compile("[0-9a-fA-FRGYrgy./]")
DATE = re.compile(r"([0-9]+/){1,2}[0-9]+\W*")
OTHER_POSITION = re.compile(r"(quarto|four|four-beginner|- -) +\w+=\S+|[RGBYrgby.]+ [a-z][0-9]")
VERDICT = re.compile(r"(win|loss)( in [0-9]+)?|draw|unproven.*|about .*")
CODE_FENCE = re.compile(r"(```|~~~)\w*")  # of a list that was pasted from a chat
POSITION_IN_JSON = re.compile(r'\s*\{.*?"position": *("[^"\\]*(?:\\.[^"\\]*)*")')

Line = tuple[int, str | None]  # None for one that is too long


class ListedFields(NamedTuple):
    line: int
    """The number of its line, from 1."""
    state: AnyState | None
    """The position, or None if the line is bad."""
    error: str | None = None
    """Why the line is bad, or else None."""


class ListedPosition(ListedFields):
    """An entry of a list of positions, as `read_positions` yields it. It is a tuple of three."""

    @cached_property
    def columns(self) -> dict[str, str]:
        """A CSV row's other fields, by the names in the header. Elsewhere it is empty."""
        return {}


class Header(NamedTuple):
    delimiter: str
    column: int
    names: list[str]


class CsvRow(NamedTuple):
    fields: list[str]
    lines: list[str]


def read_positions(
    file: str | PathLike[str] | io.BufferedIOBase | io.RawIOBase,
) -> Iterator[ListedPosition]:
    """Read positions lazily from `file`, a path or a binary file. A bad line does not end it.

    The file has one position a line, or is CSV with a column named "position". The lists that the
    commands print are read too, as text or JSON.
    """
    if isinstance(file, str | PathLike):
        with open(file, "rb") as opened:
            yield from entries_of(Lines(read_lines(opened)))
    elif isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
    else:
        yield from entries_of(Lines(read_lines(file)))


class Lines:
    """Numbered lines with lookahead, which finding a header or a multi-line CSV row needs."""

    def __init__(self, lines: Iterator[str | None]) -> None:
        self._lines = enumerate(lines, 1)
        self._ahead: deque[Line] = deque()

    def peek(self, index: int = 0) -> Line | None:
        if index == len(self._ahead):
            self._ahead.extend(islice(self._lines, 1))
        return self._ahead[index] if index < len(self._ahead) else None

    def drop(self, lines: int) -> None:
        for _ in range(lines):
            self._ahead.popleft()

    def put_back(self, lines: list[Line]) -> None:
        self._ahead.extendleft(reversed(lines))

    def row(self, delimiter: str) -> CsvRow | None:
        """The CSV row that starts here, or None if a quoted field in it never ends."""
        used: list[str] = []

        def supply() -> Iterator[str]:
            size = 0
            for index in count():
                line = (self.peek(index) or (0, None))[1]
                if line is None or index == LINES_IN_A_ROW or size + len(line) > LONGEST_LINE:
                    raise csv.Error
                used.append(line + "\n")
                size += len(line) + 1
                yield used[-1]

        skips = delimiter != "\t"
        try:
            fields = next(csv.reader(supply(), delimiter=delimiter, skipinitialspace=skips))
            if len(used) > 1:  # two stray quotation marks must not swallow the rows between them
                trimmed = (re.sub(f'" +(?=[{delimiter}\n])', '"', line) for line in used)
                next(csv.reader(trimmed, delimiter=delimiter, skipinitialspace=skips, strict=True))
        except csv.Error:
            return None
        return CsvRow(fields, used)


def entries_of(lines: Lines) -> Iterator[ListedPosition]:
    header = find_header(lines)
    while numbered := lines.peek():
        (number, line), length = numbered, 1
        if line is None:
            yield ListedPosition(number, None, f"longer than {LONGEST_LINE:,} characters")
        elif CODE_FENCE.fullmatch(line.strip()):
            pass
        elif header is None:
            if not is_blank(line) and not is_comment(line):
                yield entry_of_line(number, line)
        elif line.lstrip().startswith("# "):
            pass
        elif row := lines.row(header.delimiter):
            entry, length = entry_of_row(number, row, header), len(row.lines)
            if not is_comment(line):
                yield from [] if is_blank("".join(row.fields)) else [entry]
            elif header.column > 0 and entry.state:  # a row such as `#1,quarto`
                yield entry
            elif line.lstrip().startswith("#"):  # a quotation mark in a comment opens no field
                length = 1
        elif not is_comment(line):
            yield ListedPosition(number, None, "a quotation mark is never closed")
        lines.drop(length)


def find_header(lines: Lines) -> Header | None:
    """Skip title lines up to a CSV header. If there is none, put them back to be reported."""
    held: list[Line] = []
    while numbered := lines.peek():
        line = numbered[1]
        if line and POSITION_IN_JSON.match(line):
            break
        if line and (header := take_header(lines, line)):
            return header
        if line and is_surely_position(line):
            break
        lines.drop(1)
        if line is None or not (is_blank(line) or is_comment(line)):
            held.append(numbered)
            if len(held) > LINES_BEFORE_HEADER:
                break
    lines.put_back(held)
    return None


def is_surely_position(line: str) -> bool:
    """Whether the line is meant as a position, valid or not, and so cannot be a title.

    A game's name alone counts only in lower case: "Quarto" may be a title.
    """
    text = line.partition("#")[0].strip().strip('"')
    first = next(iter(text.split()), "")
    strays = len(BOARD_MARKS.sub("", first))
    has_rows = "/" in first and strays <= len(first) // 5 and not DATE.fullmatch(first)
    is_plain = has_rows or bool(OTHER_POSITION.fullmatch(text))
    return is_plain or (("/" in text or text.islower()) and entry_of(0, text).state is not None)


def take_header(lines: Lines, line: str) -> Header | None:
    for delimiter in "\t;,":
        is_numbered = re.match(f' *"?#"? *{delimiter}', line)
        if (is_numbered or not is_comment(line)) and (row := lines.row(delimiter)):
            names = [name.strip().lower() for name in row.fields]
            if "position" in names:
                lines.drop(len(row.lines))
                return Header(delimiter, names.index("position"), [*map(str.strip, row.fields)])
    return None


def is_blank(text: str) -> bool:
    """A spreadsheet leaves its delimiters in a blank line."""
    return not text.strip().strip(',;\t\n" ')


def is_comment(line: str) -> bool:
    return line.lstrip().lstrip('"').startswith("#")


def entry_of_row(number: int, row: CsvRow, header: Header) -> ListedPosition:
    if len(row.fields) <= header.column or not row.fields[header.column].strip():
        return ListedPosition(number, None, "the position column is empty")
    position, *rest = row.fields[header.column :]
    is_quoted = f'{position}"' in "".join(row.lines)
    if header.delimiter == "," and not is_quoted and (option := ENDS_IN_LIST.search(position)):
        # An unquoted shapes=1,2 was split at its commas. Join it again, but only if that
        # leaves exactly as many fields as the header has.
        parts = list(takewhile(STARTS_WITH_ITEM.match, rest))
        extra = len(row.fields) - len(header.names)
        may_be_misspelt = option[1].lower() == "attributes" and extra > 0 and rest[0].strip()
        if (parts or may_be_misspelt) and len(parts) != extra:
            error = f"its {option[1]} may run into the next column; put them in quotes"
            return ListedPosition(number, None, error)
        position, rest = ",".join([position, *parts]), rest[len(parts) :]
    entry, names = entry_of(number, position), header.names
    fields = [*row.fields[: header.column], position, *rest]
    for index, (name, field) in enumerate(zip_longest(names, fields, fillvalue="")):
        if index != header.column and (name or field):
            is_named = name and name not in entry.columns
            entry.columns[name if is_named else f"column {index + 1}"] = field
    return entry


def entry_of_line(number: int, line: str) -> ListedPosition:
    """Read a line without CSV. As in our own output, a verdict or moves may follow a tab."""
    if in_json := POSITION_IN_JSON.match(line):
        with suppress(ValueError):
            return entry_of(number, json.loads(in_json[1]))
    entry, (first, *others) = entry_of(number, line), line.partition("#")[0].split("\t")
    if entry.error and others and (alone := entry_of(number, first)).state:
        moves = " ".join(field for field in others if not VERDICT.fullmatch(field.strip()))
        with suppress(NotationError):  # a misspelt option must not pass for moves
            list(map(alone.state._read_move, moves.replace('"', "").split()))
            return alone
    return entry


def entry_of(number: int, text: str) -> ListedPosition:
    try:
        return ListedPosition(number, parse(text.partition("#")[0].strip().strip('"')))
    except ValueError as error:
        return ListedPosition(number, None, str(error))
