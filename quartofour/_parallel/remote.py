"""Work on an executor, whose workers may be other processes or other machines.

It has what runs on a worker, and what watches a Dask cluster, whose executor says neither how large
it is nor that it has died.
"""

from __future__ import annotations

import logging
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from .._model.limit import Limit, stopped_by
from .._solving.engine import Engine
from ..errors import WorkerError

VERSION_NAME = "quartofour:__version__"

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[Engine, T, Limit], R]

_worker = threading.local()


class Settings(NamedTuple):
    memory: int
    book: bool
    version: str


class StopFile:
    """A flag that reaches this machine's other processes. Once it is set, a file exists."""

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
    """Set once no client wants a Dask worker's task, as when the client was killed."""

    worker: Any
    key: object

    def is_set(self) -> bool:
        task = self.worker.state.tasks.get(self.key)
        is_closing = self.worker.status.name in ("closing", "closed")
        return is_closing or (task is not None and task.state == "cancelled")


class Abandoned(Exception):
    """Dask may hand a cancelled task's result to a later request, so it must have none."""


def run_on_worker(settings: Settings, work: Work[T, R], item: T, limit: Limit) -> R:
    check_version(resolve_name(VERSION_NAME), settings.version)
    memory, dask = settings.memory, dask_worker()
    if dask is None:
        return work(worker_engine(memory, settings.book), item, limit)
    memory = fitting_memory(memory, dask.memory_manager.memory_limit, dask.state.nthreads)
    cancellation = DaskCancellation(dask, dask.get_current_task())
    result = work(worker_engine(memory, settings.book), item, stopped_by(cancellation, limit))
    if cancellation.is_set():
        raise Abandoned
    return result


def worker_engine(memory: int, book: bool) -> Engine:
    """This worker's own engine, whose table lasts from one job to the next."""
    if getattr(_worker, "settings", None) != (memory, book):
        _worker.engine, _worker.settings = Engine(1, memory, book), (memory, book)
    engine: Engine = _worker.engine
    return engine


def dask_worker() -> Any:
    """The Dask worker whose task this thread runs, if any."""
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_worker()
    return None


def fitting_memory(memory: int, memory_limit: int | None, threads: int) -> int:
    """Dask pauses a worker at 80% of its limit. Python and FOUR's search need their share too."""
    return min(memory, max(int(0.4 * memory_limit / threads), 1)) if memory_limit else memory


def check_version(theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"version {theirs}" if isinstance(theirs, str) else "no working version"
        raise WorkerError(f"a worker has {found} of quartofour; install {ours} on every worker")


SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_BEFORE_WARNING = 3.0
SECONDS_TO_ASK_A_WORKER = 2.0
MOST_SECONDS_SILENT = MOST_SECONDS_STALLED = 30.0

log = logging.getLogger("quartofour")


def client_of(executor: object) -> Any:
    """The Dask client, if this is one or its executor."""
    if "distributed" not in sys.modules:
        return None
    client = getattr(executor, "_client", executor)
    return client if isinstance(client, sys.modules["distributed"].Client) else None


class Cluster:
    """A dead scheduler never answers, so a thread of this object's own does all the asking."""

    def __init__(self, client: Any, settings: Settings) -> None:
        if client.asynchronous:
            raise TypeError("executor must be a blocking Client, not an asynchronous one")
        self._client, self._settings = client, settings
        self._workers: dict[str, dict[str, Any]] = {}
        self._versions: dict[str, object] = {}
        self._unwanted: SimpleQueue[Future[Any] | None] = SimpleQueue()
        self._has_had_workers = False
        self._warnings: set[str] = set()
        self._answered_at = self._worked_at = self._checked_at = monotonic()
        threading.Thread(target=self._watch, name="quartofour", daemon=True).start()

    @property
    def threads(self) -> int:
        return sum(worker["nthreads"] for worker in self._workers.values() if is_running(worker))

    def cancel(self, future: Future[Any]) -> None:
        self._unwanted.put(future)

    def close(self) -> None:
        self._unwanted.put(None)

    def check(self) -> None:
        """Raise `WorkerError` if there is no use in waiting. A first worker may take its time."""
        if self._client.status != "running":
            raise WorkerError("the connection to Dask's scheduler is lost")
        for version in list(self._versions.values()):
            check_version(version, self._settings.version)
        now, workers = monotonic(), self._workers.values()
        if now > self._checked_at + SECONDS_BEFORE_WARNING:  # we were away, or the machine slept
            self._answered_at = self._worked_at = now
        self._checked_at = now
        if now > self._answered_at + MOST_SECONDS_SILENT:
            raise WorkerError("Dask's scheduler does not answer")
        for worker in workers:
            self._warn_about(worker)
        if self.threads:
            self._worked_at = now
        elif now > self._worked_at + MOST_SECONDS_STALLED and self._has_had_workers:
            state = "paused for lack of memory" if workers else "gone"
            raise WorkerError(f"all of Dask's workers are {state}")
        elif now > self._worked_at + SECONDS_BEFORE_WARNING and not self._has_had_workers:
            self._warn("waiting for Dask's first worker")

    def _warn_about(self, worker: dict[str, Any]) -> None:
        memory = fitting_memory(self._settings.memory, worker["memory_limit"], worker["nthreads"])
        if memory < self._settings.memory:
            self._warn(f"a worker's table is cut to {memory >> 20}M, to fit Dask's memory limit")
        if worker["status"] == "paused":
            self._warn("Dask has paused a worker for lack of memory; raise its --memory-limit")

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)

    def _watch(self) -> None:
        looked_at = -SECONDS_BETWEEN_LOOKS
        while True:
            if monotonic() >= looked_at + SECONDS_BETWEEN_LOOKS:
                with suppress(Exception):  # `check` notices the silence
                    self._look()
                looked_at = monotonic()
            try:
                future = self._unwanted.get(timeout=SECONDS_BETWEEN_LOOKS)
            except Empty:
                continue
            if future is None:
                return
            if self._client.status == "running":
                future.cancel()

    def _look(self) -> None:
        self._workers = self._client.scheduler_info(n_workers=-1)["workers"]
        self._answered_at = monotonic()
        self._has_had_workers |= bool(self._workers)
        if new := [address for address in self._workers if address not in self._versions]:
            found = self._client.run(
                resolve_name,
                VERSION_NAME,
                workers=new,
                on_error="return",
                callback_timeout=SECONDS_TO_ASK_A_WORKER,
            )
            self._versions |= {  # a worker that has just died is not at fault
                address: version
                for address, version in found.items()
                if isinstance(version, str | ImportError | AttributeError)
            }


def is_running(worker: dict[str, Any]) -> bool:
    return bool(worker["status"] == "running")
