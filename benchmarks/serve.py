"""The solver as a program that speaks the line protocol. It must also run on earlier releases."""

import sys
from inspect import signature

from quartofour import Solution, Solver, State, parse, perft

from .harness import command, option, timed
from .programs import ROOT, Answer, ProgramError

CALLS = ("distance", "analyse", "review")
# The baselines do not merge transpositions, and nor did the releases that lack this option.
PLAIN_WALK = {"merge": False} if "merge" in signature(perft).parameters else {}


class TimedSolver:
    """Answers as the baselines do: with no book, and a table that is cleared outside the timing."""

    def __init__(self, *, threads: int = 1, distance: bool = False, perft_depth: int | None = None):
        self._solver = Solver(threads=threads, book=False)
        self._distance, self._perft_depth = distance, perft_depth

    def ask(self, position: str) -> Answer:
        state = parse(position)
        if self._perft_depth is not None:
            seconds, count = timed(perft, state, self._perft_depth, **PLAIN_WALK)
            return Answer(count, seconds, count)
        self._solver.clear()
        seconds, solution = timed(self._solver.solve, state, distance=self._distance)
        return Answer(solution.value, seconds, solution.nodes)

    def ask_call(self, call: str, line: str) -> Answer:
        """Time one of CALLS. The value is a checksum of its result, for comparing two releases."""
        position, _, moves = line.partition("|")
        self._solver.clear()
        seconds, (checksum, nodes) = timed(self._call, call, parse(position), moves)
        return Answer(checksum, seconds, nodes)

    def _call(self, call: str, state: State, moves: str) -> tuple[int, int]:
        solver, found = self._solver, list[Solution]()
        if call == "review":
            checksum = sum(m.after for m in solver.review(state, moves, progress=found.append))
            return checksum, sum({solution.state: solution.nodes for solution in found}.values())
        found += solver.analyse(state).values() if call == "analyse" else [solver.solve(state)]
        return sum(s.value * (s.distance or 1) for s in found), sum(s.nodes for s in found)


@command(
    option("mode", nargs="?", choices=["perft", *CALLS], help="in place of the value"),
    option("depth", nargs="?", type=int, help="of perft"),
)
def serve(mode: str | None, depth: int | None) -> None:
    """Answer each position on standard input with `value seconds nodes`."""
    if mode == "perft" and depth is None:
        raise ProgramError("perft needs a depth")
    solver = TimedSolver(perft_depth=depth)
    try:
        for line in sys.stdin:
            print(*(solver.ask_call(mode, line) if mode in CALLS else solver.ask(line)), flush=True)
    except ValueError as error:
        raise ProgramError(error) from None


def serve_command(python: str, call: str | None, depth: int | None) -> list[str]:
    """Return the command for `serve`. Another Python gets -I, so it imports its own quartofour."""
    code = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks.serve import serve; "
    isolation = [] if python == sys.executable else ["-I"]
    return [python, *isolation, "-c", f"{code}serve({call!r}, {depth})"]
