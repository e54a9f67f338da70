"""Labelled positions for FOUR's evaluation, from games that it plays against itself.

A game is labelled from its end backwards. Where a proof looks cheap, the solver gives the value and
the nodes. An earlier position's label comes from the evaluation of its moves, corrected by the
label of the position that followed, as in temporal-difference learning.
"""

from __future__ import annotations

import random
from math import log, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quartofour import Four, Limit
from quartofour._four.kernel import kernel
from quartofour._kernels.search import Search, Table
from quartofour._model.solution import WIN

UNIT = 256  # the kernel's outputs are in 256ths
SAMPLE = np.dtype([("position", f"V{len(Four()._packed)}"), ("labels", "<f4", 3)])
TRUST = 0.7  # the weight of the next position's label, against the played move's evaluation
NOISE = 0.15  # added to the moves' log odds, so that games differ
MERCY = 0.25  # how often a player who is far ahead lets the game become even again
SHARED_WORK = 0.6  # a loss's nodes over the sum of its moves' when each is solved alone; measured
WALKS = 2  # random walks down a proof, for each game
FEW_MOVES = 12  # with no more moves than these, a proof is always tried
ANY_VARIANT = "any"
VARIANTS = {  # and their shares of the games
    **{"four": 64, "four-beginner": 14, "four size=8": 3, "four size=7": 11, "four size=6": 2},
    **{"four shapes=1,2,3L": 1, "four size=6 shapes=1,2,3L": 1, ANY_VARIANT: 4},
}


class Labels(NamedTuple):
    """For the mover. A cost is the log of a proof's nodes, or NaN if it is not known."""

    chance: float
    if_won: float
    if_lost: float


class Moves:
    """A position's moves, as the evaluation sees them for the player who makes them."""

    def __init__(self, position: bytes) -> None:
        table = np.frombuffer(kernel.judge_moves(position), np.int32).reshape(-1, 4).T
        self._position, self._actions = position, table[0]
        their_odds, self.if_bad, self.if_good = table[1:] / UNIT
        self.odds = -their_odds
        self.chances = 1 / (1 + np.exp(their_odds))
        self.doubts = -np.log(self.chances)  # added to a log cost, it divides by the chance

    def __len__(self) -> int:
        return len(self._actions)

    def child(self, index: int) -> bytes:
        return after(self._position, int(self._actions[index]))

    def labels(self) -> Labels:
        """A win takes one good move, and a loss the refutation of all."""
        if_lost = log(1 + SHARED_WORK * np.exp(self.if_bad).sum())
        return Labels(float(self.chances.max()), float((self.if_good + self.doubts).min()), if_lost)


def after(position: bytes, action: int) -> bytes:
    child = kernel.after(position, action)
    assert child is not None
    return child


class Games:
    def __init__(self, seed: int, cheap_nodes: int) -> None:
        """The solver takes over where a proof is expected to need fewer than `cheap_nodes`."""
        self._random, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._cheap, self._most_nodes = log(cheap_nodes), 5 * cheap_nodes
        self._search = Search(Table(2**21), 1)
        self._samples: list[tuple[bytes, Labels]] = []

    def samples(self, games: int) -> NDArray[np.void]:
        """Each game is followed by walks through positions like those that a proof would meet."""
        self._samples = []
        for _ in range(games):
            line: list[bytes] = []
            self._follow(self._opening(), line, as_proof=False)
            for position in self._random.choices(line[-6:], k=WALKS) if line else ():
                self._follow(self._after_random(position), [], as_proof=True)
        return np.array(self._samples, SAMPLE)

    def _opening(self) -> bytes:
        """A few random moves, or sometimes many."""
        [name] = self._random.choices(list(VARIANTS), list(VARIANTS.values()))
        if name == ANY_VARIANT:
            shapes = self._random.sample(Four().shapes, self._random.randint(2, 4))
            start = Four(size=self._random.randint(3, 9), shapes=shapes)
        else:
            start = Four.parse(name)
        position, longest = start._packed, 4 if self._random.random() < 0.7 else 2 * start.size - 4
        for _ in range(self._random.randint(1, longest)):
            position = self._after_random(position)
        return position

    def _after_random(self, position: bytes) -> bytes:
        actions = kernel.actions(position)
        return after(position, self._random.choice(actions)) if actions else position

    def _choose(self, moves: Moves, best_chance: float, *, as_proof: bool) -> int:
        noise = self._noise.gumbel(size=len(moves))
        if as_proof and best_chance > 0.5:  # the winner plays its cheapest win, with some noise
            return int((moves.if_good + 2 * moves.doubts - 2 * NOISE * noise).argmin())
        if as_proof:  # the loser plays any reply, but more often one that is costly to refute
            return int((moves.if_bad / 2 + noise).argmax())
        if best_chance > 0.85 and self._random.random() < MERCY:
            return int((np.abs(moves.odds) - NOISE * noise).argmin())
        return int((moves.odds + NOISE * noise).argmax())

    def _follow(self, position: bytes, line: list[bytes], *, as_proof: bool) -> Labels:
        """Play on from here and label each position. Those not proven are added to `line`."""
        moves = Moves(position)
        if not moves:
            return Labels(0, nan, 0)
        best, if_won, if_lost = moves.labels()
        chosen, least_cost = self._choose(moves, best, as_proof=as_proof), 0.0
        if (if_won if best > 0.5 else if_lost) < self._cheap or len(moves) <= FEW_MOVES:
            if labels := self._prove(position, moves, chosen):
                return labels
            least_cost = log(self._most_nodes)

        line.append(position)
        theirs = self._follow(moves.child(chosen), line, as_proof=as_proof)
        expected = float(moves.chances[chosen])
        surprise = TRUST * (1 - theirs.chance - expected)
        chance = best + surprise if expected > best - 0.05 else max(best, expected + surprise)
        if theirs.chance < 0.5 and moves.if_good[chosen] + moves.doubts[chosen] < if_won + 0.5:
            if_won += TRUST * (theirs.if_lost - moves.if_good[chosen])
        labels = Labels(min(max(chance, 0), 1), max(if_won, least_cost), max(if_lost, least_cost))
        self._samples.append((position, labels))
        return labels

    def _prove(self, position: bytes, moves: Moves, chosen: int) -> Labels | None:
        """Label a position by a proof, and then some of those that follow it."""
        self._search.begin(Limit(nodes=self._most_nodes))
        wins, _ = kernel.answer(self._search, position, WIN)
        if wins is None:
            return None
        cost = log(self._search.nodes)
        labels = Labels(1, cost, nan) if wins else Labels(0, nan, cost)
        self._samples.append((position, labels))
        if not wins and (tempting := int(moves.odds.argmax())) != chosen:
            self._samples.append((moves.child(tempting), Labels(1, nan, nan)))
        if cost:
            self._follow(moves.child(chosen), [], as_proof=True)
        return labels
