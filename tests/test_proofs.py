"""Long proofs: jobs, checkpoints, workers, proof files and their check."""

import gzip
import json
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from quartofour import CheckpointError, Limit, Solver, parse
from quartofour._cli import main
from quartofour._proofs import prover

from .helpers import COMMAND, ENDLESS, SMALL_FOUR, WON_QUARTO, middle_games

SIZE_5 = "four size=5 shapes=1,2,3L"


@pytest.fixture
def tiny_jobs(monkeypatch):
    """Jobs so short that small positions are split."""
    monkeypatch.setattr(prover, "Limit", lambda nodes=2000, **_: Limit(nodes=min(nodes, 2000)))


@pytest.fixture
def proof(tiny_jobs, tmp_path):
    assert main(["prove", SIZE_5, "--export", str(path := tmp_path / "proof.tsv")]) == 0
    return path


def findings_in(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(
            "SELECT position, lowest, highest, action, leads FROM findings"
        ).fetchall()


@pytest.mark.parametrize("threads", [1, 3])
def test_split_proofs_agree_with_one_search(tiny_jobs, threads):
    for state in [*middle_games(3), parse(SMALL_FOUR), parse("0123/..../..../.... -")]:
        proven = Solver(threads=threads).prove(state)
        assert (proven.value, proven.distance) == (
            Solver().solve(state, distance=False).value,
            None,
        )
        if not state.is_over:
            after = Solver().solve(state.play(proven.best_move), distance=False)
            assert after.value == -proven.value


def test_no_bound_in_four_is_a_draw(tiny_jobs, tmp_path):
    state = parse("R a1 size=5 shapes=1,2,3L").play("G:b1,c1")
    for position in (state, parse("RR/R. a1 size=5 shapes=1,2,3L")):
        Solver().prove(position, checkpoint=(path := tmp_path / position.notation()[:2]))
        assert {bound for _, *bounds, _, _ in findings_in(path) for bound in bounds} == {-1, 1}


def test_a_proof_resumes_and_a_finished_one_does_no_work(tiny_jobs, tmp_path):
    path, state = tmp_path / "proof.db", parse(SIZE_5)
    runs = [Solver().prove(state, checkpoint=path, limit=Limit(nodes=20_000))]
    earlier = findings_in(path)
    runs += [Solver().prove(state, checkpoint=path) for _ in range(2)]
    assert [run.value for run in runs] == [None, 1, 1]
    assert runs[0].nodes < runs[1].nodes == runs[2].nodes
    findings = findings_in(path)
    assert findings[: len(earlier)] == earlier
    assert len({position for position, *_ in findings}) == len(findings) - 1  # the root's value


@pytest.mark.parametrize("text", [SIZE_5, WON_QUARTO, "RR/R. a1 size=5 shapes=1,2,3L"])
def test_a_finished_checkpoint_is_replayed_only_for_an_export(tiny_jobs, tmp_path, text):
    path, first, second = tmp_path / "proof.db", tmp_path / "1.tsv", tmp_path / "2.tsv"
    for export in (first, second):
        assert main(["prove", text, "--checkpoint", str(path), "--export", str(export)]) == 0
    assert first.read_text() == second.read_text()
    execute(path, "DELETE FROM findings WHERE rowid < (SELECT max(rowid) FROM findings)")
    solution = Solver().prove(parse(text), checkpoint=path, limit=Limit(nodes=0))
    after = Solver().solve(parse(text).play(solution.best_move), distance=False)
    assert solution.value == Solver().solve(parse(text)).value == -after.value


def test_a_killed_proof_keeps_its_finished_jobs(tmp_path):
    path = tmp_path / "proof.db"
    Solver().prove(parse(ENDLESS), checkpoint=path, limit=Limit(seconds=0))
    with subprocess.Popen([*COMMAND, "prove", ENDLESS, "--checkpoint", path]) as process:
        while len(seen := findings_in(path)) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    resumed = Solver().prove(parse(ENDLESS), checkpoint=path, limit=Limit(nodes=1000))
    assert resumed.nodes > 1000 and len(seen) >= 3
    assert findings_in(path)[: len(seen)] == seen


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)


SPOILERS = {
    "another position": lambda path: execute(path, "UPDATE proof SET position = 'quarto'"),
    "newer": lambda path: execute(path, "PRAGMA user_version = 3"),
    "not a quartofour": lambda path: path.write_text("my thesis"),
    "a quartofour checkpoint": lambda path: execute(path, "PRAGMA application_id = 7"),
    "damaged": lambda path: path.write_bytes(path.read_bytes()[:5000]),
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_wrong_checkpoint_is_refused_and_left_alone(tmp_path, cause):
    path = tmp_path / "proof.db"
    Solver().prove(parse(WON_QUARTO), checkpoint=path)
    SPOILERS[cause](path)
    content = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        Solver().prove(parse(WON_QUARTO), checkpoint=path)
    assert main(["prove", WON_QUARTO, "--checkpoint", str(path)]) == 2
    assert path.read_bytes() == content and list(tmp_path.iterdir()) == [path]


def test_a_full_disk_is_a_clear_error_and_the_proof_resumes(tiny_jobs, tmp_path, monkeypatch):
    def connect_small(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 4")
        return database

    path = tmp_path / "proof.db"
    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(sqlite3, "connect", connect_small)
        Solver().prove(parse(SIZE_5), checkpoint=path)
    assert Solver().prove(parse(SIZE_5), checkpoint=path).value == 1


class Unreliable(ThreadPoolExecutor):
    def __init__(self, fails):
        super().__init__(2)
        self._fails, self._jobs = fails, count()

    def submit(self, *job):
        return super().submit(*((divmod, 1, 0) if self._fails(next(self._jobs)) else job))


def test_a_failed_job_is_tried_again_but_not_for_ever(tiny_jobs):
    with Unreliable(lambda number: number in (0, 3, 9)) as pool:
        assert Solver().prove(parse(SIZE_5), executor=pool).value == 1
    with Unreliable(lambda number: True) as pool, pytest.raises(ZeroDivisionError):
        Solver().prove(parse(SIZE_5), executor=pool)


def test_dask_outlives_a_killed_worker(tiny_jobs, capsys):
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_port": 0}
    quiet = {"dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(2, 1, **loopback, **quiet) as cluster, Client(cluster) as client:
        executor, jobs = client.get_executor(pure=False), count()
        victim, submit = cluster.workers[0].process.process, executor.submit

        def submit_and_kill(*job):
            if next(jobs) == 8:
                cluster.sync(victim.kill)
            return submit(*job)

        executor.submit = submit_and_kill
        assert Solver().prove(parse(SIZE_5), executor=executor).value == 1
        assert not victim.is_alive()
        assert main(["prove", WON_QUARTO, "--scheduler", cluster.scheduler_address, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == 1


@pytest.mark.parametrize(
    "text", [SIZE_5, "four size=3", "0.../.7../..a./e..d 3 squares", WON_QUARTO]
)
@pytest.mark.parametrize("name", ["proof.tsv", "proof.tsv.gz"])
def test_an_unfinished_export_holds_and_is_finished_elsewhere(
    tiny_jobs, tmp_path, capsys, text, name
):
    part, whole = str(tmp_path / f"part-{name}"), str(tmp_path / name)
    assert main(["prove", text, "--nodes", "30000", "--export", part]) == 0
    assert main(["prove", text, "--from", part, "--export", whole]) == 0
    assert main(["verify", part]) == main(["verify", whole]) == 0
    capsys.readouterr()
    assert main(["prove", text, "--from", whole, "--json"]) == 0
    proven, solver = json.loads(capsys.readouterr().out), Solver()
    assert proven["value"] == solver.solve(parse(text), distance=False).value
    after = parse(text).play(proven["best_move"])
    assert solver.solve(after, distance=False).value == -proven["value"]


def test_proofs_of_moves_are_joined(proof, tmp_path):
    single, joined = str(tmp_path / "single.tsv"), tmp_path / "joined.tsv"
    assert main(["prove", "R a1 size=5 shapes=1,2,3L", "--export", single]) == 0
    known = ["--from", str(proof), "--from", single]
    assert main(["prove", SIZE_5, *known, "--export", str(joined)]) == 0
    assert "\nR a1 size=5 shapes=1,2,3L\t1\t1\t" in joined.read_text()
    assert main(["prove", "quarto", *known]) == 2


def one_leaf(path, position, lowest, highest):
    path.write_text(
        f"# quartofour proof 1\nposition\tlowest\thighest\tkind\n"
        f"{position}\t{lowest}\t{highest}\tleaf\n"
    )
    return str(path)


@pytest.mark.parametrize(
    ("position", "bounds"), [("..../..../..../.... 0", [-1, 0]), (ENDLESS, [1, 1])]
)
def test_a_known_leaf_keeps_its_bounds_and_the_limit(tmp_path, capsys, position, bounds):
    known = one_leaf(tmp_path / "known.tsv", position, *bounds)
    assert main(["prove", position, "--from", known, "--nodes", "1000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bounds"] == bounds


@pytest.mark.parametrize("value", [0, -1])
def test_a_contradiction_is_refused(proof, tmp_path, value):
    false = one_leaf(tmp_path / "false.tsv", SIZE_5, value, value)
    assert main(["prove", SIZE_5, "--from", str(proof), "--from", false]) == 2


def test_an_unfinished_run_keeps_an_export_that_proves_more(proof):
    content = proof.read_bytes()
    assert main(["prove", SIZE_5, "--nodes", "0", "--export", str(proof)]) == 0
    assert proof.read_bytes() == content
    assert main(["verify", str(proof.with_name("new-proof.tsv"))]) == 0


def flip(line):
    position, lowest, highest, kind = line.split("\t")
    return "\t".join([position, str(-int(highest)), str(-int(lowest)), kind])


def flip_first_leaf(lines):
    leaf = next(line for line in lines if line.endswith("leaf"))
    return [flip(line) if line is leaf else line for line in lines]


TAMPERINGS = {
    "a dropped reply": (lambda lines: lines[:4] + lines[5:], 1, "line 4 "),
    "a flipped root": (lambda lines: [*lines[:2], flip(lines[2]), *lines[3:]], 1, "line 3 "),
    "a flipped leaf": (flip_first_leaf, 1, "only show"),
    "a false leaf": (lambda lines: [*lines[:2], f"{SMALL_FOUR}\t-1\t-1\tleaf"], 1, "value is 1"),
    "missing rows": (lambda lines: lines[: len(lines) // 2], 1, "only show"),
    "half a row": (lambda lines: [*lines[:-1], lines[-1][:-3]], 2, "expected a position"),
    "no rows": (lambda lines: lines[:2], 2, "cut off"),
    "a newer format": (lambda lines: ["# quartofour proof 2", *lines[1:]], 2, "newer"),
    "no proof": (lambda lines: lines[1:], 2, "not a proof"),
}


@pytest.mark.parametrize("fault", TAMPERINGS)
def test_verify_catches(proof, capsys, fault):
    tamper, status, cause = TAMPERINGS[fault]
    proof.write_text("\n".join(tamper(proof.read_text().splitlines())))
    assert main(["verify", str(proof)]) == status
    assert cause in capsys.readouterr().err


def test_verify_catches_a_cut_off_archive(proof, capsys):
    proof.write_bytes(gzip.compress(proof.read_bytes())[:-20])
    assert main(["verify", str(proof)]) == 2
    assert "cut off" in capsys.readouterr().err


def test_verify_solves_only_its_sample(proof, capsys):
    capsys.readouterr()
    assert main(["verify", str(proof), "--sample", "3", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["leaves"] > report["leaves_solved"] == 3
