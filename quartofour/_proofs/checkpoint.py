"""A SQLite file with a proof's findings, in order. Learning them again rebuilds the tree.

Format 2 adds checksums and the count of findings to format 1. Format 3 has the same tables, but new
positions are packed, and a split that is settled gives way to its value.

The file is kept in SQLite's WAL mode, where a reader never holds up the writer. It is open only for
a moment at a time, so between jobs SQLite holds no lock that a copy could drop, and keeps no files
beside it.
"""

from __future__ import annotations

import errno
import json
import logging
import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

from .._io.saving import JOURNAL_SUFFIXES, Lock, beside, real_path
from .._kernels.search import NO_ACTION
from .._model.checks import quoted
from .._model.solution import tightened
from .._model.state import AnyState
from .._solving.sampling import Lead
from ..errors import CheckpointError
from .jobs import Finding

Record = tuple[Any, ...]  # position, lowest, highest, action and leads, as SQLite gives them
AS_JSON = json.JSONEncoder(default=bytes.hex).encode
OLD_WORK_OF_A_NODE = 15  # before format 3, leads were in the networks' own unit


def checksum_of(*values: object) -> int:
    """CRC-32 of the values as JSON, which writes numbers the same way on every system."""
    return zlib.crc32(AS_JSON(values).encode())


def record_of(finding: Finding) -> Record:
    state, lowest, highest, action, leads = finding
    return state._packed, lowest, highest, action, None if leads is None else AS_JSON(leads)


def state_of(position: Any, root: AnyState) -> AnyState:
    """Before format 3, a position was kept as its notation, which takes far longer to read."""
    kernel = root._kernel
    packed = position if isinstance(position, bytes) else type(root).parse(position)._packed
    is_lawful = len(packed) == kernel.ROW_BYTES and kernel.first_fault(packed, root._packed) is None
    if not is_lawful or packed != kernel.canonical(packed):
        raise ValueError("its position does not belong to this proof")
    return root._of(packed)


def finding_of(record: Record, root: AnyState) -> Finding:
    """Raises `ValueError` or `TypeError` for anything that a proof of the root cannot have kept."""
    position, lowest, highest, action, text = record
    state = state_of(position, root)
    are_whole = type(lowest) is type(highest) is int and -1 <= lowest <= highest <= 1
    if not are_whole or tightened(state, (lowest, highest)) != (lowest, highest):
        raise ValueError("its bounds are impossible")
    if action != NO_ACTION and not is_legal(state, action):
        raise ValueError("its move is illegal")
    if text is None:
        return Finding(state, lowest, highest, action)
    leads = [Lead(*lead) for lead in json.loads(text)]
    is_derived = lowest == highest and not leads and (action != NO_ACTION or lowest < 0)
    is_split = highest - lowest == 2 and all(is_sound(state, lead) for lead in leads)
    if state.is_over or not (is_derived or is_split):
        raise ValueError("its estimates are impossible")
    if isinstance(position, str):
        leads = [Lead(*lead[:2], *(n / OLD_WORK_OF_A_NODE for n in lead[2:])) for lead in leads]
    return Finding(state, lowest, highest, action, leads)


def is_legal(state: AnyState, action: object) -> bool:
    if type(action) is not int or not 0 <= action < state.ACTION_COUNT:
        return False
    return state._kernel.after(state._packed, action) is not None


def is_sound(state: AnyState, lead: Lead) -> bool:
    is_answer = lead.is_won is None or type(lead.is_won) is bool
    has_numbers = lead.proof_number >= 0 <= lead.disproof_number
    return is_answer and has_numbers and is_legal(state, lead.action)


APPLICATION_ID = b"Qto4"
VERSION = 3
ROWS_AT_A_TIME = 10_000
MOST_SECONDS_WAITING = 30.0
MARKS = f"""
    PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
    PRAGMA user_version = {VERSION};
"""
FORMAT_1 = """
    CREATE TABLE proof (position TEXT NOT NULL, nodes INTEGER NOT NULL, seconds REAL NOT NULL);
    CREATE TABLE findings (
        position TEXT NOT NULL, lowest INTEGER NOT NULL, highest INTEGER NOT NULL,
        action INTEGER NOT NULL, leads TEXT
    );
"""
TO_FORMAT_2 = """
    ALTER TABLE proof ADD COLUMN findings INTEGER;
    ALTER TABLE proof ADD COLUMN checksum INTEGER;
    ALTER TABLE findings ADD COLUMN checksum INTEGER;
"""
COLUMNS = {
    ("proof", 1): "position nodes seconds",
    ("proof", 2): "position nodes seconds findings checksum",
    ("findings", 1): "position lowest highest action leads",
    ("findings", 2): "position lowest highest action leads checksum",
}
# Each commit is synced, and then copied from the WAL into the file itself. On macOS, only
# `fullfsync` makes the drive empty its own cache.
SETTINGS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 1"
# A network's file system may lack locks, or the shared memory that a WAL needs.
NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
NO_SHARING = re.compile("SQLITE_IOERR_(SHM|LOCK|RDLOCK|CHECKRESERVEDLOCK)")
SIGNS_OF_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

log = logging.getLogger("quartofour")


def check_header(path: Path) -> None:
    """Refuse a stranger's file before SQLite, which may tidy what it opens, has touched it."""
    with path.open("rb") as file:
        header = file.read(72)
    if header and (not header.startswith(b"SQLite format 3\0") or header[68:] != APPLICATION_ID):
        raise CheckpointError(f"{path} is not a quartofour checkpoint")
    if header and (version := int.from_bytes(header[60:64])) > VERSION:
        raise CheckpointError(
            f"{path} has format {version}, which needs a newer quartofour; this one reads {VERSION}"
        )


def copy_into(folder: str, path: Path) -> Path:
    """SQLite cannot read a journal without writing beside it."""
    check_header(path)
    copy = Path(folder, "checkpoint")
    for suffix in ("", "-wal", "-journal"):
        if (part := beside(real_path(path), suffix)).exists():
            shutil.copyfile(part, beside(copy, suffix))
    return copy


class Checkpoint:
    """Opening one locks it and checks it. Nothing in it changes before `prepare` or `add`."""

    def __init__(self, path: Path, state: AnyState) -> None:
        self._path, self._real_path, self._state = path, real_path(path), state
        self._position, self.nodes, self.seconds = state.notation(), 0, 0.0
        self._version = 0  # while it has no tables
        self._missing = 0
        self._last: Record | None = None
        self._splits: dict[AnyState, list[int]] = {}  # the rows of each position's splits
        self._is_prepared = False
        if path.exists() and not path.is_file():
            raise CheckpointError(f"{path} is not a file, so it cannot be a checkpoint")
        self._is_read_only = path.exists() and not all(
            os.access(place, os.W_OK) for place in (path, self._real_path.parent)
        )
        self._is_new = not self._real_path.exists()
        with ExitStack() as stack, self._explained():
            if self._is_read_only:
                self._real_path = copy_into(stack.enter_context(TemporaryDirectory()), path)
            self._lock = Lock(self._real_path)
            stack.callback(self._lock.release)
            check_header(path)
            with self._opened():
                self._read_summary()
            self.close = stack.pop_all().close

    def verdict(self) -> Finding | None:
        """The root's value, if that is the last finding."""
        if self._last is None:
            return None
        with self._explained():
            last = finding_of(self._last, self._state)
        is_verdict = last.state == self._state.canonical() and last.lowest == last.highest
        return last if is_verdict else None

    def replay(
        self, learn: Callable[[Finding], None], end: Callable[[], None], *, is_value_enough: bool
    ) -> None:
        """Without checksums, only the whole replay can show that the verdict is sound."""
        if is_value_enough and self._version > 1 and (verdict := self.verdict()):
            with self._explained():
                learn(verdict)
            return
        with self._explained(), self._opened():
            if self._missing:
                raise ValueError("some of its findings are missing")
            for number, record in self._records():
                try:
                    learn(finding := finding_of(record, self._state))
                except (ValueError, TypeError, RecursionError) as error:
                    raise ValueError(f"finding {number}: {error}") from None
                if finding.is_split:
                    self._splits.setdefault(finding.state, []).append(number)
            end()

    def prepare(self, *, is_needed: bool = True) -> None:
        """Get ready to write. Only here can a reader be in the way, and only the first time."""
        if self._is_prepared or (self._is_read_only and not is_needed):
            return
        started, has_warned = monotonic(), False
        with self._explained():
            if self._is_read_only:
                raise OSError("it is read-only, or its folder is")
            while not self._try_to_prepare() and is_needed:
                if monotonic() > started + MOST_SECONDS_WAITING:
                    raise OSError("a reader keeps it from being upgraded; close that, just once")
                if monotonic() > started + 1 and not has_warned:
                    log.warning("waiting for a reader to let go of %s, to upgrade it", self._path)
                    has_warned = True
                sleep(0.01)

    def add(
        self, findings: list[Finding], unsplit: list[AnyState], nodes: int, seconds: float
    ) -> None:
        """Keep the findings and the totals of work, and delete some old splits: all or none."""
        self.prepare()
        records = [record_of(finding) for finding in findings]
        old = [(number,) for state in set(unsplit) for number in self._splits.get(state, ())]
        with self._explained(), self._opened() as database, database:
            database.executescript(SETTINGS)
            database.executemany(
                "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)",
                [(*record, checksum_of(*record)) for record in records],
            )
            [last] = database.execute("SELECT max(rowid) FROM findings").fetchone()
            database.executemany("DELETE FROM findings WHERE rowid = ?", old)
            self._write_summary(nodes, seconds, len(records) - len(old))
        self._last, self._is_new = records[-1], False
        for state in unsplit:
            self._splits.pop(state, None)
        for number, finding in enumerate(findings, last - len(findings) + 1):
            if finding.is_split:
                self._splits.setdefault(finding.state, []).append(number)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._lock.check_name()
        self._database = sqlite3.connect(self._real_path, timeout=MOST_SECONDS_WAITING)
        with closing(self._database):
            yield self._database

    def _read_summary(self) -> None:
        database = self._database
        if database.execute("PRAGMA page_count").fetchone()[0] <= 1 and not self._has_tables():
            return
        if database.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise ValueError("its pages do not add up")
        self._version = database.execute("PRAGMA user_version").fetchone()[0]
        [(_, self._position, nodes, seconds, *more)] = self._rows_of("proof")
        if not self._is_of_this_position():
            raise CheckpointError(
                f"{self._path} is the checkpoint of another position: {quoted(self._position)}"
            )
        found = 0
        for _, record in self._records():
            found, self._last = found + 1, record
        if self._version > 1:
            count, checksum = more
            if checksum != checksum_of(self._position, nodes, seconds, count):
                raise ValueError("its totals do not match their checksum")
            self._missing = count - found
        if type(nodes) is not int or not (
            0 <= nodes < 2**62 and seconds >= 0 and isfinite(seconds)
        ):
            raise ValueError("its totals are impossible")
        self.nodes, self.seconds = nodes, seconds

    def _has_tables(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sqlite_master").fetchall())

    def _is_of_this_position(self) -> bool:
        try:
            return type(self._state).parse(self._position).canonical() == self._state.canonical()
        except ValueError:
            return False

    def _records(self) -> Iterator[tuple[int, Record]]:
        if self._version == 0 and not self._has_tables():
            return
        number = -(2**63)
        while rows := self._rows_of("findings", number):
            for row in rows:
                number, record = row[0], row[1:6]
                if self._version > 1 and row[6:] != (checksum_of(*record),):
                    raise ValueError(f"finding {number} does not match its checksum")
                yield number, record

    def _rows_of(self, table: str, after: int = -(2**63)) -> list[Record]:
        """The next rows, each with its number first. No statement stays open between calls."""
        rows = self._database.execute(
            f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {ROWS_AT_A_TIME}",
            (after,),
        )
        columns = " ".join(name for name, *_ in rows.description[1:])
        if columns != COLUMNS.get((table, min(self._version, 2))):
            rows.close()
            raise ValueError("its tables do not match its format")
        return rows.fetchall()

    def _try_to_prepare(self) -> bool:
        try:
            with self._opened() as database:
                database.execute("PRAGMA busy_timeout = 0")  # SQLite's own wait is deaf to Ctrl-C
                if self._version == 0:  # the marks must be in the file itself, not only in its WAL
                    database.executescript(f"BEGIN IMMEDIATE; {MARKS} COMMIT")
                database.executescript(f"{SETTINGS}; PRAGMA journal_mode = WAL")
                if self._version < VERSION:
                    self._upgrade()
            self._is_prepared = True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        return self._is_prepared

    def _upgrade(self) -> None:
        with self._database as database:
            steps = "".join([FORMAT_1, TO_FORMAT_2][self._version :])
            database.executescript(f"BEGIN IMMEDIATE; {MARKS} {steps}")
            if not self._version:
                database.execute("INSERT INTO proof VALUES (?, 0, 0, 0, 0)", (self._position,))
            if self._version == 1:
                database.create_function("checksum_of", 5, checksum_of)
                columns = "position, lowest, highest, action, leads"
                database.execute(f"UPDATE findings SET checksum = checksum_of({columns})")
                database.execute("UPDATE proof SET findings = (SELECT count(*) FROM findings)")
            self._write_summary(self.nodes, self.seconds, 0)
        self._version = VERSION

    def _write_summary(self, nodes: int, seconds: float, new_findings: int) -> None:
        count = self._database.execute("SELECT findings FROM proof").fetchone()[0] + new_findings
        totals = nodes, float(seconds), count
        self._database.execute(
            "UPDATE proof SET nodes = ?, seconds = ?, findings = ?, checksum = ?",
            (*totals, checksum_of(self._position, *totals)),
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CheckpointError:
            raise
        except BlockingIOError:
            raise CheckpointError(f"another proof is using the checkpoint {self._path}") from None
        except (OSError, sqlite3.Error, ValueError, TypeError, RecursionError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in SIGNS_OF_DAMAGE and not isinstance(error, OSError):
                raise CheckpointError(f"the checkpoint {self._path} is damaged: {error}") from None
            cause = getattr(error, "strerror", None) or error
            name = getattr(error, "sqlite_errorname", "")
            if getattr(error, "errno", 0) in NO_LOCKS or NO_SHARING.match(name):
                if self._is_new:
                    for suffix in ("", *JOURNAL_SUFFIXES):
                        beside(self._real_path, suffix).unlink(missing_ok=True)
                cause = (
                    f"its file system, such as NFS, lacks the locks that keep it safe ({cause}); "
                    "keep the checkpoint on a local disk, and export to the shared one"
                )
            raise OSError(f"cannot use the checkpoint {self._path}: {cause}") from None
