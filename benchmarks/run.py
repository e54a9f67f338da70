"""Time the solver beside other programs on the stored sets, and check every answer."""

import json
import shlex
import sys
from argparse import ArgumentError
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from statistics import geometric_mean
from typing import NamedTuple

from . import sets
from .harness import command, option, positive
from .programs import (
    LAST_RELEASE,
    RELEASE_HELP,
    RELEASES,
    Answer,
    Program,
    build_baseline,
    release_python,
)
from .serve import CALLS, TimedSolver, serve_command

Entrants = dict[str, Callable[[str], Answer]]  # each program's way to solve a position, by name

SOLVER = "quartofour"
TURNS = 10  # the programs alternate this often in a set, so that the machine's load hits all alike

baseline = cache(build_baseline)


class Result(NamedTuple):
    """One program on one set. `ratio` is its time divided by the solver's."""

    set: str
    game: str
    program: str
    positions: int
    seconds: float
    nodes: int
    ratio: float
    wrong: int


def measure(positions: sets.PositionSet, entrants: Entrants, repeat: int) -> list[Result]:
    """Time each entrant on a set, keeping each position's fastest time, and check the answers.

    The first entrant is the solver. Where the set has no answer, the others must match its own.
    """
    fastest: dict[str, dict[str, Answer]] = {name: {} for name in entrants}
    wrong: dict[str, set[str]] = {name: set() for name in entrants}
    known = {position: value for position, value in positions.expected.items() if value is not None}
    for turn in [list(positions.expected)[turn::TURNS] for turn in range(TURNS)] * repeat:
        for name, ask in entrants.items():
            for position in turn:
                answer = ask(position)
                if answer.value != (expected := known.setdefault(position, answer.value)):
                    wrong[name].add(position)
                    print(f"{name}: {position} is {expected}, not {answer.value}", file=sys.stderr)
                if answer.seconds <= fastest[name].get(position, answer).seconds:
                    fastest[name][position] = answer
    results: list[Result] = []
    for name, answers in fastest.items():
        _, seconds, nodes = map(sum, zip(*answers.values(), strict=True))
        ratio = seconds / results[0].seconds if results else 1.0
        figures = len(answers), seconds, nodes, ratio, len(wrong[name])
        results.append(Result(positions.name, positions.game, name, *figures))
    return results


def time_set(
    name: str,
    *,
    peers: Sequence[list[str]] = (),
    repeat: int = 1,
    threads: int | None = None,
    distance: bool = False,
    builds: Sequence[str] = (),
    release: str | None = None,
    call: str | None = None,
    no_baseline: bool = False,
) -> list[Result]:
    """Start the programs that the options of `run` ask for, and measure them on one set."""
    positions = sets.load(name)
    depth = positions.perft_depth
    if call := None if depth else call:
        lines = map(sets.with_ending if call == "review" else str, positions.expected)
        positions = positions._replace(expected=dict.fromkeys(lines))
    served = partial(serve_command, call=call, depth=depth)
    with ExitStack() as stack:

        def start(words: list[str], **environment: str) -> Callable[[str], Answer]:
            return stack.enter_context(closing(Program(words, environment))).ask

        # If a rival is a Python process, the solver runs in one too, so both have cold CPU caches.
        is_apart = builds or release or call
        ask = start(served(sys.executable)) if is_apart else TimedSolver(perft_depth=depth).ask
        entrants: Entrants = {SOLVER: ask}
        if threads and not depth:
            entrants[f"{SOLVER} threads={threads}"] = TimedSolver(threads=threads).ask
        if distance and not depth:
            entrants[f"{SOLVER} distance"] = TimedSolver(distance=True).ask
        for build in builds:
            entrants[f"{SOLVER} {build}"] = start(served(sys.executable), QUARTOFOUR_BUILD=build)
        lacks_rules = "torus" in name and release in ("0.1.0", RELEASES["0.1.0"])
        if release and not lacks_rules:
            entrants["release"] = start(served(release_python(release)))
        others = {} if no_baseline or call else {"baseline": [str(baseline(positions.game))]}
        for label, words in (others | {shlex.join(peer): peer for peer in peers}).items():
            entrants[label] = start([*words, "perft", str(depth)] if depth else words)
        return measure(positions, entrants, repeat)


def print_means(results: list[Result], as_json: bool) -> None:
    """Print the geometric mean of each program's ratios over each game's graded sets."""
    groups: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for result in results:
        if result.set in sets.GRADED and result.program != SOLVER and result.ratio > 0:
            groups[result.game, result.program][result.set] = result.ratio
    if groups and not as_json:
        print("\nGeometric means over the graded sets that were run")
    for (game, program), ratios in groups.items():
        mean = geometric_mean(ratios.values())
        record = {"game": game, "program": program, "sets": [*ratios], "geometric_mean": mean}
        print(json.dumps(record) if as_json else f"{game:<41}{mean:>9.2f}  {program}")


PEER_HELP = "add a program that speaks the line protocol; name the sets of its game"


@command(
    option("names", nargs="*", type=sets.one_of(sets.ALL_SETS), metavar="SET", help=sets.HELP),
    option("--peer", action="append", default=[], metavar="COMMAND", help=PEER_HELP),
    option("--repeat", type=positive, default=1, metavar="N", help="keep the fastest of N times"),
    option("--threads", type=positive, metavar="N", help="add the solver with N threads"),
    option("--distance", action="store_true", help="add the solver finding distances too"),
    option("--build", action="append", default=[], dest="builds", help="add a build, such as sse4"),
    option("--release", nargs="?", const=LAST_RELEASE, help=f"add {RELEASE_HELP}"),
    option("--call", choices=CALLS, help="time this call, beside only --release and --build"),
    option("--no-baseline", action="store_true", help="leave out the C++ baselines"),
    option("--json", action="store_true", dest="as_json", help="print one object a line"),
)
def run(names: list[str], peer: list[str], as_json: bool, **options: object) -> int:
    """Time the solver beside the baselines, a release or other programs.

    Each position is solved with no book and a cleared table of 128 MiB. The programs take ten turns
    over each set, so that a change in the machine's load slows them alike. The exit status is 1
    after a wrong answer.
    """
    peers, results = list(map(shlex.split, peer)), []
    if peers and not (names and all(peers)):
        raise ArgumentError(None, "--peer needs a command, and the names of sets of its game")
    if options["call"] and (peers or options["threads"] or options["distance"]):
        raise ArgumentError(None, "--call cannot go with --peer, --threads or --distance")
    if not as_json:
        print(f"A ratio is a time over {SOLVER}'s: above 1, {SOLVER} is faster.\n")
        print(f"{'set':<16}{'seconds':>9}{'nodes':>16}{'ratio':>9}  program")
    for name in names or sets.DEFAULT_SETS:
        for row in time_set(name, peers=peers, **options):
            results.append(row)
            text = f"{name:<16}{row.seconds:>9.4f}{row.nodes:>16,}{row.ratio:>9.2f}  {row.program}"
            text += f"  ({row.wrong} WRONG)" if row.wrong else ""
            print(json.dumps(row._asdict()) if as_json else text)
    print_means(results, as_json)
    return int(any(result.wrong for result in results))
