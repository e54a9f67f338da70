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

if TYPE_CHECKING:
    from playwright.sync_api import Browser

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
SETS = {  # and how many positions of each
    **{"quarto-6": 200, "quarto-4": 20, "quarto-3": 5, "squares-4": 20, "torus-5": 60},
    **{"four7-8": 30, "four9-14": 10, "four9-good-14": 20},
}
ROUNDS = 5
# The site and the native build both run this code. Each position starts from an empty table.
SOLVE = """
import json, time
from quartofour import Solver, parse

solver = Solver(memory=64 * 2**20, book=False)

def solve(positions):
    rows = []
    for state in map(parse, positions):
        solver.clear()
        started = time.perf_counter()
        solution = solver.solve(state, distance=False)
        rows.append([time.perf_counter() - started, solution.nodes, solution.value])
    return json.dumps(rows)
"""
# Starts a search of minutes. The book or the table would soon end an analysis of Quarto.
SEARCH = """(start) => new Promise(async (hasBegun) => {
    const { analyse } = await import("./server.js");
    analyse({ start, moves: [] }, 300, new AbortController().signal, () => hasBegun());
})"""


def print_moves(name: str, times: list[float]) -> None:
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
        for name, (game, (first, last)) in GAMES.items():
            times = []
            with browser.new_page() as tab:
                for _ in range(MOVES):
                    solver.clear()  # or the analysis would find its answers in the table
                    tab.goto(f"{server.address()}#start={game}&analysis=on")  # no reload
                    tab.wait_for_timeout(300)
                    tab.locator("body:not([aria-busy])").locator(first).first.click()
                    tab.locator(".tally.busy").wait_for()
                    tab.wait_for_timeout(300)
                    times.append(tab.evaluate(TIMED_CLICK, last))
            print_moves(name, times)


def seconds_to_board(browser: Browser, address: str) -> float:
    with browser.new_page() as tab:
        return timed(tab.goto, address)[0] + timed(tab.get_by_role("grid").wait_for)[0]


def print_solver(run_in_site: Callable[[str], str]) -> None:
    native: dict[str, object] = {}
    exec(SOLVE, native)
    run_in_site(SOLVE)
    print(f"{'set':14}{'site s':>8}{BUILD + ' s':>11}{'ratio':>7}{'site nodes':>14}{'native':>14}")
    for name, count in SETS.items():
        expected = dict(list(sets.load(name).expected.items())[:count])
        call = f"solve({list(expected)})"
        rounds = [(run_in_site(call), eval(call, native)) for _ in range(ROUNDS)]
        wasm, plain = (totals(side, expected) for side in zip(*rounds, strict=True))
        figures = (
            f"{wasm[0]:8.3f}{plain[0]:11.3f}{wasm[0] / plain[0]:7.2f}{wasm[1]:14,}{plain[1]:14,}"
        )
        print(f"{name:14}{figures}")


def totals(rounds: tuple[str, ...], expected: dict[str, int]) -> tuple[float, int]:
    """The seconds and the nodes, with each position's fastest round."""
    fastest = map(min, zip(*map(json.loads, rounds), strict=True))
    seconds, nodes, values = zip(*fastest, strict=True)
    if values != tuple(expected.values()):
        raise SystemExit("a value is wrong")
    return sum(seconds), sum(nodes)


def time_site_moves(browser: Browser, address: str, endless: str) -> None:
    """The page's own analysis is on, and a search of `endless` runs beside it, like a review."""
    with browser.new_page() as tab:
        tab.goto(address)
        tab.evaluate(SEARCH, endless)
        for name, (game, (first, last)) in GAMES.items():
            times = []
            for _ in range(MOVES):
                tab.goto(f"{address}#start={game}&analysis=on")
                tab.wait_for_timeout(300)
                tab.locator("body:not([aria-busy])").locator(first).first.click()
                tab.wait_for_timeout(500)
                times.append(tab.evaluate(TIMED_CLICK, last))
            print_moves(name, times)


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
        time_site_moves(browser, host.address(), ENDLESS)
