"""Results for standard output, and progress and errors for standard error."""

from __future__ import annotations

import errno
import json
import logging
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from .. import OutputFile, Solution
from .._model.words import printable

DOES_NOT_HOLD, BAD_INPUT, INTERRUPTED = 1, 2, 130
LARGEST_REPLACED_TEXT = 2**22  # bytes; no picture or game comes near it


def write_to_stderr(text: str) -> None:
    with suppress(OSError):  # a closed log must not end the work
        print(text, end="", file=sys.stderr, flush=True)


def print_note(message: str) -> None:
    """One line on standard error."""
    StatusLine.clear()
    write_to_stderr(printable(" ".join(message.splitlines())) + "\n")


def print_error(message: str) -> None:
    print_note(f"quartofour: error: {message}")


def print_warning(message: str) -> None:
    print_note(f"quartofour: warning: {message}")


class WarningPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_warning(record.getMessage())


@contextmanager
def printed_warnings() -> Iterator[None]:
    """Print the warnings that the library logs on standard error."""
    log, printer = logging.getLogger("quartofour"), WarningPrinter()
    log.addHandler(printer)
    try:
        yield
    finally:
        log.removeHandler(printer)


def is_closed_pipe(error: BaseException | None) -> bool:
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None  # as Windows reports it
    return isinstance(error, BrokenPipeError)


def check_writable(path: Path) -> None:
    """Raise `OSError` now if the path cannot be written, and not after a long search."""
    OutputFile(path)


def save_text(path: Path, text: str, is_replaceable: Callable[[str], bool]) -> None:
    """Write a file. An existing one is moved aside, unless `is_replaceable` accepts its text."""

    def is_ours(old: Path) -> bool:
        is_small = old.stat().st_size <= LARGEST_REPLACED_TEXT
        return is_small and is_replaceable(old.read_text(encoding="utf-8"))

    sys.stdout.flush()  # the path may be standard output
    OutputFile(path).write(text, is_replaceable=is_ours)


def print_json(**fields: Any) -> None:
    """Print one line of JSON, with moves as their notation."""
    print(json.dumps(fields, default=str), flush=True)


def print_paragraphs(text: str, indent: str = "") -> None:
    """Print each line of the text as a paragraph, wrapped if the output is a terminal."""
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else sys.maxsize
    for paragraph in text.splitlines():
        print(textwrap.indent(textwrap.fill(paragraph, max(width - len(indent), 20)), indent))


def work_of(nodes: int, seconds: float) -> str:
    return f"{nodes:,} nodes in {seconds:,.{3 if seconds < 10 else 0}f} s"


def print_solution(solution: Solution) -> None:
    state = solution.state
    print(f"position   {state.notation()}")
    if state.is_over:
        print(f"value      {solution.verdict}: the game is over, {state.status}")
    else:
        print(f"value      {solution.verdict} for player {state.player}")
        print(f"best move  {solution.best_move}")
    if len(solution.pv) > 1:
        print("line      ", *solution.pv)
    print(f"work       {work_of(solution.nodes, solution.seconds)}", flush=True)


class StatusLine:
    """One line that is rewritten in place, and only in a terminal. It needs no escape codes."""

    _drawn_width: ClassVar[int] = 0

    def __init__(self) -> None:
        self.is_visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str) -> None:
        if self.is_visible:
            width = shutil.get_terminal_size().columns - 1
            line = printable(text).ljust(StatusLine._drawn_width)[:width]
            StatusLine._drawn_width = len(line)
            write_to_stderr(f"\r{line}")

    def show_search(self, solution: Solution) -> None:
        work = work_of(solution.nodes, solution.seconds)
        self.show(f"{solution.verdict}, best move {solution.best_move}, {work}")

    @staticmethod
    def clear() -> None:
        if StatusLine._drawn_width:
            write_to_stderr(f"\r{' ' * StatusLine._drawn_width}\r")
            StatusLine._drawn_width = 0
