"""The proofs of FOUR's 7×7 games, as their opening books. They know values, but no distances."""

import zlib
from functools import cache
from pathlib import Path

from .._core.game import Answer
from .._core.questions import DRAW
from .._kernels import DATA
from .._kernels.search import NO_ACTION
from .position import Four

PROOFS = {Four.beginner(): DATA / "four-beginner.tsv.gz", Four(size=7): DATA / "four-7.tsv.gz"}
PROOFS_BY_RULES = {start._packed[:2]: path for start, path in PROOFS.items()}
MOST_PIECES = 7  # beyond that the proofs name no moves, and a search is quick


@cache
def wins_by_position(proof: Path) -> dict[str, bool]:
    """The proof's positions are canonical."""
    text = zlib.decompress(proof.read_bytes(), wbits=31).decode()
    rows = (line.split("\t") for line in text.splitlines()[2:])
    return {position: lowest == "1" for position, lowest, highest, _ in rows if lowest == highest}


def look_up(state: Four, plies: int) -> Answer | None:
    proof = PROOFS_BY_RULES.get(state._packed[:2])
    if plies < DRAW or proof is None or 32 - state._forms.count(0) > MOST_PIECES:
        return None
    wins = wins_by_position(proof)
    is_won = wins.get(state.canonical().notation())
    if is_won is False:
        return False, NO_ACTION
    for child, action in state._distinct_children().items() if is_won else ():
        if wins.get(child.notation()) is False:
            return True, action
    return None  # a won leaf names no move, so it is searched
