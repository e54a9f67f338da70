"""Times a move in the page, from the click to the next frame, while the analysis runs.

Run `python -m benchmarks.page`. It needs the extra `test`, and Chromium on PATH.
"""

from statistics import median

from playwright.sync_api import Browser

from quartofour import Solver
from tests.browsing import browsing
from tests.serving import serving

MOVES = 15
# Each is a position whose analysis lasts, and what to click in it. The last click makes the move.
GAMES = {
    "Quarto": ("quarto&moves=:7", ["#board .cell", "#tray button.slot"]),
    "FOUR": ("four&moves=R:a1,b1+G:y0,z0,z1", ["#tray button.slot:not(.stuck)", "[data-spot]"]),
}
TIMED_CLICK = """async (selector) => {
    const [before, started] = [location.hash, performance.now()];
    document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
    while (location.hash === before) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - started;
}"""


def move_times(browser: Browser, address: str, first: str, last: str) -> list[float]:
    times = []
    for _ in range(MOVES):
        with browser.new_page() as page:
            page.goto(address)
            page.locator(".verdict").wait_for()
            page.locator(first).first.click()
            page.locator(".tally.busy").wait_for()
            times.append(page.evaluate(TIMED_CLICK, last))
    return times


def main() -> None:
    with serving(solver=Solver(book=False)) as server, browsing() as browser:
        for name, (game, clicks) in GAMES.items():
            times = move_times(browser, f"{server.address()}#start={game}&analysis=on", *clicks)
            print(f"{name}: median {median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
