"""Wrap two agents that were written for a course's own referee, and grade them."""

import sys
from pathlib import Path

from quartofour import ExternalPlayer, Quarto, QuartoMove, tournament


class Student:
    """A typical course's agent, which holds a game, and is asked for a cell and then a piece."""

    def __init__(self, game: "CourseGame") -> None:
        self.game = game

    def place_piece(self) -> tuple[int, int]:
        return divmod(self.game.cells.index(-1), 4)

    def choose_piece(self) -> int:
        return max(set(range(16)) - {*self.game.cells, self.game.selected}, default=0)


class CourseGame:
    """Stands in for the course's game object, with only what its agents read."""

    def __init__(self) -> None:
        self.cells, self.selected = [-1] * 16, -1


class Wrapped:
    def new_game(self) -> None:
        self.game = CourseGame()
        self.student = Student(self.game)

    def choose(self, state: Quarto) -> QuartoMove:
        self.game.cells, self.game.selected = state.to_board(empty=-1)
        cell = None
        if state.hand is not None:
            row, column = self.student.place_piece()
            cell = 4 * row + column
            self.game.cells[cell] = state.hand  # the course's referee places before it asks again
        return QuartoMove(cell=cell, give=self.student.choose_piece())


def main(other_python: str = sys.executable) -> None:
    """The second agent runs in another Python, which needs nothing of quartofour."""
    engine = Path(__file__).with_name("smallest_engine.py")
    with ExternalPlayer([other_python, engine]) as other:
        agents = {"wrapped": Wrapped(), "other Python": other}
        print(tournament(Quarto(), agents, against={"level 2": 2}, games=6, openings=2, seed=1))


if __name__ == "__main__":
    main(*sys.argv[1:2])
