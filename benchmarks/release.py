"""Installs a released commit in a virtual environment of its own, to measure beside it.

`python -m benchmarks.release [VERSION]` prints that environment's Python.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from .programs import ROOT, ProgramError

RELEASES = {"0.1.0": "5a36dd6", "0.2.0": "96163bd", "0.3.0": "786f94c"}
LAST_RELEASE = "0.3.0"
RELEASE_HELP = f"{', '.join(RELEASES)}, a commit, or a Python that has one installed"


def release_python(release: str = LAST_RELEASE) -> str:
    """Of a version or a commit. A path to a Python is taken as it is."""
    if Path(release).is_file():
        return release
    commit = RELEASES.get(release, release)
    folder = ROOT / "build" / f"release-{commit}"
    python = folder / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "installed").exists():
        print(f"installing {commit} in {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / "source.tar.gz"
        for command in (
            ["git", "-C", str(ROOT), "archive", "--prefix=source/", "-o", str(archive), commit],
            [sys.executable, "-m", "venv", str(folder / "venv")],
            [str(python), "-m", "pip", "install", "--quiet", str(archive)],
        ):
            try:
                subprocess.run(command, check=True, stdout=sys.stderr)
            except (OSError, subprocess.CalledProcessError) as error:
                raise ProgramError(f"cannot install {commit}: {error}") from None
        (folder / "installed").touch()
    return str(python)


def serve_command(python: str) -> list[str]:
    """Runs serve.py on that Python's own quartofour, not on the checkout's."""
    if python == sys.executable:
        return [python, "-m", "benchmarks.serve"]
    return isolated_command(python, "import benchmarks.serve as serve; serve.main()")


def isolated_command(python: str, code: str) -> list[str]:
    """The checkout comes last on that Python's path, and gives only the benchmarks."""
    return [python, "-I", "-c", f"import sys; sys.path.append({str(ROOT)!r}); {code}"]


if __name__ == "__main__":
    try:
        print(release_python(*sys.argv[1:2]))
    except ProgramError as error:
        sys.exit(f"error: {error}")
