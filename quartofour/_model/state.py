"""What the positions and moves of both games have in common."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Protocol, Self, TypeVar

from ..errors import ContradictionError, IllegalMoveError, InvalidPositionError
from .checks import whole_number
from .words import Side

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .._kernels.search import Search
    from .._kernels.units import Inquiry, MoveInquiry, Unit


class Move:
    """An immutable, hashable and picklable move of either game. `str(move)` is its notation."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


MoveT = TypeVar("MoveT", bound=Move, covariant=True)


class Estimator(Protocol):
    """Estimates each action's value. Its `find_` methods stand in for the inquiry's own under a
    limit, which they divide between the proof and better estimates."""

    def estimates(self) -> dict[int, float]: ...
    def find_value(self, search: Search, inquiry: Inquiry) -> None: ...
    def find_values(self, search: Search, inquiry: MoveInquiry) -> None: ...


class State(ABC, Generic[MoveT]):
    """A position of either game. It is immutable, hashable and picklable, and compares by value.

    `str(state)` is a diagram, and a notebook shows the picture of `svg`.
    """

    __slots__ = ("_packed",)
    _packed: bytes  # the position as the kernel takes it

    ACTION_COUNT: ClassVar[int]
    """How many actions, or numbers for moves, the game has, whatever its options."""
    _MOVE_TYPE: ClassVar[type[Move]]
    _kernel: ClassVar[Unit]
    _HAS_LONG_SEARCHES: ClassVar[bool] = False  # whether a search may take hours; see `_leads`

    @classmethod
    @abstractmethod
    def parse(cls, text: str) -> Self:
        """Read `text` as a position of this game."""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The position whose `to_bytes` gave `data`, checked as strictly as by `parse`.

        Raises:
            InvalidPositionError: If the bytes are damaged, of another game or of a later release.
        """
        return cls._of(cls._stored_rows(data, is_single=True))

    def to_bytes(self) -> bytes:
        """The position in a compact form that later releases will read. Pickles hold this."""
        return self._kernel.FORMAT + self._packed

    @property
    def player(self) -> int:
        """Who is to move, 0 or 1. After a win it is the loser."""
        return self._kernel.standing(self._packed)[0]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._kernel.standing(self._packed)[1]

    @property
    def winner(self) -> int | None:
        """0 or 1 after a win, and otherwise None."""
        return self._kernel.standing(self._packed)[2]

    @abstractmethod
    def notation(self) -> str:
        """One line that parses back to this position."""

    @property
    def status(self) -> str:
        """Who is to move or has won, in words such as "player 0 to move"."""
        if not self.is_over:
            return f"player {self.player} to move"
        return "a draw" if self.winner is None else f"player {self.winner} has won"

    def svg(self) -> str:
        """A picture of the position, as the text of an SVG file."""
        return self._draw({})

    def to_array(self, *, player: int | None = None) -> NDArray[np.int8]:
        """The position as planes of zeros and ones, with one shape for the whole game.

        It is seen by `player`, or else by the player to move.
        """
        import numpy as np

        kernel, viewer = self._kernel, None
        if player is not None:
            if whole_number("player", player, 0) > 1:
                raise ValueError(f"the players are 0 and 1, not {player}")
            viewer = b"\1" if player else b"\0"
        planes = np.empty(kernel.ARRAY_SHAPE, np.int8)
        kernel.write_arrays(self._packed, viewer, planes)
        return planes

    def legal_moves(self) -> tuple[MoveT, ...]:
        """Every legal move, in the order of their actions, which is the same in every release."""
        return tuple(map(self._move_of, self._actions()))

    def move(self, text_or_action: Move | str | int) -> MoveT:
        """The legal move that `text_or_action` names. It raises the same errors as `play`."""
        move: MoveT = self._move_of(self._resolve(text_or_action)[0])
        return move

    def play(self, move_or_text: Move | str | int) -> Self:
        """The position after `move_or_text`, which is a move, its notation or its action.

        Raises:
            NotationError: If the text is not a move of this game.
            IllegalMoveError: If the position does not allow the move.

        Example:
            >>> Quarto().play(":7").play("b2:c")
            Quarto.parse('..../.7../..../.... c')
        """
        return self._of(self._resolve(move_or_text)[1])

    def action(self, move: Move | str) -> int:
        """The number of a legal `move`, below `ACTION_COUNT`. It raises the errors of `play`."""
        return self._resolve(move)[0]

    def action_mask(self) -> NDArray[np.bool_]:
        """`ACTION_COUNT` truth values: True at the action of each legal move."""
        import numpy as np

        mask = np.empty(self.ACTION_COUNT, np.bool_)
        self._kernel.write_masks(self._packed, None, mask)
        return mask

    def canonical(self) -> Self:
        """One position that stands for all that equal this one up to symmetry."""
        return self._of(self._kernel.canonical(self._packed))

    @property
    def symmetry_count(self) -> int:
        """How many symmetries the game has, with this position's options."""
        return self._kernel.symmetry_count(self._packed)

    def transform(self, k: int) -> tuple[Self, NDArray[np.int16]]:
        """The image under symmetry `k`, and each legal action's number there; -1 for the others.

        `k` is below `symmetry_count`, and symmetry 0 changes nothing.
        """
        import numpy as np

        if whole_number("k", k, 0) >= self.symmetry_count:
            raise ValueError(f"k must be from 0 to {self.symmetry_count - 1}, not {k}")
        actions, symmetry = np.empty(self.ACTION_COUNT, np.int16), np.array([int(k)], np.int64)
        return self._of(self._kernel.transform_rows(self._packed, symmetry, actions)), actions

    def __eq__(self, other: object) -> bool:
        return self._packed == other._packed if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._packed)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({self.notation()!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable; play() returns a new one")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    def _repr_svg_(self) -> str:
        return self.svg()

    # Each game implements these for the code that works with both.

    @property
    @abstractmethod
    def _rules(self) -> object:
        """Equal for the positions of one game with the same options, and for no others."""

    @property
    @abstractmethod
    def _most_moves_left(self) -> int: ...

    @staticmethod
    @abstractmethod
    def _move_of(action: int) -> Any: ...

    @staticmethod
    @abstractmethod
    def _read_move(text: str) -> Move: ...

    @abstractmethod
    def _action_of(self, move: Any) -> int:
        """The move's action, legal or not, or -1 if it has none."""

    @abstractmethod
    def _why_illegal(self, move: Any) -> str:
        """The rule that an illegal move breaks, in an unfinished position."""

    @abstractmethod
    def _option_words(self) -> list[str]:
        """The words that follow the board in the notation."""

    @staticmethod
    @abstractmethod
    def _why_over(states: Sequence[Any], moves: Sequence[Any], mover: Side) -> list[str]:
        """Sentences on the end of a line of play, whose first move is the mover's."""

    @abstractmethod
    def _draw(self, values: Mapping[Any, Any]) -> str: ...

    @abstractmethod
    def _paint(self) -> NDArray[np.uint8]: ...

    @abstractmethod
    def _book_value(self) -> int | None:
        """The value of an unfinished position, if the book knows it."""

    def _record_reader(self) -> Callable[[Any, Any], Move]:
        """Like `move`, but called on one game's moves in order, so that it may keep state."""
        return type(self).move

    @staticmethod
    def _random_actions(batch: Any, generator: np.random.Generator) -> Any:
        """`RandomPlayer`'s action for each row of a batch. By default all are equally likely."""
        return batch.random_actions(int(generator.integers(2**63)))

    @staticmethod
    def _repaired(move: Any) -> Any:
        """The move that an agent may have meant by an illegal one. It need not be legal either."""
        return move

    # A game with a heuristic evaluation overrides these. The position must be unfinished.

    def _nodes_to_prove(self) -> float | None:
        """An estimate of the nodes that solving this position takes."""
        return None

    def _estimator(self, *, for_every_move: bool) -> Estimator | None:
        """A heuristic search that estimates every move, or only finds the best one."""
        return None

    def _leads(self, search: Search) -> list[tuple[int, bool | None, float, float]]:
        """From the last search here: each action, its answer, and its proof and disproof number."""
        return []

    # Helpers on packed positions. `_of` and `_after` do not check their arguments.

    @classmethod
    def _of(cls, packed: bytes) -> Self:
        state = object.__new__(cls)
        object.__setattr__(state, "_packed", packed)
        return state

    def _contradiction(self, finding: str) -> ContradictionError:
        return ContradictionError(
            f"the solver contradicts itself at {self.notation()!r}: {finding}. "
            "This is a fault of quartofour or of this machine; please report it"
        )

    @classmethod
    def _stored_rows(cls, data: bytes, *, is_single: bool) -> bytes:
        """Stored positions are a line that names the game and the format, and then their rows.

        A batch's format 2 adds its length to that line, so that truncation is detected.
        """
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"expected bytes, not {type(data).__name__}")
        kernel, data = cls._kernel, bytes(data)
        rows, size = data.partition(b"\n")[2], kernel.ROW_BYTES
        counted = re.match(kernel.FORMAT.replace(b"1\n", rb"2 ([0-9]{1,18})\n"), data)
        if counted and not is_single:
            if len(rows) != (whole := size * (1 + int(counted[1]))):
                raise InvalidPositionError(
                    f"the batch is cut off or damaged: {len(rows):,} bytes are stored, "
                    f"but its {int(counted[1]):,} positions take {whole:,}"
                )
        elif not data.startswith(kernel.FORMAT):
            raise InvalidPositionError(
                f"expected bytes that begin with {kernel.FORMAT!r}, not {data[:12]!r}; "
                "they may be of the other game, of a batch, or of a later release"
            )
        if not rows or len(rows) % size or (is_single and len(rows) > size):
            raise InvalidPositionError(f"{len(rows)} bytes are stored, but a position takes {size}")
        if (row := kernel.first_fault(rows, rows[:size])) is not None:
            where = f"row {row - 1}: " if row else ""  # a batch's first row only holds its options
            raise InvalidPositionError(f"{where}the stored position is damaged")
        return rows

    def _actions(self) -> list[int]:
        return self._kernel.actions(self._packed)

    def _after(self, action: int) -> Self:
        """Play an action that is known to be legal."""
        packed = self._kernel.after(self._packed, action)
        assert packed is not None
        return self._of(packed)

    def _action_to(self, target: AnyState) -> int:
        """An action that leads to the target, up to symmetry."""
        action = self._kernel.action_to(self._packed, target._packed)
        assert action >= 0
        return action

    def _distinct_children(self) -> dict[Self, int]:
        """The canonical positions after one move, each with the first action that leads there."""
        children: dict[Self, int] = {}
        for action in self._actions():
            children.setdefault(self._after(action).canonical(), action)
        return children

    def _resolve(self, move: Any) -> tuple[int, bytes]:
        """A legal move's action, and the packed position after it."""
        if isinstance(move, str):
            move = self._read_move(move)
        elif hasattr(move, "__index__") and not isinstance(move, bool):
            action = operator.index(move)
            if not 0 <= action < self.ACTION_COUNT:
                raise IllegalMoveError(f"actions run from 0 to {self.ACTION_COUNT - 1}")
            packed = self._kernel.after(self._packed, action)
            if packed is None:
                reason = self._reason(self._move_of(action))
                raise IllegalMoveError(reason, move=f"action {action}")
            return action, packed
        elif not isinstance(move, Move):
            raise TypeError(f"expected a move, its text or its action, not {type(move).__name__}")
        if not isinstance(move, self._MOVE_TYPE):
            raise IllegalMoveError(f"{move} is a move of the other game")
        action = self._action_of(move)
        packed = self._kernel.after(self._packed, action)
        if packed is None:
            raise IllegalMoveError(self._reason(move), move=move)
        return action, packed

    def _status_line(self, detail: str) -> str:
        """The caption of a diagram: the status, the game's own `detail`, and any options."""
        options = " ".join(self._option_words())
        return self.status + detail + (f" ({options})" if options else "")

    def _reason(self, move: Move) -> str:
        return "the game is over" if self.is_over else self._why_illegal(move)


AnyState = State[Move]
StateT = TypeVar("StateT", bound=AnyState)


def check_state(state: object) -> None:
    if State not in type(state).__mro__:  # isinstance() is slow on abstract classes
        hint = "; parse() makes one from text" if isinstance(state, str) else ""
        raise TypeError(f"expected a Quarto or Four position, not {type(state).__name__}{hint}")
