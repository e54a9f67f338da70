"""`play`: a game against the solver."""

from __future__ import annotations

import io
import sys
from argparse import Namespace

from rich.console import Console

from .. import IllegalMoveError, NotationError, Quarto, Solution
from .arguments import limit_of, read_position, solver_of
from .boards import board_of
from .output import AnyState, StatusLine

COMMANDS = """\
hint   the solver's choice for you
moves  every legal move
undo   take back your last move
help   this text
quit   leave the game"""
QUARTO_HELP = """\
b2:7 places the piece in hand on b2 and gives piece 7. :7 only gives, and b2 ends the game.
Four in a line that share an attribute win. A piece shows its digit and its attributes:
Tall or short, Dark or light, sQuare or round, Hollow or solid (f)."""
CALLS_HELP = "A line wins only if you call it, as in b2! and ! claims one that the solver missed."
FOUR_HELP = """\
Y:z1,z2 puts a yellow piece on z1 and z2. The colours are R, G, B and Y: upper case on the board
for player 0, lower case for player 1. A piece must touch another, but none of its own colour or
shape, and must differ in both from the last piece, shown in brackets. The last to move wins."""


def run(options: Namespace) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    Game(read_position(options.position), options).play()
    return 0


class Game:
    def __init__(self, start: AnyState, options: Namespace) -> None:
        self._states = [start]
        self._person = 1 - start.player if options.second else start.player
        self._solver, self._limit = solver_of(options), limit_of(options)
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    def play(self) -> None:
        print(f"You are player {self._person}. Type a move, or hint, moves, undo, help or quit.")
        while not (state := self._states[-1]).is_over:
            if state.player != self._person:
                solution = self._think()
                print(f"The solver plays {solution.best_move} ({self._verdict(solution, 'it')}).")
                self._states.append(state.play(solution.pv[0]))
                continue
            self._console.print("", board_of(state), sep="\n")
            while self._states[-1] is state:
                if not self._obey(self._read()):
                    return
        self._console.print("", board_of(state), sep="\n")
        results = {None: "A draw.", self._person: "You win.", 1 - self._person: "The solver wins."}
        print(f"The game is over. {results[state.winner]}")

    def _read(self) -> str:
        try:
            text = input("your move> ")
        except EOFError:
            print()
            return "quit"
        if not sys.stdin.isatty():
            print(text)
        return text.strip()

    def _obey(self, text: str) -> bool:
        """False ends the game."""
        state = self._states[-1]
        match text.lower():
            case "quit" | "exit" | "q":
                return False
            case "help" | "?":
                print(help_for(state), COMMANDS, sep="\n")
            case "moves":
                print(*state.legal_moves())
            case "hint":
                solution = self._think()
                print(f"Hint: {solution.best_move} ({self._verdict(solution, 'you')}).")
            case "undo":
                self._undo()
            case "":
                pass
            case _:
                try:
                    self._states.append(state.play(text))
                except (NotationError, IllegalMoveError) as error:
                    print(error)
        return True

    def _undo(self) -> None:
        if len(self._states) > 2:
            del self._states[-2:]
        else:
            print("There is no move of yours to undo.")

    def _think(self) -> Solution:
        with StatusLine() as status:
            return self._solver.solve(
                self._states[-1], limit=self._limit, progress=status.show_search
            )

    @staticmethod
    def _verdict(solution: Solution, mover: str) -> str:
        if solution.value is None:
            return solution.verdict
        return f"proven: a {solution.verdict}" + (f" for {mover}" if solution.value else "")


def help_for(state: AnyState) -> str:
    if not isinstance(state, Quarto):
        return FOUR_HELP
    return f"{QUARTO_HELP}\n{CALLS_HELP}" if state.calls else QUARTO_HELP
