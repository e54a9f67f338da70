"""Translates and compiles the kernels. setup.py calls it, and `python -m tools.kernels` builds them
in place.

Each result is kept under a digest of all that went into it. So nothing is compiled twice, and a
change to one game rebuilds only that game.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EXT, PACKAGE = ROOT / "ext", ROOT / "quartofour" / "_kernels"
CACHE = Path(os.environ.get("QUARTOFOUR_CACHE") or ROOT / "build" / "kernels")

DIRECTIVES = (
    "boundscheck=False,wraparound=False,cdivision=True,auto_pickle=False,binding=False,"
    "freethreading_compatible=True"
)
FLAGS = ["-std=c++17", "-fno-strict-aliasing", "-DNDEBUG", "-Wno-psabi", "-fvisibility=hidden"]
FAST = ["-O3", "-DCYTHON_INLINE=inline __attribute__((always_inline))"]
BUILD_FLAGS = {
    "avx2": [*FAST, "-DBUILD_AVX2", "-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"],
    "sse4": [*FAST, "-DBUILD_SSE4", "-msse4.2", "-mpopcnt"],
    "neon": [*FAST, "-DBUILD_NEON"],
    "portable": FAST,
    "": ["-O2"],  # for the units that every build shares
}
BUILDS = {"x86_64": ["avx2", "sse4", "portable"], "aarch64": ["neon", "portable"]}
GAMES = {"four": "four/unit.pyx", "quarto": "quarto/unit.pyx"}
SHARED = {"search": "core/search.pyx", "cpu": "core/cpu.pyx"}


class BuildError(Exception):
    """Cython or the compiler refused a file."""


class Module(NamedTuple):
    unit: str
    build: str = ""

    @property
    def name(self) -> str:
        return f"{self.unit}_{self.build}" if self.build else self.unit


def modules(builds: Sequence[str] = ()) -> list[Module]:
    builds = builds or BUILDS.get(platform.machine(), ["portable"])
    return [Module(game, build) for game in GAMES for build in builds] + [*map(Module, SHARED)]


def digest(words: Iterable[str], files: Iterable[Path]) -> str:
    parts = [*(word.encode() for word in words), *(file.read_bytes() for file in sorted(files))]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


def make(product: Path, command: Sequence[str]) -> Path:
    """Run a command whose last argument is to be its output, unless that is there already."""
    if not product.exists():
        product.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=product.parent) as folder:
            draft = Path(folder) / product.name
            result = subprocess.run([*command, draft], cwd=EXT, capture_output=True, text=True)
            # A missing `noexcept` makes a kernel ten times slower, and Cython only hints at it.
            if result.returncode or re.search("^performance hint", result.stderr, re.MULTILINE):
                raise BuildError(f"{shlex.join(command)} failed:\n{result.stdout}{result.stderr}")
            draft.replace(product)
    return product


def translate(unit: str, source: Path) -> Path:
    """One C++ file serves all the builds of a unit."""
    files = [source, *source.parent.glob("*.pxi"), *EXT.glob("*/*.pxd")]
    options = ["-3", "--cplus", "-X", DIRECTIVES, "--module-name", f"quartofour._kernels.{unit}"]
    product = CACHE / f"{unit}-{digest([version('Cython'), *options], files)}.cpp"
    name = source.relative_to(EXT) if source.is_relative_to(EXT) else source
    return make(product, [sys.executable, "-m", "cython", *options, "-I.", str(name), "-o"])


def compile_module(module: Module, source: Path) -> Path:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    extra = shlex.split(os.environ.get("QUARTOFOUR_FLAGS", ""))  # these come last, so they prevail
    command = [
        *(*compiler, "-shared", "-fPIC", "-pthread", *FLAGS, *BUILD_FLAGS[module.build], *extra),
        *(f"-DPyInit_{module.unit}=PyInit_{module.name}", "-I."),
        f"-I{sysconfig.get_path('include')}",
    ]
    key = digest([source.name, *command], EXT.glob("*/*.h"))
    return make(CACHE / f"{module.name}-{key}.so", [*command, str(source), "-o"])


def build(wanted: Sequence[Module]) -> dict[Module, Path]:
    """Each module's file in the cache."""
    sources = GAMES | SHARED

    def compile_when_translated(module: Module, translation: Future[Path]) -> Path:
        return compile_module(module, translation.result())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        units = dict.fromkeys(module.unit for module in wanted)
        translations = {unit: pool.submit(translate, unit, EXT / sources[unit]) for unit in units}
        jobs = {m: pool.submit(compile_when_translated, m, translations[m.unit]) for m in wanted}
        return {module: job.result() for module, job in jobs.items()}


def install(product: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # a running program may have the old file mapped
    shutil.copy(product, target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.kernels", description=__doc__)
    parser.add_argument("builds", nargs="*", metavar="BUILD", help="default: all of this machine's")
    try:
        for module, product in build(modules(parser.parse_args().builds)).items():
            install(product, PACKAGE / (module.name + sysconfig.get_config_var("EXT_SUFFIX")))
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
