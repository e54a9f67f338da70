"""The commands that compile and link a module, for this Python or for another platform."""

from __future__ import annotations

import os
import platform
import shlex
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

ZIG = [sys.executable, "-m", "ziglang"]
STABLE_ABI = "-DPy_LIMITED_API=0x{:02x}{:02x}0000".format(*sys.version_info)
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}  # other names for the same ones


class Compiler(NamedTuple):
    processor: str
    compile: list[str]
    link: list[str]
    suffix: str  # of a module's file


def zig(target: str, python: list[str], libraries: list[str]) -> Compiler:
    """Use the Clang in PyPI's ziglang. It links as C, since as C++ it would first build libc++."""
    windows = "windows" in target
    return Compiler(
        target.split("-")[0],
        [*ZIG, "c++", "-target", target, "-g0", "-DMS_WIN64" if windows else "-fPIC", *python],
        [*ZIG, "cc", "-target", target, "-O2", "-s", "-shared", *libraries],
        ".pyd" if windows else ".abi3.so",
    )


def pyodide(python: list[str]) -> Compiler:
    """Makes Emscripten's side modules without Emscripten. The kernels take so little from the C
    library that WASI's headers describe it well enough."""
    compiler = zig("wasm32-wasi", python, [])
    flags = [
        "-mcpu=generic",  # zig's default uses features that some engines lack
        '-DPyMODINIT_FUNC=extern "C" __attribute__((visibility("default"))) PyObject*',
    ]
    shared = ["-shared", "--experimental-pic", "--unresolved-symbols=import-dynamic"]
    return compiler._replace(
        compile=[*compiler.compile, *flags], link=[*ZIG, "wasm-ld", *shared, "--strip-all"]
    )


def native() -> Compiler:
    """Return the compiler for the running Python. `CXX` names it, except on Windows."""
    headers = {sysconfig.get_path(name) for name in ("include", "platinclude")}
    python = [f"-I{folder}" for folder in sorted(headers)]
    # The stable ABI is also quicker to compile. Free-threaded Python does not have it.
    python.append("-DPy_GIL_DISABLED=1" if IS_FREE_THREADED else STABLE_ABI)
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    if sys.platform == "win32":
        return _on_windows(python)._replace(suffix=suffix)
    machine = platform.machine()
    driver = [*shlex.split(os.environ.get("CXX") or "c++"), "-pthread"]
    library = ["-shared"]
    if sys.platform == "darwin":
        driver += ["-arch", machine]
        library = ["-bundle", "-undefined", "dynamic_lookup"]
    processor = PROCESSORS.get(machine, machine)
    return Compiler(processor, [*driver, "-fPIC", *python], [*driver, *library], suffix)


def _on_windows(python: list[str]) -> Compiler:
    """Microsoft's compiler lacks the vector extensions and 128-bit integers, so zig stands in."""
    name = "python{}{}t".format(*sys.version_info) if IS_FREE_THREADED else "python3"
    machine = sysconfig.get_platform().removeprefix("win-")
    target = f"{PROCESSORS.get(machine, machine)}-windows-gnu"
    return zig(target, python, [str(Path(sys.base_prefix, "libs", f"{name}.lib"))])
