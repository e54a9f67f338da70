"""What release 0.1.0 promised still holds. Its own code wrote the files in release/0.1.0."""

import json
import pickle
import shutil
import sqlite3
from contextlib import closing

import pytest

import quartofour
from quartofour import Limit, Solver, parse
from quartofour._cli import main

from .helpers import ROOT, check_line
from .release import record

FOLDER = ROOT / "tests" / "release" / "0.1.0"
PROMISES = json.loads((FOLDER / "promises.json").read_text())


def test_names_and_signatures_stay():
    """A new parameter must follow the old ones, and have a default."""
    names = record.names()
    for name, promised in PROMISES["names"].items():
        assert name in names
        if promised is not None:
            assert [p for p in names[name] if p in promised] == promised, name
            by_position = [p for p in promised if p[1] != "KEYWORD_ONLY"]
            assert names[name][: len(by_position)] == by_position, name
            assert all("_empty" not in p[2] for p in names[name] if p not in promised), name


def test_flags_and_json_keys_stay():
    for kind, found in (("flags", record.flags()), ("keys", record.json_keys(FOLDER))):
        for command, promised in PROMISES[kind].items():
            assert set(promised) <= set(found[command]), command


def test_random_and_canonical_positions_actions_and_arrays_stay():
    pinned = (FOLDER / "positions.tsv").read_text().splitlines()
    assert record.positions() == [line.split("\t") for line in pinned]


def test_pickles_open_whole():
    stored, fresh = pickle.loads((FOLDER / "objects.pickle").read_bytes()), record.objects()
    assert stored.keys() <= fresh.keys()
    solution, analysis = stored.pop("Solution"), stored.pop("analysis")
    assert (solution.state, solution.value, solution.distance) == (parse(record.WON), 1, 9)
    assert {move: found.value for move, found in analysis.items()} == {
        move: found.value for move, found in fresh["analysis"].items()
    }
    for found in (solution, *analysis.values()):
        check_line(found)
        assert pickle.loads(pickle.dumps(found)) == found and repr(found)
    for name, thing in stored.items():
        assert type(thing) is type(fresh[name]) and repr(thing) == repr(fresh[name])
        assert name.endswith("Error") or thing == fresh[name]
    assert Solver().solve(quartofour.Four(), limit=stored["Limit"]).value is None


def totals_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT nodes FROM proof").fetchone()[0]


def test_a_finished_checkpoint_answers_and_exports_without_work(tmp_path):
    path, export = shutil.copy(FOLDER / "finished.db", tmp_path), tmp_path / "proof.tsv"
    nodes = totals_of(path)
    solution = Solver().prove(parse(record.PROVEN), checkpoint=path, limit=Limit(nodes=0))
    assert (solution.value, solution.nodes) == (1, nodes)
    flags = ["--checkpoint", path, "--export", str(export), "--nodes", "0"]
    assert main(["prove", record.PROVEN, *flags]) == main(["verify", str(export)]) == 0
    assert "\t1\t1\tinner" in export.read_text().splitlines()[2]


def test_an_unfinished_checkpoint_keeps_its_work_and_goes_on(tmp_path):
    path, export = shutil.copy(FOLDER / "unfinished.db", tmp_path), tmp_path / "proof.tsv"
    nodes, state = totals_of(path), parse(record.UNFINISHED)
    flags = ["--checkpoint", path, "--export", str(export), "--nodes", "0"]
    assert main(["prove", record.UNFINISHED, *flags]) == 0
    assert export.read_bytes() == (FOLDER / "unfinished.tsv").read_bytes()
    assert Solver().prove(state, checkpoint=path, limit=Limit(nodes=1000)).nodes > nodes > 0


@pytest.mark.parametrize("command", ["verify", "prove"])
def test_a_proof_file_is_read(command, capsys):
    known = [record.PROVEN, "--nodes", "0", "--from"] if command == "prove" else []
    assert main([command, *known, str(FOLDER / "proof.tsv.gz"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bounds"] == [1, 1]
