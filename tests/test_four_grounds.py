"""The grounds of FOUR's proofs, held to a plain search of the worst position that they allow.

There the winner has only the spots that the grounds call open and touching, and the loser has all
that they do not call closed or out of touch. A ground that is left out then loses the game. The
weights are made up here, so the shipped ones play no part.
"""

import random
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest

from quartofour import Solver, parse, random_positions
from quartofour._four.kernel import EVALUATION, WEIGHTS, kernel
from quartofour._kernels.search import Search, Table

from .twin import four as twin

GRID, ORIGIN = 32, 11
ENDLESS = 32
PLACED = {
    "four": 20,
    "four-beginner": 12,
    "four size=6 shapes=1,2,4O": 7,
    "four size=5": 5,
    "four size=4": 3,
    "two colours are alike": None,
    "four size=3 shapes=1,2,3L": 1,
}
TWO_COLOURS = [
    *("..g/Rgg/R.. c1 size=4", "RR./RR./.g./.gg b3 size=4", "..R/.RR/gg. a3 size=4"),
    *(".RR/Rg./.gg a2 size=4", ".gg./RggR/R.RR a2 size=4", ".R../RR../.ggR/.gg. b1 size=4"),
    *(
        "gg../g.../RR../.gR./..RR a1 size=5",
        "gg../ggR./..Rg/..gg/...R a1 size=5",
        "..RR/..Rg/.gg./RR../RR.. d2 size=5",
    ),
]
# The move network's weights for the odds and for the costs. Costly moves go to proof numbers.
OUTLOOKS = {"unsure": (0, 0), "sure, so that replies are doomed": (50, 0), "costly": (0, 120)}


class Side(NamedTuple):
    hand: frozenset  # of (colour, number of cells)
    open: tuple  # a set of spots for each colour, as bits
    touching: int


class Spots:
    """A root's spots and the links between them, from their cells alone."""

    def __init__(self, state):
        root = twin.Four.parse(state.notation())
        taken = frozenset().union(*(piece.cells for piece in root.pieces))
        self.places, self.cells = [], []
        for y, x, (number, form) in product(range(-8, 9), range(-8, 9), enumerate(kernel.forms())):
            cells = frozenset((y + bit // 2, x + bit % 2) for bit in range(4) if form >> bit & 1)
            if not cells & taken and max(twin.extent(cells | taken)) <= state.size:
                self.places.append(8 * (GRID * (ORIGIN + y) + ORIGIN + x) + number)
                self.cells.append(cells)
        self.size = state.size
        self.of_size = {size: self.where(lambda c, n=size: len(c) == n) for size in range(1, 5)}
        self.links = cache(self.links)
        pieces = set(product(range(4), (len(twin.SHAPES[shape]) for shape in root.shapes)))
        sides = [Side(frozenset(pieces), (self.where(bool),) * 4, 0)] * 2
        for piece in root.pieces:
            colour = twin.COLOURS.index(piece.colour)
            sides = [self.beside_piece(side, colour, piece.cells) for side in sides]
            hand = sides[piece.owner].hand - {(colour, len(piece.cells))}
            sides[piece.owner] = sides[piece.owner]._replace(hand=hand)
        last = twin.COLOURS.index(root.last.colour), len(root.last.cells)
        self.root = sides[state.player], sides[1 - state.player], last

    def where(self, holds):
        return sum(holds(cells) << spot for spot, cells in enumerate(self.cells))

    def links(self, own):
        around = twin.beside(own)
        beside = self.where(lambda cells: bool(cells & around))
        clash = self.where(
            lambda cells: bool(cells & own) or max(twin.extent(cells | own)) > self.size
        )
        return clash | beside & self.of_size[len(own)], beside

    def beside_piece(self, side, colour, cells):
        clash, beside = self.links(cells)
        spots = tuple(bits & ~clash & ~(beside * (c == colour)) for c, bits in enumerate(side.open))
        return Side(side.hand, spots, side.touching | beside)

    def moves(self, position):
        mover, _, last = position
        for colour, size in sorted(mover.hand, reverse=True):
            if colour != last[0] and size != last[1]:
                spots = mover.open[colour] & mover.touching & self.of_size[size]
                while spots:
                    yield (spot := spots.bit_length() - 1), colour
                    spots ^= 1 << spot

    def after(self, position, move):
        cells, colour = self.cells[move[0]], move[1]
        mover, other = (self.beside_piece(side, colour, cells) for side in position[:2])
        piece = colour, len(cells)
        return other, mover._replace(hand=mover.hand - {piece}), piece

    def succeeds(self, position, plies, patience):
        """`patience` runs out with StopIteration."""
        next(patience)
        for move in self.moves(position):
            if not plies or not self.succeeds(self.after(position, move), plies - 1, patience):
                return True
        return False


def worst_case(position, mover_wins, known, touching, by_colour):
    def side_for(side, is_winner):
        def bits(grounds, actual):
            return grounds & actual if is_winner else known & (~grounds | actual)

        return Side(
            side.hand, tuple(map(bits, by_colour, side.open)), bits(touching, side.touching)
        )

    return side_for(position[0], mover_wins), side_for(position[1], not mover_wins), position[2]


def check_line(search, state, spots, generator):
    """Judge the last of a few random moves. Returns whether it could be checked in time."""
    position, line = spots.root, []
    for _ in range(generator.randint(1, 4)):
        if moves := [*spots.moves(position)]:
            before, move = position, generator.choice(moves)
            position = spots.after(position, move)
            line.append((spots.places[move[0]], move[1]))
    plies = generator.choice([1, 2, 3, 4, 5, 6, ENDLESS, ENDLESS, ENDLESS])
    is_medium = generator.random() < 0.1
    is_good, rows = kernel.judge_last_move(search, state._packed, line, plies, is_medium)
    index_of = {place: spot for spot, place in enumerate(spots.places)}
    known, touching, struck, *by_colour = (
        sum((1, *row)[column] << index_of[place] for place, row in rows.items())
        for column in range(7)
    )
    worst, patience = worst_case(before, is_good, known, touching, by_colour), iter(range(3000))
    alike = struck & spots.of_size[len(spots.cells[move[0]])]
    claimed = [move] if is_good else [
        other for other in spots.moves(worst) if other[1] == move[1] and alike >> other[0] & 1
    ]  # fmt: skip
    assert move in claimed and move in spots.moves(worst)
    try:
        for other in claimed:
            is_refuted = spots.succeeds(spots.after(worst, other), plies, patience)
            assert is_refuted != is_good, (state, line, plies, other)
    except StopIteration:
        return False
    return True


@pytest.fixture(params=OUTLOOKS)
def made_up_weights(request):
    odds, cost = OUTLOOKS[request.param]
    weights = bytearray(WEIGHTS.stat().st_size)
    weights[: -16 * 32 : 32] = b"\x10" * (len(weights) // 32 - 16)  # one hidden unit is always on
    weights[-12 * 32 :: 32] = bytes([odds] * 4 + [cost] * 8)
    kernel.set_weights(bytes(weights))
    kernel.set_evaluation(bytes(EVALUATION.stat().st_size))
    yield
    kernel.set_weights(WEIGHTS.read_bytes())
    kernel.set_evaluation(EVALUATION.read_bytes())


@pytest.mark.parametrize("start", PLACED)
def test_a_proof_holds_in_the_worst_position_that_its_grounds_allow(made_up_weights, start):
    """The lines of a root share their stored proofs, in a ring so small that it wraps."""
    generator, search, checked = random.Random(1), Search(Table(2**16), 1), 0
    states = random_positions(parse(start), PLACED[start], 8, seed=1) if PLACED[start] else ()
    for state in states or map(parse, TWO_COLOURS):
        spots = Spots(state)
        checked += sum(check_line(search, state, spots, generator) for _ in range(60))
    assert checked > 300


def test_a_small_table_is_slower_but_never_wrong(made_up_weights):
    roomy, cramped = Solver(book=False), Solver(memory=1, book=False)
    pairs = [
        (roomy.solve(state), cramped.solve(state))
        for state in random_positions(parse("four-beginner"), 10, 20, seed=1)
    ]
    assert all((a.value, a.distance) == (b.value, b.distance) for a, b in pairs)
    assert sum(a.nodes for a, _ in pairs) < sum(b.nodes for _, b in pairs)


def test_stored_proofs_last_until_the_table_is_cleared():
    solver = Solver(book=False)
    state = parse("..R..gg/..RRyg./..B.y../Y.BGG../YB.rG../.BBr.../.y..... a4 size=7 shapes=1,2,3L")
    first, again = (solver.solve(state).nodes for _ in range(2))
    solver.clear()
    assert again < first / 2 and solver.solve(state).nodes == first
