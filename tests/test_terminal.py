"""`play`, `review` and `show`, and `analyse` as people see it."""

import io
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

from quartofour import Four, Limit, Player, ReviewedMove, Solution, Solver, parse, read_game
from quartofour._cli import main

from .helpers import COMMAND, ENDLESS, SMALL_FOUR, WON_QUARTO, run

THREAT = "012./..../..../.... 3"
QUICK = ["--nodes", "200000", "--seconds", "100", "--threads", "1", "--memory", "4M"]
TWO = "--two-players"


@pytest.fixture(autouse=True)
def terminal(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def output_of(capsys):
    def output_of(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out

    return output_of


@pytest.fixture
def play(monkeypatch, output_of):
    def play(arguments, *typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return output_of(
            "play", *QUICK, *([arguments] if isinstance(arguments, str) else arguments)
        )

    return play


def record_in(output):
    return read_game(output[output.index("# quartofour game") :])


def think_with(monkeypatch, move, estimate=None):
    def decide(_, state, **__):
        chosen = state.move(move)
        return Solution(state, None, (-1, 1), None, chosen, (chosen,), 0, 0, estimate)

    monkeypatch.setattr(Player, "decide", decide)


# play


def test_play_obeys_its_commands(play):
    output = play(WON_QUARTO, "undo", "help", "moves", "hint", "oops", "c1:0", "b1:f", "undo", "q")
    for expected in [
        *("no move of yours", "take back", "a1:0 a1:1", "Hint: b1:f (proven: a win in 9 for you)"),
        *("not a Quarto move", "c1 is occupied", "(proven: a loss"),
    ]:
        assert expected in output
    assert output.count("in hand: 2 slQf (short, light, square, solid)") == 2


@pytest.mark.parametrize(
    ("estimate", "words"), [(None, " (unproven)."), (0.4, ", about 70% to win (unproven).")]
)
def test_play_says_when_its_verdict_is_unproven(play, monkeypatch, estimate, words):
    think_with(monkeypatch, "R:a1", estimate)
    assert f"The solver plays R:a1{words}" in play(["four", "--second"])


@pytest.mark.parametrize(("move", "end"), [("d1!", "You win"), ("d1:4", "plays ! and wins")])
def test_play_with_calls(play, move, end):
    assert end in play(f"{THREAT} calls", move)


def test_a_winning_move_is_announced_and_its_line_shown(play):
    output = play([THREAT, "--second"])
    assert "plays d1 and wins" in output and "in 1" not in output
    assert "[0 slrf] [1 slrH] [2 slQf] [3 slQH]" in output
    assert "a1 b1 c1 d1, all short and light" in output
    assert output.endswith(f"# quartofour game 1\n{THREAT}\nd1\n")
    assert "Hint: d1 wins at once" in play(THREAT, "hint")


def test_a_move_that_shifts_the_labels_is_also_named_in_the_new_ones(play, monkeypatch):
    think_with(monkeypatch, "G:y0,z0,z1")
    output = play("four", "R:c3 d3")
    assert "plays G:y0,z0,z1" in output and "now on a1,b1,b2" in output
    assert " 1  .  . [g][g] .  ." in output and " 2  .  .  . [g] R  R" in output
    assert output.count("labels have moved") == 2 and "now on a1,b1." in output
    assert "labels have moved" not in play(["four", "--two-players"], "r B1 a1", "G:c1", "resign")


def test_resigning_leaves_the_game_and_prints_it(play):
    assert play(["quarto", "--two-players"], ":7", "resign", "b2:c").endswith("quarto\n:7\n")


def test_levels_and_seeds(play):
    def reply(level, seed):
        return record_in(
            play(["..../..../..../.... 0", "--second", "--level", level, "--seed", seed])
        )

    assert reply("2", "1") == reply("2", "1") != reply("2", "2")
    assert "proven" not in play([WON_QUARTO, "--second", "--level", "1"])
    assert "plays b1:f (proven: a win in 9 for it)" in play([WON_QUARTO, "--second"])


def test_two_players(play):
    output = play(["01../..../..../.... 2", TWO], "a4:3", "undo", "c1:3", "d1")
    assert re.findall(r"player (.)> ", output) == ["1", "0", "1", "0"]
    assert "Player 0 wins" in output and list(map(str, record_in(output)[1])) == ["c1:3", "d1"]


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("position", ["..../..../..../.... 0 squares torus calls", ENDLESS])
def test_text_fits_the_screen(play, monkeypatch, position, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    board, help_text, few, every, _ = play(position, "help", "moves", "moves all").split("move> ")
    assert all(len(line) < columns for line in (help_text + few + every).splitlines())
    assert columns < 80 or len((board + few).splitlines()) - 3 <= 24
    assert every.split()[2:-1] == list(map(str, parse(position).legal_moves()))


def test_moves_can_be_narrowed(play):
    assert "\nY:z1,z2\n" in play(ENDLESS, "moves y 2 z1 z2")
    assert "\nb2:7\n" in play("..../..../..../.... 0", "moves b2:sDQH")
    assert "No legal move" in play(ENDLESS, "moves B")


def test_estimates_reach_the_terminal(play, output_of):
    flags, estimate = ["--nodes", "3000"], r"about \d+% to win \(unproven\)"
    assert len(re.findall(estimate, play([ENDLESS, "--second", *flags], "hint"))) == 2
    assert re.search(estimate, output_of("analyse", ENDLESS, *flags).splitlines()[0])
    assert re.search(estimate, output_of("review", ENDLESS, "Y:z1,z2", *flags))


def test_a_board_that_has_scrolled_away_is_drawn_again(play, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert play(ENDLESS, "moves").count("player 0 has left") == 1
    assert play(ENDLESS, "moves all").count("player 0 has left") == 2


def test_the_rules_in_play_are_shown(play):
    output = " ".join(play("quarto torus attributes=height,fill", "help").split())
    assert "rules: torus, only height or fill" in output
    assert "share their height or fill" in output and "edges join" in output
    assert "5 by 5" in " ".join(play("four size=5", "help").split())


def test_a_saved_game_goes_on_and_is_reviewed(play, output_of, tmp_path):
    play([WON_QUARTO, TWO], "b1:f", 'save "My Game.txt"')
    play(["--file", "My Game.txt", TWO], "a1:0", "save")
    assert os.listdir() == ["My Game.txt"]
    assert (tmp_path / "My Game.txt").read_text(encoding="utf-8").splitlines()[1:] == [
        WON_QUARTO,
        "b1:f a1:0",
    ]
    assert output_of("review", "--file", "My Game.txt", *QUICK).splitlines() == [
        " 1. player 1  b1:f  win",
        " 2. player 0  a1:0  loss",
    ]
    assert parse(WON_QUARTO).play("b1:f").play("a1:0").notation() in output_of(
        "show", "--file", "My Game.txt"
    )


@pytest.mark.parametrize(
    "old",
    [
        "my notes",
        "# quartofour game 1\nquarto\n:7 b2:c a1:3\n",
        "# quartofour game 1\nquarto\n:7 # a fine start\n",
        "# quartofour game 1\nquarto calls\n",
    ],
)
def test_saving_loses_nothing(play, tmp_path, old):
    (tmp_path / "game.txt").write_text(old)
    play(["quarto", TWO], ":7", "b2:c", "save game.txt")
    assert sorted(path.read_text(encoding="utf-8") for path in tmp_path.iterdir()) == sorted(
        [old, "# quartofour game 1\nquarto\n:7 b2:c\n"]
    )


def test_a_failed_save_keeps_the_game(play):
    output = play(["quarto", TWO], ":7", "save", "save missing/game", "save .", "save a\0b", "b2:c")
    assert "Name a file" in output and output.count("not saved") == 3
    assert len(record_in(output)[1]) == 2


def test_ctrl_c_prints_the_record(monkeypatch, capsys):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", io.StringIO(":7\n"))
    monkeypatch.setattr(Player, "decide", interrupt)
    assert main(["play", "quarto"]) == 130
    assert capsys.readouterr().out.endswith("quarto\n:7\n")


def test_no_escape_codes_reach_a_dumb_terminal():
    typed = "\x1b[2J\nsave \x1b[2J/game\n"
    result = run("play", "quarto", stdin=typed, TERM="dumb", FORCE_COLOR="1")
    assert result.returncode == 0 and "\x1b" not in result.stdout + result.stderr


def test_a_closed_pipe_ends_play_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        result = subprocess.run(
            [*COMMAND, "play", "quarto"], input=b":7\n", stdout=pipe, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (0, b"")


# review


def test_review_reads_a_pasted_record(output_of):
    output = output_of("review", SMALL_FOUR, "1. R1,0,0 G2,1,0 resign", "--json")
    first, _ = map(json.loads, output.splitlines())
    assert "," in first.pop("better") and first.pop("reply")
    assert first == {
        **{"position": "- - size=4 shapes=1,2,3L", "player": 0},
        **{"move": "R:a1", "before": 1, "after": -1},
        **{"estimate_before": 1, "estimate_after": -1, "preferred": None},
    }


def test_review_names_the_players_of_a_tournaments_file(output_of, tmp_path):
    output_of(
        "tournament",
        SMALL_FOUR,
        "Ada=random",
        "Robert=random",
        "--seed",
        "1",
        "--out",
        "games",
        "--threads",
        "1",
    )
    for file, names in ("0001.txt", ["Ada", "Robert"]), ("0002.txt", ["Robert", "Ada"]):
        first, second, *_ = output_of("review", "--file", f"games/{file}").splitlines()
        assert (first[:12], second[:12]) == (f" 1. {names[0]:8}", f" 2. {names[1]:8}")
        rows = output_of("review", "--file", f"games/{file}", "--json").splitlines()
        assert [json.loads(row)["name"] for row in rows[:2]] == names


def test_review_reads_standard_input(monkeypatch, output_of):
    content = f"{WON_QUARTO}\r\na1:0\r\n".encode("utf-16")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert "mistake: b1:f keeps the win" in output_of("review", "--file", "-", *QUICK)


@pytest.mark.parametrize(
    ("after", "estimate", "preferred", "comment"),
    [
        (None, 0.4, None, "about 70% to win (unproven)"),
        (None, 0.2, None, "about 70% -> about 60% to win (unproven)"),
        (
            -1,
            -1,
            "R:a1,b1",
            "about 70% to win (unproven) -> loss  likely mistake: R:a1,b1 is preferred",
        ),
    ],
)
def test_review_shows_estimates(monkeypatch, output_of, after, estimate, preferred, comment):
    entry = ReviewedMove(Four().move("R:a1"), None, after, None, 0.4, estimate, preferred, Four())
    monkeypatch.setattr(Solver, "review", lambda *_, **__: [entry])
    assert output_of("review", "four", "R:a1") == f" 1. player 0  R:a1  {comment}\n"


# show and analyse


def test_show(output_of, tmp_path):
    output = output_of("show", "..../.RR./.Rg./..gB d4", "--svg", "board.svg")
    assert " 3  .  .  .  g [B]" in output and output.endswith(f"player 1 to move\n{ENDLESS}\n")
    assert (tmp_path / "board.svg").read_text(encoding="utf-8") == parse(ENDLESS).svg()


@pytest.mark.parametrize("command", ["show", "analyse"])
def test_a_picture_replaces_only_a_picture(output_of, tmp_path, command):
    theirs = '<svg xmlns="http://www.w3.org/2000/svg" width="1"/>'
    (tmp_path / "board.svg").write_text(theirs)
    for position in THREAT, "R a1 size=3", WON_QUARTO:
        output_of(command, position, "--svg", "board.svg")
    assert WON_QUARTO in (tmp_path / "board.svg").read_text(encoding="utf-8")
    assert (
        len(os.listdir()) == 2
        and (tmp_path / "board.old1.svg").read_text(encoding="utf-8") == theirs
    )


@pytest.mark.parametrize("position", [WON_QUARTO, SMALL_FOUR, "0123/..../..../.... -"])
def test_an_analysis_draws_itself_in_a_notebook(position):
    analysis = Solver().analyse(parse(position), limit=Limit(nodes=10**6))
    picture, table = ElementTree.fromstring(f"<div>{analysis._repr_html_()}</div>")
    assert picture.tag.endswith("svg") and analysis.svg() in analysis._repr_html_()
    rows = [[cell.text for cell in row][:2] for row in table[1:]]
    assert rows[:10] == [[str(move), found.verdict] for move, found in analysis.items()][:10]
    assert rows[10:] == ([[f"{len(analysis) - 10} more", None]] if len(analysis) > 10 else [])


def test_the_captions_of_fours_moves_fit_their_panels():
    analysis = Solver().analyse(parse("R a1"), limit=Limit(nodes=0))
    panels = [part for part in ElementTree.fromstring(analysis.svg()) if len(part) > 2]
    assert len(panels) == len(analysis)
    for (move, solution), (frame, _, *lines) in zip(analysis.items(), panels, strict=True):
        assert " ".join(line.text for line in lines) == f"{move} {solution.verdict}"
        assert max(6.5 * len(line.text) for line in lines) < float(frame.get("width"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play"], "--file"),
        (["play", "quarto", "--file", "bad.txt"], "either"),
        (["play", "--file", "-"], "standard input"),
        (["play", "quarto", "--level", "6"], "1 to 5"),
        (["play", "quarto", TWO, "--second"], "--second"),
        (["review", "quarto"], "moves"),
        (["review", "bad.txt"], "put --file"),
        (["review", "--file", "bad.txt"], "bad.txt: move 2"),
        (["review", "--file", "missing.txt"], "missing.txt"),
        (["show", "quarto", "--svg", "missing/board.svg"], "cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause, capsys, tmp_path):
    (tmp_path / "bad.txt").write_text("quarto\n:7 :8\n")
    assert main(arguments) == 2
    output, errors = capsys.readouterr()
    assert output == "" and cause in errors and errors.count("\n") == 1
