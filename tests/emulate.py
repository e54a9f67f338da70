"""Runs the tests that need no extras on the Arm wheel under qemu, and on the Windows wheel under
Wine. It needs x86-64 Debian or Ubuntu, micromamba and the extra `tools`, and installs the rest.

Arguments that it does not know go to pytest.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tools import wheels
from tools.kernels import CACHE, ROOT, BuildError, run


class System(NamedTuple):
    packages: list[str]  # Debian's
    conda_platform: str
    wheel_tags: list[str]
    python: str
    site_packages: str


VERSION = f"{wheels.MAJOR}.{wheels.MINOR}"
SYSTEMS = {
    "linux-aarch64": System(
        ["qemu-user", "libc6-arm64-cross"],
        "linux-aarch64",
        [f"manylinux{glibc}_aarch64" for glibc in ("2014", "_2_17", "_2_27", "_2_28")],
        f"bin/python{VERSION}",
        f"lib/python{VERSION}/site-packages",
    ),
    "windows-x86_64": System(
        ["wine", "wine64"], "win-64", ["win_amd64"], "python.exe", "Lib/site-packages"
    ),
}
# pip reads markers as this machine would, so it would miss that pytest needs colorama on Windows.
LIBRARIES = ["ftfy", "numpy", "rich", "pytest", "pytest-xdist", "hypothesis", "colorama"]


def install_emulator(system: System) -> None:
    status = subprocess.run(["dpkg", "--status", *system.packages], capture_output=True)
    if status.returncode:
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run([*apt, "update"])
        run([*apt, "install", "--yes", "--no-install-recommends", *system.packages])


def install_python(system: System, prefix: Path) -> None:
    record = prefix / "libraries.txt"
    if not (prefix / system.python).exists():
        command = ["micromamba", "create", "--yes", "--prefix", str(prefix), "-c", "conda-forge"]
        run([*command, "--platform", system.conda_platform, f"python={VERSION}"])
    if not record.exists() or record.read_text().split() != LIBRARIES:
        command = [sys.executable, "-m", "pip", "install", "--upgrade", "--only-binary=:all:"]
        command += [f"--platform={tag}" for tag in system.wheel_tags]
        run([*command, "--target", str(prefix / system.site_packages), *LIBRARIES])
        record.write_text("\n".join(LIBRARIES))


def launcher(system: System, prefix: Path) -> list[str]:
    python = prefix / system.python
    if python.suffix == ".exe":
        return ["wine", str(python)]
    # Python takes this script for `sys.executable`, so its subprocesses are emulated too.
    script = python.with_name("emulated-python")
    arguments = f'-L /usr/aarch64-linux-gnu -0 "$0" {shlex.quote(str(python))} "$@"'
    script.write_text(f"#!/bin/sh\nexec qemu-aarch64 {arguments}\n")
    script.chmod(0o755)
    return [str(script)]


def make_checkout(folder: Path, wheel: Path) -> None:
    """A copy of the project, with the wheel's package in place of its own."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.unpack_archive(wheel, folder, "zip")
    for name in ("benchmarks", "docs", "examples", "ext", "seeds", "tests", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)


def passes(name: str, pytest_arguments: list[str]) -> bool:
    system, home = SYSTEMS[name], CACHE / f"emulated-{name}"
    prefix = home / f"python{VERSION}"
    install_emulator(system)
    install_python(system, prefix)
    make_checkout(home / "checkout", wheels.build_wheel(name, home))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "QUARTO"))}
    environment |= {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all"}
    environment["WINEDLLOVERRIDES"] = "ucrtbase=n,b"  # Wine's own C library lacks what NumPy needs
    command = [*launcher(system, prefix), "-m", "pytest", "--all", *pytest_arguments]
    command.append("--ignore=tests/test_vectors.py")  # it would call this machine's compiler
    # Python under Wine cannot start unless its three streams are pipes or a terminal.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=home / "checkout", env=environment, **pipes) as tests:
        while output := tests.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return tests.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tests.emulate", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("--only", choices=SYSTEMS, help="default: both")
    options, pytest_arguments = parser.parse_known_args()
    names = [options.only] if options.only else SYSTEMS
    try:
        wheels.require_tools()
        failed = [name for name in names if not passes(name, pytest_arguments)]
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")
    if failed:
        sys.exit(f"tests failed on {' and '.join(failed)}")


if __name__ == "__main__":
    main()
