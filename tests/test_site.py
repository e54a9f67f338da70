"""What only the static site does. The page's own tests run on it too."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from quartofour import Four, Limit, Player, parse
from quartofour._kernels import usable_builds
from tools.static_site.site import files_of, integrity_of

from .browsing import browsing, sync_api
from .helpers import ENDLESS, ROOT, WON_QUARTO
from .hosting import SITE, hosting, python_of
from .serving import wait_until

expect = sync_api.expect
PATIENCE = {"timeout": 60_000}
KEPT = """new Promise((resolve) => {
    navigator.serviceWorker.oncontrollerchange = () => resolve();
    if (navigator.serviceWorker.controller) resolve();
})"""


@pytest.fixture(scope="module")
def browser():
    if not SITE:
        pytest.skip("QUARTOFOUR_SITE must name a site that python -m tools.static_site wrote")
    with browsing() as browser:
        yield browser


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture(scope="module")
def host(browser):
    with hosting() as host:
        yield host


@pytest.fixture(scope="module")
def tab(browser, host):
    with browser.new_context() as context:
        yield opened(context, host.address())


@pytest.fixture(scope="module")
def run(browser, host):
    with python_of(browser, host) as run:
        yield run


def opened(context, address):
    page = context.new_page()
    page.goto(address)
    page.get_by_role("grid").wait_for(**PATIENCE)
    return page


def test_one_visit_under_a_sub_path_is_small_and_enough_to_play_offline(context):
    asked = []
    context.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
    with hosting(path="/some/where/") as host:
        page = opened(context, host.address())
        page.evaluate(KEPT)
        page.close()
    sent = {Path(SITE, name[1:] or "index.html"): count for name, count in host.sent.items()}
    assert set(sent) == {Path(SITE, name) for name in files_of(Path(SITE))}
    assert sum(len(gzip.compress(file.read_bytes())) for file in sent) < 9e6
    assert [sent[file] for file in sent if file.suffix == ".bin"] == [1, 1, 1]

    context.set_offline(True)  # and the host is gone
    page = opened(context, host.address() + "index.html?from=chat#start=four&players=1,person")
    expect(page.locator(".record .move")).to_have_count(1, **PATIENCE)
    page.get_by_role("button", name="Rules").click()
    with page.expect_popup() as notice:
        page.get_by_role("link", name="Pyodide").click()
    expect(notice.value.locator("body")).to_contain_text("Mozilla Public License")
    assert {url.split("/")[2] for url in asked} == {f"127.0.0.1:{host.server_port}"}


def test_the_page_says_how_far_it_has_loaded_and_why_it_cannot(context):
    sizes = {file.stem: file.stat().st_size / 1e6 for file in Path(SITE).glob("python/*.bin")}
    whole, last = sum(sizes.values()), "python/quartofour.bin"
    with hosting() as host:
        host.held[last], host.replaced[last] = Event(), None
        page = context.new_page()
        try:
            page.goto(host.address() + "#start=four")
            so_far = f"{whole - sizes['quartofour']:.1f} of {whole:.1f} MB"
            expect(page.get_by_role("progressbar", name=so_far)).to_be_visible(**PATIENCE)
        finally:
            host.held[last].set()
        expect(page.get_by_role("alert")).to_contain_text("answers 404 for quartofour.bin")

        host.replaced = {"python/pyodide.asm.js": None}
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_role("alert")).to_contain_text("pyodide.asm.js", **PATIENCE)

        host.replaced = {}
        page.get_by_role("button", name="Try again").click()
        page.get_by_role("grid").wait_for(**PATIENCE)
        assert page.locator("#loading").count() == 0 and "start=four" in page.url


def test_a_new_version_waits_until_no_tab_shows_the_old(context):
    with hosting(path="/site/") as host:
        page = opened(context, host.address())
        page.evaluate(KEPT)
        [old] = page.evaluate("caches.keys()")
        text = Path(SITE, "python/NOTICE.txt").read_bytes()
        newer = text.replace(b"This site", b"newer")
        worker = Path(SITE, "offline.js").read_text().replace(old.split()[-1], "newer")
        host.replaced["offline.js"] = worker.replace(integrity_of(text), integrity_of(newer))
        host.replaced["python/NOTICE.txt"] = newer.decode()
        notice = "fetch('python/NOTICE.txt').then((response) => response.text())"
        page.evaluate("""async () => {
            const { installing } = await (await navigator.serviceWorker.ready).update();
            await new Promise((resolve) => (installing.onstatechange = resolve));
        }""")
        assert page.evaluate(notice).startswith("This site")
        page.goto(host.address() + "..")  # the same origin, but outside the site
        wait_until(lambda: page.evaluate("caches.keys()") == [old.rpartition(" ")[0] + " newer"])
        page.goto(host.address() + "console.html")
        assert page.evaluate(notice).startswith("newer")


def test_a_review_an_analysis_and_a_move_do_not_wait_for_one_another(tab):
    state, moves = Four(), []
    for seed in range(3):
        moves.append(Player(level=1, seed=seed, limit=Limit(nodes=100)).choose(state))
        state = state.play(moves[-1])
    outcome = tab.evaluate(
        """async ([game, endless]) => {
        const server = await import("./server.js");
        const news = new EventTarget();
        const next = (type) => new Promise((resolve) => news.addEventListener(type, resolve));
        const [stop, plies] = [new AbortController(), []];
        const analysis = server.analyse(endless, 300, stop.signal, () => {
            news.dispatchEvent(new Event("analysis"));
        });
        await next("analysis");
        const review = server.review(game, 1, new AbortController().signal, ({ ply }) => {
            plies.push(ply);
            news.dispatchEvent(new Event("review"));
        });
        await next("review");
        const { steps } = await server.play({ start: "quarto", moves: [] }, [":7"]);
        await next("analysis");
        const { moves } = await review;
        await next("analysis");
        stop.abort();
        const end = await analysis.catch((error) => error.name);
        return { steps: steps.length, judged: moves.length, plies, end };
    }""",
        [{"start": "four", "moves": list(map(str, moves))}, {"start": ENDLESS, "moves": []}],
    )
    plies = outcome.pop("plies")
    assert outcome == {"steps": 1, "judged": 3, "end": "AbortError"}
    assert plies == sorted(plies, reverse=True) and set(plies) == {0, 1, 2, 3}


STOP_AND_SOLVE = """async ([endless, start]) => {
    const server = await import("./server.js");
    const stop = new AbortController();
    const analyse = (start, ...rest) => server.analyse({ start, moves: [] }, 300, ...rest);
    await analyse(endless, stop.signal, () => stop.abort()).catch(() => null);
    return (await analyse(start, new AbortController().signal)).values[0].distance;
}"""


def test_a_stopped_search_leaves_its_worker_to_the_next(tab):
    workers = list(tab.workers)
    for _ in range(3):
        assert tab.evaluate(STOP_AND_SOLVE, [ENDLESS, WON_QUARTO]) == 9
    assert len(tab.workers) == max(2, len(workers))


def test_workers_that_fail_are_replaced(tab):
    tab.evaluate(STOP_AND_SOLVE, [ENDLESS, WON_QUARTO])
    for worker in list(tab.workers):
        with worker.expect_event("close"):
            worker.evaluate("setTimeout(() => { throw new RangeError('out of memory') }, 100)")
    assert tab.evaluate(STOP_AND_SOLVE, [ENDLESS, WON_QUARTO]) == 9
    read = "(text) => import('./server.js').then((server) => server.read(text))"
    assert parse(tab.evaluate(read, "four")["start"]) == Four()


def test_the_kernels_search_the_nodes_of_a_native_build(run):
    build = next(name for name in usable_builds() if not name.startswith("avx"))  # 16 lanes too
    command = [sys.executable, "-m", "tests.transcript"]
    environment = os.environ | {"QUARTOFOUR_BUILD": build}
    native = json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))["rows"]
    source = (ROOT / "tests/transcript.py").read_text()
    run(f"names = {{'__name__': 'transcript'}}; exec({source!r}, names)")
    assert run("names['BUILD']") == "simd128"
    rows = json.loads(run("names['json'].dumps(list(names['transcript']()))"))
    for theirs, ours in zip(native, rows, strict=True):
        assert sum(ours, []) == pytest.approx(sum(theirs, []), abs=1e-12)  # as C libraries round


def test_history_changes_nothing(run):
    source = (ROOT / "tests/history.py").read_text()
    run(f"names = {{'__name__': 'history'}}; exec({source!r}, names)")
    found = json.loads(run("names['json'].dumps(names['differences'](10))"))
    assert (found["build"], found["differences"]) == ("simd128", [])


def test_dropped_solvers_give_their_memory_back_without_the_collector(run):
    code = f"""
import gc
from quartofour import Solver, parse
gc.disable()
values = [Solver(memory=2**29).solve(parse({WON_QUARTO!r})).value for _ in range(20)]  # 5 GiB
gc.enable()
sum(values)"""
    assert run(code) == 20


def test_work_for_threads_and_files_is_done_without_them(run):
    code = f"""
from quartofour import Solver, parse
solver, state = Solver(threads=2, memory=2**24), parse({WON_QUARTO!r})
solver.prove(state, checkpoint="proof.db", export="proof.tsv")
resumed = solver.prove(state, checkpoint="proof.db")
[solution] = solver.solve_many([state])
str((resumed.value, solver.verify("proof.tsv").proven, solution.distance))"""
    assert run(code) == "(1, True, 9)"


@pytest.mark.parametrize("text", ["'[' * 50_000", """'{"a":' * 15_000"""])
def test_deeply_nested_text_is_refused_on_a_small_stack(run, text):
    with pytest.raises(sync_api.Error, match="NotationError: .* nested more than 50 deep"):
        run(f"import quartofour; quartofour.read_game({text})")


def test_the_builder_overwrites_no_other_site(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    for folder, fault in (tmp_path, "would be overwritten"), (tmp_path / "index.html", "not a fo"):
        command = [sys.executable, "-m", "tools.static_site", folder]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert result.returncode == 1 and fault in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
