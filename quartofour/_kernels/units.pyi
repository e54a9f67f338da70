"""The interface of a game's unit, which is its compiled module, in any build.

A position is passed as its packed bytes, and `rows` are several of those, concatenated. A search
answers one question about a horizon of `plies`: if that is odd, whether the mover can win within so
many moves, and if it is even, whether the mover can survive so many.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

from .search import Search

Facts: TypeAlias = tuple[int, int, int | None, list[int], int, float]
"""A result: the value's lower and upper bound, the distance, a line of play, nodes and seconds."""

class Inquiry:
    """A resumable solve of one position.

    Each `find_` method searches until the allowance is used up, keeps what it has proven, and
    returns whether it has finished.
    """

    lacks_value: bool
    guess: int
    """The root move that the search for the value was last working on, or NO_ACTION."""

    def __init__(self, search: Search, packed: bytes) -> None: ...
    def find_value(self) -> bool: ...
    def find_line(self) -> bool:
        """Find the distance and the principal variation, if the game is known to be won or lost."""
    def facts(self) -> Facts: ...

class MoveInquiry:
    """A resumable solve of every move of an unfinished position. Values are the mover's."""

    def __init__(self, search: Search, packed: bytes) -> None: ...
    def find_values(self) -> None: ...
    def find_lines(self) -> None: ...
    def find_value(self, action: int, nodes: int) -> None:
        """Spend up to `nodes` on one move's value, or with NO_ACTION on the position's own."""
    def charge(self, action: int, nodes: int, seconds: float) -> None:
        """Add work that was done elsewhere to this move's nodes and seconds."""
    def bounds(self) -> tuple[int, int]:
        """Return the lower and upper bound on the position's value."""
    def values(self) -> dict[int, int | None]:
        """Map the first of each set of symmetric actions to its value, or to None if unproven."""
    def facts(self) -> list[tuple[int, Facts]]:
        """For each legal action, return the first action symmetric to it, and its own result."""

class LookAhead:
    """FOUR's best-first search on the evaluation. It gives estimates, and proves nothing."""

    def __init__(self, packed: bytes, chosen: list[int], wants_every_move: bool) -> None:
        """Estimate the `chosen` actions: all of them well, or else mainly the best."""
    def grow(self, search: Search) -> None:
        """Grow the tree until the allowance is used up, or until it can grow no further."""
    def settle(self, action: int, wins: bool) -> None:
        """Record that the exact search has proven an action to win or to lose."""
    def estimates(self) -> dict[int, float]:
        """Return each action's expected value for its player, strictly between -1 and 1."""

class Level:
    """One depth of a perft count: the distinct unfinished positions, up to symmetry.

    Each has a weight, which is the number of move sequences that lead to it. Threads may share the
    work on one level, each with its own search and its own `part` of `parts`.
    """

    def __init__(self, shard_count: int, most: int) -> None:
        """Make a level for about `most` positions.

        One shard keeps them in the order of insertion, and more let threads add in parallel.
        """
    def __len__(self) -> int: ...
    def start_with(self, packed: bytes, weight: int = 1) -> None:
        """Add the first position, unless it is finished. The level must have just one shard."""
    def rows(self, step: int = 1) -> bytes:
        """Return the positions, or every `step`-th of each shard."""
    def add_children(self, search: Search, parents: Level, part: int, parts: int) -> int | None:
        """Add the unfinished children of one part of `parents`.

        Returns how many there were, or None if this level has no room for them.
        """
    def count(self, search: Search, depth: int, part: int, parts: int) -> int:
        """Count the sequences that pass through this part and go on for `depth` more moves."""

class Unit(Protocol):
    """The functions that both games have, mostly from ext/core. Arrays must be contiguous."""

    ACTION_COUNT: int
    ARRAY_SHAPE: tuple[int, int, int]
    CAN_DRAW: int
    FORMAT: bytes
    ROW_BYTES: int
    LEGAL_BYTES: int
    Level: type[Level]
    Inquiry: type[Inquiry]
    MoveInquiry: type[MoveInquiry]

    def set_weights(self, weights: bytes) -> None:
        """Load the weights that order moves."""
    def set_book(
        self, look_up: Callable[[bytes, int], tuple[bool, int] | None], most_pieces: int
    ) -> None:
        """Set the opening book, which is asked about positions with up to `most_pieces` placed.

        `look_up` returns what `answer` would, or None if the book does not know.
        """
    def set_contradiction(self, make: Callable[[bytes, str], Exception]) -> None:
        """Set the maker of the error for answers that contradict each other.

        `make` gets the position and a description of the contradiction.
        """
    def answer(self, search: Search, packed: bytes, plies: int) -> tuple[bool | None, int]:
        """Answer the question for an unfinished position, with the action that proves a yes.

        The answer is None if the limit stopped the search.
        """
    def solve(self, search: Search, packed: bytes, with_line: bool) -> Facts:
        """Find the value, and with `with_line` the distance and the line, as an `Inquiry` does."""
    def label_rows(
        self, search: Search, rows: bytes, seconds: float, arrays: Sequence[object]
    ) -> int:
        """Solve the first rows, each under the search's limit, and return how many were done.

        It ends after about `seconds`, or when the search is cancelled. The arrays receive values,
        best actions, distances, actions' values and actions' distances; the last three may be None.
        """
    def write_choices(
        self, search: Search, rows: bytes, sight: int, seed: int, array: object
    ) -> None:
        """Write each row's 16-bit action, for a player who looks `sight` plies ahead.

        `sight` is even. With 0 the player takes a win in one, and otherwise prefers a blunder. Each
        row has the search's limit to itself.
        """
    def reaching(
        self, search: Search, packed: bytes, actions: list[int], plies: int, only_one: bool
    ) -> list[int]:
        """Return the actions that are proven to win within odd plies, or to survive even ones.

        Up to two plies take no search, so the first such action is then found even past the limit.
        """
    def best_trap(
        self, search: Search, packed: bytes, actions: list[int], plies: int, seed: int
    ) -> int:
        """Return the action after which the opponent's sampled replies are most often mistakes.

        A reply is a mistake if the answer to the question at `plies` is then yes. Of equal actions,
        the first is returned.
        """
    def perft(self, search: Search, packed: bytes, depth: int) -> int:
        """Count the move sequences of this depth by recursion. A limit makes the count too low."""
    def tree_widths(self, rows: bytes, depth: int, paths: int) -> list[float]:
        """Estimate how many positions lie below an average row at each of the next plies."""
    def actions(self, packed: bytes) -> list[int]: ...
    def after(self, packed: bytes, action: int) -> bytes | None:
        """Return the position after an action, or None if the action is illegal."""
    def action_to(self, packed: bytes, target: bytes) -> int:
        """An action that leads to the target, up to symmetry, or NO_ACTION."""
    def canonical(self, packed: bytes) -> bytes: ...
    def standing(self, packed: bytes) -> tuple[int, bool, int | None]:
        """The player to move, whether the game is over, and the winner."""
    def symmetry_count(self, packed: bytes) -> int: ...
    def first_fault(self, rows: bytes, model: bytes) -> int | None:
        """Return the index of the first row that breaks the rules or has other options, or None."""
    def write_standings(self, rows: bytes, array: object) -> None: ...
    def write_arrays(self, rows: bytes, players: object, array: object) -> None: ...
    def legal_sets(self, rows: bytes) -> bytes:
        """Return each row's legal actions as a bit set, which other methods take as `known`."""
    def write_masks(self, rows: bytes, known: bytes | None, array: object) -> None: ...
    def play_rows(self, rows: bytes, known: bytes | None, actions: object) -> bytes | int:
        """Return the rows after their actions, or the index of the first illegal action."""
    def replace_rows(self, rows: bytes, mask: object, packed: bytes) -> bytes: ...
    def transform_rows(self, rows: bytes, symmetries: object, array: object) -> bytes: ...
    def write_random_actions(
        self, rows: bytes, known: bytes | None, seed: int, array: object
    ) -> None: ...
    def random_rows(
        self, packed: bytes, plies: int, count: int, seed: int, quiet: bool, games_each: int
    ) -> bytes | None:
        """Return unfinished positions after random moves, with no win in one if `quiet`.

        Returns None if each takes more than `games_each` tries on average.
        """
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

    def alike_lines(self, packed: bytes, gaps: int) -> list[tuple[int, int]]:
        """Return the cells and shared attributes of each line that has so many empty cells."""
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
    def nodes_to_prove(self, packed: bytes) -> float:
        """Return the evaluation's estimate of the nodes that a proof of this position takes."""
    def leads(self, search: Search, packed: bytes) -> list[tuple[int, bool | None, float, float]]:
        """Return the state of each root move when the last search for this value ended.

        Each has the action, whether the opponent then wins (None if unproven), and the opponent's
        proof and disproof numbers.
        """
    def set_evaluation(self, weights: bytes) -> None: ...
    def evaluation_sizes(self) -> tuple[int, int, int, int, int, int, int]: ...
    def features(self, packed: bytes) -> bytes: ...
    def judge_moves(self, packed: bytes) -> bytearray: ...
    def sample_proof(
        self, search: Search, packed: bytes, most: int
    ) -> tuple[bool | None, bytearray]: ...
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
