"""Answers the page from a Web Worker of the static site, one request at a time."""

import json
from collections.abc import Callable
from functools import cache
from threading import Event

from .. import Solver
from .questions import QUESTIONS, error_text
from .searches import SEARCHES
from .view import Json


class Stop(Event):
    """A stop flag that polls the browser, since Pyodide has no other thread to set it."""

    def __init__(self, is_unwanted: Callable[[], bool]) -> None:
        super().__init__()
        self._is_unwanted = is_unwanted

    def is_set(self) -> bool:
        return self._is_unwanted()


@cache
def solver() -> Solver:
    """Made on first use, so that a worker that never searches allocates no table."""
    return Solver(memory=64 * 2**20)


def answer(
    route: str, body: str, is_unwanted: Callable[[], bool], report: Callable[[str], None]
) -> str:
    """The answer as JSON. A search sends its news to `report` first, as the server would."""
    try:
        request = json.loads(body)
        if route in QUESTIONS:
            return json.dumps(QUESTIONS[route](request))
        return json.dumps(search(route, request, Stop(is_unwanted), report))
    except Exception as error:
        return json.dumps({"error": error_text(error)})


def search(route: str, request: Json, stop: Stop, report: Callable[[str], None]) -> Json:
    result = SEARCHES[route](solver(), request)(stop, lambda news: report(json.dumps(news)))
    return {"error": "the search was stopped"} if stop.is_set() else {**result, "done": True}
