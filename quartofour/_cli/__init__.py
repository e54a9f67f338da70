"""The command line. Each command has a module with its `run`, loaded when it is used."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .arguments import parse_arguments
from .output import BAD_INPUT, INTERRUPTED, print_error


def main(arguments: Sequence[str] | None = None) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        status: int = import_module(f".{options.command}", __name__).run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        discard_output()
        return 0
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print_error(where + (error.strerror or str(error)))
        discard_output()
    except (ValueError, MemoryError, OverflowError, ImportError) as error:
        print_error(str(error) or type(error).__name__)
    return BAD_INPUT


def discard_output() -> None:
    """Python flushes standard output as it exits, and would report the failure once more."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
