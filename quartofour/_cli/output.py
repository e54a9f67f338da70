"""Results for standard output, and progress and errors for standard error."""

from __future__ import annotations

import json
import shutil
import sys
from typing import Any, Self

from .. import Move, Solution, State

DOES_NOT_HOLD, BAD_INPUT, INTERRUPTED = 1, 2, 130
VALUE_NAMES = {1: "win", 0: "draw", -1: "loss", None: "unproven"}

AnyState = State[Move]


def quoted(text: str) -> str:
    return f"{text!r:.62}"


def print_error(message: str) -> None:
    print("quartofour: error:", " ".join(message.splitlines()), file=sys.stderr)


def print_json(**fields: Any) -> None:
    """Moves are written as their notation."""
    print(json.dumps(fields, default=str), flush=True)


def fields_of(solution: Solution) -> dict[str, Any]:
    names = ("value", "bounds", "distance", "best_move", "pv", "nodes", "seconds")
    return {"position": solution.state.notation()} | {n: getattr(solution, n) for n in names}


def work_of(nodes: int, seconds: float) -> str:
    return f"{nodes:,} nodes in {seconds:,.{3 if seconds < 10 else 0}f} s"


def print_solution(solution: Solution) -> None:
    state = solution.state
    print(f"position   {state.notation()}")
    if state.is_over:
        print(f"value      {solution.verdict}: the game is over, {state.status}")
    else:
        print(f"value      {solution.verdict} for player {state.player}")
        print(f"best move  {solution.best_move}")
    if len(solution.pv) > 1:
        print("line      ", *solution.pv)
    print(f"work       {work_of(solution.nodes, solution.seconds)}", flush=True)


class StatusLine:
    """One line that is rewritten in place, and only in a terminal."""

    def __init__(self) -> None:
        self.is_visible = sys.stderr.isatty()
        self._is_drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str) -> None:
        if self.is_visible:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{text[:width]}\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_drawn = True

    def show_search(self, solution: Solution) -> None:
        work = work_of(solution.nodes, solution.seconds)
        self.show(f"{solution.verdict}, best move {solution.best_move}, {work}")

    def clear(self) -> None:
        if self._is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_drawn = False
