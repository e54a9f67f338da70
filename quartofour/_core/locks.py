"""The lock that marks a checkpoint as in use.

It is a transaction on an empty SQLite file beside the checkpoint. SQLite's locks work on every
system and between threads, and end with their process. Unlike `flock`'s, they do not pass to forked
workers, which may outlive a killed proof.
"""

from __future__ import annotations

import errno
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

LOCK_SUFFIX = "-lock"
JOURNAL_SUFFIXES = ("-wal", "-shm", "-journal")  # SQLite's own files beside a database


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Lock:
    """Raises `BlockingIOError` at once if another holds it."""

    def __init__(self, path: Path) -> None:
        self._path = beside(real_path(path), LOCK_SUFFIX)
        while not self._take():
            pass

    def release(self) -> None:
        self._remove()  # while it is held, so that nobody locks a file that is about to go
        self._database.close()
        if os.name == "nt":  # there, only a file that nobody has open can go
            self._remove()

    def _take(self) -> bool:
        """False if the last holder removed the file meanwhile."""
        with suppress(FileExistsError):  # to close a locked file would drop this process's lock
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        if (before := self._identity()) is None:
            return False
        try:
            self._database = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
        except sqlite3.Error as error:
            raise OSError(f"cannot lock {self._path}: {error}") from None
        try:
            self._database.executescript("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            self._database.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BlockingIOError(errno.EAGAIN, "it is in use") from None
            if self._identity() == before:
                raise OSError(f"cannot lock {self._path}: {error}") from None
            return False
        if self._identity() != before:
            self._database.close()
            return False
        return True

    def _identity(self) -> int | None:
        try:
            return self._path.lstat().st_ino
        except FileNotFoundError:
            return None

    def _remove(self) -> None:
        with suppress(OSError):
            if self._path.stat().st_size == 0:
                self._path.unlink()


def is_in_use(path: Path) -> bool:
    """Whether this is a running proof's checkpoint, or one of the files beside that."""
    path = real_path(path)
    for name in {path.name.removesuffix(end) or "-" for end in (LOCK_SUFFIX, *JOURNAL_SUFFIXES)}:
        if os.path.exists(beside(path.with_name(name), LOCK_SUFFIX)):
            try:
                Lock(path.with_name(name)).release()
            except BlockingIOError:
                return True
            except OSError:  # a stranger's file with a lock's name
                pass
    return False
