"""Grades that are fair and repeat, and lists that read back."""

import csv
import io
import json
import os
import pickle
import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest

from quartofour import (
    AgentError,
    Batch,
    ExternalPlayer,
    Limit,
    Player,
    Puzzle,
    Quarto,
    RandomPlayer,
    Solver,
    Tournament,
    TournamentGame,
    parse,
    puzzles,
    random_positions,
    read_positions,
    tournament,
)
from quartofour._cli import agents as named_agents, main
from quartofour._playing import external

from .helpers import ROOT, WON_QUARTO, run
from .proofs import on_posix, write_rows

LATE = parse("0..1/7d.c/94../683f a")
FIRST_MOVE = "def agent(state): return state.legal_moves()[0]\n"


def first_move(state):
    return state.legal_moves()[0]


def last_move(state):
    return state.legal_moves()[-1]


def table_of(*arguments, cwd=None):
    result = run("tournament", *arguments, "--json", "--seconds", 60, cwd=cwd)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_an_agent_that_cannot_start_scores_nothing(tmp_path):
    for name, text in {"broken": "def (", "empty": "", "fine": FIRST_MOVE}.items():
        (tmp_path / f"{name}.py").write_text(text)
    standings = table_of(LATE.notation(), "broken.py", "empty.py", "fine.py", cwd=tmp_path)[
        "standings"
    ]
    figures = {
        name: (line["score"], line["forfeits"], line["draws"]) for name, line in standings.items()
    }
    assert figures == {"fine.py": (4, 0, 0), "broken.py": (0, 4, 0), "empty.py": (0, 4, 0)}


def test_a_seed_repeats_the_games_of_our_own_agents_on_any_threads(capsys):
    def by_command(threads):
        words = ["random", "level:2", "level:3", "--games", "4", "--openings", "6", "--seed", "1"]
        main(["tournament", "quarto", *words, "--threads", threads, "--seconds", "60", "--json"])
        return json.loads(capsys.readouterr().out)["games"]

    def in_python(threads, seed=1):
        agents = {"a": "random", "b": 1, "c": np.int64(2)}
        return tournament(LATE, agents, games=6, seed=seed, threads=threads).to_dict()["games"]

    assert by_command("1") == by_command("1") == by_command("3")
    assert in_python(1) == in_python(3) != in_python(1, seed=2)


def test_repeated_games_are_no_evidence():
    agents = {"first": first_move, "last": last_move}
    few, many = (tournament(LATE, agents, games=games) for games in (2, 100))
    assert many.standings["first"].error == few.standings["first"].error > 0.25
    assert many.distinct_games == many.standings["last"].distinct_games == 2
    assert "distinct" in str(many)


def test_an_openings_two_games_are_one_sample():
    def error(winners):
        starts = random_positions(Quarto(), 6, len(winners), seed=1)
        games = [
            TournamentGame(start, (), players, winner)
            for start, pair in zip(starts, winners, strict=True)
            for players, winner in zip([("a", "b"), ("b", "a")], pair, strict=True)
        ]
        return Tournament(("a", "b"), len(games), games).standings["a"].error

    # Both have half of the points. In the first, the opening decides, and the agents are alike.
    assert error(["ab"] * 48) == pytest.approx(0.0143, abs=1e-4)
    assert error(["aa", "bb"] * 24) == pytest.approx(0.0714, abs=1e-4)


def test_no_opening_leaves_a_win_at_once():
    def resign(_):
        raise RuntimeError

    games = tournament(Quarto(), {"a": resign, "b": resign}, games=400, openings=6, seed=1).games
    children = Batch([game.start for game in games]).children()[0]
    assert len({game.start for game in games}) == 200 and not children.is_over.any()


def test_a_forfeit_counts_against_the_rate():
    result = tournament(LATE, {"crashes": lambda _: 1 / 0, "first": first_move}, games=4)
    assert result.standings["crashes"].rate == 1 and "100.0%" in str(result)


def test_the_grace_is_a_quarter_of_a_second_and_the_slowest_move_is_shown(monkeypatch):
    """By a made-up clock, which the program's answers do not move."""
    silent = "for line in open(0): print(dict(ugi='ugiok', isready='readyok').get(line.strip()))"
    with ExternalPlayer([sys.executable, "-uc", silent], limit=Limit(seconds=1)) as player:
        player.new_game()
        send, now = external.send, [1.0]
        monkeypatch.setattr(external, "monotonic", lambda: now[0])

        def send_and_wait(process, text):
            now[0] += 1.3 * text.startswith("go")
            send(process, text)

        monkeypatch.setattr(external, "send", send_and_wait)
        with pytest.raises(AgentError, match="no bestmove came in 1.30 s"):
            player.choose(LATE)
    games = [TournamentGame(LATE, (), ("a", "b"), "a", slowest=times) for times in [(1, 5), (3, 2)]]
    standings = Tournament(("a", "b"), 2, games).standings
    assert (standings["a"].slowest_move, standings["b"].slowest_move) == (3, 5)


COUNTS_GAMES = """
class agent:
    games = 0
    def new_game(self):
        self.games += 1
        print(self.games, file=open("games.txt", "a"))
    def choose(self, state):
        return state.legal_moves()[0]
"""


def test_each_game_is_announced(tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text(COUNTS_GAMES)
    table_of(LATE.notation(), "a.py", "random", "--games", 3, "--threads", 1, cwd=tmp_path)
    monkeypatch.chdir(tmp_path)
    tournament(LATE, {"a": runpy.run_path("a.py")["agent"](), "b": 1}, games=2)
    assert (tmp_path / "games.txt").read_text().split() == ["1", "2", "3", "1", "2"]


def test_a_new_game_has_the_time_of_a_start():
    slow = """
import time
for line in open(0):
    time.sleep(0.5 * (line == "uginewgame\\n"))
    print(dict(ugi="ugiok", isready="readyok").get(line.strip()))"""
    with ExternalPlayer([sys.executable, "-uc", slow], limit=Limit(seconds=0)) as player:
        player.new_game()
        [program] = player._programs.values()
        program._is_in_new_game = False
        player.new_game()
        assert list(player._programs.values()) == [program]


def test_fixed_opponents_play_only_the_agents():
    result = tournament(LATE, {"mine": first_move}, against={"random": "random", "two": 2})
    assert [sorted(game.players)[0] for game in result.games] == ["mine"] * 4
    with pytest.raises(ValueError, match="both an agent and an opponent"):
        tournament(LATE, {"a": 1}, against={"a": 2})


def test_names_opponents_and_a_gradebook(tmp_path):
    (tmp_path / "agent.py").write_text(FIRST_MOVE)
    words = ["@Zoë=agent.py", "+1=level:2", "--against", "random", "--against", "boss=level:3"]
    printed = table_of(LATE.notation(), *words, "--csv", "grades.csv", cwd=tmp_path)
    assert len(printed["games"]) == 8
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["agent"]: row for row in csv.DictReader(file)}
    assert rows.keys() == {"'@Zoë", "'+1", "random", "boss"}
    assert float(rows["boss"]["score"]) == printed["standings"]["boss"]["score"]


def test_a_notebook_shows_the_table_with_names_as_text():
    html = tournament(LATE, {"<b>": 1, "b": 2})._repr_html_()
    assert html.count("<tr>") == 3 and "&lt;b&gt;" in html and "<th>rate</th>" in html


@on_posix
def test_games_are_never_written_through_a_link(tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "0001.txt").symlink_to(tmp_path / "elsewhere.txt")
    assert main(["tournament", LATE.notation(), "random", "level:1", "--out", str(out)]) == 0
    assert os.listdir(tmp_path) == ["out"] and len(os.listdir(out)) == 3


@on_posix
def test_a_script_is_an_engine_only_if_it_starts_itself_and_has_no_agent(tmp_path):
    for name, text in {"engine.py": "", "agent.py": FIRST_MOVE}.items():
        (tmp_path / name).write_text(f"#!/usr/bin/env python3\n{text}")
        (tmp_path / name).chmod(0o755)
    assert named_agents.file_and_name(str(tmp_path / "engine.py")) is None
    assert named_agents.file_and_name(str(tmp_path / "agent.py"))[1] == "agent"


def test_an_engine_that_cannot_start_itself_runs_in_our_python(tmp_path):
    (tmp_path / "x.py").write_text("from quartofour._cli import main; main(['engine'])")
    proof = write_rows(tmp_path / "a.tsv", (WON_QUARTO, 1, 1))
    assert main(["verify", proof, "--engine", str(tmp_path / "x.py")]) == 0


def test_the_example_wraps_both_kinds_of_agent(capsys):
    runpy.run_path(os.fspath(ROOT / "examples" / "course_agent.py"))["main"]()
    header, *rows = (
        line.replace(" ± ", "±").split() for line in capsys.readouterr().out.splitlines()
    )
    column = header.index("forfeits") - len(header)
    assert len(rows) == 3 and {row[column] for row in rows} == {"0"}


def listed(text):
    return list(read_positions(io.BytesIO(text.encode())))


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("game", ["quarto squares", "quarto calls", "four size=5"])
def test_what_puzzles_and_solve_print_reads_back(game, flags, tmp_path, capsys):
    assert main(["puzzles", game, "--win-in", "3", "--count", "6", "--seed", "1", *flags]) == 0
    (path := tmp_path / "list").write_text(capsys.readouterr().out)
    expected = [puzzle.state for puzzle in puzzles(parse(game), win_in=3, count=6, seed=1)]
    assert [entry.state for entry in read_positions(path)] == expected
    for limit in [], ["--nodes", "0"]:
        assert main(["solve", "--file", str(path), *limit, *flags]) == 0
        assert [entry.state for entry in listed(capsys.readouterr().out)] == expected


def test_a_misspelt_option_after_a_tab_is_still_an_error():
    good, bad = listed(f"{WON_QUARTO}\tsquares\n{WON_QUARTO}\tsqaures\n")
    assert good.state.squares and "sqaures" in bad.error


def test_a_pasted_csv_keeps_its_other_columns(tmp_path, capsys):
    text = '```csv\nid,Position,note,\n007,four size=3 shapes=1,2,a,\n8,quarto,"b, c",d\n```\n'
    (path := tmp_path / "a.csv").write_text(text)
    assert main(["solve", "--file", str(path), "--json"]) == 0
    columns = [json.loads(line)["columns"] for line in capsys.readouterr().out.splitlines()]
    assert columns == [{"id": "007", "note": "a"}, {"id": "8", "note": "b, c", "column 4": "d"}]
    line, state, error = entry = pickle.loads(pickle.dumps(listed(text)[0]))
    assert (line, state.size, error, entry.columns) == (3, 3, None, columns[0])
    assert listed("quarto")[0].columns == {}


def test_a_puzzle_names_every_move_that_ends_it():
    state = parse("2ec7/.50./.bd8/3.6f 4")
    puzzle = Puzzle(state, Solver().solve(state).pv)
    assert {*puzzle.to_dict()["last_moves"]} == {"d2", "a3"} and puzzle.line[
        -1
    ] in puzzle.last_moves


SEEDED = {
    "Player": lambda seed: Player(level=1, seed=seed).choose(Quarto().play(":0")),
    "RandomPlayer": lambda seed: RandomPlayer(seed=seed).choose(Quarto().play(":0")),
    "random_positions": lambda seed: next(random_positions(Quarto(), 5, 1, seed=seed)),
    "Batch.random": lambda seed: Batch.random(Quarto(), 5, 1, seed=seed),
    "puzzles": lambda seed: next(puzzles(Quarto(), win_in=1, count=1, seed=seed)),
    "tournament": lambda seed: tournament(LATE, {"a": 1, "b": 1}, seed=seed).games,
    "verify": lambda seed: Solver().verify(
        ROOT / "tests/release/0.3.0/proof.tsv.gz", sample=1, seed=seed
    ),
    "proof_size": lambda seed: replace(Solver().proof_size(LATE, seed=seed), core_seconds=0),
}


@pytest.mark.parametrize("name", SEEDED)
def test_one_rule_for_seeds(name):
    draw = SEEDED[name]
    assert draw(7) == draw(np.int64(7))
    assert draw(np.random.default_rng(1)) == draw(np.random.default_rng(1))
    for seed, error in ("a", TypeError), (1.5, TypeError), (True, TypeError), (-1, ValueError):
        with pytest.raises(error, match="seed"):
            draw(seed)
