"""The results of a tournament: its games, and the standings that are computed from them."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from math import sqrt
from statistics import fmean, stdev
from typing import Any

from .._drawing import html_table
from .._model.solution import ReviewedMove, plain_fields
from .._model.state import AnyState, Move


@dataclass(frozen=True)
class TournamentGame:
    """One game of a tournament."""

    start: AnyState
    """The position after the random opening."""
    moves: tuple[Move, ...]
    """The agents' moves from there."""
    players: tuple[str, str]
    """The two names, player 0's first."""
    winner: str | None
    """A name, or None in a draw and where neither agent could start."""
    forfeit: str | None = None
    """Why the loser forfeited, or None if the game was played to its end."""
    review: tuple[ReviewedMove, ...] = field(default=(), repr=False)
    """Each move as `Solver.review` judges it. It is empty until the game is judged."""
    choices: tuple[int, int] = field(default=(0, 0), repr=False)
    """For each player, the turns at which some move is proven to lose value."""
    slowest: tuple[float, float] = field(default=(0, 0), repr=False, compare=False)
    """For each player, the seconds of its slowest move."""

    def points(self, name: str) -> float:
        """What the agent `name` scores: 1, 0.5 or 0. If both agents forfeit, neither scores."""
        return 0.5 if self.winner is None and self.forfeit is None else float(self.winner == name)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with the start and the moves as their notation."""
        names = ("moves", "players", "winner", "forfeit")
        return {"start": self.start.notation()} | plain_fields(self, names)


@dataclass(frozen=True)
class Standing:
    """One agent's line of the table."""

    score: float
    """Its points: one for a win, and a half for a draw."""
    share: float
    """Its points for each game, from 0 to 1."""
    error: float
    """The standard error of `share`. Each opening's two games count as one piece of evidence, and
    repeated games add none. A win and a loss are added, so that it is never zero."""
    wins: int
    """The games that it won, by forfeit too."""
    draws: int
    """The games that nobody won."""
    losses: int
    """The games that it lost, by forfeit too."""
    forfeits: int
    """The games in which it could not start, crashed, ran out of time or chose no legal move."""
    choices: int
    """Its turns at which some move is proven to lose value."""
    mistakes: int
    """The turns at which it made such a move."""
    unjudged: int
    """Its turns at which the judge proved too little to tell whether it kept the value."""
    distinct_games: int = 0
    """How many of its games differ in their moves."""
    slowest_move: float = field(default=0.0, compare=False)
    """The most seconds that it took for a move."""

    @property
    def rate(self) -> float | None:
        """Its mistakes as a share of its choices, or None without any. A forfeit counts as both."""
        turns = self.choices + self.forfeits
        return (self.mistakes + self.forfeits) / turns if turns else None


@dataclass(frozen=True)
class Tournament:
    """The result of `tournament`, or as much of it as is played. `str` gives the table.

    A notebook shows the table too.
    """

    names: tuple[str, ...]
    """The agents' names."""
    planned: int
    """How many games the whole tournament has."""
    games: list[TournamentGame] = field(default_factory=list, repr=False)
    """The finished games: in the order that they ended, and in the schedule's once all have."""

    @property
    def standings(self) -> dict[str, Standing]:
        """Each agent's figures by its name, best first."""
        lines = [(name, self._standing(name)) for name in self.names]
        return dict(sorted(lines, key=lambda line: -line[1].score))

    @property
    def distinct_games(self) -> int:
        """How many of the games differ in their moves, those of the opening included."""
        return len({(game.start, game.moves) for game in self.games})

    def mistakes(self, name: str) -> list[ReviewedMove]:
        """The moves by which the agent `name` lost value. The largest and latest losses come first.

        Raises:
            ValueError: If no agent has that name.
        """
        if name not in self.names:
            raise ValueError(f"no agent is named {name!r}; the names are {list(self.names)}")
        return sorted((move for move in self._moves_of(name) if move.better), key=worst_first)

    def to_dict(self) -> dict[str, Any]:
        """As `tournament --json` prints it: plain data, with positions and moves as notation."""
        return {
            "standings": {
                name: asdict(line) | {"rate": line.rate} for name, line in self.standings.items()
            },
            "distinct_games": self.distinct_games,
            "games": [game.to_dict() for game in self.games],
            "mistakes": {name: [m.to_dict() for m in self.mistakes(name)] for name in self.names},
        }

    def __str__(self) -> str:
        rows = self._table()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows
        )

    def _repr_html_(self) -> str:
        return html_table(*self._table())

    def _table(self) -> list[tuple[str, ...]]:
        counts = ("wins", "draws", "losses", "forfeits", "choices", "mistakes")
        head = ("agent", "score", "share", *counts, "rate", "unjudged", "distinct", "slowest")
        return [head] + [
            (
                name if name.isprintable() else repr(name),
                f"{line.score:.1f}",
                f"{line.share:.0%} ± {line.error:.0%}",
                *(f"{getattr(line, count)}" for count in counts),
                "-" if line.rate is None else f"{line.rate:.1%}",
                f"{line.unjudged}",
                f"{line.distinct_games}",
                f"{line.slowest_move:.2f}s",
            )
            for name, line in self.standings.items()
        ]

    def _moves_of(self, name: str) -> list[ReviewedMove]:
        games = (game for game in self.games if name in game.players)
        return [m for game in games for m in game.review if m.player == game.players.index(name)]

    def _standing(self, name: str) -> Standing:
        games = [game for game in self.games if name in game.players]
        points = [game.points(name) for game in games]
        turns = sum(
            (len(game.moves) + (game.players[game.start.player] == name)) // 2 for game in games
        )
        moves = self._moves_of(name)
        return Standing(
            score=sum(points, 0.0),
            share=sum(points) / max(len(points), 1),
            error=standard_error(name, games),
            wins=points.count(1),
            draws=points.count(0.5),
            losses=points.count(0),
            forfeits=sum(game.forfeit is not None and game.winner != name for game in games),
            choices=sum(game.choices[game.players.index(name)] for game in games),
            mistakes=sum(move.better is not None for move in moves),
            unjudged=turns - sum(bool(m.better) or None not in (m.before, m.after) for m in moves),
            distinct_games=len({(game.start, game.moves) for game in games}),
            slowest_move=max((game.slowest[game.players.index(name)] for game in games), default=0),
        )


def standard_error(name: str, games: list[TournamentGame]) -> float:
    """Return the standard error of an agent's share of the points.

    The two games of an opening are one sample. Identical samples merge into one with more weight,
    and Kish's formula turns the weights into an effective number of samples.
    """
    sides: dict[object, list[list[TournamentGame]]] = defaultdict(lambda: [[], []])
    for game in games:
        sides[game.start, frozenset(game.players)][game.players.index(name)].append(game)
    samples = Counter(
        tuple((game.start, game.players, game.moves, game.points(name)) for game in pair if game)
        for as_first, as_second in sides.values()
        for pair in zip_longest(as_first, as_second)
    )
    shares = [fmean(points for *_, points in sample) for sample in samples]
    weights = samples.values()
    independent = sum(weights) ** 2 / max(sum(weight**2 for weight in weights), 1)
    return stdev([*shares, 0.0, 1.0]) / sqrt(independent + 2)


def worst_first(mistake: ReviewedMove) -> tuple[int, int]:
    """A sort key: the largest loss of value, and then the latest, which is easiest to follow."""
    assert mistake.state and mistake.before is not None
    lost = 1 if mistake.after is None else mistake.before - mistake.after
    return -lost, mistake.state._most_moves_left
