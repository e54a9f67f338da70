"""The page says what happened, in a player's words."""

import json

import pytest

from quartofour import read_game
from quartofour._cli import main
from quartofour._io.game_files import read_record, write_record

from .page import (
    LAST_MOVES,
    LATE,
    WON,
    button,
    expect,
    has,
    needs_browser,
    paste,
    reload,
    saved,
    says,
)

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

DEAD_ROW = ":8 a1:9 b1:a c1:b d1:0 a3:1 b3:4 c3:7"
THIRD_ROW = "a3, b3, c3 and d3 are all short."
CLAIM = "A line was completed but not called, so the claim wins."
WRAPPED = "On the torus, a line wraps round the edges."


@pytest.mark.parametrize(
    ("start", "moves", "words"),
    [
        ("quarto calls", f"{DEAD_ROW} d3!", f"Quarto! {THIRD_ROW}"),
        ("quarto calls", f"{DEAD_ROW} d3:2 !", f"{CLAIM} {THIRD_ROW}"),
        (
            ".0../..1./...4/.... 7 torus",
            "a4",
            f"Quarto! b1, c2, d3 and a4 are all short. {WRAPPED}",
        ),
        ("..../..../014./.... 7 torus", "d3", f"Quarto! {THIRD_ROW}"),
    ],
)
def test_a_win_is_explained_by_its_own_line(visit, start, moves, words):
    page = visit(start, moves=moves)
    expect(page.locator(".prompt")).to_have_text(words)
    expect(page.locator(".cell.winning")).to_have_count(4)


def test_level_5_says_what_it_has_proven(visit):
    says(visit(WON, players="person,5"), ".prompt", "Proven: the solver can win")
    page = visit(WON, players="person,3")
    says(page, "#status", "Your turn")
    expect(page.locator(".prompt")).not_to_contain_text("Proven")


def test_a_resigned_record_keeps_its_end_and_its_names(visit):
    players = [{"name": "Ada <b>", "result": 0}, {"name": "Bo & Co", "result": 1}]
    record = {
        "header": {"game": {"name": "Four"}, "players": players},
        "moves": [["R2,0,0", "resign"]],  # out of turn
    }
    page = visit("quarto")
    paste(page, json.dumps(record))
    says(page, "#status", "Bo & Co wins")
    reload(page)
    says(page, "#status", "Ada <b> resigned.")
    file = saved(page)["Game"]
    assert len(read_game(file)[1]) == 1
    paste(visit("quarto"), file)
    says(page, "#status", "Bo & Co winsAda <b> resigned.")
    button(page, "One move back").click()
    says(page, "#status", "Ada <b>’s turn")


def test_a_tournaments_file_shows_its_names_winner_and_forfeit(visit, tmp_path):
    (agent := tmp_path / "agent.py").write_text("def agent(state): raise KeyError('lost')")
    agents = [f"Ada={agent}", "Bo=random"]
    assert main(["tournament", "quarto", *agents, "--seconds", "60", "--out", str(tmp_path)]) == 0
    for file in tmp_path / "0001.txt", tmp_path / "0002.txt":  # Ada has each side once
        page = visit("four", players="person,3")
        button(page, "Open").click()
        page.locator("input[type=file]").set_input_files(file)
        says(page, "#status", "Bo winsAda forfeited: ")
        reload(page)
        says(page, "#status", "KeyError")
        assert saved(page)["Game"] == file.read_text()


@pytest.mark.parametrize(
    ("start", "parts", "words"),
    [
        ("quarto", {"ended": "0,forfeit"}, "No resultBoth players forfeited."),
        ("quarto", {"moves": ":7", "ended": "1,timeout,first", "first": "Ada"}, "Ada wins"),
        ("quarto", {"moves": ":7 *", "players": "person,2"}, "The solver’s turn"),
        (LATE, {"moves": LAST_MOVES, "first": "Ada", "second": "Bo"}, "Bo wins"),
        (LATE, {"moves": LAST_MOVES, "first": "Al", "second": "Al"}, "Al wins"),
    ],
)
def test_save_writes_what_the_library_would(visit, start, parts, words):
    page = visit(start, **parts)
    says(page, "#status", words)
    text = saved(page)["Game"]
    assert write_record(read_record(text)) == text
    paste(visit("four"), text)
    says(page, "#status", words)


@pytest.mark.served
def test_a_server_that_hangs_is_reported(visit):
    page, held = visit("quarto"), []
    page.route("**/api/play", lambda route: held.append(route))
    button(page, "Give short light round solid").click()
    expect(page.locator("#silent")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#silent")).to_be_hidden()
    has(page, moves=":0")


def test_refusals_hold_none_of_the_librarys_words(visit):
    page = visit("four size=3", moves="R:a1,b1 G:c1 B:d1,d2")
    says(page, "#notice", "the pieces would no longer fit in 3×3 cells")
    page = visit("four", setup="R:A1,B1,A2,B2*", options="shapes=1,2")
    says(page, ".set-up", "the square on A1 is not in play")
    page = visit("quarto", setup="012./..../..../.... 3 missed", options="calls")
    says(page, ".set-up", "no line is complete, so none can have been missed")


def test_open_says_what_it_takes(visit):
    page = visit("quarto")
    paste(page, "a bad face")
    says(page, "dialog [role=alert]", "“a bad face” is no game. Open takes a game file")
    paste(page, "127.0.0.1:8416/#start=quarto&moves=:3&players=person,person")
    has(page, moves=":3")


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-16-be", "\ufeff"), ("utf-16-le", "\ufeff"), ("cp1252", "")]
)
def test_a_file_opens_as_editors_save_it(visit, encoding, mark):
    page = visit("quarto")
    button(page, "Open").click()
    content = f"{mark}four\r\nR:a1\r\n# player 0: José".encode(encoding)
    file = {"name": "game.txt", "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    has(page, start="four", moves="R:a1", first="José")
