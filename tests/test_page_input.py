"""No move is made that the player did not choose, and the keys reach everything."""

import re
from threading import Event

import pytest

from quartofour import Analysis, Solver

from .page import LAST_MOVES, LATE, WON, button, cell, expect, has, move, needs_browser, says
from .serving import serving

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser


def focused(page):
    return page.locator(":focus")


def test_the_top_of_a_tall_piece_belongs_to_its_own_cell(visit):
    page = visit("..../.8../..../.... 1")
    top = page.locator("#board .top").bounding_box()
    x, y = top["x"] + top["width"] / 2, top["y"] + 3
    assert y < cell(page, "b2").bounding_box()["y"]
    page.mouse.click(x, y)
    says(page, "#notice", "b2 is occupied")


def test_a_quick_click_elsewhere_or_on_another_game_is_no_second_click(visit):
    def click_as_second(target):
        target.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    page = visit("quarto", moves=":7")
    cell(page, "b2").click()
    click_as_second(button(page, "Give tall dark round solid"))
    has(page, moves=":7 b2:c")
    button(page, "Set up").click()
    visit("quarto")
    click_as_second(button(page, "Set up"))
    has(page, setup="..../..../..../.... -")


def test_the_second_click_of_a_double_click_does_nothing_new(visit):
    page = visit("quarto", moves=":7 b2:c a1:3")
    for name in "New game", "Open", "Save", "Rules", "FOUR":
        button(page, name).dblclick()
        button(page, "Close").click()
    button(page, "One move back").dblclick()
    has(page, moves=":7 * b2:c a1:3")

    button(page, "New game").click()
    start = button(page, "Start")
    # The dialog closes between the clicks, and this puts a piece to give under the second one.
    piece = page.locator(".pool button").nth(4).bounding_box()
    x, y = piece["x"] + 20, piece["y"] + 20
    place = "(e, [x, y]) => Object.assign(e.style, {position: 'fixed', left: x, top: y})"
    start.evaluate(place, [f"{x - 10}px", f"{y - 10}px"])
    page.mouse.click(x, y)
    expect(start).to_have_count(0)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Give short light round solid").click()
    has(page, moves=":0")


class Reordering(Solver):
    """When it is told to, it turns the order of its moves round."""

    def __init__(self):
        super().__init__(memory=2**20)
        self.turn = Event()

    def analyse(self, state, *, limit, on_result):
        solutions = super().analyse(state, limit=limit)
        on_result(solutions)
        while not self.turn.wait(0.01) and not limit.stop.is_set():
            pass
        return Analysis(reversed(solutions.items()))


@pytest.mark.served
def test_the_move_that_is_previewed_is_the_one_that_is_played(visit):
    solver = Reordering()
    with serving(solver=solver) as server:
        page = visit(WON, on=server, analysis="on")
        button(page, "Every move").click()
        page.locator(".choices .move").first.hover()
        solver.turn.set()
        expect(page.locator(".tally.busy")).to_have_count(0)
        first = page.locator(".choices .move").first
        expect(first).to_have_attribute("title", "b1:f")
        first.click()
        has(page, moves="b1:f")


@pytest.mark.parametrize(
    ("start", "moves", "begin"),
    [
        ("quarto", ":7 b2:c", lambda page: cell(page, "a1").click()),
        ("four", "R:a1 G:b1,c1", lambda page: button(page, "blue single").click()),
    ],
)
def test_undo_first_takes_back_a_move_that_is_half_made(visit, start, moves, begin):
    page = visit(start, moves=moves, players="person,1")
    prompt = page.locator(".prompt").inner_text()
    begin(page)
    button(page, "Undo").click()
    says(page, ".prompt", prompt)
    has(page, moves=moves)
    button(page, "Undo").click()
    has(page, moves=f"* {moves}")


def test_keys_that_pass_through_the_players_wake_no_solver(visit):
    page = visit("quarto", moves=":7")
    menu = page.get_by_role("combobox", name="Second player")
    menu.press("ArrowDown")
    has(page, moves=":7 *", players="person,1")
    expect(button(page, "Let it move")).to_be_visible()
    menu.select_option("2")
    expect(move(page, 2)).to_be_visible()


def test_the_arrows_reach_every_piece_in_the_tray(visit):
    page = visit("..2./19a./05../36df c")
    cell(page, "d2").press("Enter")
    reached = set()
    for _ in range(5):
        reached.add(focused(page).get_attribute("aria-label"))
        page.keyboard.press("ArrowRight")
    assert len(reached) == page.locator(".pool button").count() == 5


def test_the_focus_is_never_lost(visit):
    page = visit(LATE, moves=f"{LAST_MOVES[:4]} * {LAST_MOVES[5:]}", review="6")
    button(page, re.compile("Better")).press("Enter")
    expect(button(page, "Delete line")).to_be_visible()
    expect(focused(page)).to_have_count(1)

    button(page, "Set up").click()
    expect(button(page, "Use this position")).to_be_enabled()
    button(page, "Use this position").press("Enter")
    expect(page.locator("#board :focus")).to_have_count(1)

    page = visit("quarto", moves=":7")
    cell(page, "a1").focus()
    for _ in range(6):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(focused(page)).to_have_accessible_name("Give tall light round solid")
    has(page, moves=":7")


def test_the_arrows_step_through_a_refutation_that_a_key_began(visit):
    page = visit(LATE, moves="a1:a", review="1")
    button(page, "Why?").press("Enter")
    says(page, ".prompt", "Step on")
    page.keyboard.press("ArrowRight")
    says(page, ".prompt", "Move 1 of")

    page = visit(WON, puzzle="9")
    cell(page, "b1").press("Enter")
    button(page, "Give short dark square hollow").press("Enter")
    says(page, ".prompt", "Step on")
    page.keyboard.press("ArrowRight")
    says(page, ".prompt", "Move 1 of")
