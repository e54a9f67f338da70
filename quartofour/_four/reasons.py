"""Explains why a game of FOUR ended. It applies the rules only, and does not search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from .._model.words import Side, listed
from .._phrases import Phrase
from .pieces import COLOUR_NAMES, FORMS, SHAPES, Cell, FourMove, beside, cells_of

if TYPE_CHECKING:
    from .state import Four

SHAPE_NAMES = dict(zip(SHAPES, ("single", "domino", "L", "square"), strict=True))


def why_over(states: Sequence[Four], moves: Sequence[FourMove], mover: Side) -> list[str]:
    """Sentences on why the loser has no move in the last state. `mover` made the first move."""
    end = states[-1]
    loser = mover if end.player == states[0].player else mover.other
    assert end.last
    left, when = end.pieces_left(end.player), Phrase("After {move}", "last move", move=moves[-1])
    lack = "no move" if left else "no piece left"
    sentences: list[str] = [
        Phrase("{when}, {has} {lack}.", when=when, has=loser.does("have"), lack=lack)
    ]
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
    """Each placement on free cells that touches a piece and keeps within the size."""
    occupied = {cell for piece in state.pieces for cell in piece.cells}
    rows, columns = state.reach
    free, edge = set(product(rows, columns)) - occupied, beside(occupied)
    for form, top, left in product(FORMS, rows, columns):
        cells = set(cells_of(form, top, left))
        if SHAPES[len(cells) - 1] == shape and cells <= free and cells & edge:
            yield cells


def name_of(colour: str, shape: str) -> str:
    return f"{COLOUR_NAMES[colour]} {SHAPE_NAMES[shape]}"
