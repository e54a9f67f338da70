"""Agents, outside engines and tournaments."""

import json
import os
import pickle
import runpy
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from threading import Event

import pytest

from quartofour import (
    AgentError,
    ExternalPlayer,
    Four,
    Limit,
    Player,
    Quarto,
    QuartoMove,
    RandomPlayer,
    Solver,
    ask,
    parse,
    read_game,
    replay,
    tournament,
)

from . import twin
from .helpers import COMMAND, ENDLESS, ROOT, SMALL_FOUR, WON_QUARTO, run
from .proofs import on_posix, write_rows

OURS, SMALLEST = [*COMMAND, "engine"], [sys.executable, ROOT / "examples" / "smallest_engine.py"]
WIN_AT_D1, LATE = parse("012./..../..../.... 3"), parse("0..1/7d.c/94../683f a")
FAULTY_ENGINE = """
import os, subprocess, sys, time
for line in sys.stdin:
    print({"ugi": "ugiok", "isready": "readyok"}.get(line.strip(), ""), flush=True)
    if line.startswith("go"):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
        print(os.getpid(), child.pid, file=open(sys.argv[1], "w"), flush=True)
        exec(sys.argv[2])
        sys.stdout.flush()
"""
CLASS = """
import os, sys, time
open(__file__ + f".{os.getpid()}.pid", "w").close()
def first(state): return state.legal_moves()[0]
class Talker:
    def choose(self, state):
        print("bestmove a1:0", sys.stdin.read()); os.write(1, b"\\xff" * 100000)
        return state.action(first(state))
def crash(state): raise KeyError("\\x1b[2J")
def hang(state): open("hanging", "w").close(); time.sleep(300)
def leave(state): os._exit(3)
def cheat(state): return "c1:0"
"""


def is_gone(pid):
    for _ in range(200):
        status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if status.strip()[:1] in (b"", b"Z"):
            return True
        time.sleep(0.05)
    return False


def seconds_for(fault):
    """Only an agent that never answers may run out of time, however slow the machine is."""
    return 2 if fault == "no bestmove" else 120


def first_move(state):
    return state.legal_moves()[0]


@pytest.mark.parametrize("answer", ["d1", "d1:4", "D1:4", QuartoMove(cell=3, give=4), 3 * 18 + 4])
def test_an_agent_may_give_a_piece_with_its_win(answer):
    assert ask(lambda _: answer, WIN_AT_D1) == WIN_AT_D1.move("d1")


@pytest.mark.parametrize("answer", ["d2", "a1:4", "d2:0", "x", None, -1, 2.5, True, (3, 4), ""])
def test_any_other_answer_is_the_agents_error(answer):
    with pytest.raises(AgentError):
        ask(lambda _: answer, WIN_AT_D1)


def test_random_takes_a_cell_and_then_a_piece():
    player = RandomPlayer(seed=1)
    cells = Counter(player.choose(WIN_AT_D1).cell for _ in range(1300))
    assert len(cells) == 13 and 60 < min(cells.values()) <= max(cells.values()) < 140
    calling = parse("012./..../..../.... 3 calls")
    assert {str(m) for _ in range(200) if (m := player.choose(calling)).cell == 3} == {"d1!"}
    assert player.choose(Four()) in Four().legal_moves()


def test_an_outside_engine_plays_both_games():
    with ExternalPlayer(OURS, limit=Limit(nodes=10**6)) as player:
        assert str(player.choose(parse(WON_QUARTO))) == "b1:f"
        for state in Four(), parse(ENDLESS), Quarto(), parse("quarto torus calls"):
            assert player.choose(state) in state.legal_moves()
    with pytest.raises(ValueError, match="closed"):
        player.choose(Quarto())


def test_a_stop_reaches_an_outside_engine():
    (stop := Event()).set()
    with ExternalPlayer(OURS, limit=Limit(stop=stop)) as player:
        assert player.choose(parse(ENDLESS)) in parse(ENDLESS).legal_moves()


@on_posix
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("time.sleep(300)", "no bestmove"),
        ("while True: print('info', 'x' * 9999)", "no bestmove"),
        ("sys.exit('out of ideas')", "status 1: out of ideas"),
        ("print('bestmove a1:0')", "a1:0 is illegal"),
        ("print('bestmove pass')", "'pass'"),
        ("print('bestmove')", "no move"),
        ("print('info string error: lost\\nbestmove none')", "lost"),
    ],
)
def test_a_faulty_engine_is_ended_with_all_that_it_started(fault, message, tmp_path):
    command = [sys.executable, "-c", FAULTY_ENGINE, tmp_path / "pids", fault]
    with pytest.raises(AgentError, match=message):
        ExternalPlayer(command, limit=Limit(seconds=seconds_for(message))).choose(WIN_AT_D1)
    assert all(map(is_gone, (tmp_path / "pids").read_text().split()))


def test_a_program_that_never_starts_is_given_up(tmp_path):
    with pytest.raises(AgentError, match="cannot start"):
        ExternalPlayer([tmp_path / "missing"]).choose(Quarto())
    with pytest.raises(TypeError, match="list of words"):
        ExternalPlayer("quartofour engine")
    log = tmp_path / "starts"
    player = ExternalPlayer([sys.executable, "-c", f"open({str(log)!r}, 'a').write('x')"])
    for _ in range(6):
        with pytest.raises(AgentError, match="exited with status 0"):
            player.choose(Quarto())
    assert log.read_text() == "xxx"


def test_an_engine_checks_the_leaves_of_a_proof(tmp_path):
    true, false = (write_rows(tmp_path / f"{v}.tsv", (WON_QUARTO, v, v)) for v in (1, 0))
    with ExternalPlayer(OURS, limit=None) as engine:
        assert Solver(threads=2).verify(true, engine=engine).proven
        assert "its value is 1" in Solver().verify(false, engine=engine).fault
    # The engine's book knows this one, and must not be asked.
    with ExternalPlayer(OURS, limit=Limit(nodes=100)) as engine:
        report = Solver().verify(write_rows(tmp_path / "a.tsv", ("quarto", 0, 0)), engine=engine)
    assert (report.holds, report.proven, report.leaves_solved) == (True, False, 0)
    assert run("verify", false, "--engine", shlex.join(OURS)).returncode == 1
    result = run("verify", true, "--engine", shlex.join(map(str, SMALLEST)))
    assert result.returncode == 2 and "no 'info string value'" in result.stderr


@pytest.mark.parametrize("threads", [1, 3])
def test_the_table_agrees_with_the_twin(threads):
    agents = {"first": first_move, "random": "random", "best": Player(limit=None)}
    result = tournament(LATE, agents, games=8, threads=threads)
    counts = {name: Counter() for name in agents}
    for game in result.games:
        position = twin.parse(game.start.notation())
        for move in map(str, game.moves):
            values = {m: -twin.solve(position.play(m))[0] for m in position.legal_moves()}
            own = counts[game.players[position.player]]
            own["choices"] += len({*values.values()}) > 1
            own["mistakes"] += values[move] < max(values.values())
            position = position.play(move)
        assert position.is_over and game.winner == dict(enumerate(game.players)).get(
            position.winner
        )
        for name in game.players:
            counts[name][{None: "draws", name: "wins"}.get(game.winner, "losses")] += 1
    for name, line in result.standings.items():
        expected = counts[name]
        assert {key: getattr(line, key) for key in expected} == expected
        assert (line.score, line.unjudged) == (expected["wins"] + expected["draws"] / 2, 0)
        drops = [move.before - move.after for move in result.mistakes(name)]
        assert drops == sorted(drops, reverse=True) and len(drops) == line.mistakes
    assert counts["best"]["mistakes"] == 0 < counts["first"]["mistakes"]
    assert [line.split()[0] for line in str(result).splitlines()] == ["agent", *result.standings]
    assert json.loads(json.dumps(result.to_dict()))["standings"]["best"]["mistakes"] == 0


def test_each_opening_is_played_from_both_sides_and_repeats_with_a_seed():
    def schedule(seed):
        agents = {"a": 1, "b": 2, "c": "random"}
        result = tournament(Quarto(), agents, games=4, openings=9, seed=seed)
        return [(game.start, game.players) for game in result.games]

    games = schedule(1)
    assert games == schedule(1) != schedule(2) and len({start for start, _ in games}) == 2
    assert games[1::2] == [(start, players[::-1]) for start, players in games[::2]]


def test_an_agent_that_fails_loses_that_game_and_no_more():
    calls = iter([lambda: 1 / 0, sys.exit, lambda: "a1"])

    def shaky(state):
        return next(calls, lambda: first_move(state))()

    result = tournament(LATE, {"shaky": shaky, "first": first_move}, games=6)
    reasons = [game.forfeit for game in result.games]
    assert "ZeroDivisionError" in reasons[0] and "SystemExit" in reasons[1] and "a1" in reasons[2]
    assert reasons[3:] == [None] * 3 and {game.winner for game in result.games[:3]} == {"first"}
    assert (result.standings["shaky"].forfeits, result.standings["first"].forfeits) == (3, 0)


def test_what_is_unproven_is_no_mistake():
    result = tournament(Four(), {"a": "random", "b": 1}, limit=Limit(nodes=300))
    for name, line in result.standings.items():
        assert line.unjudged > 5 and all(move.before == 1 for move in result.mistakes(name))


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_leaves_the_finished_games_with_progress(threads):
    seen = []

    def progress(result):
        seen.append(result)
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tournament(LATE, {"a": 1, "b": 2}, games=9999, progress=progress, threads=threads)
    assert 3 <= len(seen[0].games) < seen[0].planned == 9999


@pytest.mark.parametrize(
    ("agents", "options", "error"),
    [
        ({"a": 1}, {}, ValueError),
        ([1, 2], {}, TypeError),
        ({"a": 1, "b": Player}, {}, TypeError),
        ({"a": 1, "b": 6}, {}, ValueError),
        ({"a": 1, "b": 2}, {"games": 0}, ValueError),
        ({"a": 1, "b": 2}, {"openings": 17}, ValueError),
    ],
)
def test_bad_arguments(agents, options, error):
    with pytest.raises(error):
        tournament(Quarto(), agents, **options)


def class_in(folder):
    (folder / "my class.py").write_text(CLASS)
    (folder / "broken.py").write_text("def (")
    return lambda: [path.suffixes[-2][1:] for path in folder.glob("*.pid")]


@on_posix
def test_the_command_survives_a_class_of_bad_agents(tmp_path):
    pids = class_in(tmp_path)
    reasons = {
        **{"my class.py:crash": "KeyError in my class.py, line", "my class.py:hang": "no bestmove"},
        **{"my class.py:leave": "status 3", "my class.py:cheat": "illegal"},
        **{"my class.py:absent": "has no absent", "broken.py:agent": "SyntaxError"},
    }
    for word, reason in reasons.items():
        arguments = [WON_QUARTO, word, "level:2", "--games", 1, "--seconds", seconds_for(reason)]
        printed = json.loads(run("tournament", *arguments, "--json", cwd=tmp_path).stdout)
        assert reason in printed["games"][0]["forfeit"]
        assert [line["forfeits"] for line in printed["standings"].values()] == [0, 1]
    assert len(pids()) == 5 and all(map(is_gone, pids()))


def test_the_command_prints_the_table_and_keeps_the_games(tmp_path):
    class_in(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "0001.txt").write_text("mine")
    words = ["my class.py:Talker", "random", "random", shlex.join(map(str, SMALLEST))]
    options = ["--openings", 8, "--seed", 1, "--out", "out", "--seconds", 30]
    result = run("tournament", "quarto", *words, *options, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "") and "forfeited" not in result.stdout
    assert "random (2)" in result.stdout and "is better: quartofour web '" in result.stdout
    mine, *games = (path.read_text() for path in sorted((tmp_path / "out").iterdir()))
    assert (
        mine == "mine" and [replay(*read_game(game))[-1].is_over for game in games] == [True] * 12
    )


@on_posix
@pytest.mark.parametrize(
    ("ending", "threads"), [("SIGINT", "2"), ("SIGTERM", "2"), ("SIGTERM", "1"), ("SIGKILL", "2")]
)
def test_an_ended_command_keeps_its_games_and_leaves_no_process(ending, threads, tmp_path):
    pids = class_in(tmp_path)
    words = ["my class.py:first", "random", "my class.py:hang"]
    options = ["--seconds", "200", "--out", "out", "--json", "--threads", threads]
    command = [*COMMAND, "tournament", SMALL_FOUR, *words, *options]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        while not (tmp_path / "hanging").exists() or len([*tmp_path.glob("out/*.txt")]) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, ending))
        printed = process.communicate(timeout=60)[0]
    assert ending == "SIGKILL" or len(json.loads(printed)["games"]) == 2
    assert all(map(is_gone, pids()))


def test_a_file_may_belong_to_a_package_and_start_workers(tmp_path):
    (package := tmp_path / "team").mkdir()
    (package / "__init__.py").write_text("FIRST = 0")
    (package / "agent.py").write_text(
        "import multiprocessing\nfrom . import FIRST\n"
        "def index(): return FIRST\n"
        "def choose(state):\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        return state.legal_moves()[pool.apply(index)]\n"
    )
    with ExternalPlayer([*OURS, f"--agent={package}/agent.py:choose"], limit=None) as player:
        assert player.choose(LATE) == first_move(LATE)
        with pickle.loads(pickle.dumps(player)) as copy:
            assert copy.choose(LATE) == player.choose(LATE)


@on_posix
@pytest.mark.parametrize(("most_files", "status"), [(320, 0), (24, 2)])
def test_many_threads_share_the_processes_and_a_shortage_is_no_forfeit(most_files, status):
    replies = "ugi) echo ugiok;; isready) echo readyok;; go) echo bestmove d1;; quit) exit;;"
    engine = shlex.join(["sh", "-c", f"while read a b; do case $a in {replies} esac; done"])
    arguments = [WIN_AT_D1.notation(), *[engine] * 15, "--threads", "8", "--seconds", "60"]
    script = f"ulimit -n {most_files}; {shlex.join([*COMMAND, 'tournament', *arguments])}"
    result = subprocess.run(script, shell=True, capture_output=True, text=True)
    assert result.returncode == status and "forfeited" not in result.stdout
    assert ("Too many open files" in result.stderr) == bool(status)


@pytest.mark.parametrize(
    "word", ["missing.py", "level:9", "missing.py:agent", "no-such-program", "'open", ""]
)
def test_a_word_that_names_no_agent_is_refused_before_any_game(word):
    result = run("tournament", "quarto", "random", word)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_the_example(capsys):
    runpy.run_path(os.fspath(ROOT / "examples" / "hold_tournament.py"))["main"](2)
    assert {"careful", "random"} < {*capsys.readouterr().out.split()}
