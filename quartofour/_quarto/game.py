"""Quarto, as the `Game` protocol asks for it."""

from collections.abc import Callable
from typing import Any

from .._kernels.search import Search
from .book import MOST_PIECES, look_up as look_up
from .kernel import kernel as kernel
from .legality import action_of as action_of, why_illegal as why_illegal
from .moves import QuartoMove, move_of as move_of, read_move as read_move
from .packing import HAND_BYTE, RULES_BYTE
from .picture import draw as draw
from .position import Quarto

CAN_DRAW = True
BOOK_PIECES = MOST_PIECES
UNKNOWN_WORK = 0.0


def rules_of(state: Quarto) -> object:
    return state._packed[RULES_BYTE:]


def most_moves_left(state: Quarto) -> int:
    return 16 - state._placed + (state.hand is None)


def record_reader() -> Callable[[Quarto, Any], QuartoMove]:
    return Quarto.move


def is_searchable(state: Quarto) -> bool:
    return state._packed[HAND_BYTE] < 16  # no finished game has a piece in hand


def leads(search: Search) -> list[tuple[int, bool | None, float, float]]:
    return []


def nodes_to_prove(state: Quarto) -> None:
    return None


def look_ahead(state: Quarto, *, for_every_move: bool) -> None:
    return None
