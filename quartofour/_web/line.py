"""A start and the moves played from it. Every request names its position in this way."""

from typing import Any, Self

from quartofour import Four, Move, Quarto, State, parse, write_game

from .fields import Json, field, items
from .four import FourView
from .quarto import QuartoView
from .view import View

VIEWS: dict[type, type[View]] = {Quarto: QuartoView, Four: FourView}


class Line:
    def __init__(self, start: State[Any]) -> None:
        self.views = [VIEWS[type(start)](start)]
        self.moves: list[Move] = []

    @classmethod
    def read(cls, request: Json) -> Self:
        line = cls(parse(field(request, "start", str)))
        for move in items(request, "moves", str):
            line.play(move)
        return line

    @property
    def start(self) -> State[Any]:
        return self.views[0].state

    @property
    def end(self) -> View:
        return self.views[-1]

    def play(self, attempt: str | Json) -> None:
        move = self.end.legal(attempt)
        self.views.append(self.end.after(move))
        self.moves.append(move)

    def step(self) -> Json:
        """The last move and its position, with the game's file so far.

        The page keeps that file, so that it can save the game even when the server is gone.
        """
        return {
            "move": self.views[-2].move(self.moves[-1]) if self.moves else None,
            "position": self.end.position(),
            "record": write_game(self.start, self.moves),
        }
