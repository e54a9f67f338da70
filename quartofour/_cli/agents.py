"""The words that name an agent: `random`, `level:N`, `FILE.py:NAME` or an engine's command."""

from __future__ import annotations

import importlib.util
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import AgentError, ExternalPlayer, Limit, Player, RandomPlayer, Solver
from .._model.checks import quoted
from .._playing.tournament import BuiltIn

FROM_FILE = re.compile(r"(.+\.py)(?::(\w+))?", re.DOTALL)
NAMED = re.compile(r"([^\s/\\=]+)=(.+)", re.DOTALL)
DEFINES_AGENT = re.compile(rb"^(def +|class +)?agent\b|^from .*[ ,(]agent\b", re.MULTILINE)
KINDS = "random, level:1 to level:5, FILE.py, FILE.py:NAME, or the command that starts an engine"
LEVELS = {f"level:{level}": level for level in Player.LEVELS}


def name_and_agent(word: str) -> tuple[str, str]:
    named = NAMED.fullmatch(word)
    return (named[1], named[2]) if named else (word, word)


def entrant_of(word: str, limit: Limit) -> BuiltIn | ExternalPlayer:
    """The agent for a tournament. Any but the built-in ones runs in a separate process."""
    if word == "random" or word in LEVELS:
        return BuiltIn(LEVELS.get(word, word), limit)
    if file_and_name(word):
        # With -P, no file in the current folder takes the place of a module.
        command = [sys.executable, "-P", "-m", "quartofour", "engine", f"--agent={word}"]
        return ExternalPlayer(command, limit=limit)
    return ExternalPlayer(split_command(word, KINDS), limit=limit)


def starts_itself(file: str) -> bool:
    """Whether the file is an executable script with a `#!` line, which Windows cannot run."""
    return os.name != "nt" and os.access(file, os.X_OK) and Path(file).read_bytes()[:2] == b"#!"


def file_and_name(word: str) -> tuple[str, str] | None:
    """The file and the variable of a Python agent, or None if the word names anything else.

    An executable script that defines no `agent` is taken as an engine.
    """
    if not (found := FROM_FILE.fullmatch(word)):
        return None
    file, name = found.groups()
    if not os.path.isfile(file):
        if not name and (" " in word or shutil.which(word)):  # such as "python engine.py"
            return None
        raise ValueError(f"{quoted(word)} is no agent: there is no file {quoted(file)}")
    if not name and starts_itself(file) and not DEFINES_AGENT.search(Path(file).read_bytes()):
        return None
    return file, name or "agent"


def split_command(word: str, expected: str) -> list[str]:
    try:
        command = shlex.split(word.replace("\\", "\\\\") if os.name == "nt" else word)
    except ValueError as error:
        raise ValueError(f"cannot split {quoted(word)} into words: {error}") from None
    if word.endswith(".py") and os.path.isfile(word):
        return [os.path.abspath(word)] if starts_itself(word) else [sys.executable, word]
    if shutil.which(word):  # a path with spaces
        return [word]
    if not command or not shutil.which(command[0]):
        raise ValueError(f"{quoted(word)} starts no program; expected {expected}")
    return command


def is_built_in_or_file(word: str) -> bool:
    return word == "random" or word in LEVELS or file_and_name(word) is not None


def load(word: str) -> Callable[[Limit], Any]:
    """A function from a move's limit to the agent for that move. Only levels use the limit."""
    if word in LEVELS:
        solver = Solver()
        return lambda limit: Player(level=LEVELS[word], limit=limit, solver=solver)
    agent = from_file(*named) if (named := file_and_name(word)) else RandomPlayer()
    return lambda _: agent


def from_file(path: str, name: str) -> Any:
    """The agent called `name` in the file. If that is a class, it is instantiated."""
    try:
        agent = getattr(import_file(Path(path).resolve()), name, None)
        agent = agent() if isinstance(agent, type) else agent
    except (Exception, SystemExit) as error:
        raise AgentError(f"{path} raised {type(error).__name__}: {error}") from None
    if not callable(getattr(agent, "choose", agent)):
        raise AgentError(f"{path} has no {name} that is a function or has choose(state)")
    return agent


def import_file(file: Path) -> ModuleType:
    """Import under the file's module name if it is free, as relative imports and pickle need."""
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path[:0], sys.argv[:] = [str(file.parent), str(root)], [str(file)]
    name = ".".join(file.relative_to(root).with_suffix("").parts)
    name = "__agent__" if name in sys.modules else name
    specification = importlib.util.spec_from_file_location(name, file)
    assert specification and specification.loader
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module
