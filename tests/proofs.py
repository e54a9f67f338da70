"""What the tests of proofs share."""

import os
import sqlite3
from contextlib import closing

import pytest

from quartofour import Limit
from quartofour._proofs import checkpoint, prover

from .helpers import ROOT

SIZE_5 = "four size=5 shapes=1,2,3L"
RELEASE = ROOT / "tests" / "release" / "0.1.0"
HEADING = "# quartofour proof 1\nposition\tlowest\thighest\tkind\n"

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's links, signals or shell")


@pytest.fixture
def tiny_jobs(monkeypatch):
    """Jobs so short that small positions are split, and no waiting for the disk after each."""

    def tiny_limit(nodes=2000, stop=None, **_):
        return Limit(nodes=min(nodes, 2000), stop=stop)

    monkeypatch.setattr(prover, "Limit", tiny_limit)
    monkeypatch.setattr(checkpoint, "SETTINGS", checkpoint.SETTINGS.replace("FULL", "OFF"))


def write_rows(path, *rows):
    """A row is a position, two bounds and, unless it is a leaf, its kind."""
    path.write_text(
        HEADING + "".join("\t".join(map(str, (*row, "leaf")[:4])) + "\n" for row in rows)
    )
    return str(path)


def findings_in(path):
    with closing(sqlite3.connect(path)) as database:
        columns = "position, lowest, highest, action, leads"
        return database.execute(f"SELECT {columns} FROM findings").fetchall()


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)
