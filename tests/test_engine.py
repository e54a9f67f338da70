"""`quartofour engine`, as a match runner drives it."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from quartofour import Limit, Solver, divide, parse, replay
from quartofour._cli.engine import limit_of_go

from . import twin
from .helpers import COMMAND, ENDLESS, LOST_QUARTO, ROOT, WON_QUARTO, run

ERROR = "info string error: "
# An engine that waits for a distance, however slow the machine is.
PATIENT = """
from quartofour._cli import engine, main
engine.SECONDS_FOR_A_DISTANCE = 300
raise SystemExit(main())
"""


def answers(*requests, arguments=(), **options):
    stdin = "".join(f"{request}\n" for request in requests)
    result = run("engine", *arguments, stdin=stdin, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@contextmanager
def running_engine():
    """A function that sends a request, and gives the lines up to one with this beginning."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "engine"], **pipes) as process:

        def ask(request, ending):
            print(request, file=process.stdin, flush=True)
            lines = [process.stdout.readline()]
            while lines[-1] and not lines[-1].startswith(ending):
                lines.append(process.stdout.readline())
            return [line.strip() for line in lines]

        try:
            yield ask, process
        finally:
            process.kill()


def test_the_greeting_lists_the_options():
    requests = ("\ufeffugi\r", "", "  isready ", "uginewgame", "quit", "ugi")
    *lines, ugiok, readyok = answers(*requests, encoding="utf-8")
    options = {line.split()[2] for line in lines if line.startswith("option name")}
    assert (options, ugiok, readyok) == (
        {"hash", "threads", "ownbook", "level"},
        "ugiok",
        "readyok",
    )


@pytest.mark.parametrize("go", ["go", "go movetime 60000", "go nodes 50000000", "go depth 12"])
@pytest.mark.parametrize("text", [WON_QUARTO, LOST_QUARTO, "four size=4"])
def test_a_proven_search_gives_the_value_the_mate_and_its_line(text, go):
    expected = Solver().solve(parse(text))
    command = [sys.executable, "-c", PATIENT]
    *_, info, value, best = answers(f"position fen {text}", go, "quit", command=command)
    mate, line = re.fullmatch(r"info nodes \d+ time \d+ score mate (\S+) pv (.*)", info).groups()
    assert int(mate) == expected.value * len(expected.pv[::2])
    assert (value, best) == (f"info string value {expected.value}", f"bestmove {line.split()[0]}")
    assert replay(parse(text), line)[expected.distance].is_over


def test_the_other_scores():
    lines = answers(
        "go", "position fen four-beginner", "go nodes 10", "position fen four", "go depth 1"
    )
    searches = "\n".join(lines).split("bestmove")[:-1]  # a slow one also reports its progress
    draw, win, guess = (int(re.findall(r"score cp (\S+)", text)[-1]) for text in searches)
    assert (draw, win) == (0, 10_000) and 0 < abs(guess) < 1000
    assert [line[-1] for line in lines if line.startswith("info string value")] == ["0", "1"]


def test_queries_follow_the_moves():
    queries = ("query gameover", "query p1turn", "query result")
    lines = answers(
        *queries,
        *("position startpos moves :0 a1:1 b1:2 c1:3 d1", *queries, "go"),
        arguments=["quarto squares"],
    )
    words = [line.split()[1] for line in lines]
    assert words == ["false", "true", "none", "true", "false", "p1win", "none"]


def test_perft_divides():
    *lines, total = answers(f"position fen {ENDLESS}", "go perft 2")
    counts = divide(parse(ENDLESS), 2)
    assert lines == [f"{move}: {count}" for move, count in counts.items()]
    assert total == f"nodes {sum(counts.values())}"


def test_the_table_of_perft_counts():
    page = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.*)` \|((?: [\d,]+ \|){4})$", page, re.MULTILINE)
    assert len(rows) >= 6
    for text, cells in rows:
        counts = [int(cell.replace(",", "")) for cell in cells.split("|")[:-1]]
        state = parse(text)
        assert counts == [sum(divide(state, depth).values()) for depth in (1, 2, 3, 4)]
        assert counts[1] == twin.perft(twin.parse(state.notation()), 2)


def test_each_wrong_request_gets_one_complaint_and_the_answer_that_a_runner_waits_for():
    wrong = {
        "": ["hello \x1b[2J", "setoption", "setoption name hash", "setoption name hash value 0"],
        "bestmove": [
            *("go nodes", "go nodes x", "go nodes -1", "go p2time 5", "go perft", "go perft x"),
            "go searchmoves a1:1",
        ],
        "response": ["query", "query weather"],
    }
    wrong[""] += ["setoption name colour value 1", "setoption name level value 6"]
    wrong[""] += ["setoption name ownbook value maybe"]
    requests = [(request, ending) for ending in wrong for request in wrong[ending]]
    *lines, turn = answers(*(request for request, _ in requests), "query p1turn")
    said = [line for line in lines if line.startswith((ERROR, "bestmove", "response"))]
    expected = [word for _, ending in requests for word in ("info", ending) if word]
    assert [line.split()[0] for line in said] == expected and all(map(str.isprintable, said))
    assert turn == "response true"


@pytest.mark.parametrize(
    ("bad", "turn", "result"),
    [
        ("", "true", "none"),
        ("fen 00../..../..../.... 1", "true", "none"),
        ("startpos moves none", "true", "p2win"),
        ("startpos moves :1 :2", "false", "p1win"),
    ],
)
def test_a_bad_position_is_a_game_that_is_over(bad, turn, result):
    queries = ("query gameover", "query p1turn", "query result")
    error, none, *rest = answers(f"position {bad}", "go", *queries, "position startpos", "go")
    assert error.startswith(ERROR) and none == "bestmove none" != rest[-1]
    assert rest[:3] == [f"response {word}" for word in ("true", turn, result)]


def test_unknown_words_are_skipped_and_a_last_move_may_give_a_piece():
    *_, best, over = answers(
        *(f"position fen {WON_QUARTO}", "go ponder foo nodes 9999999 bar"),
        *("position fen 012./..../..../.... 3 moves d1:4", "query result"),
    )
    assert (best, over) == ("bestmove b1:f", "response p1win")


@pytest.mark.parametrize(
    ("moves", "best"),
    [("b1:7", "b1:7"), ("b1:7 b1:f", "b1:f"), ("b1:0 x b1:7 nodes 9999999", "b1:7")],
)
def test_searchmoves_is_obeyed(moves, best):
    assert (
        answers(f"position fen {WON_QUARTO}", f"go searchmoves {moves}")[-1] == f"bestmove {best}"
    )


def test_the_book_is_loaded_before_readyok():
    script = """
from quartofour._cli import engine, main
from quartofour._four import book
say = engine.Requests.say
engine.Requests.say = lambda self, line: say(self, f"{line} {book.rows_of.cache_info().currsize}")
raise SystemExit(main())"""
    command = [sys.executable, "-c", script]
    assert answers("isready", arguments=["four-beginner"], command=command) == ["readyok 1"]


def test_options_take_effect_in_any_letter_case():
    options = ("setoption name Hash value 4", "setoption name THREADS value 2")
    no_book = answers(*options, "setoption name OwnBook value False", "go nodes 1000")
    level = answers(
        "setoption name Level value 2", f"position fen {WON_QUARTO}", "go nodes 9999999"
    )
    for lines in no_book, level:
        assert [line.split()[:2] for line in lines[:-1]] == [["info", "nodes"]]


@pytest.mark.parametrize("go", ["go", "go infinite", "go movetime 600000", "go perft 9"])
def test_isready_stop_and_quit_are_heard_during_a_search(go):
    ending = ERROR if "perft" in go else "bestmove"
    with running_engine() as (ask, process):
        lines = ask(f"position fen {ENDLESS}\n{go}\nquery p1turn\nisready", "readyok")
        assert all(line.startswith("info nodes") for line in lines[:-1])
        assert ask("stop", "response")[-2].startswith(ending)
        assert ask(f"{go}\nquit", ending)[-1].startswith(ending) and process.wait(60) == 0


def test_go_infinite_waits_for_stop_even_with_a_proof():
    with running_engine() as (ask, process):
        ask(f"position fen {WON_QUARTO}\ngo infinite", "info string value 1")
        assert ask("isready", "readyok") == ["readyok"]
        assert ask("stop", "bestmove") == ["bestmove b1:f"]
        ask(f"position fen {ENDLESS}\ngo infinite\nisready", "readyok")
        process.stdin.close()
        assert process.wait(60) == 0


def test_a_move_takes_a_part_of_the_movers_clock():
    def seconds(text, player):
        return limit_of_go(text.split(), player, None).seconds

    assert (
        0 < seconds("p1time 60000 p2time 600", 1) < 0.3 < seconds("p1time 60000 p2time 600", 0) < 30
    )
    assert seconds("p1time 100 p2time 100 p1inc 5000 p2inc 5000", 0) < 0.1
    assert seconds("p1time -5 p2time 100", 0) == 0
    assert limit_of_go(["depth", "2", "nodes", "99999"], 0, None) == Limit(nodes=16_000)
