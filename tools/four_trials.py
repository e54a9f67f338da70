"""Solved moves for FOUR's move network, from walks down the proofs of many positions."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quartofour import Four, Limit, random_positions
from quartofour._four.kernel import kernel
from quartofour._kernels.search import Search, Table

from .four_games import Moves, after

BEST_MOVES, RANDOM_MOVES = 7, 5
MOST_NODES = 30_000  # for one move
MOST_ROWS = kernel.MOST_ROWS  # of a move; fewer are filled up with the highest number
WORK_OF_A_START, WORK_OF_A_SURVEY = 30_000, 3000  # about as long as their Python takes
NOISE = 0.3  # in the log odds of the moves of good play
TRIAL = np.dtype([("rows", "<u2", MOST_ROWS), ("shape", "u1"), ("wins", "?"), ("work", "<f4")])
GROUP = BEST_MOVES + RANDOM_MOVES  # a position's trials, filled up with some of no work


class Source(NamedTuple):
    """Where walks start."""

    variant: str
    is_good_play: bool
    placed: range
    share: int  # of the work


SOURCES = (
    Source("four", True, range(11, 17), 10),
    Source("four", False, range(12, 18), 4),
    Source("four-beginner", True, range(5, 10), 3),
    Source("four-beginner", False, range(5, 11), 5),
    Source("four size=6 shapes=1,2,3L", False, range(2, 6), 1),
    Source("four size=6", False, range(3, 7), 1),
    Source("four size=7", True, range(5, 10), 3),
)


class Experiment:
    """Solves a position's best-ranked moves and a few others, until two turn out too hard."""

    def __init__(self, generator: random.Random, table: Table, search: Search) -> None:
        self._random, self._table, self._search = generator, table, search
        self._too_hard = self.wasted_work = 0
        self.actions: list[int] = []
        self.trials = np.zeros(GROUP, TRIAL)

    def choose(self, ranks: list[int]) -> Iterator[int]:
        ranked = sorted(range(len(ranks)), key=lambda index: self._random.random() - ranks[index])
        rest = ranked[BEST_MOVES:]
        self._table.clear()
        for index in ranked[:BEST_MOVES] + self._random.sample(rest, min(RANDOM_MOVES, len(rest))):
            if self._too_hard < 2:
                self._search.begin(Limit(nodes=MOST_NODES))
                yield index

    def note(self, action: int, shape: int, rows: bytes, wins: bool | None, work: int) -> None:
        if wins is None:
            self._too_hard += 1
            self.wasted_work += work
            return
        padded = np.frombuffer(rows.ljust(2 * MOST_ROWS, b"\xff"), "<u2")
        self.trials[len(self.actions)] = padded, shape, wins, work
        self.actions.append(action)
        if wins:  # a search proves one winner, so no other's entries may make it look cheap
            self._table.clear()


class Walker:
    def __init__(self, seed: int) -> None:
        self._random, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._table = Table(2**26)
        self._search = Search(self._table, 1)
        self._groups: list[NDArray[np.void]] = []

    def gather(self, count: int) -> NDArray[np.void]:
        """The trials of so many positions or a few more. Each kind gets its share of the work."""
        spent: Counter[tuple[Source, int]] = Counter()
        kinds = [(source, placed) for source in SOURCES for placed in source.placed]
        while len(self._groups) < count:
            kind = min(kinds, key=lambda kind: spent[kind] * len(kind[0].placed) / kind[0].share)
            spent[kind] += WORK_OF_A_START + self._walk(self._first_position(*kind))
        return np.stack(self._groups)

    def _first_position(self, source: Source, placed: int) -> bytes:
        """Good play is two random moves, and then about the evaluation's best."""
        at_random, seed = 2 if source.is_good_play else placed, self._random.getrandbits(32)
        [state] = random_positions(Four.parse(source.variant), at_random, 1, seed=seed)
        position = state._packed
        for _ in range(placed - at_random):
            if moves := Moves(position):
                noise = NOISE * self._noise.gumbel(size=len(moves))
                position = moves.child(int((moves.odds + noise).argmax()))
        return position

    def _walk(self, position: bytes) -> int:
        """Returns the work that it took."""
        experiment = Experiment(self._random, self._table, self._search)
        kernel.survey(self._search, position, experiment)
        trials, actions = experiment.trials, experiment.actions
        work = WORK_OF_A_SURVEY + int(trials["work"].sum()) + experiment.wasted_work
        if actions:
            self._groups.append(trials)
            # Follow the moves that the search would try: those up to the first winner.
            count = trials["wins"].argmax() + 1 if trials["wins"].any() else len(actions)
            weights = np.sqrt(trials["work"][:count]).tolist()
            chosen = self._random.choices(actions[:count], weights, k=3 if count > 3 else 2)
            work += sum(self._walk(after(position, action)) for action in set(chosen))
        return work
