"""Quarto for the page."""

import re
from typing import Self

from quartofour import Quarto, QuartoMove

from .fields import Json, checked, field, items, number
from .view import View

SWITCHES = ("squares", "torus", "calls")
MISSED = " missed"
EXAMPLE = re.compile(r", as in \S+$")
PIECE_IN_HAND = re.compile("piece [0-9a-f](?= is in hand and)")


class QuartoView(View):
    NAME = "quarto"
    state: Quarto

    def __init__(self, state: Quarto) -> None:
        self.state = state

    @classmethod
    def set_up(cls, options: Json, draft: Json | None) -> Self:
        switches = {name: field(options, name, bool) for name in SWITCHES}
        attributes = tuple(items(options, "attributes", str))
        if draft is None:
            return cls(Quarto(attributes=attributes, **switches))
        board = [
            p if p is None else checked(p, int, "board[]") for p in field(draft, "board", list)
        ]
        hand = optional_index(draft, "hand")
        state = Quarto.from_board(board, hand, attributes=attributes, **switches)
        is_missed = field(draft, "missed", bool)
        return cls(Quarto.parse(state.notation() + MISSED) if is_missed else state)

    def after(self, move: QuartoMove) -> Self:
        return type(self)(self.state.play(move))

    def parts(self) -> Json:
        state = self.state
        return {
            "options": {name: getattr(state, name) for name in (*SWITCHES, "attributes")},
            "board": state.board,
            "hand": state.hand,
            "left": state.pieces_left,
            "missed": state.notation().endswith(MISSED),
            "lines": [{"cells": cells, "traits": traits} for cells, traits in state.winning_lines],
        }

    def move_parts(self, move: QuartoMove) -> Json:
        return {"cell": move.cell, "give": move.give, "call": move.call}

    def move_of(self, parts: Json) -> QuartoMove:
        cell, give = optional_index(parts, "cell"), optional_index(parts, "give")
        return QuartoMove(cell=cell, give=give, call=field(parts, "call", bool))

    def reworded(self, message: str) -> str:
        """The page shows neither notation nor the pieces' numbers."""
        return PIECE_IN_HAND.sub("a piece", EXAMPLE.sub("", message))


def optional_index(data: Json, name: str) -> int | None:
    return None if data.get(name) is None else number(data, name, 0, 15)
