"""The page says only what is true of the game on show."""

import re
from dataclasses import replace

import pytest

from quartofour import Limit, Solver

from .page import (
    LAST_MOVES,
    LATE,
    WON,
    button,
    cell,
    click_cell,
    expect,
    has,
    move,
    needs_browser,
    play,
    reload,
    says,
)
from .serving import serving

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser


def test_a_review_says_which_moves_it_covers(visit):
    page = visit(LATE, moves="c3:4", review="1")
    says(page, ".remark", "First player: no mistakes.")
    expect(page.locator(".remark")).not_to_contain_text("Reviewed")
    play(page, "a1:a")
    says(page, ".remark", "Reviewed up to move 1 of 2. First player: no mistakes.")
    expect(page.locator(".plot .ply")).to_have_count(3)
    expect(page.locator(".plot .unknown")).to_have_count(1)
    page = visit(LATE, moves="c3:4 ( a1:a * )", review="1")
    says(page, ".remark", "Reviewed in the main line. First player: no mistakes.")


def test_a_refutation_with_calls_marks_the_line_that_loses(visit):
    page = visit("..../8.d3/2ae5/9b.. 6 calls", players="person,5", puzzle="5")
    play(page, "d4:f")
    says(page, ".lesson", "into a loss in 2")
    expect(cell(page, "d1")).to_have_class(re.compile(r"(^| )threat\b"))
    for name in "d1", "c2", "b3", "a4":
        expect(cell(page, name)).to_have_class(re.compile("in-threat"))
    expect(page.locator(".slot.unsafe")).to_have_count(5)


def test_a_pieces_danger_and_its_value_follow_the_same_cell(visit):
    page = visit("quarto", moves=":6 c4:8 a1:9 c3:0 b1:a d3:2 b3:7", threats="on", analysis="on")
    says(page, ".tally", "all proven")
    for name in None, "a3", "d1":  # at first, the best cell
        if name:
            cell(page, name).hover()
            says(page, ".giving", f"To give after {name}")
        loses_at_once = button(page, re.compile("^Give .*loss in 2$"))
        expect(button(page, re.compile(r"unsafe, (?!loss in 2$)"))).to_have_count(0)
        expect(loses_at_once.and_(page.locator(":not(.unsafe)"))).to_have_count(0)
    assert loses_at_once.count()
    page.mouse.move(0, 0)


class Hurried(Solver):
    """Its explanations prove nothing, and name the last legal move as the best."""

    def explain(self, state, move, *, limit):
        why = Solver(memory=2**16, book=False).explain(state, move, limit=Limit(nodes=0))
        unproven = {"value": None, "bounds": (-1, 1), "distance": None, "estimate": -0.99}
        before = replace(why.before, best_move=state.legal_moves()[-1], **unproven)
        return replace(why, before=before, after=replace(why.after, **unproven), line=())


@pytest.mark.served
def test_lessons_start_from_what_the_review_knows(visit):
    with serving(solver=Hurried(memory=2**20)) as server:
        wide = {"viewport": {"width": 1060, "height": 600}}
        page = visit(LATE, on=server, device=wide, moves=LAST_MOVES, review="6")
        move(page, 1).click()
        better = button(page, re.compile("^Better")).get_attribute("aria-label")
        button(page, "Why?").click()
        says(
            page, ".lesson", f"That turns a draw into a loss. {better}. The best reply: place on b4"
        )
        says(page, ".reason", "The line is cut short")
        button(page, "One move on").click()
        says(page, ".prompt", "The line is cut short here.")
        button(page, "Back to the game").click()
        button(page, "Learn from your mistakes").click()
        play(page, "a1:a")
        says(page, ".lesson", "That turns a draw into a loss.")


def test_why_shows_the_win_that_was_thrown_away(visit):
    page = visit(WON, moves="b1:7", review="1")
    button(page, "Why?").click()
    says(page, "#status", "The win that was there")
    says(
        page, ".lesson", "turns a win in 9 into a draw. Better: place on b1, give tall dark square"
    )
    expect(cell(page, "b1")).to_have_accessible_name("b1, empty")
    expect(page.locator("#board .ghost .wood")).to_have_count(1)
    expect(page.locator(".slot.best")).to_have_attribute("title", "tall dark square hollow")
    expect(page.locator(".line .move")).to_have_count(9)
    button(page, "To the end").click()
    has(page, moves="b1:7", why="9", better="on")
    reload(page)
    says(page, "#status", "Second player would win")
    button(page, "Show the mistake").click()
    says(page, ".lesson", "The best reply")
    button(page, "To the end").click()
    says(page, "#status", "It would be a draw")


def test_the_best_reply_is_named_only_while_it_is_next(visit):
    page = visit(LATE, moves="a1:a", why="0")
    says(page, ".lesson", "The best reply")
    button(page, "One move on").click()
    says(page, ".lesson", "Next: place on")
    expect(page.locator(".lesson")).not_to_contain_text("The best reply")


@pytest.mark.parametrize("side", ["First player", "Second player"])
def test_a_game_that_is_over_keeps_its_players(visit, side):
    for start, parts, result in [
        (
            "quarto",
            {"moves": ":7 b2:c", "ended": "2,resign,second"},
            "Second player wins.*First player resigned",
        ),
        (
            "quarto",
            {"moves": ":7", "ended": "1,resign,first", "first": "Ada"},
            "Ada wins.*Second player resigned",
        ),
        (LATE, {"moves": LAST_MOVES}, "Second player wins"),
    ]:
        page = visit(start, **parts)
        page.get_by_role("combobox", name=side).select_option("1")
        has(page, players="1,person" if side == "First player" else "person,1")
        says(page, "#status", re.compile(result))
    reload(page)
    says(page, "#status", result)


def test_a_review_keeps_its_players(visit):
    page = visit(LATE, moves="* a1:a", review="1")
    says(page, ".remark", "First player: 1 mistake.")
    page.get_by_role("combobox", name="First player").select_option("1")
    says(page, "#status", "The solver’s turn")
    says(page, ".remark", "First player: 1 mistake.")


@pytest.mark.parametrize(("start", "moves"), [("four", "R:a1 *"), ("quarto", ":7 *")])
def test_the_solvers_pieces_are_not_called_yours(visit, start, moves):
    page = visit(start, moves=moves, players="person,1")
    says(page, "#status", "The solver’s turn")
    expect(page.locator(".prompt")).to_have_text("Let the solver move, or make the move for it.")


def test_a_hint_outlasts_a_wrong_try(visit):
    page = visit(WON, puzzle="9")
    button(page, "Hint").click()
    says(page, ".lesson", "Look at b1.")
    play(page, "b1:7")
    button(page, "Try again").click()
    says(page, ".lesson", "Look at b1.")


def test_a_taken_cell_in_set_up_gives_its_reason(visit):
    page = visit("four", setup="R:F6*")
    button(page, "green domino").last.click()
    click_cell(page, "E6")
    says(page, ".prompt", "F6 is taken.")
    has(page, setup="R:F6*")
