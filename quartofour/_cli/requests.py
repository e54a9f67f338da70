"""An engine's standard input and output. It listens while the main thread searches."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Event, Thread
from time import sleep

from .._model.words import printable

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
