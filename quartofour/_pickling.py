"""Pickles that later releases can load.

They name a class by its public name, through `quartofour._new` or `quartofour._from_bytes`. So the
private modules are free to move.
"""

import copyreg
from typing import Any

from ._batch.batch import Batch
from ._four import Four
from ._model.state import State

PUBLIC: dict[str, Any] = {}


def _from_bytes(name: str, data: bytes, *game: str) -> Any:
    return PUBLIC[name].from_bytes(data, *map(PUBLIC.get, game))


def _new(name: str, *arguments: Any) -> Any:
    return PUBLIC[name].__new__(PUBLIC[name], *arguments)


def reduce(thing: Any) -> Any:
    name = type(thing).__name__
    if isinstance(thing, State):
        return _from_bytes, (name, thing.to_bytes())
    if isinstance(thing, Batch):
        game = "Four" if isinstance(thing._model, Four) else "Quarto"
        return _from_bytes, (name, thing.to_bytes(), game)
    _, (_, *arguments), *state = thing.__reduce_ex__(2)
    return _new, (name, *arguments), *state


def register(public: dict[str, Any]) -> None:
    """Make the package's public classes and functions pickle under their public names."""
    PUBLIC.update(public)
    for thing in (*public.values(), _from_bytes, _new):
        if not isinstance(thing, type) and callable(thing):
            thing.__module__ = __package__
        elif isinstance(thing, type) and not issubclass(thing, Exception):
            copyreg.pickle(thing, reduce)
