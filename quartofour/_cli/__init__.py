"""The command line. A command is the function `run_NAME` of a module that is loaded on demand."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from .. import AgentError, ContradictionError
from .arguments import parse_arguments
from .interrupts import patient_interrupts
from .output import BAD_INPUT, INTERRUPTED, is_closed_pipe, print_error, printed_warnings

MODULES = {
    "solving": ("solve", "analyse"),
    "teaching": ("review", "explain", "puzzles"),
    "timing": ("perft", "bench"),
    "proving": ("prove", "verify"),
    "showing": ("show", "web"),
}
REPORTED = ValueError, AgentError, ContradictionError, MemoryError, OverflowError, ImportError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `arguments`, it reads `sys.argv`."""
    try:
        with patient_interrupts() if arguments is None else nullcontext():
            prepare_streams()
            try:
                return run_command(sys.argv[1:] if arguments is None else arguments)
            finally:
                discard_unwritten_output()
    except KeyboardInterrupt:
        return INTERRUPTED


def run_command(arguments: Sequence[str]) -> int:
    status = 0
    try:
        options = parse_arguments(arguments)
        with printed_warnings():
            status = int(getattr(module_of(options.command), f"run_{options.command}")(options))
        sys.stdout.flush()
        return status
    except SystemExit as error:  # rich answers a closed pipe with status 1
        if is_closed_pipe(error.__context__):
            return status
        raise
    except OSError as error:
        if is_closed_pipe(error):
            return status
        where = f"{error.filename}: " if error.filename else ""
        print_error(where + (error.strerror or str(error)))
    except REPORTED as error:
        print_error(str(error) or type(error).__name__)
    return BAD_INPUT


def module_of(command: str) -> object:
    """A command that `MODULES` does not list has a module of its own name."""
    name = next((name for name, commands in MODULES.items() if command in commands), command)
    return import_module(f".{name}", __name__)


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def discard_unwritten_output() -> None:
    """Point a broken stream at the null device, or Python's flush at exit would fail again."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
