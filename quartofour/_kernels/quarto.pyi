"""Any build of Quarto's unit."""

from .rows import *  # noqa: F403
from .search import Search

ACTION_COUNT: int
ACTIONS_PER_CELL: int
ALL_CELLS: int
NO_PIECE: int
NO_CELL: int
NOTHING: int
CALL: int
SQUARES: int
TORUS: int
PATTERN_COUNT: int
QUIET: int
MISSED: int
CALLED: int
CLAIMED: int

def complete_lines(packed: bytes) -> list[tuple[int, int]]: ...
def rows_of_boards(model: bytes, count: int, pieces: object) -> bytes: ...
def book_key(packed: bytes) -> int: ...
def survey(
    search: Search, packed: bytes, plies: int, most: int
) -> list[tuple[int, bool, int, bytes]]: ...
