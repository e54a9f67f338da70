"""A SQLite file with a proof's findings, in order. Learning them again rebuilds the tree."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._core.errors import CheckpointError
from .._core.state import AnyState
from .jobs import Finding, Lead

APPLICATION_ID = b"Qto4"
VERSION = 1
SCHEMA = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
    PRAGMA user_version = {VERSION};
    CREATE TABLE proof (position TEXT NOT NULL, nodes INTEGER NOT NULL, seconds REAL NOT NULL);
    CREATE TABLE findings (
        position TEXT NOT NULL, lowest INTEGER NOT NULL, highest INTEGER NOT NULL,
        action INTEGER NOT NULL, leads TEXT
    );
"""


def check_header(path: Path) -> None:
    """Refuse a stranger's file before SQLite, which may tidy what it opens, has touched it."""
    if not path.exists():
        return
    if not path.is_file():
        raise CheckpointError(f"{path} is not a file, so it cannot be a checkpoint")
    with path.open("rb") as file:
        header = file.read(72)
    if header and (not header.startswith(b"SQLite format 3\0") or header[68:] != APPLICATION_ID):
        raise CheckpointError(f"{path} is not a quartofour checkpoint")
    if header and (version := int.from_bytes(header[60:64])) != VERSION:
        raise CheckpointError(
            f"{path} has format {version}, which needs a newer quartofour; this one reads {VERSION}"
        )


class Checkpoint:
    def __init__(self, path: Path, state: AnyState) -> None:
        self._path, self._parse = path, type(state).parse
        check_header(path)
        with self._explained():
            self._database = sqlite3.connect(path.absolute(), timeout=30)
        try:
            self.nodes, self.seconds = self._open(state)
        except BaseException:
            self.close()
            raise

    def findings(self, *, only_last: bool = False) -> list[Finding]:
        order = "rowid DESC LIMIT 1" if only_last else "rowid"
        with self._explained():
            rows = self._database.execute(f"SELECT * FROM findings ORDER BY {order}")
            return [
                Finding(self._parse(position), lowest, highest, action, read_leads(leads))
                for position, lowest, highest, action, leads in rows
            ]

    def add(self, findings: list[Finding], nodes: int, seconds: float) -> None:
        """Keep the findings and the totals of work, all or none."""
        rows = [
            (state.notation(), *numbers, None if leads is None else json.dumps(leads))
            for state, *numbers, leads in findings
        ]
        with self._explained(), self._database:
            self._database.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?)", rows)
            self._database.execute("UPDATE proof SET nodes = ?, seconds = ?", (nodes, seconds))

    def close(self) -> None:
        self._database.close()

    def _open(self, state: AnyState) -> tuple[int, float]:
        with self._explained(), self._database as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchall():
                database.executescript(SCHEMA)
                database.execute("INSERT INTO proof VALUES (?, 0, 0)", (state.notation(),))
            [(position, nodes, seconds)] = database.execute("SELECT * FROM proof")
        try:
            is_ours = self._parse(position).canonical() == state.canonical()
        except ValueError:
            is_ours = False
        if not is_ours:
            raise CheckpointError(f"{self._path} is the checkpoint of another position: {position}")
        return int(nodes), float(seconds)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot use the checkpoint {self._path}: {error}") from None
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            raise CheckpointError(f"the checkpoint {self._path} is damaged: {error}") from None


def read_leads(text: str | None) -> list[Lead] | None:
    return None if text is None else [Lead(*lead) for lead in json.loads(text)]
