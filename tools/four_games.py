"""Labelled positions for FOUR's evaluation, from games that it plays against itself.

A game is labelled from its end backwards. Where a proof looks cheap, the solver gives the value and
the nodes, both of that position and of those inside its proof. An earlier position's label comes
from the evaluation of its moves, corrected by the label of the position that followed, as in
temporal-difference learning.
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

UNIT = 256  # the kernel's outputs are in 256ths
ROWS = ("rows", "<u2", len(kernel.features(Four().play("R:a1")._packed)) // 2)  # its features
SAMPLE = np.dtype([ROWS, ("labels", "<f4", 3), ("weight", "<f4")])
SUBPROOF = np.dtype([ROWS, ("wins", "<u2"), ("nodes", "<f4"), ("expected", "<f4")])
TRUST = 0.7  # the weight of the next position's label, against the played move's evaluation
NOISE = 0.15  # added to the moves' log odds, so that games differ
MERCY = 0.25  # how often a player who is far ahead lets the game become even again
REPLY_TRUST = 0.5  # how much of one reply's surprise in cost is ascribed to all the replies
UNSHARED_WORK = 0.6  # of the replies' refutations; stored proofs and the table save the rest
TAIL = 0.7  # the chance that a long walk may afford a proof of n nodes falls as this power of n
PATIENCE = 10  # a proof is given up at so many times the nodes that were allowed for
FEW_MOVES = 12  # with no more moves than these, a proof is always tried
ANY_VARIANT = "any"
VARIANTS = {  # and their shares of the games
    **{"four": 54, "four-beginner": 10, "four size=8": 18, "four size=7": 10, "four size=6": 2},
    **{"four shapes=1,2,3L": 1, "four size=6 shapes=1,2,3L": 1, ANY_VARIANT: 4},
}


class Labels(NamedTuple):
    """For the mover. A cost is the log of a proof's nodes, or NaN if it is not known."""

    chance: float
    if_won: float
    if_lost: float

    @property
    def likely_cost(self) -> float:
        return self.if_won if self.chance > 0.5 else self.if_lost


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
        """A win takes one good move, and a loss the refutation of all.

        Moves that are evaluated alike are mostly symmetric, so they count once.
        """
        _, distinct = np.unique(self.odds + 1j * self.if_bad, return_index=True)
        if_lost = log(1 + UNSHARED_WORK * np.exp(self.if_bad[distinct]).sum())
        return Labels(float(self.chances.max()), float((self.if_good + self.doubts).min()), if_lost)

    def in_game(self, generator: np.random.Generator, noise: float) -> int:
        """The best move, once the noise is added to the log odds."""
        return int((self.odds + noise * generator.gumbel(size=len(self))).argmax())

    def in_proof(self, generator: np.random.Generator) -> int:
        """A move that a proof would meet, with some noise."""
        noise = generator.gumbel(size=len(self))
        if self.chances.max() > 0.5:  # the winner plays its cheapest win
            return int((self.if_good + 2 * self.doubts - 2 * NOISE * noise).argmin())
        return int((self.if_bad + noise).argmax())  # any reply, in proportion to its cost


def after(position: bytes, action: int) -> bytes:
    child = kernel.after(position, action)
    assert child is not None
    return child


def rows_of(position: bytes) -> NDArray[np.uint16]:
    """The rows of weights that a packed position's features switch on."""
    return np.frombuffer(kernel.features(position), np.uint16)


def samples_of(subproofs: NDArray[np.void]) -> NDArray[np.void]:
    samples, wins = np.zeros(len(subproofs), SAMPLE), subproofs["wins"] > 0
    costs = np.log(subproofs["nodes"])
    samples["rows"] = subproofs["rows"]
    samples["labels"] = np.stack([wins, np.where(wins, costs, nan), np.where(wins, nan, costs)], 1)
    # An error costs more in a large position, and those are rare.
    samples["weight"] = np.clip((subproofs["expected"] / 2000) ** 0.6, 1, 20)
    return samples


class Games:
    def __init__(self, seed: int, cheap_nodes: int, large_nodes: int) -> None:
        """The solver takes over where a proof is expected to need fewer than `cheap_nodes`. In a
        few walks it does so sooner, at up to `large_nodes`."""
        self._random, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._cheap_nodes, self._large_nodes = cheap_nodes, large_nodes
        self._search = Search(Table(2**26), 1)
        self._samples: list[tuple[NDArray[np.uint16], Labels, float]] = []
        self._subproofs = bytearray()

    def samples(self, games: int) -> NDArray[np.void]:
        """Each game is followed by walks through positions like those that a proof would meet."""
        for _ in range(games):
            line: list[bytes] = []
            self._follow(self._opening(), self._cheap_nodes, line)
            if line:
                self._follow(self._after_random(self._random.choice(line[-6:])), self._cheap_nodes)
                nodes = int(5 * self._cheap_nodes * self._random.paretovariate(TAIL))
                self._follow(self._random.choice(line), min(nodes, self._large_nodes))
        inside_proofs = samples_of(np.frombuffer(self._subproofs, SUBPROOF))
        return np.concatenate([np.array(self._samples, SAMPLE), inside_proofs])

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

    def _play(self, moves: Moves) -> int:
        if moves.chances.max() > 0.85 and self._random.random() < MERCY:
            return int((np.abs(moves.odds) - NOISE * self._noise.gumbel(size=len(moves))).argmin())
        return moves.in_game(self._noise, NOISE)

    def _follow(self, position: bytes, nodes: int, line: list[bytes] | None = None) -> Labels:
        """Play on until a proof seems to need fewer nodes than these, and label each position.

        With a `line`, it is a game, and its unproven positions are added. Without, it is a walk.
        """
        moves = Moves(position)
        if not moves:
            return Labels(0, nan, 0)
        best, if_won, if_lost = guess = moves.labels()
        chosen, least_cost = moves.in_proof(self._noise) if line is None else self._play(moves), 0.0
        if guess.likely_cost < log(nodes) or len(moves) <= FEW_MOVES:
            if labels := self._prove(position, PATIENCE * nodes, moves, chosen):
                return labels
            least_cost = log(PATIENCE * nodes)

        if line is not None:
            line.append(position)
        theirs = self._follow(moves.child(chosen), nodes, line)
        expected = float(moves.chances[chosen])
        surprise = TRUST * (1 - theirs.chance - expected)
        chance = best + surprise if expected > best - 0.05 else max(best, expected + surprise)
        if theirs.chance < 0.5 and moves.if_good[chosen] + moves.doubts[chosen] < if_won + 0.5:
            if_won += TRUST * (theirs.if_lost - moves.if_good[chosen])
        if line is None and best <= 0.5 < theirs.chance:  # a sampled reply
            if_lost += REPLY_TRUST * (theirs.if_won - moves.if_bad[chosen])
        labels = Labels(min(max(chance, 0), 1), max(if_won, least_cost), max(if_lost, least_cost))
        # Smaller costs are measured often enough, inside proofs.
        costs = (cost if cost > log(self._large_nodes / 60) else nan for cost in labels[1:])
        self._add(position, Labels(labels.chance, *costs))
        return labels

    def _prove(self, position: bytes, nodes: int, moves: Moves, chosen: int) -> Labels | None:
        """Label a position by a proof of at most so many nodes, and then some that follow it."""
        self._search.begin(Limit(nodes=nodes))
        wins, subproofs = kernel.sample_proof(self._search, position, nodes // 500)
        self._subproofs += subproofs
        if wins is None:
            return None
        cost = log(self._search.nodes)
        labels = Labels(1, cost, nan) if wins else Labels(0, nan, cost)
        self._add(position, labels)
        if not wins and (tempting := int(moves.odds.argmax())) != chosen:
            self._add(moves.child(tempting), Labels(1, nan, nan))
        if cost and not subproofs:
            self._follow(moves.child(chosen), self._cheap_nodes)
        return labels

    def _add(self, position: bytes, labels: Labels) -> None:
        self._samples.append((rows_of(position), labels, 1))
