"""The page and the static site in Chromium. Both need the extra `test`, and Chromium on PATH."""

from __future__ import annotations

import gzip
import json
from argparse import ArgumentError
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from quartofour import BUILD, Solver

from . import sets
from .harness import command, option, timed
from .programs import Answer
from .run import measure

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

MOVES = 11
# Each is a position whose analysis takes long, and the two clicks that make a move in it.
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
SETS = {  # how many positions of each set to solve
    **{"quarto-6": 200, "quarto-4": 20, "quarto-3": 5, "squares-4": 20, "torus-5": 60},
    **{"four7-8": 30, "four9-14": 10, "four9-good-14": 20},
}
ROUNDS = 5
# The site and the native build both run this code. Each position starts from an empty table.
SOLVE = """
import json, time
from quartofour import Solver, parse

solver = Solver(memory=64 * 2**20, book=False)

def solve(position):
    state = parse(position)
    solver.clear()
    started = time.perf_counter()
    solution = solver.solve(state, distance=False)
    return json.dumps([solution.value, time.perf_counter() - started, solution.nodes])
"""
# Starts a search of minutes. The book or the table would soon end an analysis of Quarto.
SEARCH = """(start) => new Promise(async (hasBegun) => {
    const { analyse } = await import("./server.js");
    analyse({ start, moves: [] }, 300, new AbortController().signal, () => hasBegun());
})"""


def time_moves(tab: Page, address: str, name: str, solver: Solver | None = None) -> None:
    """Time moves in one game, with the analysis on. A server's `solver` is cleared before each."""
    (game, (first, last)), times = GAMES[name], []
    for _ in range(MOVES):
        if solver:
            solver.clear()  # otherwise the analysis would find its answers in the table
        tab.goto(f"{address}#start={game}&analysis=on")  # this does not reload the page
        tab.wait_for_timeout(300)
        tab.locator("body:not([aria-busy])").locator(first).first.click()
        if solver:
            tab.locator(".tally.busy").wait_for()
        tab.wait_for_timeout(300 if solver else 500)
        times.append(tab.evaluate(TIMED_CLICK, last))
    figures = f"first {times[0]:.0f} ms, median {median(times):.0f}, most {max(times):.0f}"
    print(f"a move of {name} during a search: {figures}")


@command()
def page() -> None:
    """Time a move in the page, from the click to the next frame.

    The analysis runs meanwhile. At the first move, the browser has not yet compiled the scripts.
    """
    from tests.browsing import browsing
    from tests.serving import serving

    solver = Solver(book=False)
    with serving(solver=solver) as server, browsing() as browser:
        for name in GAMES:
            with browser.new_page() as tab:
                time_moves(tab, server.address(), name, solver)


def seconds_to_board(browser: Browser, address: str) -> float:
    with browser.new_page() as tab:
        return timed(tab.goto, address)[0] + timed(tab.get_by_role("grid").wait_for)[0]


def print_solver(run_in_site: Callable[[str], str]) -> None:
    native: dict[str, object] = {}
    exec(SOLVE, native)
    run_in_site(SOLVE)
    entrants = {
        "native": lambda text: Answer(*json.loads(native["solve"](text))),
        "site": lambda text: Answer(*json.loads(run_in_site(f"solve({text!r})"))),
    }
    print(f"{'set':14}{'site s':>8}{BUILD + ' s':>11}{'ratio':>7}{'site nodes':>14}{'native':>14}")
    for name, count in SETS.items():
        whole = sets.load(name)
        some = whole._replace(expected=dict(list(whole.expected.items())[:count]))
        ours, site = measure(some, entrants, ROUNDS)
        if ours.wrong or site.wrong:
            raise SystemExit("a value is wrong")
        times = f"{site.seconds:8.3f}{ours.seconds:11.3f}{site.ratio:7.2f}"
        print(f"{name:14}{times}{site.nodes:14,}{ours.nodes:14,}")


@command(option("folder", type=Path, metavar="DIR", help="as tools.static_site wrote it"))
def site(folder: Path) -> None:
    """Measure the static site's download, start, solver and moves."""
    from tests.browsing import browsing
    from tests.helpers import ENDLESS
    from tests.hosting import hosting, python_of

    if not (folder / "offline.js").exists():
        raise ArgumentError(None, f"{folder} holds no site; python -m tools.static_site writes one")
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    plain, gzipped = sum(map(len, contents)), sum(len(gzip.compress(each)) for each in contents)
    print(f"download: {gzipped / 1e6:.2f} MB gzipped, {plain / 1e6:.2f} MB as stored")
    with hosting(folder) as host, browsing() as browser:
        print(f"Chromium {browser.version}")
        seconds = median(seconds_to_board(browser, host.address()) for _ in range(ROUNDS))
        print(f"start: {seconds:.1f} s to the board, on a first visit with no network between")
        with python_of(browser, host) as run:
            print_solver(run)
        with browser.new_page() as tab:
            tab.goto(host.address())
            tab.evaluate(SEARCH, ENDLESS)  # it runs beside the page's analysis, as a review would
            for name in GAMES:
                time_moves(tab, host.address(), name)
