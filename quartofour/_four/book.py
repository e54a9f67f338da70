"""The proof of FOUR's beginner game, as its opening book. It knows values, but no distances."""

import zlib
from functools import cache

from .._core.game import Answer
from .._core.questions import DRAW
from .._kernels import DATA
from .._kernels.search import NO_ACTION
from .position import Four

PROOF = DATA / "four-beginner.tsv.gz"
MOST_PIECES = 7  # beyond that the proof names no moves, and a search is quick
RULES = Four.beginner()._packed[:2]


@cache
def wins_by_position() -> dict[str, bool]:
    """The proof's positions are canonical."""
    text = zlib.decompress(PROOF.read_bytes(), wbits=31).decode()
    rows = (line.split("\t") for line in text.splitlines()[2:])
    return {position: lowest == "1" for position, lowest, highest, _ in rows if lowest == highest}


def look_up(state: Four, plies: int) -> Answer | None:
    if plies < DRAW or state._packed[:2] != RULES or 32 - state._forms.count(0) > MOST_PIECES:
        return None
    wins = wins_by_position()
    is_won = wins.get(state.canonical().notation())
    if is_won is False:
        return False, NO_ACTION
    for child, action in state._distinct_children().items() if is_won else ():
        if wins.get(child.notation()) is False:
            return True, action
    return None  # a won leaf names no move, so it is searched
