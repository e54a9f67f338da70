"""Why a game of FOUR ended, in a player's words. Every word follows from the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from .._model.words import Side, listed
from .pieces import COLOUR_NAMES, FORMS, SHAPES, Cell, FourMove, beside, cells_of

if TYPE_CHECKING:
    from .state import Four

SHAPE_NAMES = dict(zip(SHAPES, ("single", "domino", "L", "square"), strict=True))


def why_over(states: Sequence[Four], moves: Sequence[FourMove], mover: Side) -> list[str]:
    """The moves lead through the states to the end of the game, and `mover` makes the first."""
    end = states[-1]
    loser = mover if end.player == states[0].player else mover.other
    assert end.last
    if not (left := end.pieces_left(end.player)):
        return [f"After {moves[-1]}, {loser.does('have')} no piece left."]
    sentences = [f"After {moves[-1]}, {loser.does('have')} no move."]
    barred = [piece for piece in left if {*piece} & {end.last.colour, end.last.shape}]
    if barred:
        names, last = [f"the {name_of(*piece)}" for piece in barred], end.last
        sentences.append(
            f"The {name_of(last.colour, last.shape)} that was just played bars its own colour and "
            f"shape, and so {listed(names)}."
        )
    return sentences + [why_no_place(end, *piece) for piece in left if piece not in barred]


def why_no_place(state: Four, colour: str, shape: str) -> str:
    name, places = name_of(colour, shape), list(places_for(state, shape))
    if not places:
        return f"The {name} has no room beside the others within {state.size}×{state.size} cells."
    near_colour = beside(c for piece in state.pieces if piece.colour == colour for c in piece.cells)
    near_shape = beside(c for piece in state.pieces if piece.shape == shape for c in piece.cells)
    likes = {
        f"another {COLOUR_NAMES[colour]} piece": near_colour,
        f"another {SHAPE_NAMES[shape]}": near_shape,
    }
    alone = [like for like, near in likes.items() if all(place & near for place in places)]
    return f"Wherever the {name} fits, it touches {listed(alone[:1] or list(likes), 'or')}."


def places_for(state: Four, shape: str) -> Iterator[set[Cell]]:
    """On free cells, beside some piece, and within the size."""
    occupied = {cell for piece in state.pieces for cell in piece.cells}
    rows, columns = state.reach
    free, edge = set(product(rows, columns)) - occupied, beside(occupied)
    for form, top, left in product(FORMS, rows, columns):
        cells = set(cells_of(form, top, left))
        if SHAPES[len(cells) - 1] == shape and cells <= free and cells & edge:
            yield cells


def name_of(colour: str, shape: str) -> str:
    return f"{COLOUR_NAMES[colour]} {SHAPE_NAMES[shape]}"
