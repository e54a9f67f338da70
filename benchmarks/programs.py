"""The programs to compare with: how to build a baseline, install a release, and talk to either.

In the line protocol, a program reads one position a line and answers `value seconds nodes`. Started
with the arguments `perft D`, it gives the count at depth D in place of the value.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .harness import command, option

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "benchmarks" / "baselines"
BUILD = ROOT / "build" / "baselines"
FLAGS = ("-std=c++17", "-O3", "-march=native")
LINES_AHEAD = 100  # their answers fit in a pipe, so neither side waits for the other to read
RELEASES = {"0.1.0": "5a36dd6", "0.2.0": "96163bd", "0.3.0": "786f94c"}
LAST_RELEASE = "0.3.0"
RELEASE_HELP = f"{', '.join(RELEASES)} (the default), a commit, or a Python with one installed"


class ProgramError(Exception):
    """A program could not be built or started, or broke the protocol."""


class Answer(NamedTuple):
    value: int
    seconds: float
    nodes: int


def build_baseline(game: str) -> Path:
    """Compile a game's baseline afresh, since an older binary may be for another processor."""
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    source, binary = SOURCES / f"{game}.cpp", BUILD / game
    BUILD.mkdir(parents=True, exist_ok=True)
    try:
        subprocess.run([*compiler, *FLAGS, str(source), "-o", str(binary)], check=True)
    except OSError as error:
        raise ProgramError(
            f"cannot run {shlex.join(compiler)}: {error.strerror}; set CXX to a C++17 compiler"
        ) from error
    except subprocess.CalledProcessError as error:
        raise ProgramError(f"{shlex.join(compiler)} could not compile {source}") from error
    return binary


def release_python(release: str) -> str:
    """Return a Python that has this version or commit, installing it under build/ at first use.

    The path of a Python is returned as it is.
    """
    if Path(release).is_file():
        return release
    commit = RELEASES.get(release, release)
    folder = ROOT / "build" / f"release-{commit}"
    python = folder / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "installed").exists():
        print(f"installing {commit} in {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / "source.tar.gz"
        for step in (
            ["git", "-C", str(ROOT), "archive", "--prefix=source/", "-o", str(archive), commit],
            [sys.executable, "-m", "venv", str(folder / "venv")],
            [str(python), "-m", "pip", "install", "--quiet", str(archive)],
        ):
            try:
                subprocess.run(step, check=True, stdout=sys.stderr)
            except (OSError, subprocess.CalledProcessError) as error:
                raise ProgramError(f"cannot install {commit}: {error}") from None
        (folder / "installed").touch()
    return str(python)


@command(option("version", nargs="?", default=LAST_RELEASE, help=RELEASE_HELP))
def release(version: str) -> None:
    """Install a release under build/, and print the path of its Python."""
    print(release_python(version))


class Program:
    """A running program. Close it after use."""

    def __init__(self, words: Sequence[str], environment: Mapping[str, str] | None = None):
        self._name = shlex.join(words)
        try:
            self._process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                errors="replace",
                env={**os.environ, **(environment or {})},
            )
        except OSError as error:
            raise ProgramError(f"cannot start {self._name}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def ask(self, position: str) -> Answer:
        return self.ask_all([position])[0]

    def ask_all(self, positions: Sequence[str]) -> list[Answer]:
        answers: list[Answer] = []
        for first in range(0, len(positions), LINES_AHEAD):
            lines = positions[first : first + LINES_AHEAD]
            with suppress(BrokenPipeError):  # reported below, as the missing answer
                print("\n".join(lines), file=self._input, flush=True)
            answers += map(self._read_answer, lines)
        return answers

    def _read_answer(self, position: str) -> Answer:
        line = self._output.readline()
        if not line:
            raise ProgramError(f"{self._name} ended without answering {position!r}")
        try:
            value, seconds, nodes = line.split()
            return Answer(int(value), float(seconds), int(nodes))
        except ValueError:
            raise ProgramError(
                f"{self._name} answered {position!r} with {line.strip()!r}, "
                "not with 'value seconds nodes'"
            ) from None

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._input.close()
        try:
            self._process.wait(timeout=1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._output.close()
