"""No detour loses a game, its result, its review or the player's settings."""

import pytest

from .page import (
    LAST_MOVES,
    LATE,
    button,
    expect,
    has,
    move,
    needs_browser,
    paste,
    play,
    reload,
    saved,
    says,
)

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser


def test_a_move_after_the_recorded_end_is_a_side_line(visit):
    page = visit("quarto", moves=":7 b2:c", ended="2,resign,second")
    record = saved(page)["Game"]
    assert "resign" in record
    play(page, "a1:3")
    expect(page.locator(".record .side .move")).to_have_count(1)
    button(page, "Undo").click()
    assert saved(page)["Game"] == record
    reload(page)
    says(page, "#status", "First player resigned.")
    assert saved(page)["Game"] == record

    move(page, 3).click()
    button(page, "Make main line").click()
    has(page, moves=":7 b2:c a1:3", ended="")
    page.go_back()
    button(page, "Delete line").click()
    has(page, moves=":7 b2:c", ended="2,resign,second")


@pytest.mark.served
@pytest.mark.parametrize("reloads_the_puzzle", [False, True])
def test_a_review_outlasts_the_puzzles_and_a_reload(visit, reloads_the_puzzle):
    page = visit(LATE, moves=LAST_MOVES, review="6")
    says(page, ".remark", "First player: 2 mistakes.")
    page.route("**/api/review", lambda route: None)  # so that it cannot run again
    button(page, "Puzzles").click()
    says(page, "#status", "Win at once")
    if reloads_the_puzzle:
        reload(page)
    button(page, "Leave").click()
    has(page, moves=LAST_MOVES, review="6")
    reload(page)
    expect(page.locator(".record .fault")).to_have_count(3)


def test_the_games_review_outlasts_that_of_a_deleted_line(visit):
    page = visit(LATE, moves="a1:a ( c3:4 * ) d3:e", review="3")
    expect(page.locator(".record .fault")).to_have_count(2)
    button(page, "Review this line").click()
    says(page, ".remark", "First player: no mistakes.")
    button(page, "Delete line").click()
    has(page, moves="* a1:a d3:e", review="2")
    expect(page.locator(".record .fault")).to_have_count(2)
    button(page, "Restore line").click()
    says(page, ".remark", "First player: no mistakes.")


def test_a_new_game_from_a_puzzle_has_the_players_own_settings(visit):
    page = visit("quarto", players="person,2", threats="on")
    button(page, "Puzzles").click()
    says(page, "#status", "Win at once")
    reload(page)
    button(page, "New game").click()
    button(page, "Start").click()
    has(page, start="quarto", players="person,2", threats="on", puzzle="")


def test_a_saved_game_keeps_the_solvers_side(visit):
    page = visit("quarto", moves=":7 *", players="person,2")
    record = saved(page)["Game"]
    paste(visit("four"), record)
    has(page, start="quarto", moves=":7 *", players="person,2")


@pytest.mark.parametrize(
    ("name", "mode"),
    [("Why?", "lesson"), ("Learn from your mistakes", "lesson"), ("Set up", "set-up")],
)
def test_back_returns_to_the_game(visit, name, mode):
    visit("four")
    page = visit(LATE, moves="a1:a", review="1")
    button(page, name).click()
    expect(page.locator("body")).to_have_attribute("data-mode", mode)
    page.go_back()
    expect(page.locator("body")).to_have_attribute("data-mode", "play")
    has(page, start=LATE, moves="a1:a", review="1")
