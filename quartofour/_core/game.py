"""All that generic code may ask of a game. Each game's `game` module provides it."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from .._kernels.search import Search
from .rows import RowKernel

Answer = tuple[bool | None, int]  # None at a limit, and an action: a proof of yes, or a guess


class Kernel(RowKernel, Protocol):
    """A game's compiled unit. It takes a position as packed bytes."""

    def actions(self, packed: bytes) -> list[int]: ...
    def after(self, packed: bytes, action: int) -> bytes | None: ...
    def canonical(self, packed: bytes) -> bytes: ...
    def action_to(self, packed: bytes, target: bytes) -> int | None: ...
    def perft(self, search: Search, packed: bytes, depth: int) -> int | None: ...
    def ask(self, search: Search, packed: bytes, plies: int) -> Answer: ...
    def plain_value(
        self, search: Search, packed: bytes, can_draw: bool
    ) -> tuple[int, int, int, float] | None: ...


class LookAhead(Protocol):
    """A search for estimates, which proves nothing. It has one of each set of symmetric actions."""

    def grow(self, search: Search) -> None: ...
    def settle(self, action: int, wins: bool) -> None: ...
    def estimates(self) -> dict[int, float]: ...


class Game(Protocol):
    """Each `state` and `move` is the game's own."""

    CAN_DRAW: bool
    BOOK_PIECES: int
    """No book has a position with more pieces placed."""
    UNKNOWN_WORK: float
    """The estimate of a proof's work before any search, or 0 if its search gives no estimates."""

    @property
    def kernel(self) -> Kernel: ...

    # Positions

    def rules_of(self, state: Any) -> object:
        """Equal for the positions of one game with the same options."""

    def most_moves_left(self, state: Any) -> int: ...
    def draw(self, state: Any, values: Mapping[Any, Any]) -> str: ...

    # Moves

    def move_of(self, action: int) -> Any: ...
    def read_move(self, text: str) -> Any: ...
    def action_of(self, state: Any, move: Any) -> int:
        """The move's action, legal or not, or -1 if it has none."""

    def why_illegal(self, state: Any, move: Any) -> str: ...
    def record_reader(self) -> Callable[[Any, Any], Any]:
        """A function that takes one game's positions and moves in turn, and gives legal moves."""

    # Search

    def is_searchable(self, state: Any) -> bool:
        """Whether the kernel takes this position itself, rather than those after it."""

    def look_up(self, state: Any, plies: int) -> Answer | None:
        """The search's answer to the question, if the book has it."""

    def leads(self, search: Search) -> list[tuple[int, bool | None, float, float]]:
        """What the last search knew of its root's moves when it stopped."""

    def nodes_to_prove(self, state: Any) -> float | None:
        """A rough guess for an unfinished position, or None if the game has no evaluation."""

    def look_ahead(self, state: Any, *, for_every_move: bool) -> LookAhead | None:
        """Likewise. Without `for_every_move`, it only cares which move is best."""
