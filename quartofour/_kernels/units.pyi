"""Any build of a game's unit. A position is its packed bytes, and rows are several in a row."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

from .search import Search

Facts: TypeAlias = tuple[int, int, int | None, list[int], int, float]
"""The lowest and highest value, the distance, a line of actions, and the nodes and seconds."""

class Inquiry:
    """What is known about a position. Each `find` learns more, and says whether it is done."""

    lacks_value: bool
    guess: int
    """The action that the search for the value likes best so far."""

    def __init__(self, search: Search, packed: bytes) -> None: ...
    def find_value(self) -> bool: ...
    def find_line(self) -> bool:
        """And the distance, if the game is known to be won or lost."""
    def facts(self) -> Facts: ...

class MoveInquiry:
    """The same for every move of an unfinished position, as its player sees it."""

    def __init__(self, search: Search, packed: bytes) -> None: ...
    def find_values(self) -> None: ...
    def find_lines(self) -> None: ...
    def find_value(self, action: int, nodes: int) -> None:
        """Of one move, or with NO_ACTION, of the position itself."""
    def charge(self, action: int, nodes: int, seconds: float) -> None:
        """Count other work as this move's."""
    def bounds(self) -> tuple[int, int]: ...
    def values(self) -> dict[int, int | None]:
        """By the first action of each set of symmetric ones."""
    def facts(self) -> list[tuple[int, Facts]]:
        """For each legal action in turn, after the first action of its set."""

class LookAhead:
    """A search for estimates, which proves nothing."""

    def __init__(self, packed: bytes, chosen: list[int], wants_every_move: bool) -> None: ...
    def grow(self, search: Search) -> None: ...
    def settle(self, action: int, wins: bool) -> None: ...
    def estimates(self) -> dict[int, float]: ...

class Level:
    """Unfinished canonical positions, each with the number of sequences that lead to it.

    Threads may share the work on one level, each with its own search and part.
    """

    def __init__(self, shard_count: int, most: int) -> None:
        """One shard keeps the positions in their order, and more let threads add side by side."""
    def __len__(self) -> int: ...
    def start_with(self, packed: bytes, weight: int = 1) -> None:
        """For an empty level with one shard."""
    def rows(self, step: int = 1) -> bytes: ...
    def add_children(self, search: Search, parents: Level, part: int, parts: int) -> int | None:
        """How many unfinished children that part has, or None if the level has no room for them."""
    def count(self, search: Search, depth: int, part: int, parts: int) -> int:
        """The sequences that lead to that part, and then go on for so many moves."""

class Unit(Protocol):
    """What both games have, most of it from ext/core. An array must be contiguous."""

    ACTION_COUNT: int
    ARRAY_SHAPE: tuple[int, int, int]
    CAN_DRAW: int
    FORMAT: bytes
    ROW_BYTES: int
    LEGAL_BYTES: int
    Level: type[Level]
    Inquiry: type[Inquiry]
    MoveInquiry: type[MoveInquiry]

    def set_weights(self, weights: bytes) -> None: ...
    def set_book(
        self, look_up: Callable[[bytes, int], tuple[bool, int] | None], most_pieces: int
    ) -> None:
        """`look_up` gives what `answer` would, if it knows that."""
    def set_contradiction(self, make: Callable[[bytes, str], Exception]) -> None:
        """`make` gives the error for a position, from what was found that cannot be true."""
    def answer(self, search: Search, packed: bytes, plies: int) -> tuple[bool | None, int]:
        """Whether the mover wins within odd plies, or survives even ones, and by which action."""
    def solve(self, search: Search, packed: bytes, with_line: bool) -> Facts:
        """All the steps of an `Inquiry`."""
    def label_rows(
        self, search: Search, rows: bytes, seconds: float, arrays: Sequence[object]
    ) -> int:
        """Label the first rows, each under the search's limit, and return their number.

        It ends after about so many seconds, or when the search is cancelled. The arrays take
        values, best actions, distances, actions' values and actions' distances; the last three may
        be None.
        """
    def write_choices(
        self, search: Search, rows: bytes, sight: int, seed: int, array: object
    ) -> None:
        """Each row's 16-bit action, for a player who sees an even number of moves ahead.

        One with no sight is careless. Each row has the search's limit to itself.
        """
    def reaching(
        self, search: Search, packed: bytes, actions: list[int], plies: int, only_one: bool
    ) -> list[int]:
        """The actions that are proven to win within odd plies, or to survive even ones.

        Up to two plies, the first is found even beyond the limit.
        """
    def best_trap(
        self, search: Search, packed: bytes, actions: list[int], plies: int, seed: int
    ) -> int:
        """The first action after which the most replies let its player reach `plies`."""
    def perft(self, search: Search, packed: bytes, depth: int) -> int:
        """The plain walk. A count that the search's limit has stopped is too low."""
    def tree_widths(self, rows: bytes, depth: int, paths: int) -> list[float]:
        """For each of the next plies, about how many positions lie below one row."""
    def actions(self, packed: bytes) -> list[int]: ...
    def after(self, packed: bytes, action: int) -> bytes | None:
        """None if the action is illegal."""
    def action_to(self, packed: bytes, target: bytes) -> int:
        """An action that leads to the target, up to symmetry, or NO_ACTION."""
    def canonical(self, packed: bytes) -> bytes: ...
    def standing(self, packed: bytes) -> tuple[int, bool, int | None]:
        """The player to move, whether the game is over, and the winner."""
    def symmetry_count(self, packed: bytes) -> int: ...
    def first_fault(self, rows: bytes, model: bytes) -> int | None: ...
    def write_standings(self, rows: bytes, array: object) -> None: ...
    def write_arrays(self, rows: bytes, players: object, array: object) -> None: ...
    def legal_sets(self, rows: bytes) -> bytes: ...
    def write_masks(self, rows: bytes, known: bytes | None, array: object) -> None: ...
    def play_rows(self, rows: bytes, known: bytes | None, actions: object) -> bytes | int: ...
    def replace_rows(self, rows: bytes, mask: object, packed: bytes) -> bytes: ...
    def transform_rows(self, rows: bytes, symmetries: object, array: object) -> bytes: ...
    def write_random_actions(
        self, rows: bytes, known: bytes | None, seed: int, array: object
    ) -> None: ...
    def random_rows(
        self, packed: bytes, plies: int, count: int, seed: int, quiet: bool, games_each: int
    ) -> bytes | None: ...
    def canonical_rows(self, rows: bytes) -> bytes: ...
    def unique_rows(self, rows: bytes, array: object) -> bytes: ...

class QuartoUnit(Unit, Protocol):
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

    def alike_lines(self, packed: bytes, gaps: int) -> list[tuple[int, int]]: ...
    def rows_of_boards(self, model: bytes, count: int, pieces: object) -> bytes: ...
    def book_key(self, packed: bytes) -> int: ...
    def survey(
        self, search: Search, packed: bytes, plies: int, most: int
    ) -> list[tuple[int, bytes]]:
        """The first safe moves in the search's order, each as its action and its features."""

class _Experiment(Protocol):
    def choose(self, ranks: list[int]) -> Iterable[int]: ...
    def note(self, action: int, shape: int, rows: bytes, wins: bool | None, work: int) -> None: ...

class FourUnit(Unit, Protocol):
    FRAME: int
    MARGIN: int
    LARGEST_SIZE: int
    NO_LAST: int
    MOST_PIECES_WITH_SYMMETRY: int
    MOST_ROWS: int
    HIDDEN: int
    LookAhead: type[LookAhead]

    def forms(self) -> tuple[int, ...]: ...
    def nodes_to_prove(self, packed: bytes) -> float: ...
    def leads(self, search: Search, packed: bytes) -> list[tuple[int, bool | None, float, float]]:
        """What the last search for this position's value knew of its useful moves: the action,
        whether the opponent then wins, and the work that yes and no would take."""
    def set_evaluation(self, weights: bytes) -> None: ...
    def evaluation_sizes(self) -> tuple[int, int, int, int, int, int, int]: ...
    def features(self, packed: bytes) -> bytes: ...
    def judge_moves(self, packed: bytes) -> bytearray: ...
    def survey(self, search: Search, packed: bytes, experiment: _Experiment) -> None: ...
    def judge_last_move(
        self,
        search: Search,
        packed: bytes,
        moves: list[tuple[int, int]],
        plies: int,
        is_medium: bool,
    ) -> tuple[bool, dict[int, list[bool]]]: ...
    def table_key(
        self, search: Search, packed: bytes
    ) -> tuple[tuple[int, int], bytes, tuple[int, int, int]]: ...
