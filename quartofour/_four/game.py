"""FOUR, as the `Game` protocol asks for it."""

from collections.abc import Callable
from typing import Any

from .._core.game import LookAhead
from .._kernels.search import Search
from .abstract_play import FixedFrame
from .book import MOST_PIECES, look_up as look_up
from .kernel import kernel as kernel
from .legality import action_of as action_of, move_of as move_of, why_illegal as why_illegal
from .picture import draw as draw
from .pieces import SHAPES, FourMove, read_move as read_move
from .position import Four

CAN_DRAW = False
BOOK_PIECES = MOST_PIECES
UNKNOWN_WORK = 1e15


def rules_of(state: Four) -> object:
    return state._packed[:2]


def most_moves_left(state: Four) -> int:
    return state._forms.count(0) - 8 * (len(SHAPES) - len(state.shapes))


def record_reader() -> Callable[[Four, Any], FourMove]:
    return FixedFrame().read


def is_searchable(state: Four) -> bool:
    return state._packed[2] != kernel.NO_LAST and not state.is_over


def leads(search: Search) -> list[tuple[int, bool | None, float, float]]:
    return kernel.leads(search)


def nodes_to_prove(state: Four) -> float | None:
    return kernel.nodes_to_prove(state._packed)


def look_ahead(state: Four, *, for_every_move: bool) -> LookAhead | None:
    has_twins = len(state._forms) - state._forms.count(0) <= kernel.MOST_PIECES_WITH_SYMMETRY
    actions = state._distinct_children().values() if has_twins else state._actions()
    return kernel.LookAhead(state._packed, list(actions), for_every_move)
