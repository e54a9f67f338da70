"""The page on a phone, held either way."""

import re

import pytest

from .page import LAST_MOVES, LATE, button, cell, expect, has, needs_browser, part, says

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

UPRIGHT, SIDEWAYS = {"width": 375, "height": 667}, {"width": 667, "height": 375}
LEAST_LETTERS = 10  # pixels of font
SMALLEST_LETTERS = """() => Math.min(...[...document.querySelectorAll("#board text")].map(
    (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d))"""


@pytest.fixture(scope="module")
def usual_device():
    return {"viewport": UPRIGHT, "has_touch": True, "is_mobile": True}


@pytest.fixture(params=[UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def phone(request, visit, usual_tab):
    usual_tab.set_viewport_size(request.param)
    usual_tab.evaluate("scrollTo(0, 0)")
    return visit


def shows_together(page, *parts):
    """They lie wholly on the screen beside the board, with no scrolling."""
    for each in page.get_by_role("grid"), *parts:
        expect(each).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_whole_move_and_its_refusal_fit(phone):
    page = phone("012./..../..../.... 3 squares torus calls attributes=height,fill")
    button(page, "Claim a missed line").tap()
    says(page, "#notice", "no missed line")
    names = "Call Quarto!", "Claim a missed line", "One move on"
    shows_together(
        page, *map(page.locator, ("#notice", ".pool")), *(button(page, n) for n in names)
    )

    page = phone("four", moves="R:a1,b1")
    button(page, "red single, fits nowhere").tap()
    cell(page, "H9").tap()
    says(page, "#notice", "it has the colour of the last piece")
    shows_together(page, *map(page.locator, ("#notice", "#tray", "#stepper")))


@pytest.mark.parametrize("start", ["RR./Rg./.gB c3", "012./..../..../.... 3 calls"])
def test_set_up_fits(phone, start):
    page = phone(start)
    button(page, "Set up").tap()
    says(page, ".set-up", "is to move")
    names = "Use this position", "Put away", "Cancel"
    shows_together(page, page.locator("#tray"), *(button(page, name) for name in names))


def test_a_reviews_remark_fits(phone):
    page = phone(f"{LATE} calls", moves=f"{LAST_MOVES}!")
    button(page, "Review the game").tap()
    says(page, ".remark", "First player: 2 mistakes")
    button(page, "Next mistake").tap()
    says(page, ".remark", "turned a draw into a loss")
    names = re.compile("Better"), "Next mistake", "One move on"
    shows_together(page, page.locator(".remark"), *(button(page, name) for name in names))


def test_a_lesson_fits(phone):
    page = phone(f"{LATE} calls", moves="a1:a", review="1", learn="on")
    button(page, "Hint").tap()
    shows_together(page, *map(page.locator, ("#tray", ".remark")), button(page, "Leave"))
    page = phone(f"{LATE} calls", moves="a1:a", why="9")
    says(page, ".remark", "whose pieces are all")
    shows_together(page, *map(page.locator, (".pool", "#remark", "#stepper")))
    page = phone("four", moves="R:a1,b1 G:a0", puzzle="3")
    expect(button(page, "Zoom out")).to_be_visible()
    page = phone("RR./Rg./.gB c3", puzzle="3")
    shows_together(page, *map(page.locator, (".theirs", "#remark")))


def test_fours_reason_waits_for_the_position_that_it_tells_of(visit):
    page = visit(".G./YGG/.bb a2 size=4", moves="R:a0,a1", why="99")
    says(page, ".remark", "In the end")
    button(page, "One move back").tap()
    says(page, ".remark", "Next: ")


def test_the_boards_marks_can_be_read(phone):
    page = phone(LATE, analysis="on")
    page.locator("#board .badge").first.wait_for()
    assert page.evaluate(SMALLEST_LETTERS) >= LEAST_LETTERS
    page = phone("four", moves="R:a1,b1 G:a0")
    assert page.evaluate(SMALLEST_LETTERS) >= LEAST_LETTERS
    page = phone("four size=5", moves="R:a1,b1 G:a0", analysis="on")
    page.locator("#board .badge").first.wait_for()
    assert page.evaluate(SMALLEST_LETTERS) >= LEAST_LETTERS


def test_one_tap_shows_a_piece_and_the_next_lays_it(phone):
    page = phone("four-beginner", moves="R:a1")
    before = page.get_by_role("grid").bounding_box()
    button(page, "red domino, fits nowhere").tap()
    says(page, "#status", "Try a place to learn why")  # on two lines
    assert page.get_by_role("grid").bounding_box() == before
    button(page, "green domino").tap()
    if "fits here" not in cell(page, "F6").get_attribute("aria-label"):
        button(page, "Turn").tap()
    cell(page, "F6").tap()
    says(page, "#status", "Tap the piece again")
    cell(page, "G6").tap()  # the next dot, which the piece covers
    expect(page.locator("#board .ghost .letter")).to_have_attribute("transform", re.compile("260 "))
    has(page, moves="R:a1")
    cell(page, "G6").tap()
    has(page, moves="R:a1 G:a0,b0")


def test_a_finger_puts_a_lifted_piece_away(visit):
    page = visit("four", setup="R:F6* g:G6,H6")
    cell(page, "G6").tap()
    button(page, "Put away").tap()
    has(page, setup="R:F6*")


def end_of_a_wrong_try(phone):
    page = phone("5c.3/e2.f/da0b/9.7. 1", players="5,person", puzzle="1")
    cell(page, "c1").tap()
    button(page, "Give short dark round solid").tap()
    says(page, "#status", "A wrong try")
    button(page, "To the end").tap()
    says(page, ".prompt", "Quarto!")
    return page


def test_a_text_that_goes_on_has_an_arrow(phone):
    page = end_of_a_wrong_try(phone)
    remark = page.locator(".remark")
    for box in remark, page.locator("#status"):
        is_cut = box.evaluate("(box) => box.scrollHeight > box.clientHeight + 3")
        assert is_cut or box is not remark
        expect(box).to_have_css("background-image", re.compile("gradient" if is_cut else "none"))
        box.evaluate("(box) => box.scrollTo(0, box.scrollHeight)")
        expect(box).to_have_css("background-image", "none")
    button(page, "To the start").tap()
    expect(remark).to_have_js_property("scrollTop", 0)


def test_the_end_of_a_wrong_try_says_who_wins(phone):
    page = end_of_a_wrong_try(phone)
    expect(page.locator("#status h2")).to_have_text("The solver would win")
    expect(page.locator(".winning .well").first).to_have_css("fill", "rgb(181, 50, 37)")


def tap_near(page, target, right=0, down=0):
    """The offsets from its middle are parts of its size."""
    box = target.bounding_box()
    x, y = box["x"] + box["width"] * (0.5 + right), box["y"] + box["height"] * (0.5 + down)
    page.touchscreen.tap(x, y)


@pytest.mark.parametrize("offset", [-0.2, 0.2])
def test_a_tap_on_the_letter_lays_the_square_on_show(phone, offset):
    page = phone("four", moves="R:a1,b1")
    button(page, "green square").tap()
    cell(page, "I7").tap()  # the next dot is on J7
    says(page, "#status", "Tap the piece again")
    tap_near(page, page.locator("#board .ghost .letter circle"), offset, -0.2)
    has(page, moves="R:a1,b1 G:a-1,b-1,a0,b0")


def test_the_best_move_takes_two_taps_too(phone):
    page = phone("RR./Rg./.gB c3 size=4", analysis="on")
    says(page, ".tally", "all proven")
    expect(page.locator(".tally.busy")).to_have_count(0)
    best = page.locator(".line .move").first.get_attribute("title")
    letter = page.locator("#board .ghost .letter circle")
    tap_near(page, letter)
    says(page, "#status", "Tap the piece again")
    assert part(page, "moves") == ""
    tap_near(page, letter)
    has(page, moves=best)
