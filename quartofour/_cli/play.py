"""`play`: a game against the solver, or between two people."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from pathlib import Path

from .. import IllegalMoveError, Move, NotationError, Player, Solution, replay, write_game
from .._model.state import AnyState
from .arguments import limit_of, solver_of
from .game_files import game_of, save_game
from .output import StatusLine
from .screen import Screen, board_for

COMMANDS = {
    "hint": "the solver's choice for you, and why",
    "moves": "the legal moves; also 'moves {filter}' and 'moves all'",
    "undo": "take back your last move",
    "save F": "write the game to the file F",
    "show": "draw the board again",
    "quit": "leave the game",
}
COMMAND_WIDTH = 8


def run_play(options: Namespace) -> int:
    if options.file == "-":
        raise ValueError("play reads its moves from standard input, so --file needs a file")
    if options.two_players and (options.second or options.level):
        raise ValueError("--two-players leaves the solver out, so it takes no --second or --level")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    record = game_of(options)
    game = Game(record.start, list(record.moves), options)
    try:
        game.play()
    finally:  # also after Ctrl-C, so that no game is lost
        game.print_record()
    return 0


class Game:
    def __init__(self, start: AnyState, moves: list[Move], options: Namespace) -> None:
        self._states, self._moves = replay(start, moves), moves
        self._board, self._screen = board_for(start), Screen()
        self._path = options.file and Path(options.file)
        self._solver, self._limit = solver_of(options), limit_of(options)
        level = options.level or Player.LEVELS[-1]
        self._opponent = Player(
            level=level, limit=self._limit, seed=options.seed, solver=self._solver
        )
        has_no_solver = options.two_players or self._state.is_over
        self._people = [0, 1] if has_no_solver else [self._state.player ^ options.second]

    @property
    def _state(self) -> AnyState:
        return self._states[-1]

    @property
    def _has_two_people(self) -> bool:
        return len(self._people) == 2

    def play(self) -> None:
        if not self._state.is_over:
            sides = f"You are player {self._people[0]}, against level {self._opponent.level}."
            self._screen.say(
                "The two players take turns." if self._has_two_people else sides,
                "Type a move, or hint, moves, undo, save, help or quit.",
            )
        while not (state := self._state).is_over:
            if state.player not in self._people:
                self._reply()
                continue
            self._draw()
            prompt = f"player {state.player}> " if self._has_two_people else "your move> "
            while self._state is state:
                if self._screen.has_lost_board:
                    self._draw()
                if (text := self._screen.ask(prompt)) is None or not self._obey(text):
                    return
        self._draw()
        self._screen.say(f"The game is over. {self._result()}")

    def print_record(self) -> None:
        if self._moves:
            print(f"\n{write_game(self._states[0], self._moves)}", end="")

    def _result(self) -> str:
        winner = self._state.winner
        if winner is None:
            return "A draw."
        if self._has_two_people:
            return f"Player {winner} wins."
        return "You win." if winner in self._people else "The solver wins."

    def _draw(self) -> None:
        print()
        self._screen.draw(self._state)

    def _obey(self, text: str) -> bool:
        """Run one typed command or move. Returns False if the user leaves."""
        match text.lower().split():
            case []:
                pass
            case ["quit" | "exit" | "q" | "resign"]:
                return False
            case ["help" | "?"]:
                self._help()
            case ["moves", *words]:
                self._list_moves({tag for word in words for tag in word.split(":") if tag})
            case ["hint"]:
                self._hint()
            case ["undo"]:
                self._undo()
            case ["save", *_]:
                self._save(text[len("save") :].strip().strip("\"'"))
            case ["show" | "board"]:
                self._draw()
            case _:
                self._try_move(text)
        return True

    def _try_move(self, text: str) -> None:
        try:
            self._make(text)
        except (NotationError, IllegalMoveError) as error:
            self._screen.say(str(error))

    def _make(self, text: str) -> None:
        move, remark = self._state.move(text), self._board.remark_on(self._state, text)
        self._moves.append(move)
        self._states.append(self._state.play(move))
        if remark:
            self._screen.say(remark)

    def _reply(self) -> None:
        with StatusLine() as status:
            solution = self._opponent.decide(self._state, progress=status.show_search)
        move = solution.pv[0]
        if self._state.play(move).winner is not None:
            self._screen.say(f"The solver plays {move} and wins.")
        elif self._opponent.level < Player.LEVELS[-1]:
            self._screen.say(f"The solver plays {move}.")
        else:
            self._screen.say(f"The solver plays {move}{judgement_of(solution, 'it')}.")
        self._make(str(move))

    def _hint(self) -> None:
        with StatusLine() as status:
            solution = self._solver.solve(
                self._state, limit=self._limit, progress=status.show_search
            )
            reasons = []
            if solution.value is not None:
                why = self._solver.explain(self._state, solution.pv[0], limit=self._limit)
                reasons = why._details()
        wins = self._state.play(solution.pv[0]).winner is not None
        judgement = " wins at once" if wins else judgement_of(solution, "you")
        self._screen.say(f"Hint: {solution.best_move}{judgement}.", *reasons)

    def _help(self) -> None:
        self._screen.say(*self._board.help_for(self._state))
        for name, effect in COMMANDS.items():
            line = name.ljust(COMMAND_WIDTH) + effect.format(filter=self._board.MOVES_FILTER)
            self._screen.say(line, indent=COMMAND_WIDTH)

    def _list_moves(self, words: set[str]) -> None:
        """List the moves that match the words. With none, summarise if the list is too long."""
        tags = words - {"all"}
        moves = [move for move in self._state.legal_moves() if tags <= self._board.tags_of(move)]
        listing = " ".join(map(str, moves))
        more = f"Try 'moves {self._board.MOVES_FILTER}' or 'moves all'."
        if not moves:
            self._screen.say(f"No legal move matches that. {more}")
        elif words or len(self._screen.wrap(listing)) <= max(self._screen.room, 2):
            self._screen.say(listing)
        else:
            summary = self._board.summarise_moves(self._state)
            self._screen.say(f"There are {len(moves):,} moves. {more}", *summary)

    def _undo(self) -> None:
        count = 1 if self._has_two_people else 2
        if len(self._moves) < count:
            self._screen.say("There is no move of yours to undo.")
        else:
            del self._states[-count:], self._moves[-count:]

    def _save(self, name: str) -> None:
        path = Path(os.path.expanduser(name)) if name else self._path
        if not path:
            self._screen.say("Name a file, as in: save game.txt")
            return
        try:
            save_game(path, self._states[0], self._moves)
        except (OSError, ValueError) as error:
            self._screen.say(f"The game is not saved: {error}")
        else:
            self._path = path
            self._screen.say(f"Saved to {path}.")


def judgement_of(solution: Solution, mover: str) -> str:
    """The solver's verdict, as a suffix for a sentence that names the move."""
    if solution.value is not None:
        return f" (proven: a {solution.verdict}{f' for {mover}' if solution.value else ''})"
    return f" ({solution.verdict})" if solution.estimate is None else f", {solution.verdict}"
