"""Quarto for the page."""

import re
from typing import Self

from quartofour import Quarto, QuartoMove

from .fields import Json, checked, field, items, number
from .view import View

SWITCHES = ("squares", "torus", "calls")
MARKS = ("missed", "called", "claimed")
EXAMPLE = re.compile(r", as in \S+$")
PIECE_IN_HAND = re.compile("piece [0-9a-f](?= is in hand and)")
RETELLINGS = {
    re.compile(
        r"Piece \w is (such a piece, but) (?:\w,? |or )+would"
    ): r"The piece given is \1 another would",
    re.compile(r"Piece \w on"): "The piece on",
    re.compile(r"piece \w on"): "the piece on",
    re.compile(r"left to give(, \w,| \([^()]*\))"): "left to give",
}


class QuartoView(View):
    NAME = "quarto"
    state: Quarto

    def __init__(self, state: Quarto, placed: int | None = None) -> None:
        """`placed` is the cell that was filled last, which a position does not record."""
        self.state, self._placed = state, placed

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
        mark = "missed" if draft.get("missed") else draft.get("mark")
        if mark not in (None, *MARKS):
            raise ValueError(f"'mark' must be one of {', '.join(MARKS)}")
        return cls(Quarto.parse(f"{state.notation()} {mark}") if mark else state)

    def after(self, move: QuartoMove) -> Self:
        return type(self)(self.state.play(move), self._placed if move.cell is None else move.cell)

    def parts(self) -> Json:
        state = self.state
        return {
            "options": {name: getattr(state, name) for name in (*SWITCHES, "attributes")},
            "board": state.board,
            "hand": state.hand,
            "left": state.pieces_left,
            "missed": self._mark == "missed",
            "mark": self._mark,
            **self._winning_lines(),
            "danger": danger_of(state),
            "dangers": self._dangers(),
        }

    @property
    def _mark(self) -> str | None:
        """What became of the last line. Without `calls`, every line counts as called."""
        word = self.state.notation().split()[-1]
        return word if word in MARKS else None if self.state.winner is None else "called"

    def _winning_lines(self) -> Json:
        """With `calls`, a line that was complete before the last placement is dead."""
        state = self.state
        lines = [line for line in state.winning_lines if self._placed in (None, *line[0])]
        flat = lines
        if lines and state.torus:
            board = Quarto.from_board(state.board, squares=state.squares)
            flat = list(board.winning_lines)
        return {
            "lines": [{"cells": cells, "traits": traits} for cells, traits in lines],
            "wraps": not {cells for cells, _ in lines} <= {cells for cells, _ in flat},
            "mayBeDead": state.calls and self._placed is None and len(lines) > 1,
        }

    def _dangers(self) -> dict[int, Json]:
        """For each cell after which a piece is given, the danger once the piece stands there."""
        state, dangers = self.state, {}
        rules = {name: getattr(state, name) for name in ("squares", "torus", "attributes")}
        for cell in {move.cell for move in state.legal_moves() if move.give is not None}:
            if cell is not None:
                board = list(state.board)
                board[cell] = state.hand
                dangers[cell] = danger_of(Quarto.from_board(board, calls=True, **rules))
        return dangers

    def move_parts(self, move: QuartoMove) -> Json:
        return {"cell": move.cell, "give": move.give, "call": move.call}

    def move_of(self, parts: Json) -> QuartoMove:
        cell, give = optional_index(parts, "cell"), optional_index(parts, "give")
        return QuartoMove(cell=cell, give=give, call=field(parts, "call", bool))

    def reworded(self, message: str) -> str:
        """The page shows neither notation nor the pieces' numbers."""
        return PIECE_IN_HAND.sub("a piece", EXAMPLE.sub("", message))

    def retold(self, reason: str) -> str:
        for pattern, words in RETELLINGS.items():
            reason = pattern.sub(words, reason)
        return reason


def danger_of(state: Quarto) -> Json:
    unsafe = [] if state.is_over else sorted({*state.pieces_left} - {*state.safe_pieces})
    threats = [dict(zip(("cell", "cells", "traits"), each, strict=True)) for each in state.threats]
    return {"threats": threats, "unsafe": unsafe}


def optional_index(data: Json, name: str) -> int | None:
    return None if data.get(name) is None else number(data, name, 0, 15)
