"""Every build gives the same answers, and the one that is chosen suits the processor."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

from quartofour import _kernels
from tools import kernels

from .helpers import ROOT, WON_QUARTO, run

USABLE = _kernels.usable_builds()
IS_X86_LINUX = sys.platform == "linux" and platform.machine() == "x86_64"
UNFORCED = {"QUARTOFOUR_BUILD": ""}
SOLVE = f"""
from quartofour import BUILD, Four, Solver, _kernels, parse
assert all(_kernels.load(g).__name__ == _kernels._unit_name(g, BUILD) for g in _kernels.GAMES)
solver = Solver(threads=1, book=False)
print(BUILD, solver.solve(parse({WON_QUARTO!r})).distance, solver.solve(Four(size=4)).value)
"""

needs_qemu = pytest.mark.skipif(
    not (IS_X86_LINUX and shutil.which("qemu-x86_64")) or "ASAN_OPTIONS" in os.environ,
    reason="needs qemu-user on x86-64 Linux, and no sanitizer",
)


def python(*arguments, processor=None, **environment):
    emulator = ["qemu-x86_64", "-cpu", processor] if processor else []
    return subprocess.run(
        [*emulator, sys.executable, *arguments],
        cwd=ROOT,
        env={**os.environ, **UNFORCED, **environment},
        capture_output=True,
        text=True,
    )


@cache
def transcript_of(build):
    result = python("-m", "tests.transcript", QUARTOFOUR_BUILD=build)
    assert result.returncode == 0, result.stderr
    printed = json.loads(result.stdout)
    assert printed["build"] == build
    return printed["rows"]


@pytest.mark.parametrize(("one", "other"), list(pairwise(USABLE)))
def test_builds_give_the_same_answers_and_with_as_many_lanes_the_same_nodes(one, other):
    compared = 2 if one.startswith("avx") == other.startswith("avx") else 1
    for ours, theirs in zip(transcript_of(one), transcript_of(other), strict=True):
        assert ours[:compared] == theirs[:compared]


def test_the_fastest_build_loads():
    result = python("-W", "error", "-c", SOLVE)
    assert result.stdout.split() == [_kernels.runnable_builds()[0], "9", "1"], result.stderr


@pytest.mark.skipif(len(USABLE) < 2, reason="there is no build to fall back on")
@pytest.mark.parametrize("game", _kernels.GAMES)
def test_a_broken_unit_gives_a_warning_and_both_games_fall_back(game, tmp_path):
    package = shutil.copytree(Path(_kernels.__file__).parents[1], tmp_path / "quartofour")
    unit = _kernels._unit_name(game, USABLE[0])
    for file in package.glob(f"_kernels/{unit.rpartition('.')[2]}.*"):
        file.write_bytes(b"")
    whole = next(build for build in USABLE if _kernels._unit_name(game, build) != unit)
    result = python("-P", "-c", SOLVE, PYTHONPATH=str(tmp_path))
    assert result.stdout.split() == [whole, "9", "1"], result.stderr
    assert f"the {USABLE[0]} build failed" in result.stderr


@pytest.mark.parametrize("build", ["fast", "avx2" if "neon" in USABLE else "neon"])
def test_a_build_that_cannot_be_used_is_an_error_that_lists_the_choices(build):
    result = python("-c", "import quartofour", QUARTOFOUR_BUILD=build)
    assert re.search(f"ImportError: .*'{build}'.*{', '.join(USABLE)}$", result.stderr)
    result = run("bench", **{**UNFORCED, "QUARTOFOUR_BUILD": build})
    assert result.returncode == 2
    assert re.fullmatch(f"quartofour: error: .*{', '.join(USABLE)}\n", result.stderr)


@pytest.mark.skipif(not (IS_X86_LINUX and shutil.which("c++")), reason="needs an x86-64 compiler")
@pytest.mark.parametrize("build", kernels.BUILDS["x86_64"])
def test_the_check_asks_for_all_that_the_compiler_may_use(build):
    def macros(flags):
        listing = kernels.run(["c++", "-march=x86-64", *flags, "-dM", "-E", "-xc++", os.devnull])
        return set(re.findall(r"#define __([A-Z][A-Z0-9_]*)__ 1\n", listing.stdout))

    turned_on = macros(kernels.BUILD_FLAGS[build]) - macros([])
    turned_on -= {"CRC32", "XSAVE"}  # parts of SSE4.2 and of the system's support for AVX
    needs = {macro.lower().replace("_", ".") for macro in turned_on}
    # Clang takes these two with AVX-512, and GCC does not.
    assert needs | ({"fma", "f16c"} if build == "avx512" else set()) == _kernels.NEEDS[build]


@pytest.mark.skipif(not (IS_X86_LINUX and shutil.which("objdump")), reason="needs x86-64 binutils")
def test_the_avx512_build_leaves_alone_the_registers_that_slow_the_clock():
    unit = find_spec("quartofour._kernels.quarto_avx512").origin
    listing = kernels.run(["objdump", "--disassemble", unit]).stdout
    assert set(re.findall("%([yz])mm", listing)) == {"y"}


@needs_qemu
@pytest.mark.parametrize(
    ("mask", "lost"),
    [
        ("Haswell,-abm", {"lzcnt"}),
        ("Haswell,-bmi2", {"bmi2"}),
        ("Haswell,-bmi1,-bmi2", {"bmi", "bmi2"}),
        ("Haswell,-avx2", {"avx2"}),
        ("Haswell,-popcnt", {"popcnt"}),
        ("Haswell,-xsave", {"avx", "avx2"}),  # the system then cannot save their registers
        ("Penryn", _kernels.NEEDS["avx2"] - {"sse3", "ssse3", "sse4.1"}),
        ("core2duo", _kernels.NEEDS["avx2"] - {"sse3", "ssse3"}),
        ("qemu64,-pni", _kernels.NEEDS["avx2"]),
    ],
)
def test_each_missing_feature_is_seen(mask, lost):
    script = "import cpu; print(*cpu.features())"
    folder = str(Path(_kernels.__file__).parent)
    result = python("-S", "-c", script, processor=mask, PYTHONPATH=folder)
    assert result.returncode == 0, result.stderr
    assert set(result.stdout.split()) - {"fma", "f16c"} == _kernels.NEEDS["avx2"] - lost


@needs_qemu
@pytest.mark.parametrize(("processor", "build"), [("Haswell,-abm", "sse4"), ("qemu64", "portable")])
def test_an_older_processor_gets_right_answers(processor, build):
    result = python("-c", SOLVE, processor=processor)
    assert result.stdout.split() == [build, "9", "1"], result.stderr


@needs_qemu
def test_a_build_cannot_be_forced_on_a_processor_that_lacks_a_feature():
    result = python("-c", "import quartofour", processor="Haswell,-abm", QUARTOFOUR_BUILD="avx2")
    assert result.stderr.endswith("lacks lzcnt; QUARTOFOUR_BUILD may be sse4, portable\n")
