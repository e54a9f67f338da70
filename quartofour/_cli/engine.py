"""`engine`: the Universal Game Interface, which is UCI for any game."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from math import inf
from threading import Event
from typing import Any

from .. import (
    AgentError,
    ContradictionError,
    Limit,
    Move,
    Player,
    Solution,
    Solver,
    __version__,
    ask,
    divide,
    parse,
)
from . import agents
from .arguments import read_position, whole
from .output import AnyState, quoted
from .requests import Requests

SPINS = {"hash": (128, 1, 2**20), "threads": (1, 1, Solver.MOST_THREADS), "level": (5, 1, 5)}
CLOCKS = ("p1time", "p2time", "p1inc", "p2inc", "movestogo")
NODES_AT_DEPTH_0, GROWTH = 1000, 4  # a proof has no depth, so a depth stands for nodes
SHARE_OF_THE_CLOCK, SECONDS_TO_ANSWER = 1 / 6, 0.01
# A distance may take the longer of these seconds, and so many times as long as the value took.
SECONDS_FOR_A_DISTANCE, TIMES_THE_VALUE = 0.25, 8
WIN_SCORE = 10_000


def run(options: Namespace) -> int:
    start = read_position(options.position)
    if options.agent is not None and not agents.is_built_in_or_file(options.agent):
        raise ValueError(f"--agent takes random, level:N or FILE.py:NAME, not {options.agent!r}")
    Engine(start, options.agent, Requests()).serve()
    return 0


class Engine:
    def __init__(self, start: AnyState, agent: str | None, requests: Requests) -> None:
        self._start, self._requests, self._say = start, requests, requests.say
        self._state: AnyState | None = start  # None after a bad position
        self._options = {name: spin[0] for name, spin in SPINS.items()} | {"ownbook": 1}
        self._solver = Solver()
        self._agent = agent and cache(partial(agents.load, agent))

    def serve(self) -> None:
        for words, stop in self._requests:
            try:
                self._obey(words, stop)
            except (ValueError, ArgumentTypeError, MemoryError, OverflowError) as error:
                self._complain(error)

    def _complain(self, error: Exception) -> None:
        self._say(f"info string error: {error}")

    def _obey(self, words: list[str], stop: Event) -> None:
        match words:
            case ["ugi"]:
                self._introduce()
            case ["isready", *_]:
                self._get_ready()
            case ["uginewgame"]:
                self._state = self._start
                self._solver.clear()
            case ["setoption", "name", name, "value", value]:
                self._set_option(name.lower(), value.lower())
            case ["setoption", *_]:
                raise ValueError("expected setoption name NAME value VALUE")
            case ["position", *rest]:
                self._state = None
                self._state = self._read_position(rest)
            case ["query", *rest]:
                self._say(f"response {self._answer(' '.join(rest))}")
            case ["go", *_] if self._state is None:
                self._say("bestmove none")
            case ["go", "perft", depth] if self._state:
                with self._requests.searching():
                    self._perft(self._state, whole(0)(depth), stop)
            case ["go", *rest] if self._state:
                self._go(self._state, rest, stop)
            case _:
                raise ValueError(f"unknown request {quoted(' '.join(words))}")

    def _introduce(self) -> None:
        self._say(f"id name quartofour {__version__}")
        self._say("id author the quartofour project")
        for name, (default, least, most) in SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        self._say("option name ownbook type check default true")
        self._say("ugiok")

    def _get_ready(self) -> None:
        try:
            if self._agent:
                self._agent()
        except AgentError as error:
            self._complain(error)
            raise SystemExit(2) from None
        self._say("readyok")

    def _set_option(self, name: str, value: str) -> None:
        if name not in self._options:
            raise ValueError(f"the options are {', '.join(self._options)}, not {quoted(name)}")
        if name == "ownbook" and value not in ("true", "false"):
            raise ValueError(f"ownbook is true or false, not {quoted(value)}")
        number = int(value == "true") if name == "ownbook" else whole(*SPINS[name][1:])(value)
        new = self._options | {name: number}
        if name != "level":
            memory, book = new["hash"] << 20, bool(new["ownbook"])
            self._solver = Solver(threads=new["threads"], memory=memory, book=book)
        self._options = new

    def _read_position(self, words: list[str]) -> AnyState:
        end = words.index("moves") if "moves" in words else len(words)
        if words[:end] != ["startpos"] and words[:1] != ["fen"]:
            raise ValueError("expected position startpos or position fen POSITION, then any moves")
        state = parse(" ".join(words[1:end])) if words[0] == "fen" else self._start
        for move in words[end + 1 :]:
            state = state.play(move)
        return state

    def _answer(self, question: str) -> str:
        if not (state := self._state):
            raise ValueError("there is no position, since the last one was refused")
        result = {0: "p1win", 1: "p2win", None: "draw" if state.is_over else "none"}[state.winner]
        answers = {"gameover": state.is_over, "p1turn": state.player == 0, "result": result}
        if question not in answers:
            raise ValueError(f"the queries are {', '.join(answers)}, not {quoted(question)}")
        return str(answers[question]).lower()

    def _perft(self, state: AnyState, depth: int, stop: Event) -> None:
        def check_wanted(*_: object) -> None:
            if stop.is_set():
                raise ValueError("the count was stopped")

        counts = divide(state, depth, threads=self._options["threads"], progress=check_wanted)
        for move, count in counts.items():
            self._say(f"{move}: {count}")
        self._say(f"nodes {sum(counts.values()) if depth else 1}")

    def _go(self, state: AnyState, words: list[str], stop: Event) -> None:
        is_infinite = words == ["infinite"]
        limit = limit_of([] if is_infinite else words, state.player, stop)
        with self._requests.searching():
            try:
                move = None if state.is_over else self._choose(state, limit)
            except (AgentError, ContradictionError) as error:
                self._complain(error)
                move = None
            if is_infinite and move:
                stop.wait()
        self._say(f"bestmove {move or 'none'}")

    def _choose(self, state: AnyState, limit: Limit) -> Move | None:
        if self._agent:
            return ask(self._agent()(limit), state)
        level = self._options["level"]
        solution = search(state, level, limit, self._solver, self._report)
        self._report(solution)
        if solution.value is not None:
            self._say(f"info string value {solution.value}")
        return solution.best_move

    def _report(self, solution: Solution) -> None:
        value, distance = solution.value, solution.distance
        if value and distance:
            score = f"mate {value * ((distance + 1) // 2)}"
        elif value is None:
            score = f"cp {round(1000 * (solution.estimate or 0))}"
        else:
            score = f"cp {WIN_SCORE * value}"
        work = f"nodes {solution.nodes} time {round(1000 * solution.seconds)}"
        self._say(f"info {work} score {score} pv {' '.join(map(str, solution.pv))}")


def limit_of(words: list[str], player: int, stop: Event) -> Limit:
    given = dict(zip(words[::2], [*words[1::2], ""], strict=False))
    if unknown := given.keys() - {"movetime", "nodes", "depth", *CLOCKS}:
        kinds = "movetime N, nodes N, depth N, p1time N p2time N, infinite or perft N"
        raise ValueError(f"go takes {kinds}, not {quoted(min(unknown))}")
    numbers = {
        name: 0 if name in CLOCKS and text.startswith("-") else whole(0)(text)  # an overdrawn clock
        for name, text in given.items()
    }
    clock, increment = numbers.get(f"p{player + 1}time", inf), numbers.get(f"p{player + 1}inc", 0)
    if clock == inf and numbers and numbers.keys() <= {*CLOCKS}:
        raise ValueError(f"go lacks p{player + 1}time, the clock of the player to move")
    time = min(numbers.get("movetime", inf), SHARE_OF_THE_CLOCK * clock + increment, clock / 2)
    nodes = [numbers["nodes"]] if "nodes" in numbers else []
    if "depth" in numbers:
        nodes.append(NODES_AT_DEPTH_0 * GROWTH ** min(numbers["depth"], 30))
    seconds = None if time == inf else max(time / 1000 - SECONDS_TO_ANSWER, time / 2000)
    return Limit(seconds=seconds, nodes=min(nodes, default=None), stop=stop)


def search(
    state: AnyState, level: int, limit: Limit, solver: Solver, report: Callable[[Solution], Any]
) -> Solution:
    """Under a limit the engine plays as a `Player`, with its traps. Without one it only solves."""
    if level == Player.LEVELS[-1] and (limit.seconds, limit.nodes) == (None, None):
        found = solver.solve(state, distance=False, limit=limit, progress=report)
    else:
        found = Player(level=level, limit=limit, solver=solver).decide(state, progress=report)
    if not found.value:
        return found
    left = inf if limit.seconds is None else max(limit.seconds - found.seconds, 0)
    rest = replace(
        limit,
        seconds=min(left, max(SECONDS_FOR_A_DISTANCE, TIMES_THE_VALUE * found.seconds)),
        nodes=limit.nodes and max(limit.nodes - found.nodes, 0),
    )
    line = solver.solve(state, limit=rest)
    nodes, seconds = found.nodes + line.nodes, found.seconds + line.seconds
    return replace(line if line.distance else found, nodes=nodes, seconds=seconds)
