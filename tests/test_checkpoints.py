"""Checkpoints: resuming, damage, readers, rival writers, the older format and kills."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial

import pytest

from quartofour import CheckpointError, Limit, Solver, parse
from quartofour._cli import main
from quartofour._io import saving
from quartofour._proofs import checkpoint
from quartofour._proofs.checkpoint import Checkpoint

from .helpers import ENDLESS, ROOT, SMALL_FOUR, WON_QUARTO, run
from .proofs import RELEASE, SIZE_5, execute, findings_in, tiny_jobs  # noqa: F401

pytestmark = pytest.mark.usefixtures("tiny_jobs")
NO_WORK = Limit(nodes=0)
SIZE_6 = "four size=6 shapes=1,2,3L"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.db"


def version_of(path):
    return int.from_bytes(path.read_bytes()[60:64])


def test_no_bound_in_four_is_a_draw(tmp_path):
    state = parse("R a1 size=5 shapes=1,2,3L").play("G:b1,c1")
    for position in (state, parse("RR/R. a1 size=5 shapes=1,2,3L")):
        Solver().prove(position, checkpoint=(path := tmp_path / position.notation()[:2]))
        assert {bound for _, *bounds, _, _ in findings_in(path) for bound in bounds} == {-1, 1}


def test_a_proof_resumes_and_a_finished_one_does_no_work(tmp_path):
    path, state = tmp_path / "proof.db", parse(SIZE_5)
    runs = [Solver().prove(state, checkpoint=path, limit=Limit(nodes=20_000))]
    earlier = findings_in(path)
    runs += [Solver().prove(state, checkpoint=path) for _ in range(2)]
    assert [run.value for run in runs] == [None, 1, 1]
    assert runs[0].nodes < runs[1].nodes == runs[2].nodes
    values = [finding for finding in findings_in(path) if finding[1] == finding[2]]
    assert {finding for finding in earlier if finding[1] == finding[2]} < set(values)
    assert len({position for position, *_ in values}) == len(values)  # none was proven twice


def test_a_settled_subtree_leaves_no_split_behind_and_still_exports_whole(path):
    solver, export = Solver(), path.with_name("proof.tsv")
    while solver.prove(parse(SIZE_5), checkpoint=path, limit=Limit(nodes=9000)).value is None:
        pass
    splits = [finding for finding in findings_in(path) if finding[1] < finding[2]]
    solver.prove(parse(SIZE_5), checkpoint=path, export=export)
    report = solver.verify(export)
    assert report.proven and report.bounds == (1, 1) and report.inner_rows > 2 * len(splits)


@pytest.mark.parametrize("text", ["0.../.7../..a./e..d 3", "0.../.7../..a./e..d 3 squares"])
def test_a_draws_partial_bounds_outlast_every_resumption(path, text):
    solver, export = Solver(), path.with_name("proof.tsv")
    while solver.prove(parse(text), checkpoint=path, limit=Limit(nodes=30_000)).value is None:
        solver.clear()
    solver.prove(parse(text), checkpoint=path, export=export)
    report = solver.verify(export)
    assert report.proven and report.bounds == solver.solve(parse(text)).bounds


@pytest.mark.parametrize("is_new", [True, False])
def test_a_file_system_without_locks_is_refused_with_advice(path, monkeypatch, is_new):
    def refuse(_):
        raise OSError(errno.ENOLCK, "No locks available")

    if not is_new:
        Solver().prove(parse(SMALL_FOUR), checkpoint=path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    monkeypatch.setattr(saving, "lock_byte", refuse)
    with pytest.raises(OSError, match="such as NFS, lacks the locks.*on a local disk"):
        Solver().prove(parse(SMALL_FOUR), checkpoint=path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_file_system_without_a_wal_is_refused_with_advice(path, monkeypatch):
    class Unshared(sqlite3.Connection):
        def executescript(self, script):
            if "WAL" not in script:
                return super().executescript(script)
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMMAP
            error.sqlite_errorname = "SQLITE_IOERR_SHMMAP"
            raise error

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Unshared))
    with pytest.raises(OSError, match="on a local disk"):
        Solver().prove(parse(SMALL_FOUR), checkpoint=path)
    assert list(path.parent.iterdir()) == []


@pytest.mark.parametrize("text", [SIZE_5, WON_QUARTO, "RR/R. a1 size=5 shapes=1,2,3L"])
def test_a_finished_checkpoint_is_replayed_only_for_an_export(tmp_path, text):
    path, first, second = tmp_path / "proof.db", tmp_path / "1.tsv", tmp_path / "2.tsv"
    for export in (first, second):
        assert main(["prove", text, "--checkpoint", str(path), "--export", str(export)]) == 0
    assert first.read_text() == second.read_text()
    execute(path, "DELETE FROM findings WHERE rowid < (SELECT max(rowid) FROM findings)")
    solution = Solver().prove(parse(text), checkpoint=path, limit=Limit(nodes=0))
    after = Solver().solve(parse(text).play(solution.best_move), distance=False)
    assert solution.value == Solver().solve(parse(text)).value == -after.value


SPOILERS = {
    "another position": lambda path: execute(path, "UPDATE proof SET position = 'quarto'"),
    "newer": lambda path: execute(path, "PRAGMA user_version = 4"),
    "not a quartofour": lambda path: path.write_text("my thesis"),
    "a quartofour checkpoint": lambda path: execute(path, "PRAGMA application_id = 7"),
    "damaged": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "its checksum": lambda path: execute(path, "UPDATE findings SET lowest = -1, highest = -1"),
    "their checksum": lambda path: execute(path, "UPDATE proof SET nodes = nodes + 1"),
    "its format": lambda path: execute(path, "PRAGMA user_version = 1"),
    "missing": lambda path: execute(path, "DELETE FROM findings"),
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_wrong_checkpoint_is_refused_and_left_alone(path, cause):
    Solver().prove(parse(WON_QUARTO), checkpoint=path)
    SPOILERS[cause](path)
    content = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        Solver().prove(parse(WON_QUARTO), checkpoint=path)
    assert main(["prove", WON_QUARTO, "--checkpoint", str(path)]) == 2
    assert path.read_bytes() == content and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("action = 99999", "illegal"),
        ("action = 'x'", "illegal"),
        ("lowest = 7, highest = 7", "bounds"),
        ("lowest = 0, highest = 0", "bounds"),
        ("lowest = -1, highest = -1", "contradict"),
        ("position = 'four'", "belong"),
        ("lowest = -1, leads = '[[99999, null, 1, 1]]'", "estimates"),
        ("lowest = -1, leads = '[[1]]'", "finding"),
    ],
)
def test_each_finding_of_format_1_is_checked(path, change, cause):
    shutil.copy(RELEASE / "finished.db", path)
    execute(path, f"UPDATE findings SET {change} WHERE rowid = (SELECT max(rowid) FROM findings)")
    content = path.read_bytes()
    with pytest.raises(CheckpointError, match=f"damaged: .*{cause}"):
        Solver().prove(parse(SIZE_5), checkpoint=path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(("name", "text"), [("finished.db", SIZE_5), ("unfinished.db", SIZE_6)])
def test_format_1_is_upgraded_whole(path, name, text):
    shutil.copy(RELEASE / name, path)
    findings = findings_in(path)
    runs = [Solver().prove(parse(text), checkpoint=path, limit=NO_WORK) for _ in range(8)]
    assert (version_of(RELEASE / name), version_of(path), findings_in(path)) == (1, 3, findings)
    assert len({(run.bounds, run.best_move, run.nodes) for run in runs}) == 1 and runs[0].nodes > 0


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_read_only_checkpoint_answers_but_takes_no_work(path, monkeypatch, is_upgraded):
    unfinished = shutil.copy(RELEASE / "unfinished.db", path.parent)
    shutil.copy(RELEASE / "finished.db", path)
    if is_upgraded:
        Solver().prove(parse(SIZE_5), checkpoint=path)
    content = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # the superuser may write anything
    assert Solver().prove(parse(SIZE_5), checkpoint=path).value == 1
    assert path.read_bytes() == content and len(list(path.parent.iterdir())) == 2
    with pytest.raises(OSError, match="read-only"):
        Solver().prove(parse(SIZE_6), checkpoint=unfinished)


def reader_of(path):
    database = sqlite3.connect(path, check_same_thread=False)
    database.execute("BEGIN")
    database.execute("SELECT * FROM findings").fetchall()
    return closing(database)


def test_a_reader_does_not_disturb_a_proof(path):
    Solver().prove(parse(SMALL_FOUR), checkpoint=path, limit=NO_WORK)
    with reader_of(path):
        assert Solver().prove(parse(SMALL_FOUR), checkpoint=path).value == 1
    assert Solver().prove(parse(SMALL_FOUR), checkpoint=path, limit=NO_WORK).value == 1


def test_only_unfinished_work_in_format_1_waits_for_a_reader(path, monkeypatch):
    with reader_of(shutil.copy(RELEASE / "finished.db", path)):
        assert Solver().prove(parse(SIZE_5), checkpoint=path).value == 1
    with reader_of(shutil.copy(RELEASE / "unfinished.db", path)) as reader:
        with monkeypatch.context() as patch, pytest.raises(OSError, match="reader"):
            patch.setattr(checkpoint, "MOST_SECONDS_WAITING", 0.05)
            Solver().prove(parse(SIZE_6), checkpoint=path)
        threading.Timer(0.1, reader.rollback).start()
        Solver().prove(parse(SIZE_6), checkpoint=path, limit=NO_WORK)
    assert version_of(path) == 3


def test_a_second_writer_is_refused_in_this_process_and_in_another(path):
    """Under any name, and after this process has read the file, which drops a POSIX lock."""
    names = [path]
    with closing(Checkpoint(path, parse(ENDLESS))):
        if os.name == "posix":
            names += path.with_name("soft.db"), path.with_name("hard.db")
            names[1].symlink_to(path), names[2].hardlink_to(path)
        path.read_bytes()
        for name in names:
            with pytest.raises(CheckpointError, match="another proof is using"):
                Solver().prove(parse(ENDLESS), checkpoint=name)
            rival = run("prove", ENDLESS, "--checkpoint", name)
            assert rival.returncode == 2 and "another proof is using" in rival.stderr
    Solver().prove(parse(ENDLESS), checkpoint=path, limit=NO_WORK)
    assert set(path.parent.iterdir()) == set(names)


@pytest.mark.skipif(os.name != "posix", reason="Windows moves no open file")
def test_a_checkpoint_that_is_moved_stays_locked_and_whole(path):
    moved = path.with_name("moved.db")

    def move(_):
        if path.exists():
            path.rename(moved)
            assert run("prove", ENDLESS, "--checkpoint", moved).returncode == 2

    with pytest.raises(OSError, match="moved or replaced"):
        Solver().prove(parse(ENDLESS), checkpoint=path, progress=move)
    assert Solver().prove(parse(ENDLESS), checkpoint=moved, limit=NO_WORK).nodes > 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_does_not_keep_the_lock(path):
    (ready, tell), (wait, end) = os.pipe(), os.pipe()
    with closing(Checkpoint(path, parse(ENDLESS))):
        if (child := os.fork()) == 0:
            os.write(tell, b"."), os.read(wait, 1), os._exit(0)
        os.read(ready, 1)
        assert run("prove", ENDLESS, "--checkpoint", path, "--nodes", 0).returncode == 2
    status = run("prove", ENDLESS, "--checkpoint", path, "--nodes", 0).returncode
    os.write(end, b"."), os.waitpid(child, 0)
    assert status == 0


def test_a_copy_made_in_progress_is_whole_and_harms_nothing(path, tmp_path_factory):
    backup, seen = tmp_path_factory.mktemp("backup") / "copy.db", []
    read = f"import sqlite3; sqlite3.connect({str(path)!r}).execute('SELECT * FROM findings')"

    def copy(solution):
        assert list(path.parent.iterdir()) == [path]
        shutil.copy(path, backup)
        subprocess.run([sys.executable, "-c", read], check=True)
        seen.append(Solver().prove(parse(ENDLESS), checkpoint=backup, limit=NO_WORK).nodes)
        assert seen[-1] == solution.nodes
        if len(set(seen)) == 3:
            stop.set()

    stop = threading.Event()
    last = Solver().prove(parse(ENDLESS), checkpoint=path, progress=copy, limit=Limit(stop=stop))
    assert Solver().prove(parse(ENDLESS), checkpoint=path, limit=NO_WORK).nodes == last.nodes


def test_a_read_only_copy_with_its_journal_answers(path, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("copy")
    Solver().prove(parse(SMALL_FOUR), checkpoint=path, limit=NO_WORK)
    with reader_of(path):  # which keeps the work in the journal
        Solver().prove(parse(SMALL_FOUR), checkpoint=path)
        for suffix in ("", "-wal"):
            shutil.copy(f"{path}{suffix}", folder)
    contents = {file: file.read_bytes() for file in folder.iterdir()}
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert (
        Solver().prove(parse(SMALL_FOUR), checkpoint=folder / path.name, limit=NO_WORK).value == 1
    )
    assert {file: file.read_bytes() for file in folder.iterdir()} == contents


def test_a_full_disk_is_a_clear_error_and_the_proof_resumes(path, monkeypatch):
    def connect_small(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 4")
        return database

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(sqlite3, "connect", connect_small)
        Solver().prove(parse(SIZE_5), checkpoint=path)
    assert Solver().prove(parse(SIZE_5), checkpoint=path).value == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the crash test forks")
def test_kills_lose_no_finished_job():
    command = [sys.executable, "-m", "tests.crash", "--kills", "15"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.stdout.startswith("15 kills"), result.stderr
