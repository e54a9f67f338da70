"""The moves that FOUR's search drops unseen, each held to a search of its own."""

import pytest

from quartofour import Four, random_positions
from quartofour._core.questions import WIN
from quartofour._four.kernel import kernel
from quartofour._kernels.search import Search, Table

SEARCH = Search(Table(2**20), 1)
PLACES = Four.ACTION_COUNT // 4  # for each colour


def move_succeeds(state, action, plies):
    child = state._after(action)
    return child.is_over or not kernel.ask(SEARCH, child._packed, plies - 1)[0]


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
