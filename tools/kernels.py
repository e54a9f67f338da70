"""Translates and compiles the kernels. setup.py calls it, and `python -m tools.kernels` builds them
in place.

Each result is cached under a hash of all its inputs. So nothing is compiled twice, and a
change to one game rebuilds only that game.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from .compilers import Compiler, native

ROOT = Path(__file__).resolve().parent.parent
EXT, PACKAGE = ROOT / "ext", ROOT / "quartofour" / "_kernels"
CACHE = Path(os.environ.get("QUARTOFOUR_CACHE") or ROOT / "build" / "kernels").resolve()

TRANSLATOR = Path(__file__).with_name("translate.py")
DIRECTIVES = (
    "boundscheck=False,wraparound=False,cdivision=True,auto_pickle=False,binding=False,"
    "freethreading_compatible=True"
)
FLAGS = [
    *("-std=c++17", "-DNDEBUG", "-fno-strict-aliasing", "-fvisibility=hidden", "-Wno-psabi"),
    *("-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"),  # so no C++ library is needed
    "-ffp-contract=off",  # so that every processor rounds alike, and searches the same nodes
]
FAST = ["-O3", "-DFORCE_INLINE=__attribute__((always_inline))"]
# These parts of GCC's -O3 take an eighth of its time, and save the kernels no instructions.
GCC_SAVINGS = [
    *("-fno-ipa-cp-clone", "-fno-unswitch-loops", "-fno-split-loops", "-fno-split-paths"),
    "-fno-gcse-after-reload",
]
QUICK_TO_COMPILE = ["-O1"]
# quartofour/_kernels/__init__.py must ask the processor for each feature that these turn on.
AVX2 = ["-DBUILD_AVX2", "-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
BUILD_FLAGS = {
    # The same code and vectors, with twice the registers and three-input logic instructions.
    "avx512": [*AVX2, "-mavx512vl", "-mavx512bw", "-mprefer-vector-width=256"],
    "avx2": AVX2,
    "sse4": ["-DBUILD_SSE4", "-msse4.2", "-mpopcnt"],
    "neon": ["-DBUILD_NEON"],
    "simd128": ["-DBUILD_SIMD128", "-msimd128"],
    "portable": [],
}
# Without this GCC copies structs in 64-byte registers, which slows the clock of older Xeons.
GCC_TUNING = {"avx512": ["-mtune=skylake-avx512"]}
BUILDS = {
    "x86_64": ["avx512", "avx2", "sse4", "portable"],
    "aarch64": ["neon", "portable"],
    "wasm32": ["simd128"],
}
GAMES = {"four": "four/unit.pyx", "quarto": "quarto/unit.pyx"}
# FOUR uses its avx2 module here: one for avx512 would gain too little for its compile time.
BORROWED = {("four", "avx512"): "avx2"}
SHARED = {"search": "core/search.pyx", "cpu": "core/cpu.pyx"}


class BuildError(Exception):
    """Cython, the compiler or another tool is missing or has failed."""


class Module(NamedTuple):
    unit: str
    build: str = ""  # empty for the units that every build shares

    @property
    def name(self) -> str:
        return f"{self.unit}_{self.build}" if self.build else self.unit


def builds_for(compiler: Compiler) -> list[str]:
    return BUILDS.get(compiler.processor, ["portable"])


def modules(compiler: Compiler, builds: Sequence[str] = ()) -> list[Module]:
    """List the modules to compile, the slowest first, so that the cores finish together."""
    builds = builds or builds_for(compiler)
    games = (Module(game, BORROWED.get((game, build), build)) for build in builds for game in GAMES)
    return [*dict.fromkeys(games), *map(Module, SHARED)]


def digest(words: Iterable[str], files: Iterable[Path]) -> str:
    parts = [*(word.encode() for word in words), *sorted(file.read_bytes() for file in files)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


def run(command: Sequence[str], cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    try:
        result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise BuildError(f"{command[0]} is needed, but it is not installed") from None
    if result.returncode:
        raise BuildError(f"{shlex.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result


def make(product: Path, command: Sequence[str]) -> Path:
    """Run `command` with an output path appended, unless `product` is already in the cache."""
    if not product.exists():
        product.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=product.parent) as folder:
            draft = Path(folder) / product.name
            remarks = run([*command, str(draft)], cwd=EXT).stderr
            # A missing `noexcept` makes a kernel ten times slower, and Cython only hints at it.
            if re.search("^performance hint", remarks, re.MULTILINE):
                raise BuildError(f"Cython's hints are errors here:\n{remarks}")
            draft.replace(product)
    return product


def translate(unit: str, source: Path) -> Path:
    """Run Cython on a unit. The one C++ file serves all its builds, on every platform."""
    files = {source, *source.parent.glob("*/*.pxi"), *EXT.glob("core/*.pxi"), *EXT.glob("*/*.pxd")}
    options = ["-3", "--cplus", "-X", DIRECTIVES, "--module-name", f"quartofour._kernels.{unit}"]
    product = CACHE / f"{unit}-{digest([version('Cython'), *options], {TRANSLATOR, *files})}.cpp"
    name = source.relative_to(EXT) if source.is_relative_to(EXT) else source
    return make(product, [sys.executable, str(TRANSLATOR), *options, "-I.", str(name), "-o"])


@cache
def identity(*driver: str) -> str:
    """Return a compiler's version text, without the lines that say where it is installed."""
    return " ".join(run([*driver, "--version"]).stdout.splitlines()[:2])


def flags_of(module: Module, compiler: Compiler, hurry: bool) -> list[str]:
    if not module.build:
        return QUICK_TO_COMPILE
    is_last_resort = module.build == "portable" and len(builds_for(compiler)) > 1
    if hurry and is_last_resort:
        return QUICK_TO_COMPILE
    is_gcc = "Free Software Foundation" in identity(*compiler.compile)
    gcc_flags = [*GCC_SAVINGS, *GCC_TUNING.get(module.build, [])] if is_gcc else []
    return [*FAST, *gcc_flags, *BUILD_FLAGS[module.build]]


def compile_module(module: Module, source: Path, compiler: Compiler, hurry: bool) -> Path:
    extra = shlex.split(os.environ.get("QUARTOFOUR_FLAGS", ""))  # last, so that they override ours
    command = [*compiler.compile, *FLAGS, *flags_of(module, compiler, hurry), *extra]
    command += [f"-DPyInit_{module.unit}=PyInit_{module.name}", "-I.", "-c"]
    # Python's path is left out of the key, so that virtual environments share the cache.
    words = [word for word in (*command, *compiler.link) if word != sys.executable]
    key = digest([source.name, sys.version, identity(*compiler.compile), *words], EXT.glob("*/*.h"))
    product = CACHE / f"{module.name}-{key}{compiler.suffix}"
    if product.exists():
        return product
    code = make(CACHE / f"{module.name}-{key}.o", [*command, str(source), "-o"])
    return make(product, [*compiler.link, *extra, str(code), "-o"])


def build(wanted: Sequence[Module], compiler: Compiler, hurry: bool = True) -> dict[Module, Path]:
    """Compile the modules, and return each one's file in the cache. With `hurry`, a portable build
    that is only a fallback gets -O1, since hardly any processor will need it."""
    sources = GAMES | SHARED

    def compile_when_translated(module: Module, translation: Future[Path]) -> Path:
        return compile_module(module, translation.result(), compiler, hurry)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        units = dict.fromkeys(module.unit for module in wanted)
        translations = {unit: pool.submit(translate, unit, EXT / sources[unit]) for unit in units}
        jobs = {m: pool.submit(compile_when_translated, m, translations[m.unit]) for m in wanted}
        try:
            return {module: job.result() for module, job in jobs.items()}
        finally:
            pool.shutdown(cancel_futures=True)


def install(product: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # a running program may have the old file mapped
    shutil.copy(product, target)


def main() -> None:
    compiler = native()
    choices = ", ".join(builds_for(compiler))
    parser = argparse.ArgumentParser(prog="python -m tools.kernels", description=__doc__)
    parser.add_argument("builds", nargs="*", metavar="BUILD", help=f"default: {choices}")
    builds = parser.parse_args().builds
    for name in set(builds) - set(builds_for(compiler)):
        parser.error(f"this machine has no build {name!r}; choose from {choices}")
    try:
        for module, product in build(modules(compiler, builds), compiler).items():
            install(product, PACKAGE / (module.name + compiler.suffix))
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
