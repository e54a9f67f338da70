"""The command line of the benchmarks, at sizes that take moments. No time is asserted."""

import json
import os
import shlex
import shutil
import sys

import pytest

from benchmarks import headline, sets
from benchmarks.__main__ import main
from benchmarks.harness import COMMANDS

from .helpers import ROOT

needs_baselines = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("c++"), reason="the baselines need POSIX and a compiler"
)


def peer(code):
    return shlex.join([sys.executable, "-uc", f"import sys\nfor line in sys.stdin: {code}"])


@pytest.fixture
def short_sets(monkeypatch):
    """Every set is cut to its first three positions."""

    def load(name, whole=sets.load):
        positions = whole(name)
        return positions._replace(expected=dict(list(positions.expected.items())[:3]))

    monkeypatch.setattr(sets, "load", load)


def status_of(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(arguments))
    return stop.value.code


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_each_subcommand_has_help(name, capsys):
    summary = " ".join(COMMANDS[name][0].__doc__.splitlines()[0].split())
    for arguments in (["--help"], [name, "--help"]):
        assert status_of(*arguments) == 0
        assert summary in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("run quarto-99", "no set is named"),
        ("run --peer other", "names of sets"),
        ("run quarto-8 --call review --threads 2", "cannot go with"),
        ("run quarto-8 --no-baseline --peer ./no-such-program", "cannot start"),
        ("compare --only chess", "no variant matches"),
        ("--peer other run", "must come before"),
    ],
)
def test_a_mistake_is_explained(arguments, reason, capsys):
    assert status_of(*arguments.split()) == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["--distance", "--call analyse", "--call review"])
def test_run_checks_each_program(flags, short_sets, capsys):
    arguments = ["run", "--json", "four7-10", "--no-baseline", *flags.split()]
    assert main([*arguments, "--release", sys.executable]) == 0
    rows = [row for row in map(json.loads, capsys.readouterr().out.splitlines()) if "set" in row]
    assert {(row["positions"], row["wrong"]) for row in rows} == {(3, 0)}
    assert rows[-1]["program"] == "release" and rows[-1]["nodes"] == rows[0]["nodes"] > 0


def test_a_wrong_answer_fails_a_run(short_sets, capsys):
    assert main(["run", "quarto-8", "--no-baseline", "--peer", peer("print(7, 1, 1)")]) == 1
    assert "(3 WRONG)" in capsys.readouterr().out


@needs_baselines
def test_the_headline_has_a_row_for_the_baseline_and_the_peer(short_sets, monkeypatch, capsys):
    monkeypatch.setattr(headline, "SETS", {"quarto-8": "late Quarto"})
    monkeypatch.setattr(headline, "PEER_SET", "quarto-8")
    monkeypatch.setattr(headline, "rate", lambda work, seconds: work())
    monkeypatch.chdir(ROOT)
    assert main(["--peer", shlex.join([sys.executable, "-m", "benchmarks", "serve"])]) == 0
    text = capsys.readouterr().out
    assert headline.processor_name() in text and "self-play" in text
    first, second = (line for line in text.splitlines() if line.startswith("late Quarto"))
    assert "C++ baseline" in first and "indjev99" in second


def test_levels_plays_the_games_that_were_asked_for(capsys):
    assert main(["levels", "four size=4", "--games", "4", "--nodes", "100", "--levels", "2"]) == 0
    title, _, results = capsys.readouterr().out.partition("(")
    assert "level 2 against level 1" in title
    assert sum(int(letter) for letter in results if letter.isdigit()) == 4


def test_first_pieces_estimates_each_shape(capsys):
    assert main(["first_pieces", "--nodes", "10"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 7 and sum("proven to win" in line for line in lines) == 1
