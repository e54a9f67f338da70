"""No command loses a file: exports, and the writing of files in general."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import threading
from contextlib import closing

import pytest

from quartofour import Limit, OutputFile, Solver, parse
from quartofour._cli import main
from quartofour._proofs import export
from quartofour._proofs.checkpoint import Checkpoint
from quartofour._proofs.jobs import Finding
from quartofour._proofs.tree import Tree

from .helpers import COMMAND, ENDLESS, SMALL_FOUR
from .proofs import HEADING, RELEASE, SIZE_5, findings_in, on_posix, tiny_jobs, write_rows  # noqa: F401

TINY = "four size=3"
PROOF = gzip.decompress((RELEASE / "proof.tsv.gz").read_bytes())
OWN = f"{HEADING}{parse(TINY).notation()}\t-1\t1\tleaf\n".encode()
STRANGERS = {
    "notes": b"my thesis",
    "a checkpoint": (RELEASE / "finished.db").read_bytes(),
    "another position's proof": PROOF,
    "a bad last line": OWN + b"half a ro",
    "a remark": OWN + b"# took three hours\n",
    "a newer format": OWN.replace(b"proof 1", b"proof 2"),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("limit", [[], ["--nodes", "0"]])
@pytest.mark.parametrize("kind", STRANGERS)
def test_an_export_moves_aside_what_it_would_lose(tmp_path, capsys, kind, limit):
    (path := tmp_path / "a.tsv").write_bytes(STRANGERS[kind])
    (tmp_path / "a.old1.tsv").write_text("taken")
    assert main(["prove", TINY, "--export", str(path), *limit]) == 0
    assert "a.old2.tsv" in capsys.readouterr().err
    found = contents(tmp_path)
    assert found.pop("a.tsv").startswith(f"{HEADING}- - size=3".encode())
    assert found == {"a.old1.tsv": b"taken", "a.old2.tsv": STRANGERS[kind]}


@pytest.mark.usefixtures("tiny_jobs")
def test_an_export_replaces_what_it_outdoes(tmp_path, capsys):
    (path := tmp_path / "a.tsv").touch(0o600)
    resumed = ["--checkpoint", str(tmp_path / "a.db")]
    for flags in ([*resumed, "--nodes", "4000"], [*resumed, "--nodes", "4000"], resumed, resumed):
        assert main(["prove", SIZE_5, "--export", str(path), *flags]) == 0
    assert capsys.readouterr().err == "" and set(contents(tmp_path)) == {"a.tsv", "a.db"}
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600


def test_an_export_replaces_the_work_on_a_move_that_proved_needless(tmp_path):
    tree, path = Tree(parse(SIZE_5)), tmp_path / "a.tsv"
    *_, won = tree.root.state._distinct_children()
    given_up, *_, winner = won._distinct_children()
    for state in (tree.root.state, won, given_up):
        tree.learn(Finding(state, leads=[]))
    for leaf, value in ((next(iter(given_up._distinct_children())), 1), (winner, -1)):
        tree.learn(Finding(leaf, value, value))
        tree.update()
        export.Export(path).write(tree)
    assert set(contents(tmp_path)) == {"a.tsv"}


def test_a_finished_run_keeps_the_values_of_other_moves(tmp_path):
    root = parse(TINY)
    children = {root.play(move).canonical() for move in root.legal_moves()}
    rows = [(c.notation(), *Solver().solve(c, distance=False).bounds) for c in children]
    write_rows(path := tmp_path / "a.tsv", (TINY, -1, 1, "inner"), *rows)
    content = path.read_bytes()
    Solver().prove(root, export=path)
    assert contents(tmp_path)["a.old1.tsv"] == content


def test_rows_that_are_read_but_not_exported_are_kept(tmp_path):
    write_rows(path := tmp_path / "a.tsv", (TINY, 1, 1), ("RRg c1 size=3", -1, -1))
    content = path.read_bytes()
    Solver().prove(parse(TINY), known=path, export=path)
    assert contents(tmp_path)["a.old1.tsv"] == content


def test_an_unfinished_run_leaves_more_work_in_place_and_minds_the_new_name_too(tmp_path):
    (path := tmp_path / "a.tsv").write_bytes(PROOF)
    (tmp_path / "new-a.tsv").write_text("notes")
    assert main(["prove", SIZE_5, "--nodes", "0", "--export", str(path)]) == 0
    found = contents(tmp_path)
    assert found.pop("new-a.tsv").startswith(HEADING.encode())
    assert found == {"a.tsv": PROOF, "new-a.old1.tsv": b"notes"}


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize("command", [["prove", ENDLESS, "--export"], ["analyse", TINY, "--svg"]])
def test_a_checkpoint_in_use_is_never_moved(tmp_path, capsys, command, suffix):
    with closing(Checkpoint(tmp_path / "a.db", parse(ENDLESS))) as checkpoint:
        checkpoint.prepare()
        names = set(os.listdir(tmp_path))
        assert main([*command, f"{tmp_path / 'a.db'}{suffix}"]) == 2
        assert "running proof" in capsys.readouterr().err and set(os.listdir(tmp_path)) == names
    flags = ["--checkpoint", str(tmp_path / "a.db"), "--export", f"{tmp_path / 'a.db'}{suffix}"]
    assert main(["prove", ENDLESS, *flags]) == 2


def test_a_killed_checkpoint_is_moved_with_its_journal(tmp_path):
    with closing(Checkpoint(tmp_path / "a.db", parse(TINY))) as checkpoint:
        checkpoint.prepare()
        shutil.copy(tmp_path / "a.db", tmp_path / "b.db")
        (tmp_path / "b.db-wal").touch()
    OutputFile(tmp_path / "b.db").write("new")
    assert set(os.listdir(tmp_path)) == {"a.db", "b.db", "b.old1.db", "b.old1.db-wal"}
    assert findings_in(tmp_path / "b.old1.db") == []


@on_posix
@pytest.mark.parametrize("name", ["file/x", "missing/x", ".", "dangling", "loop", "x" * 300])
def test_a_path_that_cannot_be_written_is_found_before_the_work(tmp_path, capsys, name):
    (tmp_path / "file").write_text("notes")
    (tmp_path / "dangling").symlink_to("missing/x")
    (tmp_path / "loop").symlink_to("loop")
    assert main(["prove", ENDLESS, "--export", str(tmp_path / name)]) == 2
    assert "cannot write" in capsys.readouterr().err


@on_posix
def test_a_write_is_synced_and_renamed_in_the_folder_behind_a_link(tmp_path, monkeypatch):
    """A rename from the link's own folder would fail if that were another file system."""
    (folder := tmp_path / "far").mkdir()
    (link := tmp_path / "link").symlink_to(folder / ("x" * 250))
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(list(contents(folder).items())))
    OutputFile(link).write("é")
    [(draft, content)] = seen[0]
    assert draft.startswith(".x") and content == "é".encode()
    assert link.is_symlink() and contents(folder) == {"x" * 250: content}


def fill_disk(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)


def test_a_failed_export_leaves_the_old_file_and_still_gives_the_result(
    tmp_path, capsys, monkeypatch
):
    (path := tmp_path / "a.tsv").write_bytes(OWN)
    fill_disk(monkeypatch)
    assert main(["prove", SMALL_FOUR, "--export", str(path), "--json"]) == 2
    output, errors = capsys.readouterr()
    assert json.loads(output)["value"] == 1 and "No space" in errors
    assert contents(tmp_path) == {"a.tsv": OWN}


def test_a_failed_export_on_the_way_does_not_end_the_proof(tmp_path, monkeypatch, caplog):
    stop = threading.Event()

    def progress(_):
        if caplog.messages:
            monkeypatch.undo()
            stop.set()

    monkeypatch.setattr(export, "SECONDS_BETWEEN_EXPORTS", 0)
    fill_disk(monkeypatch)
    path = tmp_path / "a.tsv"
    Solver().prove(parse(ENDLESS), export=path, progress=progress, limit=Limit(stop=stop))
    assert "the proof goes on" in caplog.text and Solver().verify(path, sample=0).holds


@on_posix
def test_an_export_to_standard_output_keeps_the_result(tmp_path):
    with (path := tmp_path / "log").open("w") as log:
        subprocess.run([*COMMAND, "prove", TINY, "--export", "/dev/stdout"], stdout=log, check=True)
    assert path.read_text().startswith(HEADING) and "best move" in path.read_text()


@on_posix
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_hail_of_signals_ends_quietly_with_an_export(tmp_path, name, status):
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    files = ["--checkpoint", tmp_path / "a.db", "--export", tmp_path / "a.tsv"]
    command = [*COMMAND, "prove", ENDLESS, "--threads", "2", "--seconds", "600", *files]
    Solver().prove(parse(ENDLESS), checkpoint=files[1], limit=Limit(nodes=0))
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_interrupts) as process:
        while not findings_in(files[1]) and process.poll() is None:
            threading.Event().wait(0.02)
        while process.poll() is None:
            process.send_signal(getattr(signal, name))
            threading.Event().wait(0.0005)
        assert (process.returncode, process.stderr.read()) == (status, b"")
    assert set(os.listdir(tmp_path)) == {"a.db", "a.tsv"}
    assert Solver().verify(tmp_path / "a.tsv", sample=0).holds


@pytest.mark.parametrize("stem", ["x" * 110, "é" * 110, "a." + "b" * 110])
def test_a_long_name_keeps_its_suffix_when_it_is_moved_aside(tmp_path, stem):
    (path := tmp_path / f"{stem}.tsv.gz").write_text("notes")
    OutputFile(path).write("new")
    [moved] = set(tmp_path.iterdir()) - {path}
    assert moved.name.endswith(".tsv.gz") and ".old1." in moved.name
    assert moved.read_text() == "notes"
