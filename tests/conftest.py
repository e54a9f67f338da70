import ctypes
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.pool import Pool
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import quartofour

from .hosting import SITE

# The commands that the tests start must find the same package, whatever their folder.
os.environ["PYTHONPATH"] = str(Path(quartofour.__file__).parent.parent)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Under Wine 8 a pool of processes hangs on its pipes, whatever it runs.
if os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
    for pool in ProcessPoolExecutor, Pool:
        pool.__init__ = lambda *_, **__: pytest.skip("pools of processes hang under Wine")
    del Pool.__del__


# What a plain `pytest` runs. These files need nothing beyond the extra `test`.
QUICK = {
    *("rules", "variants", "symmetry", "notation", "boards", "counts", "stored_bytes"),
    *("solver", "exactness", "four_grounds", "history", "contradictions", "labels", "threads"),
    *("proofs", "players", "cli", "terminal", "game_files"),
}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every test; needs the extra test-all")


def pytest_ignore_collect(collection_path, config):
    """pytest never asks about a file that is named on the command line."""
    is_left_out = collection_path.stem.removeprefix("test_") not in QUICK
    return (collection_path.suffix == ".py" and is_left_out and not config.option.all) or None


def pytest_configure(config):
    config.addinivalue_line("markers", "served: a test of the page that needs the real server")


def pytest_collection_modifyitems(config, items):
    """With a static site, only the tests in a browser run, and not those that need the server."""
    if SITE:
        kept = [item for item in items if "browser" in item.fixturenames]
        kept = [item for item in kept if not item.get_closest_marker("served")]
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = kept
