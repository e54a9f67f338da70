"""A link or a file is read rightly, or else the page says what it cannot read."""

import pytest

from .page import address_of, button, expect, follow, has, needs_browser, paste, saved, says

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

GAME = "#start=quarto&moves=:7+b2:c"
RESIGNED = f"{GAME}&players=person,person&ended=2,resign,second"


def test_a_link_is_read_from_among_words_and_punctuation(visit):
    page = visit("four")
    says(follow(page, f"{RESIGNED}."), "#status", "Second player wins")
    for text in "{}.", "Look (at {}), please!", "Quarto\n“{}”", "[game]({})", "**{}**", "<{}>?":
        paste(visit("four"), text.format(f"http://127.0.0.1:8416/{RESIGNED}"))
        says(page, "#status", "Second player wins")
        expect(page.locator("#notice")).to_be_empty()


def test_punctuation_that_belongs_to_a_link_stays(visit):
    page = visit("four")
    paste(page, "See #start=012./..../..../....+3+calls&moves=d1!.")
    has(page, moves="d1!")
    link = saved(visit("quarto", second="Bo Jr.", moves=":7"))["Link"]
    paste(visit("four"), f"{link}.")
    says(page, "#status", "Bo Jr.’s turn")


def test_a_link_in_a_comment_does_not_replace_its_game(visit):
    page = visit("quarto")
    paste(page, f"four\nR:a1\n# compare http://127.0.0.1:8416/{GAME}")
    has(page, start="four", moves="R:a1")


def test_a_part_that_cannot_be_read_gets_a_message(visit):
    page = visit("four")
    for part in [
        *("ended=2,resign,sec", "ended=2,resign", "ended=3,draw", "ended=2,draw,first"),
        *("players=person,9", "player=1", "analysis=off", "review=7", "why=x", "learn=on"),
        *("puzzle=0", "options=square"),
    ]:
        follow(page, f"{GAME}&{part}")
        says(page, "#notice", f"“{part}” cannot be read")
        says(page, "#status", "First player’s turn")
    says(follow(page, address_of("quarto", moves=":7 ) b2:c")), "#notice", "a bracket too many")


def test_a_long_paste_gets_its_answer(visit):
    page = visit("quarto")
    paste_on_the_page = """(text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.evaluate(paste_on_the_page, "some" + "\n" * 90_000 + "word")
    says(page, "#notice", "“some word” is no game")
    page.evaluate(paste_on_the_page, "word " * 60_000)
    says(page, "#notice", "it is too long to be a game")


@pytest.mark.parametrize(("kind", "size"), [("image/png", 300), ("application/zip", 3000)])
def test_a_picture_is_called_one(visit, kind, size):
    page = visit("quarto")
    button(page, "Open").click()
    file = {"name": "board", "mimeType": kind, "buffer": b"\x89PNG" + bytes(range(256)) * size}
    page.locator("input[type=file]").set_input_files(file)
    says(page, "dialog [role=alert]", "this is a picture or other data")
