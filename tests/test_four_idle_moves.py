"""The moves that FOUR's search drops unseen, each held to a search of its own."""

import math
import random

import pytest

from quartofour import Four, random_positions
from quartofour._core.questions import WIN
from quartofour._four.kernel import WEIGHTS, kernel
from quartofour._kernels.search import Search, Table

SEARCH = Search(Table(2**20), 1)
PLACES = Four.ACTION_COUNT // 4  # for each colour
RARE = [  # where a long proof needs its inner zones, and where a killer is out of touch
    "..R..gg/..RRyg./..B.y../Y.BGG../YB.rG../.BBr.../.y..... a4 size=7 shapes=1,2,3L",
    ".rrYY..y./.Y.YY..y./...GG..BB/RRBBG.gBB/.R..bbgg./.....Y.y./..b.YYgg./..bb.rr../...YYrr.. c7",
    ".....yyB/...gg.yB/.YYgg..G/.Y.yy.BB/rrbbrrBB/..bb.r../BGG.ggRR/.yG.B.R./....BB.. f1",
    ".BB..../..r..../..gYY../..gYG../.BB.Gy./RRB..yy/..y.... a6 size=7 shapes=1,2,3L",
]


def move_succeeds(state, action, plies, search=SEARCH):
    child = state._after(action)
    return child.is_over or not kernel.ask(search, child._packed, plies - 1)[0]


@pytest.mark.parametrize("plies", [2, 3, 4, 5, 6, WIN])
@pytest.mark.parametrize(("start", "placed"), [(Four(), 19), (Four.beginner(), 12)], ids=["9", "7"])
def test_a_dropped_move_fails_unless_it_copies_another_colour(start, placed, plies):
    dropped = 0
    for state in random_positions(start, placed, 150, seed=plies):
        kernel.ask(SEARCH, state._packed, plies)
        kept = [lead[0] for lead in kernel.leads(SEARCH)]
        good = {action for action in state._actions() if move_succeeds(state, action, plies)}
        if kept:  # or else a quick win answered
            assert {action % PLACES for action in good} == {
                action % PLACES for action in good.intersection(kept)
            }, state
            dropped += len(state._actions()) - len(kept)
    assert dropped > 20


@pytest.fixture
def own_weights():
    yield kernel.set_weights
    kernel.set_weights(WEIGHTS.read_bytes())


def kept_actions(state, plies):
    """Those that the root would search. A limit of no nodes ends it there."""
    search = Search(Table(2**16), 1)
    search.begin(math.inf, 0, None)
    kernel.ask(search, state._packed, plies)
    return {lead[0] for lead in kernel.leads(search)}


def reckless_weights():
    """Every move looks sure and cheap, and the ranks are random."""
    weights, generator = bytearray(WEIGHTS.read_bytes()), random.Random(1)
    weights[-16 * 32 :] = generator.randbytes(4 * 32) + b"\x7f" * 4 * 32 + bytes(8 * 32)
    return bytes(weights)


@pytest.mark.parametrize("plies", [8, 9, 10, WIN])
@pytest.mark.parametrize("is_reckless", [False, True])
def test_the_moves_that_only_a_long_proof_drops_fail(own_weights, is_reckless, plies):
    """With weights of zero no move looks sure, so the judge makes only quick proofs."""
    states = [
        *map(Four.parse, RARE),
        *random_positions(Four(), 16, 60, seed=plies),
        *random_positions(Four.beginner(), 9, 60, seed=plies),
    ]
    if is_reckless:
        own_weights(reckless_weights())
    kept = [kept_actions(state, plies) for state in states]
    own_weights(bytes(WEIGHTS.stat().st_size))
    judge, dropped = Search(Table(2**22), 1), 0
    for state, actions in zip(states, kept, strict=True):
        for action in kept_actions(state, plies) - actions:
            assert not move_succeeds(state, action, plies, judge), (state, action)
            dropped += 1
    assert dropped > 20
