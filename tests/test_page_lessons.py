"""Why?, learning from mistakes, puzzles, and threats."""

import re

import pytest

from quartofour import Solver, parse, replay

from .page import (
    LAST_MOVES,
    LATE,
    WON,
    button,
    cell,
    click_cell,
    expect,
    follow,
    has,
    move,
    needs_browser,
    part,
    play,
    reload,
    saved,
    says,
)

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

TWO_WINS = ".b../6df./...2/1a48 3"  # b3:0 wins in 3, and c3:0 in 5


def position(page):
    return replay(parse(part(page, "start")), part(page, "moves").replace("*", ""))[-1]


def test_why_shows_the_reason_and_steps_through_the_refutation(visit):
    page = visit(LATE, moves="a1:a", review="1", players="person,person")
    button(page, "Why?").click()
    says(page, ".lesson", "That turns a draw into a loss in 6. Better: place on")
    says(page, ".reason", "Once the first player places the piece on")
    says(page, ".reason", "whose pieces are all")
    expect(page.locator(".line .move")).to_have_count(6)
    for _ in range(3):
        button(page, "One move on").click()
    has(page, moves="a1:a", why="3")
    reload(page)
    says(page, ".prompt", "Move 3 of 5")
    assert saved(page)["Position"].count(".") == 3  # the one on show
    expect(page.locator(".cell.threat").first).to_be_visible()
    expect(page.locator(".slot.unsafe")).to_have_count(2)  # every piece that is left
    page.keyboard.press("End")
    says(page, ".prompt", "Quarto!")
    button(page, "Back to the game").click()
    has(page, moves="a1:a", why="")
    expect(move(page, 1)).to_have_attribute("aria-current", "step")


def test_why_names_a_win_that_was_missed(visit):
    page = visit("..2./19a./05../36df 4", moves="d2:e", why="0")
    says(page, ".lesson", "The piece on a1 completes a1 a2 a3 a4, whose pieces are all short.")


def test_each_of_my_mistakes_is_set_and_my_try_is_judged(visit):
    page = visit(LATE, moves=LAST_MOVES, review="6", players="person,3")
    button(page, "Learn from your mistakes").click()
    says(page, "#status", "Mistake 1 of 2")
    expect(cell(page, "a1")).to_have_accessible_name("a1, empty")
    assert saved(page)["Position"] == LATE
    play(page, "a1:a")
    says(page, ".lesson", "That turns a draw into a loss in 6.")
    expect(page.locator(".lesson")).not_to_contain_text("Better")
    button(page, "Try again").click()
    draws = [m for m, found in Solver(memory=2**20).analyse(parse(LATE)).items() if not found.value]
    play(page, str(draws[-1]))
    says(page, ".lesson", "Right: that keeps the draw.")

    button(page, "Next mistake").click()
    reload(page)
    says(page, "#status", "Mistake 2 of 2")
    button(page, "Hint").click()
    says(page, ".lesson", re.compile(r"Look at [a-d][1-4]\."))
    button(page, "Leave").click()
    has(page, moves=LAST_MOVES.replace("b4:9", "b4:9 *"), learn="")


def test_a_link_says_if_its_move_is_no_mistake(visit):
    page = visit(WON, moves="b1:f", review="1", learn="on")
    says(page, ".lesson", "the review has proven no mistake of yours here")


def test_a_proven_mistake_is_not_told_as_an_estimate(visit):
    words = visit(WON).evaluate(
        """async () => (await import("./panels/judgement.js")).slipWords(
            { before: { value: 1 }, after: { value: null, estimate: 0 }, better: {} })"""
    )
    assert words == "turned a win into at most a draw"


def test_a_puzzle_answers_with_the_longest_defence_and_explains_a_slip(visit):
    page, solver = visit(WON, players="5,person", puzzle="9"), Solver(memory=2**22)
    play(page, "b1:7")
    says(page, ".lesson", "That turns a win in 9 into a draw.")
    has(page, moves="")
    page.keyboard.press("z")
    play(page, "b1:f")
    says(page, ".lesson", "Right. The reply: place on")
    assert solver.solve(position(page)).verdict == "win in 7"
    link = saved(page)["Puzzle"]
    follow(page, link[link.index("#") :])
    says(page, "#status", "Win in 9")
    expect(cell(page, "b1")).to_have_accessible_name("b1, empty")


def test_a_slower_win_is_accepted(visit):
    page = visit(TWO_WINS, puzzle="3")
    play(page, "c3:0")
    says(page, ".lesson", "That wins too, though another move is quicker.")


@pytest.mark.parametrize(
    ("start", "rules"), [("quarto squares", "squares"), ("four-beginner", "size=7")]
)
def test_puzzles_rise_in_length_and_the_hints_solve_them(visit, start, rules):
    first = str(parse(start).legal_moves()[0])
    page = visit(start, moves=first, players="3,person")
    button(page, "Puzzles").click()
    for length in 1, 3:
        says(page, "#status", "Win in 3" if length > 1 else "Win at once")
        assert rules in part(page, "start")
        for left in range(length, 0, -2):
            button(page, "Hint").click()
            button(page, "Show the move").click()
            says(page, ".lesson", "The move: ")
            found = Solver(memory=2**20).solve(position(page))
            assert found.verdict == f"win in {left}"
            if start.startswith("four"):
                click_cell(page, re.findall(r"[A-Q]\d+", page.locator(".remark").inner_text())[0])
            else:
                play(page, str(found.best_move))
            says(page, ".lesson", "Right." if left > 1 else "Solved.")
        if length == 1:
            button(page, "Next puzzle").click()
    button(page, "Leave").click()
    has(page, moves=first, players="3,person", puzzle="")


def test_threats_and_unsafe_pieces_follow_the_chosen_cell(visit):
    page = visit("01../..../..../.... 2")
    page.get_by_role("switch", name="Show threats").check()
    has(page, threats="on")
    expect(page.locator(".threat, .unsafe")).to_have_count(0)
    cell(page, "c1").click()
    name = "d1, empty, a short or light piece completes a1 b1 c1 d1"
    expect(cell(page, "d1")).to_have_accessible_name(name)
    expect(button(page, re.compile(", unsafe$"))).to_have_count(9)
    expect(button(page, re.compile("^Give tall dark [a-z ]+$"))).to_have_count(4)
    page.get_by_role("switch", name="Show threats").uncheck()
    expect(page.locator(".threat, .unsafe")).to_have_count(0)
