"""The commands and their arguments."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from .. import Limit, NotationError, Solver, __version__, parse, usable_cores
from .._model.checks import quoted
from .._model.state import AnyState

QUOTES_HINT = "put a position in quotes, so that the shell does not split it"
POSITION_HELP = 'such as "..4./..../3b../.c85 2", "RR./Rg./.gB c3", quarto, four or four-beginner'
AGENT_HELP = "random, level:N, FILE.py or FILE.py:NAME"
# A word that may continue a position, if the shell has split one at its spaces.
FRAGMENT = re.compile(
    r"[0-9a-f-]|[a-i][1-9]|squares|torus|calls|missed|called|claimed|(size|shapes|attributes)=.*",
    re.IGNORECASE,
)


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see '{self.prog} --help')")


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    def read(text: str) -> int:
        is_number = re.fullmatch(r"[0-9]{1,30}([_,][0-9]{3}){0,9}", text)
        number = int(re.sub("[_,]", "", text)) if is_number else -1
        if not least <= number <= (most or number):
            span = f"from {least} " + (f"to {most}" if most else "up")
            raise ArgumentTypeError(f"expected a whole number {span}, not {quoted(text)}")
        return number

    return read


def seconds(text: str) -> float:
    try:
        Limit(seconds=float(text))
    except ValueError:
        raise ArgumentTypeError(f"expected seconds, such as 2.5, not {quoted(text)}") from None
    return float(text)


def byte_count(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?([kmgt]?)(?:i?b)?", text.strip().lower())
    if not match or not (count := int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))):
        raise ArgumentTypeError(f"expected a size, such as 512M or 2G, not {quoted(text)}")
    return count


def flag(description: str) -> dict[str, Any]:
    return {"action": "store_true", "help": description}


def value(
    kind: Callable[[str], object], name: str, description: str, **more: Any
) -> dict[str, Any]:
    return {"type": kind, "metavar": name, "help": description, **more}


def time_for(what: str, default: float | None = None) -> dict[str, Any]:
    note = "" if default is None else " (default: %(default)s)"
    return value(seconds, "S", f"the most time for {what}{note}", default=default)


POSITION = {"position": value(str, "POSITION", POSITION_HELP)}
GAME = {
    "position": value(str, "POSITION", POSITION_HELP, nargs="?"),
    "--file": value(str, "F", "a saved game or Abstract Play's download, in place of POSITION"),
}
JSON = {"--json": flag("print one JSON object a line")}
MACHINE = {
    "--threads": value(
        whole(1, Solver.MOST_THREADS),
        "N",
        "default: every core that the process may use",
        default=min(usable_cores(), Solver.MOST_THREADS),
    ),
    "--memory": value(
        byte_count, "SIZE", "for the table, such as 2G (default: 128M)", default=2**27
    ),
}
ONE_THREAD = MACHINE["--threads"] | {"help": "default: 1", "default": 1}
SEARCH = {
    "--nodes": value(whole(0), "N", "a limit like --seconds, in nodes"),
    "--no-book": flag("search the openings too"),
    **MACHINE,
}
VALUE_ONLY = {"--value-only": flag("leave out the distance, which is faster")}

COMMANDS: dict[str, tuple[str, dict[str, dict[str, Any]]]] = {
    "solve": (
        "find the value, distance, best move and line of positions",
        {
            "positions": value(str, "POSITION", POSITION_HELP, nargs="*"),
            "--file": value(str, "F", "a list or CSV of positions; - is standard input"),
            **VALUE_ONLY,
            "--seconds": time_for("each position"),
            **SEARCH,
            **JSON,
        },
    ),
    "analyse": (
        "give every move its value, best first",
        {
            **POSITION,
            "--svg": value(Path, "F", "draw the values on the board"),
            **VALUE_ONLY,
            "--seconds": time_for("all the moves together"),
            **SEARCH,
            **JSON,
        },
    ),
    "perft": (
        "count the move sequences of a given length",
        {
            **POSITION,
            "depth": value(str, "DEPTH", "the number of moves"),
            "--divide": flag("give the count after each first move"),
            "--no-merge": flag("walk every sequence, which times the move generator"),
            "--threads": MACHINE["--threads"],
            **JSON,
        },
    ),
    "prove": (
        "run a long proof that resumes",
        {
            **POSITION,
            "--checkpoint": value(Path, "F", "keep the work here, and resume from it"),
            "--workers": value(
                whole(1, Solver.MOST_THREADS), "N", "jobs at a time (default: --threads, or Dask's)"
            ),
            "--scheduler": value(str, "ADDRESS", "run the jobs on a Dask cluster"),
            "--export": value(Path, "F", "write what is proven, gzipped if F ends in .gz"),
            "--from": value(Path, "F", "take a proof file as known", action="append", dest="known"),
            "--leaf-nodes": value(whole(1), "N", "split until no leaf took more than N nodes"),
            "--dry-run": flag("only say what the proof, or the rest of it, will cost"),
            "--seconds": time_for("this run; a dry run samples for 20 by default"),
            "--nodes": SEARCH["--nodes"],
            **MACHINE,
            **JSON,
        },
    ),
    "verify": (
        "check a proof file",
        {
            "file": value(Path, "F", "from prove --export; or four-beginner or 'four size=7'"),
            "--sample": value(whole(0), "N", "solve only N of the leaves that the root rests on"),
            "--seed": value(whole(0), "N", "choose the same sample each time"),
            "--engine": value(str, "COMMAND", "let that UGI engine solve the leaves"),
            **MACHINE,
            **JSON,
        },
    ),
    "review": (
        "show where a game was won and lost",
        {
            **GAME,
            "moves": value(str, "MOVE", "the moves, also as Abstract Play writes them", nargs="*"),
            "--explain": flag("say why each mistake is one"),
            "--seconds": time_for("each move", 3),
            **SEARCH,
            **JSON,
        },
    ),
    "explain": (
        "say why a move wins, holds or loses",
        {
            **POSITION,
            "move": value(str, "MOVE", "such as b1:7 or Y:z1,z2"),
            "--seconds": time_for("each position", 10),
            **SEARCH,
            **JSON,
        },
    ),
    "puzzles": (
        "find positions to win in so many moves, with one way to do it",
        {
            **POSITION,
            "--win-in": value(
                whole(1), "N", "odd, since it counts both sides' moves", required=True
            ),
            "--count": value(whole(0), "N", "how many (default: %(default)s)", default=1),
            "--seed": value(whole(0), "N", "find the same ones each time"),
            "--seconds": time_for("the whole search"),
            **SEARCH,
            "--threads": ONE_THREAD,
            **JSON,
        },
    ),
    "tournament": (
        "let agents play each other, and judge every move",
        {
            **POSITION,
            "agents": value(
                str,
                "AGENT",
                f"{AGENT_HELP}, or an engine's command; NAME=AGENT names it",
                nargs="+",
            ),
            "--against": value(
                str, "AGENT", "play only such opponents; repeatable", action="append"
            ),
            "--games": value(whole(1), "N", "for each pair (default: %(default)s)", default=2),
            "--openings": value(whole(0), "N", "random moves before each game", default=0),
            "--seed": value(
                whole(0), "N", "repeat the openings, and the moves of random and levels"
            ),
            "--seconds": time_for("an agent's move; a quarter of a second more forfeits", 1),
            "--judge-seconds": time_for("judging a position", 0.5),
            "--out": value(Path, "DIR", "keep each game there, as soon as it ends"),
            "--csv": value(Path, "F", "write the standings there, for a spreadsheet"),
            "--threads": MACHINE["--threads"] | {"help": "games at a time (default: every core)"},
            **JSON,
        },
    ),
    "engine": (
        "speak the Universal Game Interface on standard input and output",
        {
            "position": value(str, "POSITION", "its startpos", nargs="?", default="quarto"),
            "--agent": value(str, "AGENT", f"let this choose the moves: {AGENT_HELP}"),
        },
    ),
    "play": (
        "play against the solver, or another person",
        {
            **GAME,
            "--level": value(whole(1, 5), "N", "the solver's strength, from 1 to 5 (default: 5)"),
            "--second": flag("let the solver take the side to move"),
            "--two-players": flag("type the moves of both sides"),
            "--seed": value(whole(0), "N", "make the solver's choices by chance repeat"),
            "--seconds": time_for("each of the solver's moves", 1),
            **SEARCH,
        },
    ),
    "show": ("draw a position", {**GAME, "--svg": value(Path, "F", "also write a picture")}),
    "web": (
        "play, set up, analyse and review in the browser",
        {
            "position": value(str, "POSITION", POSITION_HELP, nargs="?"),
            "--port": value(whole(0, 65535), "N", "0 takes a free one (default: 8416, if free)"),
            "--no-browser": flag("only print the page's address"),
            "--no-book": SEARCH["--no-book"],
            **MACHINE,
            "--threads": MACHINE["--threads"]
            | {"help": "default: every core but one", "default": max(1, usable_cores() - 1)},
        },
    ),
    "bench": ("time a short fixed run", {"--threads": ONE_THREAD, **JSON}),
}


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    parser = Parser(prog="quartofour", description="Solve Quarto and FOUR exactly.")
    parser.add_argument("--version", action="version", version=f"quartofour {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, accepted) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(command=name)
        for argument, settings in accepted.items():
            command.add_argument(argument, **settings)
    if not arguments or arguments[0] not in COMMANDS:
        return parser.parse_args(arguments or ["--help"])
    command = commands.choices[arguments[0]]
    options, extra = command.parse_known_intermixed_args(arguments[1:])
    if extra:
        hint = "" if extra[0].startswith("--") else f"; {QUOTES_HINT}"
        command.error(f"unexpected {quoted(' '.join(extra))}{hint}")
    return options


def read_position(text: str, following: Sequence[str] = ()) -> AnyState:
    """Parse a position. The `following` arguments reveal one that lacked its quotes."""
    if following and FRAGMENT.fullmatch(following[0]):
        try:
            parse(f"{text} {following[0]}")
        except ValueError:
            pass
        else:
            raise NotationError(f"{quoted(following[0])} stands alone; {QUOTES_HINT}")
    try:
        return parse(text)
    except NotationError as error:
        was_split = len(text.split()) == 1 and "/" in text
        raise NotationError(f"{error}; {QUOTES_HINT}" if was_split else error) from None


def solver_of(options: Namespace) -> Solver:
    return Solver(threads=options.threads, memory=options.memory, book=not options.no_book)


def limit_of(options: Namespace) -> Limit | None:
    if options.seconds is None and options.nodes is None:
        return None
    return Limit(seconds=options.seconds, nodes=options.nodes)
