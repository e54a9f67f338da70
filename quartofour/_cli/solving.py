"""`solve` and `analyse`, and the reading of positions from a file or a pipe."""

from __future__ import annotations

import io
import os
import sys
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Generic, TypeVar

from .. import ListedPosition, Solution, Solver, read_positions
from .._model.state import AnyState
from .arguments import limit_of, read_position, solver_of
from .game_files import save_picture
from .output import (
    BAD_INPUT,
    StatusLine,
    check_writable,
    print_error,
    print_json,
    print_solution,
    print_warning,
)

MOST_AHEAD = 1024
SECONDS_BETWEEN_LOOKS = 0.1  # on Windows, Ctrl-C cannot interrupt a wait without a timeout

T = TypeVar("T")


class Feed(Generic[T]):
    """Reads items on a thread, since not every system can poll a pipe for more input."""

    def __init__(self, items: Iterable[T]) -> None:
        self._queue: Queue[list[T] | Exception] = Queue(MOST_AHEAD)  # an empty list is the end
        self._is_over = False
        threading.Thread(target=self._read, args=[items], name="quartofour", daemon=True).start()

    def bursts(self) -> Iterator[Iterator[T]]:
        """Split the items into bursts. A burst ends when no further item has arrived yet."""
        while not self._is_over:
            yield self._burst()

    def _burst(self) -> Iterator[T]:
        seconds = SECONDS_BETWEEN_LOOKS
        with suppress(Empty):
            while not self._is_over:
                found, seconds = self._queue.get(timeout=seconds), 0
                if isinstance(found, Exception):
                    raise found
                self._is_over = not found
                yield from found

    def _read(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                self._queue.put([item])
            self._queue.put([])
        except Exception as error:
            self._queue.put(error)


SECONDS_BEFORE_NOTICE = 1.0


def run_solve(options: Namespace) -> int:
    texts = options.positions
    if bool(texts) == bool(options.file):
        raise ValueError("solve takes either positions or --file (see 'quartofour solve --help')")
    states = []
    for number, text in enumerate(texts, 1):
        try:
            states.append(read_position(text, texts[number:]))
        except ValueError as error:
            raise ValueError(f"position {number}: {error}" if texts[1:] else error) from None
    solver = solver_of(options)
    if options.file:
        return solve_file(solver, options)
    for number, state in enumerate(states):
        solution = solve_one(solver, state, options)
        if options.json:
            print_json(**solution.to_dict())
        else:
            print(end="\n" if number else "")
            print_solution(solution)
    return 0


def solve_one(solver: Solver, state: AnyState, options: Namespace) -> Solution:
    has_told_value = False

    def report(solution: Solution) -> None:
        nonlocal has_told_value
        if solution.value and solution.seconds > SECONDS_BEFORE_NOTICE and not has_told_value:
            has_told_value = True
            status.clear()
            print(
                f"{solution.verdict} for player {state.player}, with {solution.best_move}; "
                "now seeking the distance (--value-only stops here)",
                file=sys.stderr if options.json else sys.stdout,
                flush=True,
            )
        status.show_search(solution)

    with StatusLine() as status:
        distance = not options.value_only
        return solver.solve(state, distance=distance, limit=limit_of(options), progress=report)


def solve_file(solver: Solver, options: Namespace) -> int:
    waiting: deque[ListedPosition] = deque()
    lines = bad_lines = 0

    def states(entries: Iterable[ListedPosition]) -> Iterator[AnyState]:
        nonlocal lines, bad_lines
        for entry in entries:
            lines += 1
            if entry.state is None:
                bad_lines += 1
                print_error(f"line {entry.line}: {entry.error}")
            else:
                waiting.append(entry)
                yield entry.state

    distance, limit = not options.value_only, limit_of(options)
    with StatusLine() as status:
        for burst in bursts_of(options.file):
            for solution in solver.solve_many(states(burst), distance=distance, limit=limit):
                entry = waiting.popleft()
                status.clear()
                if options.json:
                    print_json(line=entry.line, **solution.to_dict(), columns=entry.columns)
                else:
                    pv = " ".join(map(str, solution.pv))
                    print(solution.state.notation(), solution.verdict, pv, sep="\t", flush=True)
                status.show(f"solved up to line {entry.line:,}")
    if not lines:
        print_warning(f"{'the input' if options.file == '-' else options.file} has no positions")
    return BAD_INPUT if bad_lines else 0


def bursts_of(name: str) -> Iterable[Iterable[ListedPosition]]:
    """The positions in groups, each to be answered in full before more input is awaited.

    `solve_many` reads ahead, which would deadlock with a program that waits for each answer.
    """
    if name != "-" and os.path.isfile(name):
        return [read_positions(name)]
    # Unbuffered: a thread that is blocked in a buffered read holds a lock that the exit needs.
    file = io.FileIO(sys.stdin.fileno(), closefd=False) if name == "-" else io.FileIO(name)
    return Feed(read_positions(file)).bursts()


def run_analyse(options: Namespace) -> int:
    state = read_position(options.position)
    if options.svg:
        check_writable(options.svg)
    with StatusLine() as status:
        solutions = solver_of(options).analyse(
            state,
            distance=not options.value_only,
            limit=limit_of(options),
            progress=status.show_search if status.is_visible else None,
        )
    if options.svg:
        save_picture(options.svg, solutions.svg())
    if state.is_over and not options.json:
        print(f"the game is over, {state.status}")
    width = max((len(str(move)) for move in solutions), default=0)
    verdict_width = max((len(solution.verdict) for solution in solutions.values()), default=0)
    for move, solution in solutions.items():
        if options.json:
            print_json(move=move, **solution.to_dict())
        else:
            replies = " ".join(map(str, solution.pv[1:]))
            print(f"{move!s:<{width}}  {solution.verdict:<{verdict_width}}  {replies}".rstrip())
    return 0
