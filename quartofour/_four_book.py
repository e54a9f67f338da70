"""The proof of FOUR's beginner game, as its opening book. It knows values, but no distances."""

from functools import cache

from ._effort import DRAW, NO_ACTION, Answer
from ._four import Four
from ._kernels import DATA

PROOF = DATA / "four-beginner.tsv.gz"
MOST_PIECES = 7  # beyond that the proof names no moves, and a search is quick
RULES = Four.beginner()._rules


@cache
def wins_by_position() -> dict[str, bool]:
    """The proof's positions are canonical."""
    from ._proofs.files import read_proof

    return {row.position: row.lowest > 0 for row in read_proof(PROOF) if row.lowest == row.highest}


def look_up(state: Four, plies: int) -> Answer | None:
    if plies < DRAW or state._rules != RULES or 32 - state._forms.count(0) > MOST_PIECES:
        return None
    wins = wins_by_position()
    is_won = wins.get(state.canonical().notation())
    if is_won is False:
        return False, NO_ACTION
    for child, action in state._distinct_children().items() if is_won else ():
        if wins.get(child.notation()) is False:
            return True, action
    return None  # a won leaf names no move, so it is searched
