"""Input from a person or another program, who may wait for one answer before the next question."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Generic, TypeVar

MOST_AHEAD = 1024
SECONDS_BETWEEN_LOOKS = 0.1  # on Windows, Ctrl-C does not end a wait

T = TypeVar("T")


class Feed(Generic[T]):
    """A thread reads ahead, since not every system can tell whether a pipe has more."""

    def __init__(self, items: Iterable[T]) -> None:
        self._queue: Queue[list[T] | Exception] = Queue(MOST_AHEAD)  # an empty list is the end
        self._is_over = False
        threading.Thread(target=self._read, args=[items], name="quartofour", daemon=True).start()

    def bursts(self) -> Iterator[Iterator[T]]:
        """Each burst lasts until the next item is not yet there."""
        while not self._is_over:
            yield self._burst()

    def _burst(self) -> Iterator[T]:
        seconds = SECONDS_BETWEEN_LOOKS
        with suppress(Empty):
            while not self._is_over:
                found, seconds = self._queue.get(timeout=seconds), 0
                if isinstance(found, Exception):
                    raise found
                self._is_over = not found
                yield from found

    def _read(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                self._queue.put([item])
            self._queue.put([])
        except Exception as error:
            self._queue.put(error)
