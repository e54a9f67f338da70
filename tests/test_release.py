"""What each release promised still holds. Its own code wrote the files in its folder."""

import json
import pickle
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import accumulate

import pytest

import quartofour
from quartofour import Limit, Solver, parse
from quartofour._cli import main

from .helpers import ROOT, check_line
from .release import record

REMOVED = {"prove": {"--no-book"}}  # each has its upgrade step in CHANGELOG.md
RELEASES = sorted(ROOT.glob("tests/release/*.*.*/"))
GAMES = [
    game for folder in RELEASES[1:] for game in json.loads((folder / "games.json").read_text())
]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def promises(folder):
    return json.loads((folder / "promises.json").read_text())


def test_names_and_signatures_stay(promises):
    """A new parameter must follow the old ones, and have a default."""
    names = record.names()
    for name, promised in promises["names"].items():
        assert name in names
        if promised is not None:
            assert [p for p in names[name] if p in promised] == promised, name
            by_position = [p for p in promised if p[1] != "KEYWORD_ONLY"]
            assert names[name][: len(by_position)] == by_position, name
            assert all("_empty" not in p[2] for p in names[name] if p not in promised), name


def test_flags_and_json_keys_stay(folder, promises):
    for kind, found in (("flags", record.flags()), ("keys", record.json_keys(folder))):
        for command, promised in promises[kind].items():
            assert set(promised) - REMOVED.get(command, set()) <= set(found[command]), command


def test_random_and_canonical_positions_actions_and_arrays_stay(folder):
    pinned = (folder / "positions.tsv").read_text().splitlines()
    assert record.positions()[: len(pinned)] == [line.split("\t") for line in pinned]


def essence(thing):
    """What does not depend on the search's choice among equal moves, nor on its work."""
    if isinstance(thing, quartofour.Labels):
        kept = thing.action_values[range(len(thing.value)), thing.best_action]
        return [part.tolist() for part in (thing.value, thing.distance, thing.action_values, kept)]
    if isinstance(thing, quartofour.ProofSolution):
        return thing.state, thing.bounds, thing.settled
    if isinstance(thing, quartofour.Explanation):
        return thing.move, thing.before.verdict, thing.after.verdict, len(thing.text.splitlines())
    if isinstance(thing, quartofour.Tournament):
        return thing.names, [game.to_dict() for game in thing.games], thing.standings
    if isinstance(thing, quartofour.Standing):  # the error has since been worked out otherwise
        return replace(thing, error=0, distinct_games=0)
    if isinstance(thing, quartofour.Player | quartofour.RandomPlayer):
        name = repr(thing).partition(" object at ")[0]
        return name, [thing.choose(quartofour.Quarto()) for _ in range(5)]
    if isinstance(thing, quartofour.ReviewedMove | list):  # an older pickle lacks some fields
        return thing
    if isinstance(thing, Solver):
        return repr(thing), thing.solve(parse(record.WON)).distance
    return repr(thing), None if isinstance(thing, Exception) else thing


def test_pickles_open_whole(folder):
    stored, fresh = pickle.loads((folder / "objects.pickle").read_bytes()), record.objects(folder)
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
        assert type(thing) is type(fresh[name])
        assert essence(thing) == essence(fresh[name]), name
    assert Solver().solve(quartofour.Four(), limit=stored["Limit"]).value is None


def totals_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT nodes FROM proof").fetchone()[0]


def test_a_finished_checkpoint_answers_and_exports_without_work(folder, tmp_path):
    path, export = shutil.copy(folder / "finished.db", tmp_path), tmp_path / "proof.tsv"
    nodes = totals_of(path)
    solution = Solver().prove(parse(record.PROVEN), checkpoint=path, limit=Limit(nodes=0))
    assert (solution.value, solution.nodes) == (1, nodes)
    flags = ["--checkpoint", path, "--export", str(export), "--nodes", "0"]
    assert main(["prove", record.PROVEN, *flags]) == main(["verify", str(export)]) == 0
    assert "\t1\t1\tinner" in export.read_text().splitlines()[2]


def test_an_unfinished_checkpoint_keeps_its_work_and_goes_on(folder, tmp_path):
    path, export = shutil.copy(folder / "unfinished.db", tmp_path), tmp_path / "proof.tsv"
    nodes, state = totals_of(path), parse(record.UNFINISHED)
    flags = ["--checkpoint", path, "--export", str(export), "--nodes", "0"]
    assert main(["prove", record.UNFINISHED, *flags]) == 0
    ours, theirs = (file.read_text().splitlines() for file in (export, folder / "unfinished.tsv"))
    assert ours[:3] == theirs[:3] and sorted(ours) == sorted(theirs)
    assert Solver().prove(state, checkpoint=path, limit=Limit(nodes=1000)).nodes > nodes > 0
    assert main(["prove", record.UNFINISHED, *flags]) == 0  # now it has rows of both formats
    leaves = {line for line in theirs if line.endswith("leaf")}
    assert leaves <= set(export.read_text().splitlines())


@pytest.mark.parametrize("command", ["verify", "prove"])
def test_a_proof_file_is_read(folder, command, capsys):
    known = [record.PROVEN, "--nodes", "0", "--from"] if command == "prove" else []
    assert main([command, *known, str(folder / "proof.tsv.gz"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bounds"] == [1, 1]


@pytest.mark.parametrize("game", GAMES, ids=lambda _: "")
def test_game_files_and_the_bytes_of_states_and_batches_open(game):
    states = [*map(parse, game["positions"])]
    start, moves = quartofour.read_game(game["file"])
    assert [*accumulate(moves, type(start).play, initial=start)] == states
    assert [type(start).from_bytes(bytes.fromhex(stored)) for stored in game["states"]] == states
    assert [*quartofour.Batch.from_bytes(bytes.fromhex(game["batch"]), type(start))] == states


def test_a_tournaments_game_file_opens():
    start, moves = quartofour.read_game((ROOT / "tests/release/0.3.0/0001.txt").read_text())
    assert quartofour.replay(start, moves)[-1].is_over
