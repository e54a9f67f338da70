"""FOUR's full game under a limit: how good its estimates are, and how early a proof comes."""

from bisect import bisect
from itertools import pairwise
from math import ceil
from statistics import fmean, pvariance

from quartofour import Four, Limit, Solution, Solver, parse

from . import sets
from .harness import command, option, positive

EDGES = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)

Guess = tuple[float, bool]  # the estimated chance that the mover wins, and whether it does


def solved_afresh(state: Four, limit: Limit | None) -> Solution:
    return Solver(book=False).solve(state, distance=False, limit=limit)


def guesses_for(name: str, limit: Limit) -> list[Guess]:
    guesses = []
    for position, value in sets.load(name).expected.items():
        solution = solved_afresh(parse(position), limit)
        if solution.value is None and solution.estimate is not None:
            guesses.append(((1 + solution.estimate) / 2, value > 0))
    return guesses


@command(option("--nodes", type=int, default=100, help="for each position"))
def calibration(nodes: int) -> None:
    """Compare FOUR's estimates with the true values of unproven positions.

    A Brier score is the mean square of the error in the chance to win. The constant guess is the
    share of wins among the same positions, which is the best constant there is.
    """
    limit = Limit(nodes=max(nodes, 0))
    by_set = {name: guesses_for(name, limit) for name in (*sets.GOOD_PLAY, "four9-14", "four7-8")}
    good_play = [guess for name in sets.GOOD_PLAY for guess in by_set[name]]
    print(f"{'set':<16}{'unproven':>9}{'Brier':>8}{'constant':>10}")
    for name, guesses in (by_set | {"all good play": good_play}).items():
        if guesses:
            score = fmean((chance - wins) ** 2 for chance, wins in guesses)
            constant = pvariance([float(wins) for _, wins in guesses])
            print(f"{name:<16}{len(guesses):>9}{score:>8.3f}{constant:>10.3f}")

    print(f"\n{'chance given':<16}{'positions':>9}{'mean':>8}{'won':>10}")
    every = [guess for guesses in by_set.values() for guess in guesses]
    for index, (low, high) in enumerate(pairwise(EDGES), 1):
        if band := [guess for guess in every if bisect(EDGES, guess[0]) == index]:
            mean, won = (fmean(column) for column in zip(*band, strict=True))
            print(f"{f'{low:.0%} to {high:.0%}':<16}{len(band):>9}{mean:>8.0%}{won:>10.0%}")


@command(option("--nodes", type=positive, default=10**6, help="for each piece"))
def first_pieces(nodes: int) -> None:
    """Estimate each first piece of FOUR, beside its proven value if any."""
    for name in ("four-beginner", "four"):
        start = Four.parse(name)
        for state in {len(move.cells): start.play(move) for move in start.legal_moves()}.values():
            estimate = solved_afresh(state, Limit(nodes=nodes)).estimate
            in_book = Solver().solve(state, distance=False, limit=Limit(nodes=0)).value
            truth = {None: "unproven", -1: "proven to win", 1: "proven to lose"}[in_book]
            print(f"{name}, {state.pieces[0].shape}: {(1 - estimate) / 2:.1%} estimated; {truth}")


def make_sets(names: list[str], count: int) -> None:
    games = list(sets.good_games(count, seed=1))
    for name in names:
        placed, lines = sets.GOOD_PLAY[name], ["game\tposition\tvalue\n"]
        for state in (game[placed] for game in games if placed in game):
            lines.append(f"four\t{state.notation()}\t{solved_afresh(state, None).value}\n")
        (sets.POSITIONS / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")


def print_verdicts(count: int, limit: Limit) -> None:
    """Solve each game from its end backwards, until a position takes too long."""
    earliest = []
    for game in sets.good_games(count, seed=2):
        placed = max(game)
        while placed in game and solved_afresh(game[placed], limit).value is not None:
            placed -= 1
        earliest.append(placed + 1)
    earliest.sort()
    print("pieces placed at the first verdict:", *earliest)
    for words, share in (("half the games", 0.5), ("nine of ten", 0.9)):
        placed = earliest[ceil(share * count) - 1]
        print(f"within {limit.seconds:g} s in {words}: {placed} placed")


@command(
    option("task", choices=["verdicts", "make"]),
    option("names", nargs="*", type=sets.one_of(sets.GOOD_PLAY), metavar="SET", help="to make"),
    option("--games", type=positive, help="default: 20 for verdicts, and 40 for make"),
    option("--seconds", type=float, default=10, help="for a verdict"),
)
def good_play(task: str, names: list[str], games: int | None, seconds: float) -> None:
    """Find how early in a well-played game of FOUR the value is proven.

    A game is two random moves, and then the solver's own under a limit of nodes. `verdicts` finds
    how many pieces must be placed before the value is proven in time. `make` plays and solves the
    games of the four9-good sets again, and overwrites those sets.
    """
    if task == "verdicts":
        print_verdicts(games or 20, Limit(seconds=seconds))
    else:
        make_sets(names or [*sets.GOOD_PLAY], games or 40)
