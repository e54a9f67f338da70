"""`engine`: the Universal Game Interface (UGI), which is chess's UCI made to fit any game."""

from __future__ import annotations

import os
from argparse import ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, takewhile
from math import inf
from threading import Condition, Event, Thread
from time import sleep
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
from .._model.checks import quoted
from .._model.state import AnyState
from .._model.words import printable
from .._playing.agents import begin_game, move_meant
from .._solving.analysis import rank
from . import agents
from .arguments import read_position, whole

SPINS = {"hash": (128, 1, 2**20), "threads": (1, 1, Solver.MOST_THREADS), "level": (5, 1, 5)}
CLOCKS = ("p1time", "p2time", "p1inc", "p2inc", "movestogo")
NUMBERED = ("movetime", "nodes", "depth", *CLOCKS)
KEYWORDS = (*NUMBERED, "infinite", "ponder", "searchmoves")
REFUSALS = ValueError, ArgumentTypeError, MemoryError, OverflowError, AgentError, ContradictionError
NODES_AT_DEPTH_0, GROWTH = 1000, 4  # the search has no depth limit, so `depth` sets nodes
SHARE_OF_THE_CLOCK, SECONDS_TO_ANSWER = 1 / 6, 0.01
# Once the value is known, the search for the distance gets this many seconds, or this many times
# the time that the value took, whichever is more.
SECONDS_FOR_A_DISTANCE, TIMES_THE_VALUE = 0.25, 8
WIN_SCORE = 10_000


def run_engine(options: Namespace) -> int:
    start = read_position(options.position)
    if options.agent is not None and not agents.is_built_in_or_file(options.agent):
        raise ValueError(f"--agent takes random, level:N or a Python file, not {options.agent!r}")
    UgiEngine(start, options.agent, Requests()).serve()
    return 0


class UgiEngine:
    def __init__(self, start: AnyState, agent: str | None, requests: Requests) -> None:
        self._start, self._requests, self._say = start, requests, requests.say
        self._state: AnyState | None = start  # None after a bad position
        self._forfeiter: int | None = None  # whose illegal move made that position bad
        self._warm_rules: set[object] = set()
        self._options = {name: spin[0] for name, spin in SPINS.items()} | {"ownbook": 1}
        self._solver = Solver()
        self._agent = agent and cache(partial(agents.load, agent))

    def serve(self) -> None:
        for words, stop in self._requests:
            try:
                self._obey(words, stop)
            except REFUSALS as error:
                self._complain(error)

    def _complain(self, error: Exception) -> None:
        self._say(f"info string error: {error}")

    def _obey(self, words: list[str], stop: Event) -> None:
        match words:
            case ["ugi", *_]:
                self._introduce()
            case ["isready", *_]:
                self._get_ready()
            case ["uginewgame", *_]:
                self._state = self._start
                self._solver.clear()
                self._prepare_agent(is_new_game=True)
            case ["setoption", "name", name, "value", value]:
                self._set_option(name.lower(), value.lower())
            case ["setoption", *_]:
                raise ValueError("expected setoption name NAME value VALUE")
            case ["position", *rest]:
                self._state = self._forfeiter = None
                self._state = self._read_position(rest)
            case ["query", *rest]:
                self._say(f"response {self._answer(' '.join(rest))}")
            case ["go", "perft", depth] if self._state and depth.isdecimal():
                with self._requests.searching():
                    self._perft(self._state, whole(0)(depth), stop)
            case ["go", *rest]:
                self._say(f"bestmove {self._state and self._go(self._state, rest, stop) or 'none'}")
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
        """Warm up with a tiny search, so that no timed move pays to load the book or the table."""
        self._prepare_agent(is_new_game=False)
        for state in filter(None, (self._start, self._state)):
            if state._rules not in self._warm_rules and not state.is_over and not self._agent:
                self._warm_rules.add(state._rules)
                Player(limit=Limit(nodes=100), solver=self._solver).choose(state)
        self._say("readyok")

    def _prepare_agent(self, *, is_new_game: bool) -> None:
        """Load the agent, if there is one. If it cannot start, the engine exits with status 2."""
        try:
            if self._agent:
                agent = self._agent()(Limit())
                if is_new_game:
                    begin_game(agent)
        except AgentError as error:
            self._complain(error)
            raise SystemExit(2) from None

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
            self._warm_rules.clear()
        self._options = new

    def _read_position(self, words: list[str]) -> AnyState:
        end = words.index("moves") if "moves" in words else len(words)
        if words[:end] != ["startpos"] and words[:1] != ["fen"]:
            raise ValueError("expected position startpos or position fen POSITION, then any moves")
        state = parse(" ".join(words[1:end])) if words[0] == "fen" else self._start
        for move in words[end + 1 :]:
            self._forfeiter = state.player
            state = state.play(move_meant(state, move))
        return state

    def _answer(self, question: str) -> str:
        """Answer `query`. After a bad position the game is over, and an illegal move loses it."""
        state, loser = self._state, self._forfeiter
        winner = state.winner if state else None if loser is None else 1 - loser
        answers = {
            "gameover": not state or state.is_over,
            "p1turn": (state.player if state else loser) != 1,
            "result": {0: "p1win", 1: "p2win", None: "none"}[winner],
        }
        if state and state.is_over and winner is None:
            answers["result"] = "draw"
        if question not in answers:
            self._complain(
                ValueError(f"the queries are {', '.join(answers)}, not {quoted(question)}")
            )
        return str(answers.get(question, "unknown")).lower()

    def _perft(self, state: AnyState, depth: int, stop: Event) -> None:
        def check_wanted(*_: object) -> None:
            if stop.is_set():
                raise ValueError("the count was stopped")

        counts = divide(state, depth, threads=self._options["threads"], progress=check_wanted)
        for move, count in counts.items():
            self._say(f"{move}: {count}")
        self._say(f"nodes {sum(counts.values()) if depth else 1}")

    def _go(self, state: AnyState, words: list[str], stop: Event) -> Move | None:
        """Choose a move. A malformed `go` gets an error, and then a move without a search."""
        try:
            limit = (
                Limit(stop=stop) if "infinite" in words else limit_of_go(words, state.player, stop)
            )
        except (ValueError, ArgumentTypeError) as error:
            self._complain(error)
            limit = Limit(nodes=0)
        with self._requests.searching():
            try:
                move = None if state.is_over else self._choose(state, limit, allowed(state, words))
            except REFUSALS as error:
                self._complain(error)
                move = None
            if "infinite" in words and move:
                stop.wait()
        return move

    def _choose(self, state: AnyState, limit: Limit, moves: list[Move]) -> Move | None:
        if self._agent:
            move = ask(self._agent()(limit), state)
            return move if move in moves or not moves else moves[0]
        if moves:
            solution = best_among(state, moves, limit, self._solver)
        else:
            solution = search(state, self._options["level"], limit, self._solver, self._report)
        self._report(solution)
        if solution.value is not None and not moves:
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


def allowed(state: AnyState, words: list[str]) -> list[Move]:
    """The legal moves after `searchmoves`, or none if any move will do."""
    if "searchmoves" not in words:
        return []
    moves = []
    for word in takewhile(
        lambda word: word not in KEYWORDS, words[words.index("searchmoves") + 1 :]
    ):
        with suppress(AgentError):
            moves.append(move_meant(state, word))
    if not moves:
        raise ValueError("searchmoves names no legal move")
    return moves


def best_among(state: AnyState, moves: list[Move], limit: Limit, solver: Solver) -> Solution:
    """The best of the moves of `searchmoves`. Each gets an equal share of the limit."""
    seconds, nodes = limit.seconds, limit.nodes
    share = replace(
        limit, seconds=seconds and seconds / len(moves), nodes=nodes and nodes // len(moves)
    )
    replies = {move: solver.solve(state.play(move), distance=False, limit=share) for move in moves}
    move = max(
        replies, key=lambda move: (replies[move].state.winner is not None, rank(replies[move]))
    )
    value, estimate = replies[move].value, replies[move].estimate
    return replace(
        replies[move],
        value=value and -value,
        estimate=estimate and -estimate,
        best_move=move,
        pv=(move,),
        nodes=sum(reply.nodes for reply in replies.values()),
        seconds=sum(reply.seconds for reply in replies.values()),
    )


def limit_of_go(words: list[str], player: int, stop: Event) -> Limit:
    """The limit that the words of `go` set. Unknown words are skipped, as in UCI."""
    if words[:1] == ["perft"]:
        raise ValueError("go perft takes one depth, such as 3")
    given = {name: text for name, text in pairwise([*words, ""]) if name in NUMBERED}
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
    """Choose a move, and after a proven win or loss also look for the distance.

    Level 5 without a limit solves exactly. Otherwise a `Player` chooses, which may set traps.
    """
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


SECONDS_TO_FINISH, SECONDS_TO_STOP = 0.5, 2.0  # for a search, after `quit`


class Requests:
    """Yields the lines of standard input in order, each with the flag that the next `stop` sets.

    A thread reads them, so that `isready`, `stop` and `quit` take effect during a search.
    """

    def __init__(self) -> None:
        # The streams become private, so that an agent's `print` and `input` cannot reach them.
        self._input = open(os.dup(0), encoding="utf-8-sig", errors="replace")  # noqa: SIM115
        self._output = open(os.dup(1), "w", encoding="utf-8", newline="\n")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._waiting: deque[tuple[list[str], Event]] = deque()
        self._changed, self._is_searching = Condition(), False
        Thread(target=self._listen, daemon=True).start()

    def __iter__(self) -> Iterator[tuple[list[str], Event]]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                words, stop = self._waiting.popleft()
            if words[0] == "quit":
                return
            yield words, stop

    def say(self, line: str) -> None:
        with self._changed:
            print(printable(line), file=self._output, flush=True)

    @contextmanager
    def searching(self) -> Iterator[None]:
        self._is_searching = True
        try:
            self._answer_isready()
            yield
        finally:
            self._is_searching = False

    def _due(self, name: str) -> list[tuple[list[str], Event]]:
        with self._changed:
            return [request for request in self._waiting if request[0][0] == name]

    def _answer_isready(self) -> None:
        with self._changed:
            for request in self._due("isready") if self._is_searching else ():
                self._waiting.remove(request)
                self.say("readyok")

    def _add(self, words: list[str], stop: Event) -> None:
        with self._changed:
            self._waiting.append((words, stop))
            self._changed.notify()
            if words[0] == "isready":
                self._answer_isready()

    def _listen(self) -> None:
        parent, stop, is_infinite, has_quit = os.getppid(), Event(), False, False
        try:
            for words in filter(None, map(str.split, self._input)):
                if has_quit := words[0] == "quit":
                    break
                if words[0] == "stop":
                    stop.set()
                    stop, is_infinite = Event(), False
                else:
                    is_infinite |= words[0] == "go" and "infinite" in words
                    self._add(words, stop)
        finally:
            self._add(["quit"], stop)
            # A piped script ends long before its searches do. So wait for them, unless one is
            # infinite or the parent is gone. After `quit`, wait only until the last has begun.
            while not is_infinite and os.getppid() == parent and (not has_quit or self._due("go")):
                sleep(0.05)
            sleep(SECONDS_TO_FINISH)
            stop.set()
            sleep(SECONDS_TO_STOP)
            os._exit(0)  # the main thread has ignored the stop, so an agent hangs
