"""Other people's engines, driven over the Universal Game Interface."""

from __future__ import annotations

import errno
import os
import re
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import ceil
from queue import Empty, SimpleQueue
from threading import Thread, get_ident
from time import monotonic
from typing import IO, Self

from .._model.limit import Limit, check_limit, is_stopped
from .._model.state import AnyState, MoveT, State
from ..errors import AgentError
from .agents import LONGEST_REASON, move_meant
from .player import ONE_SECOND, check_unfinished

SECONDS_TO_START, SECONDS_TO_STOP, SECONDS_TO_QUIT = 15.0, 1.0, 0.2
SECONDS_OF_GRACE = 0.25  # allowed beyond the limit, since a busy machine can delay a process
MOST_FAILED_STARTS = 3  # in a row; then the program is not tried again
LONGEST_LINE = 4096  # characters; the rest of a line counts as another
ANSWER = re.compile(r"(ugiok|readyok|bestmove|option name ownbook|info string value)\b", re.I)
SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)  # not the program's fault
COMPLAINT = "info string error:"

ProgramKey = tuple[int, int, bool]  # our process and thread, and whether the book is allowed


class ExternalPlayer:
    """A program that speaks UGI, as an agent. It runs with your rights.

    The program starts at the first request, once for each thread that asks, and again after a
    fault. `close`, the end of a `with` block or Python's exit ends it and its child processes.

    Args:
        command: The program and its arguments, as a list of words. No shell runs it.
        limit: For each move. The program may overrun `seconds` by a quarter of a second, and `stop`
            by one second. Without those it may take any time. With None, it gets a bare `go`.
    """

    def __init__(
        self, command: Sequence[str | os.PathLike[str]], *, limit: Limit | None = ONE_SECOND
    ) -> None:
        if isinstance(command, str | bytes) or not isinstance(command, Sequence):
            raise TypeError(f"command must be a list of words, as from shlex.split: {command!r}")
        if not command:
            raise ValueError("command must name a program")
        check_limit(limit)
        self._command, self._limit = [os.fspath(word) for word in command], limit
        self._programs: dict[ProgramKey, Program] = {}
        self._idle: list[Program] = []
        self._failed_starts: list[str] = []
        self._is_closed = False

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_programs": {}, "_idle": []}

    def __repr__(self) -> str:
        return f"ExternalPlayer({self._command}, limit={self._limit})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def choose(self, state: State[MoveT]) -> MoveT:
        """The program's move in `state`.

        Raises:
            AgentError: If it cannot start, dies, stays silent past its limit or answers with no
                legal move. It is then ended.
            ValueError: If the game is over, or the player is closed.
            OSError: If the system has no room for another process.
        """
        check_unfinished(state)
        with self._program(with_book=True) as program:
            words = program.search(state, self._limit)[-1].split()
            if words[1:2] in ([], ["none"]):
                raise AgentError(program.complaint or "it answered with no move")
            return move_meant(state, words[1])

    def new_game(self) -> None:
        """Start the program if need be, and send it `uginewgame`. It has 15 seconds for either.

        Raises:
            AgentError: If it cannot start, dies or stays silent. It is then ended.
        """
        with self._program(with_book=True) as program:
            program.new_game(self._limit)

    def close(self) -> None:
        """End the program."""
        self._is_closed = True
        self._end_programs()

    def _value(self, state: AnyState) -> int | None:
        """Return the value that the program proves without its book, or None at its limit."""
        with self._program(with_book=False) as program:
            for line in program.search(state, self._limit):
                if value := re.fullmatch(r"info string value (-1|0|\+?1)", line):
                    return int(value[1])
            if self._limit is None:
                raise AgentError(program.complaint or "it sent no 'info string value'")
        return None

    def _end_game(self) -> None:
        """Release this thread's program, so that another thread's next game can reuse it."""
        if program := self._programs.pop((os.getpid(), get_ident(), True), None):
            self._idle.append(program)

    def _end_programs(self) -> None:
        while self._programs or self._idle:
            with suppress(LookupError):  # another thread took the last
                (self._idle.pop() if self._idle else self._programs.popitem()[1]).end()

    @contextmanager
    def _program(self, *, with_book: bool) -> Iterator[Program]:
        if self._is_closed:
            raise ValueError("the player is closed")
        key = os.getpid(), get_ident(), with_book
        try:
            yield self._programs.get(key) or self._start(key)
        except BaseException:  # even after Ctrl-C, a late answer would be taken for the next one
            if program := self._programs.pop(key, None):
                program.end()
            raise

    def _start(self, key: ProgramKey) -> Program:
        with suppress(IndexError):
            return self._programs.setdefault(key, self._idle.pop())
        if len(self._failed_starts) >= MOST_FAILED_STARTS:
            raise AgentError(self._failed_starts[-1])
        try:
            program = self._programs[key] = Program(self._command)
            program.greet(self._limit, with_book=key[-1])
        except AgentError as error:
            if key in self._programs:  # only count a program that ran, and that we did not end
                self._failed_starts.append(str(error))
            raise
        self._failed_starts.clear()
        return program


class Program:
    """One running engine. Threads read all that it prints, and keep only the answers."""

    def __init__(self, command: list[str]) -> None:
        try:
            self._process = process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            if error.errno in SHORTAGES:
                raise
            raise AgentError(f"cannot start {command[0]}: {error.strerror}") from None
        self._is_in_new_game = False
        self.end = weakref.finalize(self, end_process, process, os.getpid())
        # The readers must not refer to `self`, or it would never be collected and ended.
        answers = self._answers = SimpleQueue[str]()
        last = self._last = {"complaint": "", "stderr": ""}

        def take_output(line: str) -> None:
            if line.startswith(COMPLAINT):
                last["complaint"] = line.removeprefix(COMPLAINT).strip()
            elif ANSWER.match(line) and answers.qsize() < LONGEST_LINE:
                answers.put(line)

        read_lines(process.stdout, take_output)
        self._error_reader = read_lines(process.stderr, lambda line: last.update(stderr=line))

    @property
    def complaint(self) -> str:
        """The last error that the program reported since this search began."""
        return self._last["complaint"][:LONGEST_REASON]

    def greet(self, limit: Limit | None, *, with_book: bool) -> None:
        options = self._ask("ugi", "ugiok", time_to_start(limit), "it did not start")
        if not with_book and any("ownbook" in line.lower() for line in options):
            send(self._process, "setoption name ownbook value false")
        self._ask("isready", "readyok", time_to_start(limit), "it did not start")
        self.new_game(limit)

    def new_game(self, limit: Limit | None) -> None:
        if not self._is_in_new_game:
            self._ask("uginewgame\nisready", "readyok", time_to_start(limit), "it did not start")
        self._is_in_new_game = True

    def search(self, state: AnyState, limit: Limit | None) -> list[str]:
        """Search a position, and return the program's answers, of which `bestmove` is the last."""
        limit, self._last["complaint"], self._is_in_new_game = limit or Limit(), "", False
        go = "go" if limit.nodes is None else f"go nodes {limit.nodes}"
        if limit._seconds < 1e9:
            go += f" movetime {max(ceil(1000 * limit._seconds), 1)}"
        # Waiting for `readyok` discards any output that is left over from an earlier search.
        started, position = monotonic(), f"position fen {state.notation()}"
        self._ask(f"{position}\nisready", "readyok", limit, "it was late", started)
        return self._ask(go, "bestmove", limit, "it was late", started)

    def _ask(
        self, request: str, ending: str, limit: Limit, fault: str, started: float | None = None
    ) -> list[str]:
        """Send a request, and return the answers up to one that starts with `ending`."""
        send(self._process, request)
        lines: list[str] = []
        started, has_stopped = started or monotonic(), False
        deadline = started + limit._seconds + SECONDS_OF_GRACE
        while not lines or not lines[-1].startswith(ending):
            if not has_stopped and is_stopped(limit):
                deadline, has_stopped = min(deadline, monotonic() + SECONDS_TO_STOP), True
                send(self._process, "stop")
            # Read queued answers even after the deadline, since the delay may have been ours.
            if monotonic() > deadline and (self._answers.empty() or len(lines) > LONGEST_LINE):
                raise AgentError(f"{fault}: no {ending} came in {monotonic() - started:.2f} s")
            try:
                lines.append(self._answers.get(timeout=0.02))
            except Empty:
                self._check_alive()
        return lines

    def _check_alive(self) -> None:
        if (status := self._process.poll()) is not None:
            self._error_reader.join(SECONDS_TO_QUIT)
            if self._answers.empty():
                cause = self.complaint or self._last["stderr"][:LONGEST_REASON]
                raise AgentError(f"it exited with status {status}{cause and ': '}{cause}")


def time_to_start(limit: Limit | None) -> Limit:
    return Limit(seconds=max(SECONDS_TO_START, limit.seconds or 0 if limit else 0))


def read_lines(stream: IO[str] | None, take: Callable[[str], None]) -> Thread:
    def read() -> None:
        assert stream
        with stream:
            while line := stream.readline(LONGEST_LINE):
                if line := " ".join(line.split()):
                    take(line)

    thread = Thread(target=read, daemon=True)
    thread.start()
    return thread


def send(process: subprocess.Popen[str], text: str) -> None:
    with suppress(OSError, ValueError):  # a dead program is reported by the wait for its answer
        print(text, file=process.stdin, flush=True)


def end_process(process: subprocess.Popen[str], owner: int) -> None:
    if os.getpid() != owner:  # a forked child must not end its parent's program
        return
    try:
        send(process, "quit")
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_QUIT)
    finally:
        with suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(f"taskkill /F /T /PID {process.pid}", capture_output=True)
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        with suppress(OSError):
            assert process.stdin
            process.stdin.close()
