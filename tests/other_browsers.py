"""Uses the page in Firefox and WebKit, on the server and on a static site. Playwright, which the
tests use, cannot drive a system's own builds of those browsers.

It needs the extras `test` and `tools`, Firefox with geckodriver, and WebKitWebDriver, which wants a
screen: run it under xvfb-run.
"""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from .helpers import ENDLESS, WON_QUARTO
from .hosting import hosting
from .serving import running_server

PATIENCE = 60  # seconds
SECONDS_TO_STOP = 12  # an analysis that was not stopped would last for 20


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"error: {name} is not on PATH")


def firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit() -> WebDriver:
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


BROWSERS = {"firefox": firefox, "webkit": webkit}


class Tab:
    def __init__(self, driver: WebDriver, address: str) -> None:
        self.driver, self.address = driver, address

    def show(self, start: str, **parts: str) -> None:
        self.driver.get(f"{self.address}#{urlencode({'start': start, **parts})}")
        self.find("//body[not(@aria-busy)]")

    def await_(
        self, what: str, condition: Callable[[WebDriver], object], seconds: int = PATIENCE
    ) -> None:
        wait = WebDriverWait(self.driver, seconds, 0.1, [StaleElementReferenceException])
        wait.until(condition, f"waited in vain for {what}")

    def find(self, path: str, seconds: int = PATIENCE) -> None:
        self.await_(path, lambda driver: driver.find_element(By.XPATH, path), seconds)

    def click(self, path: str) -> None:
        self.find(path)
        element = self.driver.find_element(By.XPATH, path)
        # WebKit's driver cannot place an element of SVG by itself.
        box = self.driver.execute_script("return arguments[0].getBoundingClientRect()", element)
        actions = ActionBuilder(self.driver)
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        actions.pointer_action.move_to_location(*map(int, middle)).click()
        actions.perform()


def labelled(start: str) -> str:
    return f"//*[starts-with(@aria-label, '{start}')]"


def play_quarto(tab: Tab) -> None:
    tab.show("quarto", moves=":7", players="3,person")
    tab.click(labelled("b2, empty"))
    tab.click(labelled("Give tall dark round solid"))
    tab.find(labelled("Move 3:"))
    tab.driver.refresh()
    tab.find(labelled("Move 3:"))


def play_four(tab: Tab) -> None:
    tab.show("four", moves="R:a1,b1", players="3,person")
    tab.click(labelled("green single"))
    tab.click(labelled("I8,"))
    tab.find(labelled("Move 3:"))


def analyse(tab: Tab) -> None:
    tab.show(WON_QUARTO, analysis="on")
    tab.find(labelled("b1, empty, win in 9"))


def review(tab: Tab) -> None:
    tab.show(WON_QUARTO, moves="b1:7")
    tab.find(labelled("Move 1:"))
    tab.click("//button[contains(., 'Review the game')]")
    tab.find("//*[contains(@aria-label, 'a mistake')]")


def stop_a_search(tab: Tab) -> None:
    tab.show(ENDLESS, analysis="on")
    tab.find("//*[contains(@class, 'verdict')][contains(., '%')]")
    tab.show(WON_QUARTO, analysis="on")
    tab.find(labelled("b1, empty, win in 9"), SECONDS_TO_STOP)


def wait_until_cached(tab: Tab) -> None:
    tab.show("quarto")
    script = "return Boolean(navigator.serviceWorker?.controller)"
    tab.await_("the service worker", lambda driver: driver.execute_script(script))


def play_offline(tab: Tab) -> None:
    tab.driver.get("about:blank")
    play_four(tab)


STEPS = [play_quarto, play_four, analyse, review, stop_a_search]


@contextmanager
def started(browser: str) -> Iterator[WebDriver]:
    with BROWSERS[browser]() as driver:
        driver.set_window_size(1280, 900)
        print(browser, driver.capabilities["browserVersion"], flush=True)
        yield driver


def faults(where: str, tab: Tab, steps: list[Callable[[Tab], None]]) -> int:
    count = 0
    for step in steps:
        try:
            step(tab)
            outcome = "works"
        except WebDriverException as error:
            outcome, count = f"FAILS: {error.msg}", count + 1
        print(f"  {where}, {step.__name__}: {outcome}", flush=True)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.other_browsers", description=__doc__)
    parser.add_argument("site", type=Path, metavar="DIR", help="as tools.static_site wrote it")
    parser.add_argument("--only", choices=BROWSERS, help="default: both")
    options, count = parser.parse_args(), 0
    for browser in [options.only] if options.only else BROWSERS:
        with started(browser) as driver:
            with running_server(0, None) as server:
                count += faults("server", Tab(driver, server.address()), STEPS)
            with hosting(options.site, "/some/where/") as host:
                tab = Tab(driver, host.address())
                count += faults("site", tab, [wait_until_cached, *STEPS])
            count += faults("site", tab, [play_offline])
    if count:
        sys.exit(f"{count} steps failed")


if __name__ == "__main__":
    main()
