"""How the page's tests find things on it, and use it."""

import re
from urllib.parse import parse_qs, urlencode

import pytest

from .browsing import BROWSER, sync_api
from .serving import wait_until

needs_browser = pytest.mark.skipif(
    BROWSER is None, reason="the page's tests need Chromium or Chrome on PATH"
)
expect = sync_api.expect
expect.set_options(timeout=20_000)

WON = "..4./..../3b../.c85 2"
# The end of a game, whose first three moves are mistakes.
LATE, LAST_MOVES = ".bd1/.63./5c../0.8. 2", "a1:a d3:e b4:9 c3:f a2:4 d4"
TRAITS = [("short", "tall"), ("light", "dark"), ("round", "square"), ("solid", "hollow")]
FOLLOW_LINK = """(address) => new Promise((resolve) => {
    document.querySelector("dialog")?.close();
    if (location.hash === address) history.replaceState(null, "", "#");
    addEventListener("hashchange", () => resolve());
    location.hash = address;
})"""


def address_of(start, **parts):
    return "#" + urlencode({"start": start, **parts})


def follow(page, address):
    page.evaluate(FOLLOW_LINK, address)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


def reload(page):
    page.reload()
    page.get_by_role("grid").wait_for()


def cell(page, name):
    return page.locator(f"[role=gridcell][aria-label^='{name},']")


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def move(page, number):
    """In the list of moves. The main line's comes first."""
    return button(page, re.compile(f"^Move {number}:")).first


def click_cell(page, name):
    """A piece lies over its cell, and takes the click."""
    cell(page, name).click(force=True)


def play(page, text):
    """A move of Quarto."""
    where, _, piece = text.partition(":")
    expect(page.locator(".cell.open").first).to_be_visible()
    click_cell(page, where)
    if piece:
        traits = (pair[int(piece, 16) >> 3 - index & 1] for index, pair in enumerate(TRAITS))
        button(page, re.compile(f"^Give {' '.join(traits)}")).click()


def says(page, where, text):
    expect(page.locator(where)).to_contain_text(text)


def part(page, name):
    return parse_qs(page.evaluate("location.hash")[1:]).get(name, [""])[0]


def has(page, **parts):
    """The address holds these parts."""
    try:
        wait_until(lambda: all(part(page, name) == value for name, value in parts.items()))
    except AssertionError:
        assert {name: part(page, name) for name in parts} == parts


def paste(page, text):
    """Through the dialog Open."""
    if not page.get_by_role("dialog").count():
        button(page, "Open").click()
    page.get_by_role("textbox").fill(text)
    page.get_by_role("dialog").get_by_role("button", name="Open").click()


def saved(page):
    """What Save offers, by its label."""
    button(page, "Save").click()
    fields = page.locator("dialog .field")
    fields.first.wait_for()
    texts = {
        field.locator("span").inner_text(): field.locator("textarea").input_value()
        for field in fields.all()
    }
    button(page, "Close").click()
    return texts
