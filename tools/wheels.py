"""Builds the wheels of every platform, on Linux, with the compiler in PyPI's ziglang.

They use the stable ABI, so they serve the running version of Python and all later ones.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from . import compilers, kernels
from .kernels import CACHE, ROOT, BuildError, run


class Platform(NamedTuple):
    target: str  # zig's name for it
    tag: str


PYODIDE = "314.0.8"  # the release that is tested; the tag of its wheel names its ABI
PLATFORMS = {
    "linux-x86_64": Platform("x86_64-linux-gnu.2.17", "manylinux_2_17_x86_64"),
    "linux-aarch64": Platform("aarch64-linux-gnu.2.17", "manylinux_2_17_aarch64"),
    "windows-x86_64": Platform("x86_64-windows-gnu", "win_amd64"),
    "macos-arm64": Platform("aarch64-macos.11.0", "macosx_11_0_arm64"),
    "macos-x86_64": Platform("x86_64-macos.11.0", "macosx_11_0_x86_64"),
    "pyodide": Platform("wasm32-wasi", "pyemscripten_2026_0_wasm32"),
}
MAJOR, MINOR = sys.version_info[:2]
PYCONFIG = Path(__file__).with_name("pyconfig.h")


def python_headers() -> Path:
    """Copy the running Python's headers, with a pyconfig.h that suits every platform."""
    folder = CACHE / f"python-{kernels.digest([sys.version], [PYCONFIG])}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = shutil.copytree(sysconfig.get_path("include"), Path(scratch, "include"))
            shutil.copy(PYCONFIG, draft)
            draft.replace(folder)
    return folder


def import_library(headers: Path) -> Path:
    """Make the .lib that tells the linker that python3.dll exports what the headers declare."""
    text = "".join(header.read_text() for header in sorted(headers.glob("*.h")))
    functions = re.findall(r"PyAPI_FUNC\([^;]*?\b(_?Py\w+)\s*\(", text.replace("PyAPI_DATA", ";"))
    data = re.findall(r"PyAPI_DATA\([^;]*?\b(_?Py\w+)\s*;", text)
    exports = sorted({*functions, *(f"{name} DATA" for name in data)})
    definition = headers / "python3.def"
    definition.write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *exports, ""]))
    command = [*compilers.ZIG, "dlltool", "-m", "i386:x86-64", "-d", str(definition), "-l"]
    return kernels.make(CACHE / f"python3-{kernels.digest([], [definition])}.lib", command)


def cross_compiler(platform: Platform) -> compilers.Compiler:
    headers = python_headers()
    python, libraries = [f"-I{headers}", compilers.STABLE_ABI], []
    if "wasm" in platform.target:
        return compilers.pyodide(python)
    if "windows" in platform.target:
        libraries = [str(import_library(headers))]
    elif "macos" in platform.target:
        libraries = ["-undefined", "dynamic_lookup"]
    return compilers.zig(platform.target, python, libraries)


def unpacked_package(scratch: Path) -> Path:
    """Build and unpack a wheel with no kernels, by hiding setup.py from setuptools."""
    source = scratch / "source"
    leftovers = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
    shutil.copytree(ROOT / "quartofour", source / "quartofour", ignore=leftovers)
    for file in (ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICEN[CS]E*")):
        shutil.copy(file, source)
    run([sys.executable, "-m", "build", "-nxw", "--outdir", str(scratch), str(source)])
    [wheel] = scratch.glob("*.whl")
    shutil.unpack_archive(wheel, scratch / "package", "zip")
    return scratch / "package"


def audit(wheel: Path, tag: str) -> None:
    report = " ".join(run([sys.executable, "-m", "auditwheel", "show", str(wheel)]).stdout.split())
    allowed = re.search(r'platform tag: "manylinux_2_(\d+)_', report)
    if not allowed or int(allowed[1]) > int(tag.split("_")[2]):
        raise BuildError(f"auditwheel does not accept {wheel.name}: {report}")


def build_wheel(name: str, out: Path) -> Path:
    platform = PLATFORMS[name]
    compiler = cross_compiler(platform)
    products = kernels.build(kernels.modules(compiler), compiler, hurry=False)
    with tempfile.TemporaryDirectory() as scratch:
        package = unpacked_package(Path(scratch))
        for module, product in products.items():
            shutil.copy(product, package / "quartofour/_kernels" / (module.name + compiler.suffix))
        [record] = package.glob("*.dist-info/WHEEL")
        text = record.read_text().replace("Root-Is-Purelib: true", "Root-Is-Purelib: false")
        record.write_text(text.replace("py3-none-any", f"cp{MAJOR}{MINOR}-abi3-{platform.tag}"))
        run([sys.executable, "-m", "wheel", "pack", "--dest-dir", scratch, str(package)])
        [wheel] = Path(scratch).glob(f"*{platform.tag}.whl")
        if "linux" in name:
            audit(wheel, platform.tag)
        out.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(wheel, out / wheel.name))


def require_tools() -> None:
    if sys.platform != "linux" or compilers.IS_FREE_THREADED:
        raise BuildError("wheels are built on Linux, by a Python that has the GIL")
    for module in ("Cython", "auditwheel", "build", "setuptools", "wheel", "ziglang"):
        if not find_spec(module):
            raise BuildError(f"{module} is missing: pip install -e '.[tools]'")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.wheels", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR")
    parser.add_argument(
        "platforms", nargs="*", metavar="PLATFORM", help=f"default: {', '.join(PLATFORMS)}"
    )
    options = parser.parse_args()
    for name in set(options.platforms) - set(PLATFORMS):
        parser.error(f"there is no platform {name!r}; choose from {', '.join(PLATFORMS)}")
    try:
        require_tools()
        options.out.mkdir(parents=True, exist_ok=True)
        for name in options.platforms or PLATFORMS:
            print(build_wheel(name, options.out), flush=True)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
