"""Playing strength: the levels against each other, and FOUR's proven wins against hard replies."""

import random
from functools import partial

from quartofour import Four, Limit, Move, Player, Solution, Solver, State, parse, tournament

from .harness import command, option, positive

LIMIT = Limit(nodes=1_000_000)


def wins_at_once(state: State[Move]) -> list[Move]:
    return [move for move in state.legal_moves() if state.play(move).winner == state.player]


def novice(generator: random.Random, state: State[Move]) -> Move:
    """Takes a win, and avoids giving one. It knows only the rules."""
    moves = wins_at_once(state) or list(state.legal_moves())
    generator.shuffle(moves)
    return next((move for move in moves if not wins_at_once(state.play(move))), moves[0])


@command(
    option(
        "starts",
        nargs="*",
        default=["quarto", "four"],
        metavar="POSITION",
        help="default: quarto and four",
    ),
    option("--games", type=positive, default=100, help="in each match"),
    option("--seconds", type=float, default=1, help="for a move"),
    option("--nodes", type=int, help="for a move, in place of --seconds, so that a run repeats"),
    option("--levels", type=int, nargs="+", choices=Player.LEVELS, default=Player.LEVELS),
    option("--seed", type=int, default=1),
)
def levels(
    starts: list[str], games: int, seconds: float, nodes: int | None, levels: list[int], seed: int
) -> None:
    """Play each level against the one below, and a novice against level 1."""
    limit = Limit(seconds=seconds) if nodes is None else Limit(nodes=nodes)

    def entrant(level: int) -> dict[str, Player]:
        return {f"level {level}": Player(level=level, limit=limit, seed=10 * seed + level)}

    for name, start in zip(starts, map(parse, starts), strict=True):
        for level in levels:
            ours = entrant(level) if level > 1 else {"novice": partial(novice, random.Random(seed))}
            below = entrant(max(1, level - 1))
            # Only the score is wanted, so the judge of the moves gets no nodes.
            result = tournament(start, ours, against=below, games=games, limit=Limit(nodes=0))
            line = result.standings[result.names[0]]
            print(
                f"{name}: {' against '.join(result.names)}: {line.share:.0%}, standard "
                f"error {line.error:.0%} (won {line.wins}, drew {line.draws}, lost {line.losses})"
            )


def play_game(start: Four, replies: int, seed: int) -> list[Solution]:
    """Play a proven win. Returns the solution of each position that the winner might have met."""
    generator, solver, met = random.Random(seed), Solver(), list[Solution]()
    player = Player(limit=LIMIT, seed=seed) if seed % 2 else None

    def solve(state: Four) -> Solution:
        solver.clear()
        met.append(solver.solve(state, distance=False, limit=LIMIT))
        return met[-1]

    state = start
    is_winner = solver.solve(start, distance=False).value == 1
    while not state.is_over:
        if is_winner:
            state = state.play(player.choose(state) if player else solve(state).pv[0])
        else:
            moves = state.legal_moves()
            tried = generator.sample(moves, min(replies, len(moves)))
            state = max(map(state.play, tried), key=lambda child: solve(child).nodes)
        is_winner = not is_winner
    return met


@command(
    option("--games", type=positive, default=300, help="from each start"),
    option("--replies", type=positive, default=30, help="tried at each turn"),
)
def proven_wins(games: int, replies: int) -> int:
    """Play FOUR's proven wins against the replies that cost the solver most.

    At each turn the loser tries some replies, and plays the one whose refutation takes the most
    nodes from an empty table. The winner's moves come from `solve` in half of the games, and from
    level 5 in the rest. The exit status is 1 if a win is not found within a million nodes.
    """
    failures = 0
    for name in ("four-beginner", "four size=7"):
        met = [s for seed in range(games) for s in play_game(Four.parse(name), replies, seed)]
        missed = [solution.state.notation() for solution in met if solution.value != 1]
        most = max(solution.nodes for solution in met)
        print(f"{name}: {len(met):,} positions, {len(missed)} not won, at most {most:,} nodes")
        print(*missed, sep="\n")
        failures += len(missed)
    return 1 if failures else 0
