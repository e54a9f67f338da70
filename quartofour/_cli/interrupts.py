"""Ctrl-C, however often it is pressed."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from .output import INTERRUPTED

SECONDS_TO_TIDY_UP = 5.0


@contextmanager
def patient_interrupts() -> Iterator[None]:
    """A second Ctrl-C lets the first one's work be saved, unless that takes too long.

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


def is_interrupted() -> bool:
    """Whether the code that is running is on its way out from a Ctrl-C."""
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
