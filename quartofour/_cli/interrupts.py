"""Handles Ctrl-C, SIGTERM and SIGHUP, so that a command can save its work before it ends."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from .output import INTERRUPTED

SECONDS_TO_TIDY_UP = 5.0
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def patient_interrupts() -> Iterator[None]:
    """A second Ctrl-C is ignored while the first is handled. After 5 s, it exits at once.

    Afterwards Ctrl-C is ignored, since the process is about to end.
    """
    raised_at = 0.0

    def interrupt(*_: object) -> None:
        nonlocal raised_at
        if not is_interrupted():
            raised_at = monotonic()
            raise KeyboardInterrupt
        if monotonic() > raised_at + SECONDS_TO_TIDY_UP:
            os._exit(INTERRUPTED)

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, so that `finally` blocks run as for Ctrl-C."""

    def terminate(number: int, _: object) -> None:
        for ending in endings:
            signal.signal(ending, signal.SIG_IGN)
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    endings = [e for e in ENDINGS if is_main and signal.getsignal(e) == signal.SIG_DFL]
    for ending in endings:
        signal.signal(ending, terminate)
    try:
        yield
    finally:
        for ending in endings:
            if signal.getsignal(ending) is terminate:
                signal.signal(ending, signal.SIG_DFL)


def is_interrupted() -> bool:
    """Whether a `KeyboardInterrupt` is being handled, even beneath another exception."""
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
