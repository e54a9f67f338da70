"""Times of solves and counts beyond the stored sets: books, threads, proofs, starts and perft."""

import shlex
from contextlib import closing
from pathlib import Path
from statistics import mean

from quartofour import Four, Quarto, Solver, State, parse, perft, random_positions

from . import sets
from .harness import command, option, positive, print_times, timed
from .programs import ROOT, Program, build_baseline
from .serve import TimedSolver

PROOF = "four size=6 shapes=1,2,3L"
MIDDLE_GAMES = [(Quarto(), range(3, 13)), (Four(), range(6, 22, 2)), (Four(size=5), range(1, 6))]
CURVES = {  # each start's numbers of pieces placed, and its marker
    "quarto": (range(1, 13), "o"),
    "quarto squares": (range(1, 13), "s"),
    "four-beginner": (range(6, 15), "^"),
    "four": (range(12, 21), "v"),
}


@command(option("--peer", type=shlex.split, help="a Quarto program, in the baseline's place"))
def features(peer: list[str] | None) -> None:
    """Time the book, `solve_many` and `prove`, each beside a plain solve."""
    words, ours, theirs = peer or [str(build_baseline("quarto"))], 0.0, 0.0
    with closing(Program(words)) as program:
        for position in sets.load("quarto-3").expected:
            ours += timed(Solver().analyse, parse(position))[0]
            theirs += program.ask(position).seconds
    other = f"one value by {Path(words[0]).name}"
    print_times("every move of quarto-3, with the book", ours, other, theirs)

    states = list(map(parse, sets.load("quarto-5").expected))
    two, one = (Solver(threads=n).solve_many(states, distance=False) for n in (2, 1))
    print_times("a batch on two threads", timed(list, two)[0], "one", timed(list, one)[0])

    solved = Solver().solve(parse(PROOF), distance=False)
    proven = Solver(threads=2).prove(parse(PROOF))
    if proven.value != solved.value:
        raise SystemExit(f"prove gives {proven.value}, but solve gives {solved.value}")
    name = f"prove '{PROOF}' with two workers, {proven.nodes:,} nodes"
    other = f"solve on one thread, {solved.nodes:,} nodes"
    print_times(name, proven.seconds, other, solved.seconds)


@command(option("--openings", type=positive, default=3, help="for each number of pieces"))
def starts(openings: int) -> None:
    """Solve Quarto's start under every distinct choice of rules.

    The start is solved on one thread without a book, once the first piece is given. The last column
    is for random openings with up to four pieces placed, analysed on two threads with the books.
    """
    print("lines\tattributes\tfirst to place\tnodes\tseconds\tslowest analysis")
    for start in sorted(sets.VARIANTS["quarto"], key=lambda start: (start.torus, start.squares)):
        if start.calls or start.attributes != sets.ATTRIBUTES[: len(start.attributes)]:
            continue  # neither calls nor the choice of attributes changes the value
        solution = Solver(book=False).solve(start.play(":0"))
        drawn = (random_positions(start, plies, openings, seed=1) for plies in range(6))
        distinct = {state.canonical() for states in drawn for state in states}
        slowest = max(timed(Solver(threads=2).analyse, state)[0] for state in distinct)
        lines = " ".join(["squares"] * start.squares + ["torus"] * start.torus) or "plain"
        work = f"{solution.nodes:,}\t{solution.seconds:.2f}\t{slowest:.2f}"
        print(lines, len(start.attributes), solution.verdict, work, sep="\t")


def fastest_counts(state: State, depth: int) -> tuple[float, float]:
    """Return perft's best time without merging and with it, over at least five runs and 20 ms."""
    turns, spent = [], 0.0
    while len(turns) < 5 or spent < 0.02:
        turns.append([timed(perft, state, depth, merge=merge)[0] for merge in (False, True)])
        spent += sum(turns[-1])
    plain, merged = map(min, zip(*turns, strict=True))
    return plain, merged


@command()
def counts() -> None:
    """Time perft with merging beside the plain walk, and on two threads."""
    for name, depth in ("quarto", 7), ("four", 6):
        merged, _ = timed(perft, parse(name), depth)
        plain, _ = timed(perft, parse(name), 5, merge=False)
        print_times(f"{name}, depth {depth}", merged, "the plain walk to depth 5", plain)
    for name, depth in ("quarto", 8), ("four", 6):
        one, two = (timed(perft, parse(name), depth, threads=n)[0] for n in (1, 2))
        print_times(f"{name}, depth {depth}, on two threads", two, "one", one)
    ratios = []
    for start, plies in MIDDLE_GAMES:
        for state in (next(random_positions(start, count, 1, seed=count)) for count in plies):
            for depth in range(1, 12):
                plain, merged = fastest_counts(state, depth)
                ratios.append((plain / merged, plain, depth, state.notation()))
                if plain > 0.005:  # each further depth takes many times as long
                    break
    ratio, plain, depth, text = min(ratios)
    print(f"{len(ratios)} counts in the middle of a game: merging is {ratio:.2f} to", end=" ")
    print(f"{max(ratios)[0]:.2f}× as fast; the worst is depth {depth} of {text}, in {plain:.2g} s")


def mean_seconds(start: str, placed: int, count: int) -> float:
    plies = placed + start.startswith("quarto")  # Quarto's first move places nothing
    solver, states = TimedSolver(), random_positions(parse(start), plies, count, seed=1)
    return mean(solver.ask(state.notation()).seconds for state in states)


@command(
    option("--count", type=positive, default=20, help="positions for each point"),
    option("--output", default=ROOT / "docs/images/times.png", help="default: the manual's image"),
)
def plot(count: int, output: str | Path) -> None:
    """Plot the time of a solve against the pieces placed, with Matplotlib."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for start, (pieces, marker) in CURVES.items():
        times = [mean_seconds(start, placed, count) for placed in pieces]
        axes.semilogy(pieces, times, marker=marker, label=start)
    axes.set(xlabel="pieces placed", ylabel="mean seconds for the value", xticks=range(0, 21, 2))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(output)
