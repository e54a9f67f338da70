"""Game files, and Abstract Play's downloads."""

import json
import pickle
import random
import subprocess
import sys

import pytest

from quartofour import (
    Four,
    IllegalMoveError,
    NotationError,
    Quarto,
    parse,
    read_game,
    replay,
    write_game,
)
from quartofour._io.game_files import Ending, GameRecord, read_record, write_record

from .helpers import ENDLESS, ROOT, WON_QUARTO

TEXT = "# quartofour game 1\nquarto squares\n:7 b2:c a1:3\n"
THEIR_MOVES = [["R2,5,5", "G3(1),3,6"], ["B1,7,5"]]
OUR_MOVES = ["R:a1,b1", "G:z0,y1,z1", "B:e2"]


def download(moves, variants=(), name="Four"):
    return json.dumps({"header": {"game": {"name": name, "variants": variants}}, "moves": moves})


def test_the_format():
    start, moves = read_game(TEXT)
    assert (start, list(map(str, moves))) == (Quarto(squares=True), [":7", "b2:c", "a1:3"])
    assert write_game(start, moves) == write_game(start, "1. :7 B2:TDrf 2. a1:3") == TEXT


@pytest.mark.parametrize(
    "start",
    [
        *("quarto", "quarto torus attributes=height,fill calls", WON_QUARTO),
        *("four", "four-beginner", "four size=5 shapes=1,2,3L", "four size=7", ENDLESS),
    ],
)
def test_every_stage_of_a_game_reads_back(start):
    generator, state, moves = random.Random(1), parse(start), []
    while True:
        text = write_game(parse(start), moves)
        assert text.splitlines()[1] == start
        assert read_game(text) == (parse(start), moves)
        if state.is_over:
            break
        moves.append(generator.choice(state.legal_moves()))
        state = state.play(moves[-1])


@pytest.mark.parametrize(
    "text",
    [
        TEXT.partition("\n")[2],
        "quarto squares :7 b2:c a1:3",
        "quarto squares 1. :7 2. b2:c\n3. a1:3",
        f"```text\n{TEXT}```\n",
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        "\n# a title\n  quarto squares # a note\r\r1. :7 b2:c # careful\n2. a1:3 Resign",
        *(f"{TEXT}# café".encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_files_as_people_save_them(text):
    assert read_game(text) == read_game(TEXT)


@pytest.mark.parametrize("names", [("", ""), ("", "player 0"), ("Al", "Al"), ("level:1", "#2: é")])
@pytest.mark.parametrize(
    "ending",
    [
        *(None, Ending("resign", 0), Ending("timeout", 1), Ending("draw", None)),
        *(Ending("abandoned", None), Ending("forfeit", 0, "exit: 1"), Ending("forfeit", None)),
    ],
)
def test_a_record_keeps_its_players_and_its_ending(names, ending):
    record = GameRecord(*read_game(TEXT), names, (0, 3), ending)
    assert read_record(write_record(record)) == record
    assert read_game(write_record(record)) == read_game(TEXT)


def test_a_name_cannot_break_out_of_its_comment():
    record = GameRecord(*read_game(TEXT), ("Ada\nc3:4", "Bo"), ending=Ending("forfeit", 0, "\n{"))
    found = read_record(write_record(record))
    assert (found.moves, found.ending.winner) == (record.moves, 0)


@pytest.mark.parametrize(
    ("notes", "names", "levels", "ending"),
    [
        (
            "# player 0: Ada\n# player 1: Bo\n# winner: Bo\n# forfeit: it crashed",
            *(("Ada", "Bo"), (0, 0), Ending("forfeit", 1, "it crashed")),
        ),
        (
            "# player 0: Ada\n# player 1: Bo\n# no winner\n# forfeit: Ada: x; Bo: y",
            *(("Ada", "Bo"), (0, 0), Ending("forfeit", None, "Ada: x; Bo: y")),
        ),
        (
            "resign\n# first player: Ada\n# solver for the second player: level 2\n"
            "# winner: second player",
            *(("Ada", ""), (0, 2), Ending("resign", 1)),
        ),
    ],
)
def test_the_comments_of_earlier_releases_are_read(notes, names, levels, ending):
    assert read_record(TEXT + notes) == GameRecord(*read_game(TEXT), names, levels, ending)


def test_a_finished_tournament_game_is_written_as_before():
    text = (ROOT / "tests/release/0.3.0/0001.txt").read_text()
    assert write_record(read_record(text)) == text


def test_an_error_pickles_as_plain_text():
    with pytest.raises(IllegalMoveError) as caught:
        Four().play("R:a1").play("G:a1,b1")
    stored = pickle.dumps(caught.value)
    error = pickle.loads(stored)
    assert (str(error), error.reason) == ("G:a1,b1 is illegal: a1 is occupied", "a1 is occupied")
    assert b"_phrases" not in stored


def test_a_record_may_have_spaces_in_its_moves():
    moves = read_game("four\n1. R:a1 b1 G: z0, y1, z1 2. B e2")[1]
    assert list(map(str, moves)) == OUR_MOVES


@pytest.mark.parametrize("ending", [[], ["resign"], ["timeout"], ["draw", "draw"], ["abandoned"]])
@pytest.mark.parametrize(
    ("variants", "start"), [([], Four()), (["Learning game"], Four.beginner())]
)
def test_abstract_plays_download(ending, variants, start):
    rounds = [THEIR_MOVES[0], THEIR_MOVES[1] + ending[:1], ending[1:]]
    found, moves = read_game(download(rounds, variants))
    assert (found, list(map(str, moves))) == (start, OUR_MOVES)
    words = [move for turns in rounds for move in turns]
    assert replay(start, words) == replay(start, " ".join(words)) == replay(start, OUR_MOVES)


def test_a_download_may_be_in_a_list_and_hold_objects():
    rounds = [[{"sequence": 1, "move": "R2,5,5"}, "G3(1),3,6"], ["B1,7,5", None]]
    assert read_game(f"[{download(rounds)}]") == read_game(download(THEIR_MOVES))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("# quartofour game 1\n", "empty"),
        ("# quartofour game 2\nquarto\n", "format 2"),
        (TEXT + TEXT, "line 4"),
        ("# a note\n:7 b2:c", "line 2 must be the start"),
        ("1. R:a1", "put the game's name"),
        ("quarto\n:7 pass", "move 2"),
        ("quarto\n" + " " * 100_000, "100,000"),
        ('{"header"', "JSON"),
        ("[" * 50_000, "JSON"),
        ("// a note\n{}", "JSON"),
        ("{}", "header"),
        ("[1, 2]", "one game"),
        (download([], name="Volcano"), "Volcano"),
        (download([], ["Huge", "Tiny"]), "Huge"),
        (download([[3]]), "round 1"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_text_that_is_no_game(text, cause):
    with pytest.raises(NotationError, match=cause):
        read_game(text)


def test_illegal_moves_are_neither_read_nor_written():
    with pytest.raises(IllegalMoveError, match="move 2"):
        read_game("quarto\n:7 b2:7")
    with pytest.raises(IllegalMoveError, match="move 2"):
        write_game(Quarto(), [":7", "b2:7"])
    with pytest.raises(TypeError, match="text"):
        read_game(None)


@pytest.mark.parametrize("name", ["Lernspiel", "Jeu d'apprentissage", "simplified", "学習"])
def test_the_one_variant_is_read_in_any_language(name):
    assert read_game(download(THEIR_MOVES, [name]))[0] == Four.beginner()


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("quarto\n:7 b2: 3 a1 : 4 c3 5", "quarto\n:7 b2:3 a1:4 c3:5"),
        ("quarto\n1 : 7 2 b2: 3 3. a1: c", "quarto\n:7 b2:3 a1:c"),
        ("012./..../..../.... 3 d1", "012./..../..../.... 3\nd1"),
        ("012./..../..../.... 3 calls 1. d1!", "012./..../..../.... 3 calls\nd1!"),
        ("012./..../..../.... 3 calls d1 4 !", "012./..../..../.... 3 calls\nd1:4 !"),
        ("four R1,0,0 G2,1,0", "four\nR:a1 G:b1,c1"),
        ("four size=5 shapes=1, 2 1. R1,0,0", "four size=5 shapes=1,2\nR:a1"),
        ("R a1 G b1 c1", "R a1\nG:b1,c1"),
        ("four\nR : a1", "four\nR:a1"),
    ],
)
def test_moves_as_people_type_them(typed, clean):
    assert read_game(typed) == read_game(clean)


def test_a_wrong_word_after_the_start_is_no_move():
    with pytest.raises(NotationError, match="must be the start position.*sise"):
        read_game("four sise=7 R1,0,0")


LONG_TEXTS = """
import threading
from quartofour import Four, Quarto, parse, read_game, replay

def refuse(read, *arguments):
    try:
        read(*arguments)
    except ValueError:
        print("refused")

def read_all():
    for head, unit, tail in [
        ("R1", ",", ":"), ("R:a1", " a1", ""), ("b2", " :", ""), ("z", "z", ":"), ("x", " ", "x")
    ]:
        for start in Four(), Quarto():
            refuse(replay, start, head + unit * 200_000 + tail)
    for unit in "[", '{"a":', '["\\\\"':
        refuse(read_game, unit * 19_000)

threading.stack_size(256 * 1024)
threading.Thread(target=read_all).start()
"""


def test_long_and_deep_texts_are_refused_in_linear_time():
    """In quadratic time they would take hours. The limit only keeps a failure from hanging."""
    command = [sys.executable, "-c", LONG_TEXTS]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert (result.stdout.split(), result.stderr) == (["refused"] * 13, "")
