"""The site's service worker, on a small made-up site."""

import shutil

import pytest

from tools.static_site.site import HERE, SERVICE_WORKER, list_for_offline

from .hosting import hosting
from .page import needs_browser
from .serving import wait_until

pytest_plugins = ["tests.page_fixtures"]
pytestmark = needs_browser

INSTALL = """async () => {
    const { installing } = await navigator.serviceWorker.register("offline.js");
    const ends = ["activated", "redundant"];
    await new Promise((resolve) => {
        installing.onstatechange = () => ends.includes(installing.state) && resolve();
    });
    return installing.state;
}"""
COUNT_KEPT = """async () => {
    const names = await caches.keys();
    return names.length && (await (await caches.open(names[0])).keys()).length;
}"""


@pytest.fixture
def host(tmp_path):
    (tmp_path / "index.html").write_text('<p>new page</p><script src="main.js"></script>')
    (tmp_path / "main.js").write_text('document.body.append("new script")')
    shutil.copy(HERE / "page" / SERVICE_WORKER, tmp_path)
    list_for_offline(tmp_path)
    with hosting(tmp_path, "/site/") as host:
        yield host


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def shown_without(host, page):
    host.replaced |= {"": None, "main.js": None}
    page.reload()
    return page.locator("body").inner_text().split()


def test_a_version_is_kept_only_once_it_is_whole(host, page):
    host.replaced["main.js"] = 'document.body.append("old script")'
    page.goto(host.address())
    assert page.evaluate(INSTALL) == "redundant"
    del host.replaced["main.js"]
    page.reload()
    assert page.evaluate(INSTALL) == "activated"
    assert shown_without(host, page) == ["new", "page", "new", "script"]


def test_a_cache_that_was_cleared_fills_again(host, page):
    page.goto(host.address())
    assert page.evaluate(INSTALL) == "activated"
    page.evaluate("async () => Promise.all((await caches.keys()).map((n) => caches.delete(n)))")
    assert page.evaluate(COUNT_KEPT) == 0
    page.reload()
    wait_until(lambda: page.evaluate(COUNT_KEPT) == 2)
    assert shown_without(host, page) == ["new", "page", "new", "script"]
