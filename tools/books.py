"""Compute the opening books, and write them to the package's data.

Quarto: each position with the most pieces placed is solved, and the earlier ones follow by minimax.

FOUR: a book plays a proven win to the end. It has the rows of the shipped proof, with a winning
move for each won one. Each reply to a lost leaf is solved with an empty table. Where that win takes
more than EASY_NODES, the book gets its move, and the replies to that move are solved in turn.

Each solve is logged in a work file, so the same command resumes after an interruption.
"""

import argparse
from collections import Counter
from pathlib import Path

from quartofour import Four, Quarto, Solver, positions
from quartofour._four import book as four_book
from quartofour._four.book import LOST
from quartofour._proofs.files import read_proof
from quartofour._quarto.book import BOOKS, Entry, path_of, write_book
from quartofour._quarto.kernel import RULES_BYTE

from .kernels import ROOT

# A fifth of the million nodes that the manual promises: a symmetric image may take twice as many.
EASY_NODES = 200_000


class WorkLog(dict[str, tuple[int, ...]]):
    """Maps each solved position to its results, and appends them to a file. A torn last line is
    dropped."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+", newline="") as file:  # so that a character is a byte
            file.seek(0)
            text = file.read()
            file.truncate(text.rfind("\n") + 1)
        rows = (line.split("\t") for line in text.split("\n")[:-1])
        super().__init__((position, tuple(map(int, numbers))) for position, *numbers in rows)

    def add(self, position: str, *numbers: int) -> None:
        self[position] = numbers
        with self._path.open("a") as file:
            print(position, *numbers, sep="\t", file=file)


def solve_level(states: set[Quarto], solver: Solver, work: Path) -> dict[Quarto, Entry]:
    known = WorkLog(work)
    names = {state: state.notation() for state in states}
    due = sorted((state for state in states if names[state] not in known), key=names.__getitem__)
    print(f"{len(due):,} of {len(states):,} positions are left to solve", flush=True)
    for state, solution in zip(due, solver.solve_many(due), strict=True):
        known.add(names[state], state.action(solution.pv[0]), solution.distance or 0)
    return {state: Entry(*known[names[state]]) for state in states}


def best_entry(state: Quarto, later: dict[Quarto, Entry]) -> Entry:
    """Minimax: choose the fastest win, a draw or the slowest loss. Odd distances win; 0 draws."""

    def entry_of(child: Quarto, action: int) -> Entry:
        if child.is_over:
            return Entry(action, 1)
        return Entry(action, later[child].distance and later[child].distance + 1)

    def merit(entry: Entry) -> float:
        return entry.distance and (1 if entry.distance % 2 else -1) / entry.distance

    return max((entry_of(*child) for child in state._distinct_children().items()), key=merit)


def outcome(entry: Entry) -> str:
    if entry.distance <= 1:
        return "wins at once" if entry.distance else "draws"
    return "other wins" if entry.distance % 2 else "losses"


def make_quarto_book(start: Quarto, most_pieces: int, solver: Solver, work: Path) -> None:
    levels = [set(positions(start, placed + 1)) for placed in range(most_pieces + 1)]
    entries = solve_level(levels[-1], solver, work)
    for level in reversed(levels[:-1]):
        entries |= {state: best_entry(state, entries) for state in level}
    write_book(path_of(start._packed[RULES_BYTE]), {s._packed: e for s, e in entries.items()})
    for placed, level in enumerate(levels):
        counts = Counter(outcome(entries[state]) for state in level)
        print(f"{placed} placed:", *(f"{n:,} {k};" for k, n in sorted(counts.items())))


class Strategy:
    """Builds a book of FOUR, which has a winning action, or LOST, for each of its positions."""

    def __init__(self, log: WorkLog, easy_nodes: int = EASY_NODES) -> None:
        self.actions: dict[Four, int] = {}  # by canonical position
        self.costs: dict[Four, int] = {}  # the nodes of each win that was searched
        self._log, self._easy_nodes, self._solver = log, easy_nodes, Solver(book=False)

    def add_proof(self, path: Path) -> None:
        rows = [row for row in read_proof(path) if row.lowest == row.highest]
        lost = {row.state.canonical() for row in rows if row.lowest < 0}
        for row in rows:
            state = row.state.canonical()
            assert isinstance(state, Four)
            if row.lowest < 0:
                self.actions[state] = LOST
                if row.is_leaf:
                    self._add_hard_replies(state)
            elif row.is_leaf:
                self._add_win(state)
            else:
                children = state._distinct_children()
                self.actions[state] = next(children[c] for c in children if c in lost or c.is_over)

    def _add_hard_replies(self, lost: Four) -> None:
        for won in lost._distinct_children():
            if won not in self.actions and self._solve(won)[1] > self._easy_nodes:
                self._add_win(won)

    def _add_win(self, won: Four) -> None:
        action, nodes = self._solve(won)
        lost = won.play(action).canonical()
        self.actions[won], self.actions[lost] = action, LOST
        if nodes > self._easy_nodes:
            self._add_hard_replies(lost)

    def _solve(self, won: Four) -> tuple[int, ...]:
        """Return a winning action, and the nodes that finding it takes from an empty table."""
        if (name := won.notation()) not in self._log:
            self._solver.clear()
            solution = self._solver.solve(won, distance=False)
            if solution.value != 1:
                raise SystemExit(f"the proof does not hold: {name} is lost")
            self._log.add(name, won.action(solution.pv[0]), solution.nodes)
        self.costs[won] = self._log[name][1]
        return self._log[name]


def make_four_book(name: str, work: Path) -> None:
    strategy = Strategy(WorkLog(work))
    strategy.add_proof(four_book.proof_of(name))
    actions = {state._packed: action for state, action in strategy.actions.items()}
    four_book.write_book(four_book.path_of(name), actions)
    left = [nodes for won, nodes in strategy.costs.items() if won not in strategy.actions]
    print(
        f"{name}: {len(strategy.actions):,} positions in the book; {len(strategy.costs):,} "
        f"wins searched, in {sum(strategy.costs.values()):,} nodes; {len(left):,} of them "
        f"are left to the search, and take at most {max(left):,} nodes"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.books", description=__doc__)
    parser.add_argument("game", choices=["quarto", "four"])
    parser.add_argument("--book", action="append", help="a start; default: all of the game's")
    parser.add_argument("--threads", type=int, default=2, help="for Quarto; default: %(default)s")
    parser.add_argument("--work", type=Path, help="default: build/book.tsv, or wins.tsv for FOUR")
    options = parser.parse_args()
    names = BOOKS if options.game == "quarto" else four_book.NAMES
    if not set(options.book or ()) <= set(names):
        parser.error(f"the books are {', '.join(map(repr, names))}")
    for name in options.book or names:
        print(f"the book for {name}")
        if options.game == "quarto":
            solver = Solver(threads=options.threads, memory=2**31, book=False)
            work = options.work or ROOT / "build" / "book.tsv"
            make_quarto_book(Quarto.parse(name), BOOKS[name], solver, work)
        else:
            make_four_book(name, options.work or ROOT / "build" / "wins.tsv")


if __name__ == "__main__":
    main()
