"""Quarto for the page."""

from typing import Self

from .. import Quarto, QuartoMove
from .._phrases import Wording
from .._quarto.notation import MARKS
from .view import PLAYER_WORDS, Json, View, checked, field, items, number

SWITCHES = ("squares", "torus", "calls")


class QuartoView(View):
    NAME = "quarto"
    WORDING = {
        **PLAYER_WORDS,
        "calls": "Calls",
        "mark needs calls": "a line is only {mark} in a game with Calls",
        "mark needs a line": "no line is complete, so none can have been {mark}",
        "mark needs a hand": "after a missed line, a piece must be in hand",
        "mark ends the game": "a line that is {mark} ends the game, so no piece can be in hand",
        "dead line": (
            "{cells} is a complete line, so no piece can be in hand "
            "unless the game is played with Calls"
        ),
        "row count": "a board of Quarto has four rows, with / between them, and {rows} has {count}",
    }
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
            "missed": state._mark == "missed",
            "mark": state._mark,
            **self._winning_lines(),
            "danger": danger_of(state),
            "dangers": self._dangers(),
        }

    def _winning_lines(self) -> Json:
        """The lines through the last placement. With `calls`, older ones no longer win."""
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
        """For each cell that the piece in hand may take, the threats and unsafe pieces then."""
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

    def board_wording(self) -> Wording:
        """The page draws the pieces, and never shows their numbers."""
        return {
            "give first": "no piece is in hand, so the move only gives one",
            "place first": "a piece is in hand and must be placed first",
            "give too": "{cell} does not end the game, so give a piece too",
            "Piece": "The piece",
            "placing": "Once {places} the piece on {cell}",
            "safe piece": "The piece given is such a piece, but another would complete no line.",
            "only piece": "The only piece left to give is such a piece.",
            "every piece": "Every piece left to give has one of those traits.",
        }


def danger_of(state: Quarto) -> Json:
    unsafe = [] if state.is_over else sorted({*state.pieces_left} - {*state.safe_pieces})
    threats = [dict(zip(("cell", "cells", "traits"), each, strict=True)) for each in state.threats]
    return {"threats": threats, "unsafe": unsafe}


def optional_index(data: Json, name: str) -> int | None:
    return None if data.get(name) is None else number(data, name, 0, 15)
