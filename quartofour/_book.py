"""Answers from the opening books."""

from . import _four_book, _quarto_book
from ._effort import Answer
from ._four import Four
from ._quarto import Quarto
from ._state import AnyState


def look_up(state: AnyState, plies: int) -> Answer | None:
    """The search's answer to the question, if a book has it."""
    if isinstance(state, Quarto):
        return _quarto_book.look_up(state, plies)
    assert isinstance(state, Four)
    return _four_book.look_up(state, plies)
