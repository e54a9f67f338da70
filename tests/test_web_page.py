"""The page, in headless Chromium, used as a player uses it."""

import json
import re
from pathlib import Path

import pytest

from quartofour import Limit, Solver, parse, read_game

from .helpers import ROOT
from .page import (
    WON,
    address_of,
    button,
    cell,
    click_cell,
    expect,
    follow,
    has,
    needs_browser,
    says,
)
from .release import links
from .serving import serving, wait_until

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser


@pytest.mark.parametrize("release", ["0.2.0", "0.3.0"])
def test_the_links_of_a_release_show_what_they_did(visit, release):
    page = visit("quarto")
    for pinned in json.loads((ROOT / "tests/release" / release / "links.json").read_text()):
        follow(page, pinned["link"])
        wait_until(lambda pinned=pinned: links.shown(page) == pinned)  # Why? first fetches its line


def test_side_lines_keep_the_game_and_survive_a_reload(visit):
    page = visit("quarto", moves=":7")
    cell(page, "b2").click()
    button(page, "Give tall dark round solid").click()
    has(page, moves=":7 b2:c")
    click_cell(page, "b2")
    says(page, "#notice", "b2 is occupied")
    button(page, "Undo").click()
    cell(page, "a1").click()
    button(page, "Give short light round solid").click()
    has(page, moves=":7 b2:c ( a1:0 * )")
    page.reload()
    expect(cell(page, "a1")).to_have_accessible_name(re.compile("short dark square hollow"))
    button(page, "Undo").click()
    button(page, "Redo").click()
    button(page, "Make main line").click()
    has(page, moves=":7 a1:0 ( b2:c )")


def test_both_games_are_played_by_keyboard_and_the_solver_answers(visit):
    page = visit("quarto", moves=":7")
    cell(page, "a1").focus()
    for key in "ArrowRight", "ArrowDown", "Enter", "ArrowRight", "Enter":
        page.keyboard.press(key)
    has(page, moves=":7 b2:9")
    says(page, "#announcer", "place on b2, give tall light round hollow")

    page = visit("four size=4", moves="R:a1", players="1,person")
    button(page, "green domino").focus()
    for key in "Enter", "r", "n", "Enter":
        page.keyboard.press(key)
    says(page, "#announcer", "The solver: ")
    expect(page.locator(".record .move")).to_have_count(3)
    for key, move in ("z", 1), ("Shift+Z", 3), ("Z", 1), ("Y", 3):  # the last two with Caps Lock
        page.keyboard.press(key)
        expect(button(page, re.compile(f"Move {move}:"))).to_have_attribute("aria-current", "step")


def test_four_stays_still_and_gives_the_rule_against_a_move(visit):
    page = visit("four", moves="R:a1,b1")
    before = cell(page, "I9").bounding_box()
    button(page, "red single, fits nowhere").click()
    cell(page, "H9").click()
    says(page, "#notice", "it has the colour of the last piece")
    button(page, "green single").click()
    expect(page.locator(".spot")).to_have_count(6)
    cell(page, "I8").click()
    has(page, moves="R:a1,b1 G:a0")
    expect(cell(page, "I9")).to_have_accessible_name("I9, First player’s red domino")
    assert cell(page, "I9").bounding_box() == before
    says(page, "#tray", "Room left: 7 columns and 7 rows")


def test_no_size_of_window_hides_what_a_player_needs(visit):
    def edges(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"], box["y"] + box["height"]

    page = visit(f"{WON} torus calls", device={"viewport": {"width": 375, "height": 700}})
    assert edges(page.locator(".pool"))[1] <= 700
    page.set_viewport_size({"width": 700, "height": 900})
    assert edges(page.locator("#games small"))[0] <= page.locator("#menu").bounding_box()["x"]

    page.set_viewport_size({"width": 1280, "height": 720})
    follow(page, address_of(WON, moves="b1:7"))
    button(page, "Review the game").click()
    page.get_by_role("switch", name="Analysis").check()
    says(page, ".verdict", "A draw")
    assert edges(button(page, re.compile("Better")))[1] <= edges(page.locator("#panels"))[1]


def test_a_line_is_called_or_claimed(visit):
    page = visit("012./..../..../.... 3 calls")
    button(page, "Claim a missed line").click()
    says(page, "#notice", "no missed line")
    cell(page, "d1").click()
    button(page, "Call Quarto!").click()
    says(page, "#status", "a1, b1, c1 and d1 are all short and light")
    button(page, "Undo").click()
    cell(page, "d1").click()
    button(page, "Give tall dark round solid").click()
    has(page, moves="d1! ( d1:c * )")
    button(page, "Claim a missed line").click()
    says(page, "#status", "Second player wins")


def test_analysis_and_review_show_what_is_proven(visit):
    page = visit(WON, moves="b1:7")
    button(page, "Review the game").click()
    expect(button(page, re.compile("Move 1: .*a mistake"))).to_be_visible()
    says(page, ".remark", "turned a win into a draw")
    button(page, re.compile("Better")).click()
    page.get_by_role("switch", name="Analysis").check()
    says(page, ".verdict", "Second player can win in 8 moves")
    button(page, "To the start").click()
    expect(cell(page, "b1")).to_have_accessible_name("b1, empty, win in 9")
    expect(button(page, "Give tall dark square hollow, win in 9")).to_be_visible()
    expect(page.locator(".line .move")).to_have_count(9)

    # A cell or a piece stands for several moves, and may claim only what holds for them all.
    words = """async (choices) => {
        const { bestOf, describe } = await import("./values.js");
        const value = ([bounds, distance]) => ({ bounds, distance, estimate: null });
        return choices.map((moves) => describe(bestOf(moves.map(value))).words);
    }"""
    win, draw, loss, unknown = [[1, 1], 5], [[0, 0], None], [[-1, -1], 4], [[-1, 1], None]
    choices = [[win, draw], [win, unknown], [draw, unknown], [loss, unknown], [loss, [[-1, -1], 8]]]
    assert page.evaluate(words, [*choices, [loss, [[-1, -1], None]]]) == [
        *("win in 5", "win within 5", "win or draw, unproven", "unproven", "loss in 8", "loss")
    ]


class Stuck(Solver):
    """It proves nothing, and ends only when it is stopped."""

    def analyse(self, state, *, limit, on_result):
        solutions = super().analyse(state, limit=Limit(nodes=0))
        on_result(solutions)
        limit.stop.wait()
        return solutions


@pytest.mark.served
def test_a_tab_stops_its_own_search_and_no_other(visit):
    with serving(solver=Stuck(memory=2**16, book=False)) as server:
        tabs = [visit("quarto", on=server, moves=":7", analysis="on") for _ in range(2)]
        for page in tabs:
            expect(page.locator(".verdict .badge.unproven")).to_be_visible()
        assert server.searches.running == 2
        tabs[0].get_by_role("switch", name="Analysis").uncheck()
        wait_until(lambda: server.searches.running < 2)
        expect(tabs[1].locator(".tally.busy")).to_be_visible()
        assert server.searches.running == 1
        tabs[1].close()
        wait_until(lambda: server.searches.running == 0)


@pytest.mark.served
def test_a_late_answer_does_not_land(visit):
    page, held = visit("quarto", moves=":7 b2:c"), []
    page.route("**/api/play", lambda route: held.append(route))
    cell(page, "a1").click()
    with page.expect_request("**/api/play"):
        button(page, "Give short light round solid").click()
    button(page, "To the start").click()
    with page.expect_request_finished():
        held[0].continue_()
    button(page, "One move on").click()
    has(page, moves=":7 * b2:c")


def test_files_open_and_text_stays_text(visit):
    page = visit("quarto", moves=":7 <b>x</b>")
    says(page, "#notice", "<b>x</b>")
    button(page, "Open").click()
    page.get_by_role("textbox").fill("<img src=x>")
    page.get_by_role("dialog").get_by_role("button", name="Open").click()
    says(page, "dialog [role=alert]", "<img")
    file = {"name": "game.txt", "mimeType": "text/plain", "buffer": "four\nR:a1".encode("utf-16")}
    page.locator("input[type=file]").set_input_files(file)
    has(page, moves="R:a1")
    button(page, "Open").click()
    page.get_by_role("textbox").fill("G:b1,c1")
    page.get_by_role("dialog").get_by_role("button", name="Open").click()
    has(page, moves="R:a1 G:b1,c1")
    page.go_back()
    has(page, moves="R:a1")
    button(page, "Rules").click()
    says(page, "dialog", "Stephen Tavener")
    page.keyboard.press("Escape")
    page.go_back()
    expect(button(page, re.compile("Move 1: give"))).to_be_visible()


@pytest.mark.served
def test_the_game_outlives_the_server(visit):
    with serving() as first:
        page = visit("quarto squares", on=first, moves=":7")
    cell(page, "b2").click()
    button(page, "Give tall dark round solid").click()
    expect(page.locator("#gone")).to_be_visible()
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Save as a file").click()
    start, moves = read_game(Path(download.value.path()).read_text(encoding="utf-8"))
    assert (start, list(map(str, moves))) == (parse("quarto squares"), [":7"])
    button(page, "Close").click()
    with serving(first.port):
        expect(page.locator("#gone")).to_be_hidden()
        button(page, "Give tall dark round solid").click()
        has(page, moves=":7 b2:c")
