"""The game on show is the game that the address, Save and a reload keep."""

import re

import pytest

from quartofour import Solver, read_game

from .page import (
    LAST_MOVES,
    LATE,
    address_of,
    button,
    cell,
    expect,
    follow,
    has,
    move,
    needs_browser,
    part,
    paste,
    reload,
    saved,
    says,
)
from .serving import serving

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

SHARED = (
    "#start=quarto&moves=:5+a3:8+c4:b+b1:0+a4:3+c2:1+d1:d+c1:c+b3:6+b2:2+a1:a+(+c3:4+*+)"
    "+d3:e+b4:9+c3:f+a2:4+d4&players=person,3"
)
MISTAKES = "First player: 2 mistakes. Second player: 1 mistake."


def moves_in(record):
    return " ".join(map(str, read_game(record)[1]))


def test_a_better_move_leaves_the_game_and_its_review_whole(visit):
    page = visit(LATE, moves=LAST_MOVES)
    button(page, "Review the game").click()
    says(page, ".remark", MISTAKES)
    move(page, 2).click()
    button(page, re.compile("Better")).click()
    has(page, moves="a1:a d3:e ( b4:f * ) b4:9 c3:f a2:4 d4", review="7")
    says(page, ".remark", MISTAKES)
    assert moves_in(saved(page)["Game"]) == "a1:a b4:f"
    button(page, "Next mistake").click()
    expect(move(page, 3)).to_have_attribute("aria-current", "step")

    button(page, re.compile("Better")).click()
    expect(button(page, re.compile("^Move 3:"))).to_have_count(2)
    move(page, 1).click()
    before = saved(page)
    assert moves_in(before["Game"]) == LAST_MOVES
    expect(page.locator(".plot .ply")).to_have_count(7)
    reload(page)
    assert saved(page) == before
    expect(page.locator(".record .fault")).to_have_count(3)


def test_a_link_asks_for_its_review_anew(visit):
    page = visit(LATE, moves=LAST_MOVES, review="6")
    says(page, ".remark", MISTAKES)


def test_a_side_line_has_a_review_of_its_own(visit):
    page = visit(LATE, moves="a1:a ( c3:4 * ) d3:e", review="3")
    expect(page.locator(".record .fault")).to_have_count(2)
    button(page, "Review this line").click()
    says(page, ".remark", "First player: no mistakes.")
    expect(page.locator(".record .fault")).to_have_count(0)


class Halting(Solver):
    """Its review gets no further than the second move, until it is stopped."""

    def review(self, start, moves, *, limit, progress, on_result):
        def halt(solution):
            if solution.state == start:
                limit.stop.wait()
            progress(solution)

        return super().review(start, moves, limit=limit, progress=halt, on_result=on_result)


@pytest.mark.served
def test_stop_and_a_reload_keep_what_a_review_has_found(visit):
    with serving(solver=Halting(memory=2**20)) as server:
        page = visit(LATE, on=server, moves=LAST_MOVES)
        button(page, "Review the game").click()
        expect(page.locator(".record .fault")).to_have_count(2)
        button(page, "Stop").click()
        says(page, ".remark", "Second player: 1 proven mistake. 1 move unproven.")
        expect(button(page, "Go on")).to_be_visible()
        page.route("**/api/review", lambda route: None)
        reload(page)
        expect(page.locator(".record .fault")).to_have_count(2)
        page.unroute_all(behavior="ignoreErrors")


def test_the_solver_waits_in_a_position_that_was_shared(visit):
    page = follow(visit("quarto"), SHARED)
    says(page, "#status", "The solver’s turn")
    for name in "One move back", "One move on":
        button(page, name).click()
    move(page, 11).click()
    button(page, re.compile("^Move 11:")).last.click()
    assert saved(page)["Link"].endswith(SHARED)
    button(page, "Let it move").click()
    says(page, "#status", "Your turn")

    page = visit("quarto", moves=":7 *", players="person,1")
    says(page, "#status", "The solver’s turn")
    page = visit("quarto", moves=":7 ( :3 * )", players="person,1", thinking="on")
    says(page, "#status", "Your turn")
    has(page, thinking="")


@pytest.mark.served
def test_back_without_a_server_writes_over_no_game(visit):
    with serving() as server:
        page = visit("four", on=server, moves="R:a1")
        follow(page, address_of("quarto", moves=":1"))
        reload(page)  # the tab forgets the game of FOUR
        follow(page, address_of("quarto", moves=":7 b2:c"))
    page.go_back()
    expect(move(page, 2)).to_have_count(0)
    page.keyboard.press("ArrowLeft")
    has(page, moves="* :1")
    page.go_back()
    says(page, "#status", "Waiting for the server")
    page.keyboard.press("ArrowLeft")
    has(page, start="four", moves="R:a1")
    with serving(server.port):
        expect(move(page, 1)).to_have_accessible_name(re.compile("red single"))


def test_pasted_moves_join_the_game_on_show(visit):
    page = visit("quarto", moves=":7 ( :3 ) b2:c", players="person,1")
    paste(page, "a3:b b4:f")
    has(page, moves=":7 ( :3 ) b2:c a3:b b4:f", players="person,1")
    paste(page, "7.../..../..../.... 3")
    has(page, start="7.../..../..../.... 3", players="person,1")


def test_a_deleted_line_comes_back(visit):
    whole = ":7 b2:c ( a1:3 a2:4 ( a3:4 * ) )"
    page = visit("quarto", moves=whole)
    for restore in button(page, "Undo").click, button(page, "Restore line").click, page.go_back:
        button(page, "Delete line").dblclick()
        has(page, moves=":7 b2:c ( a1:3 * a2:4 )")
        restore()
        expect(page.locator(".record .move")).to_have_count(5)
        has(page, moves=whole)


def test_save_keeps_up_with_the_solver(visit):
    page = visit("quarto", moves=":7 *", players="person,1")
    page.evaluate("""() => {
        const named = (name) => [...document.querySelectorAll("button")]
            .find((button) => button.textContent === name);
        for (const name of ["Let it move", "Save"]) named(name).click();
    }""")
    expect(page.get_by_role("textbox", name="Game")).to_have_value(re.compile(r":7 \w\d:\w"))
    assert moves_in(page.get_by_role("textbox", name="Game").input_value()) == part(page, "moves")


def test_fours_table_is_the_same_whatever_is_on_show(visit):
    moves = "R:a1,b1 G:c1 ( G:z1 B:y1,z1 ) B:d1,e1 Y:f1 R:g1,h1,g2 G:i1"
    page = visit("four", moves=moves)
    for shown in button(page, re.compile("^Move 3:")).first, button(page, "To the start"):
        expect(page.get_by_role("gridcell")).to_have_count(17 * 17)
        shown.click()
    expect(cell(page, "A1")).to_be_visible()
