"""Each operation of each back end in ext/simd, against the portable one."""

import shutil
import subprocess
from functools import cache

import pytest

from quartofour._kernels import runnable_builds

from .helpers import ROOT

BACK_ENDS = {
    "portable": [],
    "sse4": ["-DBUILD_SSE4", "-msse4.2", "-mpopcnt"],
    "avx2": ["-DBUILD_AVX2", "-mavx2", "-mbmi", "-mlzcnt", "-mpopcnt"],
    "neon": ["-DBUILD_NEON"],
}


@cache
def results(folder, name):
    compiler, runner = ["c++"], []
    if name not in runnable_builds():
        if name != "neon":
            pytest.skip(f"this processor cannot run {name}")
        compiler, runner = ["aarch64-linux-gnu-g++", "-static"], ["qemu-aarch64"]
    if missing := [tool for tool in (compiler[0], *runner) if not shutil.which(tool)]:
        pytest.skip(f"needs {' and '.join(missing)}")
    flags = ["-std=c++17", "-O1", "-fno-strict-aliasing", f"-I{ROOT / 'ext'}", *BACK_ENDS[name]]
    program = folder / f"vectors-{name}"
    subprocess.run([*compiler, *flags, ROOT / "tests" / "vectors.cpp", "-o", program], check=True)
    return subprocess.check_output([*runner, program], text=True).splitlines()


@pytest.mark.parametrize("name", list(BACK_ENDS)[1:])
def test_a_back_end_gives_what_the_portable_one_does(name, tmp_path_factory):
    expected = results(tmp_path_factory.getbasetemp(), "portable")
    assert results(tmp_path_factory.getbasetemp(), name) == expected and len(expected) > 50
