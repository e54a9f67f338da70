"""FOUR: its starts, and all that generic code asks of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

from .._kernels.search import Search
from . import book
from .abstract_play import FixedFrame
from .kernel import kernel
from .legality import action_of, move_of, why_illegal
from .notation import checked_shapes, checked_size, read_position
from .packing import count_placed, options_of, pack
from .picture import draw, paint
from .pieces import SHAPES, FourMove, read_move
from .position import FourPosition
from .reasons import why_over

if TYPE_CHECKING:
    from .._kernels.units import LookAhead

kernel.set_book(book.look_up, book.MOST_PIECES)


class Four(FourPosition):
    """A position of FOUR. `Four()` is the start, and `Four.parse` reads any other.

    Args:
        size: The side of the square that all the pieces must fit, from 3 to 9.
        shapes: Those of "1", "2", "3L" and "4O" that are in play.
    """

    __slots__ = ()

    ACTION_COUNT = kernel.ACTION_COUNT
    _MOVE_TYPE = FourMove
    _kernel = kernel
    _HAS_LONG_SEARCHES = True
    _move_of = staticmethod(move_of)
    _read_move = staticmethod(read_move)
    _action_of = action_of
    _why_illegal = why_illegal
    _why_over = staticmethod(why_over)
    _draw = draw
    _paint = paint

    def __init__(self, *, size: int = 9, shapes: Iterable[str] = SHAPES) -> None:
        object.__setattr__(
            self, "_packed", pack(checked_size(size), checked_shapes(shapes), (), None)
        )

    @classmethod
    def beginner(cls) -> Self:
        """The start of the beginner game: 7×7, without the squares."""
        return cls.parse("four-beginner")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `text`, such as `RR./Rg./.gB c3`, with the errors of `quartofour.parse`."""
        return cls._of(read_position(text))

    @property
    def _rules(self) -> object:
        return kernel, options_of(self._packed)

    @property
    def _most_moves_left(self) -> int:
        return 8 * len(self.shapes) - count_placed(self._packed)

    def _book_value(self) -> int | None:
        return book.value_of(self._packed)

    def _record_reader(self) -> Callable[[Any, Any], FourMove]:
        return FixedFrame().read

    def _nodes_to_prove(self) -> float:
        return kernel.nodes_to_prove(self._packed)

    def _look_ahead(self, *, for_every_move: bool) -> LookAhead:
        has_twins = count_placed(self._packed) <= kernel.MOST_PIECES_WITH_SYMMETRY
        actions = self._distinct_children().values() if has_twins else self._actions()
        return kernel.LookAhead(self._packed, list(actions), for_every_move)

    def _leads(self, search: Search) -> list[tuple[int, bool | None, float, float]]:
        return kernel.leads(search, self._packed)


kernel.set_contradiction(lambda packed, finding: Four._of(packed)._contradiction(finding))
