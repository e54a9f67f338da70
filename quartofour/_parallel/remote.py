"""The code that runs on an executor's workers, which may be other processes or other machines."""

from __future__ import annotations

import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from .._model.limit import Limit, stopped_by
from .._solving.searcher import Searcher
from ..errors import WorkerError

VERSION_NAME = "quartofour:__version__"

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[Searcher, T, Limit], R]

_worker = threading.local()


class Settings(NamedTuple):
    """What a worker must know of the caller's solver and release."""

    memory: int
    book: bool
    version: str


class StopFile:
    """A stop flag that other processes on this machine can see, as a temporary file."""

    def __init__(self) -> None:
        self._name = f"quartofour-stop-{os.urandom(12).hex()}"
        self._is_set = False

    @property
    def _path(self) -> Path:
        return Path(tempfile.gettempdir(), self._name)

    def set(self) -> None:
        """The file lasts as long as this object, which the executor holds until the job ends."""
        self._is_set = True
        with suppress(OSError):  # the job then runs to its own limit
            self._path.touch(exist_ok=False)
            weakref.finalize(self, self._path.unlink, missing_ok=True)

    def is_set(self) -> bool:
        with suppress(OSError):
            return self._is_set or self._path.exists()
        return False


class DaskCancellation(NamedTuple):
    """A stop flag that is set once no client wants a Dask task, as when the client was killed."""

    worker: Any
    key: object

    def is_set(self) -> bool:
        task = self.worker.state.tasks.get(self.key)
        is_closing = self.worker.status.name in ("closing", "closed")
        return is_closing or (task is not None and task.state == "cancelled")


class Abandoned(Exception):
    """Ends a cancelled task. If it returned, Dask might give its cut-off result to a later one."""


def run_on_worker(settings: Settings, work: Work[T, R], item: T, limit: Limit) -> R:
    check_version(resolve_name(VERSION_NAME), settings.version)
    memory, dask = settings.memory, dask_worker()
    if dask is None:
        return work(worker_searcher(memory, settings.book), item, limit)
    memory = fitting_memory(memory, dask.memory_manager.memory_limit, dask.state.nthreads)
    cancellation = DaskCancellation(dask, dask.get_current_task())
    result = work(worker_searcher(memory, settings.book), item, stopped_by(cancellation, limit))
    if cancellation.is_set():
        raise Abandoned
    return result


def worker_searcher(memory: int, book: bool) -> Searcher:
    """Return this worker's searcher, which is kept so that its table lasts from job to job."""
    if getattr(_worker, "settings", None) != (memory, book):
        _worker.searcher, _worker.settings = Searcher(1, memory, book), (memory, book)
    searcher: Searcher = _worker.searcher
    return searcher


def dask_worker() -> Any:
    """Return the Dask worker whose task this thread is running, or None."""
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_worker()
    return None


def fitting_memory(memory: int, memory_limit: int | None, threads: int) -> int:
    """Cap a thread's memory so that all of a Dask worker's threads take 40% of its limit.

    Dask pauses a worker at 80%, and Python and FOUR's search need memory too.
    """
    return min(memory, max(int(0.4 * memory_limit / threads), 1)) if memory_limit else memory


def check_version(theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"version {theirs}" if isinstance(theirs, str) else "no working version"
        raise WorkerError(f"a worker has {found} of quartofour; install {ours} on every worker")
