"""Times a move in the page, from the click to the next frame, while the analysis runs.

Run `python -m benchmarks.page`. It needs the extra `test`, and Chromium on PATH.
"""

from statistics import median

from playwright.sync_api import Browser

from quartofour import Solver
from tests.browsing import browsing
from tests.serving import serving

MOVES = 11
SOLVER = Solver(book=False)
# Each is a position whose analysis lasts, and what to click in it. The last click makes the move.
GAMES = {
    "Quarto": ("quarto&moves=:7", ["#board .cell", "#tray button.slot"]),
    "FOUR": ("four&moves=R:a1,b1+G:y0,z0,z1", ["#tray button.slot:not(.stuck)", "[data-spot]"]),
}
TIMED_CLICK = """async (selector) => {
    const [before, started] = [location.hash, performance.now()];
    document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
    while (location.hash === before && performance.now() < started + 5000)
        await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - started;
}"""


def move_times(browser: Browser, address: str, first: str, last: str) -> list[float]:
    """The first is on a page that has just loaded, whose scripts are not yet compiled."""
    times = []
    with browser.new_page() as page:
        for _ in range(MOVES):
            SOLVER.clear()  # or the analysis would soon be over at once
            page.goto(address)  # after the first, only the game in the address changes
            page.wait_for_timeout(300)
            page.locator(first).first.click()
            page.locator(".tally.busy").wait_for()
            page.wait_for_timeout(300)
            times.append(page.evaluate(TIMED_CLICK, last))
    return times


def main() -> None:
    with serving(solver=SOLVER) as server, browsing() as browser:
        for name, (game, clicks) in GAMES.items():
            times = move_times(browser, f"{server.address()}#start={game}&analysis=on", *clicks)
            figures = times[0], median(times), max(times)
            print(name, "first {:.0f} ms, median {:.0f}, most {:.0f}".format(*figures))


if __name__ == "__main__":
    main()
