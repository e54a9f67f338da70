"""Writes files atomically, and moves aside an existing file that the caller did not make.

A running proof locks its checkpoint, so that nothing else writes to it. The lock is on the file
itself, so it holds under any name, and it ends with its process. It is an open file description
(OFD) lock, since a plain POSIX lock is dropped when the process closes any descriptor of the file.
"""

from __future__ import annotations

import errno
import logging
import os
import shutil
import stat
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

JOURNAL_SUFFIXES = ("-wal", "-shm", "-journal")  # SQLite's own files beside a database
LOCKED_BYTE = 2**30 + 512  # just after SQLite's own locks, in the page that it leaves unused

held: dict[tuple[int, int], int] = {}  # this process's descriptors, by their device and inode
taking = threading.Lock()


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def identity_of(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_dev, found.st_ino


if sys.platform == "win32":
    import msvcrt

    def lock_byte(descriptor: int) -> None:
        os.lseek(descriptor, LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def lock_byte(descriptor: int) -> None:
        if sys.platform == "darwin":  # 90 is F_OFD_SETLK, which Python does not define there
            fcntl.fcntl(descriptor, 90, struct.pack("qqihh", LOCKED_BYTE, 1, 0, fcntl.F_WRLCK, 0))
        elif sys.platform == "linux":
            request = struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, LOCKED_BYTE, 1, 0)
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, request)
        elif sys.platform != "emscripten":  # which has no locks, and no other process
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, LOCKED_BYTE)

    def let_go_after_fork() -> None:
        """Close the inherited locks, or a worker that outlives a killed proof would keep them."""
        while held:
            os.close(held.popitem()[1])
        taking.release()

    os.register_at_fork(
        before=taking.acquire, after_in_parent=taking.release, after_in_child=let_go_after_fork
    )


class Lock:
    """Locks a file, and creates it if needed. Raises `BlockingIOError` if it is locked."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with taking:
            if identity_of(path) in held:
                raise BlockingIOError(errno.EAGAIN, "it is in use")
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
            try:
                lock_byte(descriptor)
            except OSError as error:
                os.close(descriptor)
                raise BlockingIOError if isinstance(error, PermissionError) else error from None
            found = os.fstat(descriptor)
            self._identity = found.st_dev, found.st_ino
            held[self._identity] = descriptor

    def check_name(self) -> None:
        if identity_of(self._path) != self._identity:
            raise OSError("it was moved or replaced while the proof ran")

    def release(self) -> None:
        with taking:
            if self._identity in held:
                os.close(held.pop(self._identity))


def is_in_use(path: Path) -> bool:
    """Whether this is a running proof's checkpoint, or one of the files beside that."""
    path = real_path(path)
    for name in {path.name.removesuffix(end) or "-" for end in JOURNAL_SUFFIXES}:
        if os.path.isfile(path.with_name(name)):
            try:
                Lock(path.with_name(name)).release()
            except BlockingIOError:
                return True
            except OSError:  # no proof can write to it either
                pass
    return False


LONGEST_STEM = 50  # characters of a name that go into a new one, which must fit 255 bytes

log = logging.getLogger("quartofour")


class OutputFile:
    """Writes a file at `path` safely, as the commands do. Make it first, to fail early.

    Raises:
        OSError: At once, if the path cannot be written or is a running proof's checkpoint.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        """Where the file is."""
        with self._explained():
            self._check()
            if not self.is_stream:
                with draft_beside(real_path(self.path)):
                    pass

    @property
    def is_stream(self) -> bool:
        """Whether it is a pipe, a device or standard output, where each write adds to the last."""
        is_special = self.path.exists() and not self.path.is_file()
        return is_special or standard_stream(self.path) is not None

    def write(
        self, content: str | bytes, *, is_replaceable: Callable[[Path], bool] | None = None
    ) -> None:
        """Write all of `content` or nothing, and sync it. Text is written as UTF-8.

        An older file is replaced if it is empty or the same, or if `is_replaceable` returns true
        for its path. Any other is moved to a fresh name, with a warning in the log.
        """
        data = content.encode() if isinstance(content, str) else content
        with self._explained():
            self._check()
            if self.is_stream:
                number = standard_stream(self.path)
                with open(number or self.path, "wb", closefd=not number) as file:
                    file.write(data)
                return
            target = real_path(self.path)
            with draft_beside(target) as draft:
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    with suppress(OSError):  # some file systems have no modes
                        shutil.copymode(target, draft)
                    if not may_replace(target, data, is_replaceable):
                        moved = move_aside(target)
                        log.warning("%s held something else, which is now in %s", self.path, moved)
                draft.replace(target)
            sync_folder(target.parent)

    def _check(self) -> None:
        if is_in_use(self.path):
            raise OSError("a running proof uses it for its checkpoint")
        try:
            mode = self.path.stat().st_mode
        except FileNotFoundError:
            return
        if stat.S_ISDIR(mode):
            raise OSError("it is a folder")
        if not os.access(self.path, os.W_OK):
            raise OSError("it is read-only")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if isinstance(error, BrokenPipeError) and standard_stream(self.path):
                raise
            raise OSError(f"cannot write {self.path}: {error.strerror or error}") from None


def standard_stream(path: Path) -> int | None:
    """The descriptor, if the path is where standard output or standard error goes."""
    for number in (1, 2):
        with suppress(OSError):
            if (found := path.stat()).st_ino and os.path.samestat(found, os.fstat(number)):
                return number
    return None


def may_replace(path: Path, data: bytes, is_replaceable: Callable[[Path], bool] | None) -> bool:
    try:
        size = path.stat().st_size
        is_same = size == len(data) and path.read_bytes() == data
        return size == 0 or is_same or bool(is_replaceable and is_replaceable(path))
    except (OSError, ValueError):  # what cannot be read is not ours
        return False


def create(path: Path) -> bool:
    """Make an empty file, unless the name is taken."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A temporary file in the same folder, since a rename cannot cross file systems."""
    draft = path.with_name(f".{path.name[:LONGEST_STEM]}.{os.urandom(6).hex()}")
    draft.touch(exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def move_aside(path: Path) -> Path:
    """Rename `a.tsv` to `a.old1.tsv`, or the next free number, with any SQLite journals."""
    stem, dot, suffixes = path.name.partition(".")
    suffixes = suffixes[-max(LONGEST_STEM // 2, LONGEST_STEM - len(stem)) :]
    stem = stem[: LONGEST_STEM - len(suffixes)]
    names = (path.with_name(f"{stem}.old{number}{dot}{suffixes}") for number in count(1))
    fresh = next(
        name
        for name in names
        if not any(os.path.lexists(beside(name, end)) for end in JOURNAL_SUFFIXES) and create(name)
    )
    try:
        path.replace(fresh)
    except OSError:
        fresh.unlink()
        raise
    for suffix in JOURNAL_SUFFIXES:
        if os.path.exists(beside(path, suffix)):
            beside(path, suffix).replace(beside(fresh, suffix))
    return fresh


def sync_folder(path: Path) -> None:
    """Make a rename last through a power cut. Windows and some file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
