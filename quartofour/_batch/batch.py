"""`Batch`: many packed positions in one buffer. Python checks the arguments, and kernels loop."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NoReturn, SupportsIndex, TypeVar, overload

from .._counting import SLOT_BYTES, level_at_depth
from .._machine import check_room
from .._model.checks import Seed, whole_number
from .._model.replay import MOST_FAILED_GAMES
from .._model.state import AnyState, StateT, check_state
from .._quarto import Quarto
from ..errors import IllegalMoveError
from .arrays import (
    as_array,
    new_array,
    numbers_below,
    random_seed,
    read_boards,
    truth_values,
    whole_numbers,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .._kernels.units import Unit

MOST_BYTES_KEPT = 2**21  # a batch caches its legal actions only if they fit in this

RowT = TypeVar("RowT", bound=AnyState, covariant=True)


class Batch(Sequence[RowT], Generic[RowT]):
    """An immutable sequence of `states`, all of one game and with the same options.

    Its methods do for every position what a state's do for one, and an error names the first bad
    row. A number as an index gives a state; a slice, a mask or several numbers give a batch, and so
    does `first + second`. A result too large for the free memory raises `MemoryError` at once.

    Raises:
        ValueError: If the options differ, or there is no state. `repeat` makes an empty batch.

    Example:
        >>> games = Batch.repeat(Quarto(), 3)
        >>> games.play(games.random_actions(seed=1)).player
        array([1, 1, 1], dtype=int8)
    """

    __slots__ = ("_legal", "_model", "_outcomes", "_rows")
    _model: RowT  # any position with the batch's game and options; even an empty batch has one
    _rows: bytes
    _legal: bytes | None  # this and the next are caches, filled at first use
    _outcomes: NDArray[np.int8] | None  # three rows: `player`, `is_over` and `winner`

    def __new__(cls, states: Iterable[RowT]) -> Batch[RowT]:
        if isinstance(states, Batch):
            return states
        if isinstance(states, str) or not isinstance(states, Iterable):
            raise TypeError(f"expected several positions, not one {type(states).__name__}")
        model, rows = None, bytearray()
        for row, state in enumerate(states):
            try:
                check_state(state)
            except TypeError as error:
                raise TypeError(f"row {row}: {error}") from None
            if model is None:
                model = state
            elif state._rules != model._rules:
                raise ValueError(f"row {row}: {mismatch(state, model)}")
            rows += state._packed
        if model is None:
            raise ValueError("no position names the game; Batch.repeat(state, 0) is an empty batch")
        return batch_of(model, bytes(rows))

    @staticmethod
    def repeat(state: StateT, count: int) -> Batch[StateT]:
        """A batch that holds `state` `count` times, which may be 0."""
        count = checked_count(state, count)
        return batch_of(state, state._packed * count)

    @staticmethod
    def random(
        start: StateT,
        plies: int,
        count: int,
        *,
        seed: Seed = None,
        quiet: bool = False,
    ) -> Batch[StateT]:
        """`count` unfinished positions, each after `plies` random moves from `start`.

        `seed` is as in `random_actions`. With `quiet`, the player to move has no win in one.

        Raises:
            ValueError: If no random game, or hardly any, gives such a position.
        """
        count, plies = checked_count(start, count), whole_number("plies", plies, 0)
        if count and (start.is_over or plies >= start._most_moves_left):
            raise ValueError(f"every game from this position is over after {plies} plies")
        rows = start._kernel.random_rows(
            start._packed, plies if count else 0, count, random_seed(seed), quiet, MOST_FAILED_GAMES
        )
        if rows is None:
            raise ValueError(
                f"fewer than one in {MOST_FAILED_GAMES:,} random games is "
                f"{'quiet' if quiet else 'unfinished'} after {plies} plies"
            )
        return batch_of(start, rows)

    @staticmethod
    def from_boards(boards: Any, hands: Any = None, **options: Any) -> Batch[Quarto]:
        """Quarto's positions from N `boards`, of the shape (N, 4, 4) or (N, 16), and N `hands`.

        The numbers or names, the `options` and the errors are those of `Quarto.from_board`. With
        one more axis, a cell or a hand is four bits.
        """
        return batch_of(*read_boards(boards, hands, options))

    @classmethod
    def from_bytes(cls, data: bytes, game: type[StateT]) -> Batch[StateT]:
        """The batch whose `to_bytes` gave `data`. `game` is the class `Quarto` or `Four`.

        Raises:
            InvalidPositionError: If the bytes are cut off, damaged or of another game.
        """
        if not isinstance(game, type) or not hasattr(game, "_kernel"):
            raise TypeError(f"game must be Quarto or Four, not {game!r}")
        stored, size = game._stored_rows(data, is_single=False), game._kernel.ROW_BYTES
        return batch_of(game._of(stored[:size]), stored[size:])

    def to_bytes(self) -> bytes:
        """The batch in a compact form that later releases will read. Pickles hold this."""
        name = self._model._kernel.FORMAT.split()[0]
        return b"%b 2 %d\n" % (name, len(self)) + self._model._packed + self._rows

    @property
    def player(self) -> NDArray[np.int8]:
        """Who is to move in each position."""
        return self._outcome_row(0).copy()

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """Whether each game has ended."""
        return self._outcome_row(1).astype(bool)

    @property
    def winner(self) -> NDArray[np.int8]:
        """0 or 1 after a win, and otherwise -1."""
        return self._outcome_row(2).copy()

    @property
    def symmetry_count(self) -> int:
        """How many symmetries the game has, with this batch's options."""
        return self._model.symmetry_count

    def notations(self) -> list[str]:
        """Each position's notation, which `parse` reads back."""
        return [state.notation() for state in self]

    def to_array(self, *, player: ArrayLike | None = None) -> NDArray[np.int8]:
        """Each position's planes, as seen by its mover or by `player`, which may be an array."""
        viewers = None
        if player is not None:
            viewers = numbers_below("player", player, len(self), 2).astype("int8")
        planes = new_array((len(self), *self._kernel.ARRAY_SHAPE), "int8", "the arrays")
        self._kernel.write_arrays(self._rows, viewers, planes)
        return planes

    def action_mask(self) -> NDArray[np.bool_]:
        """A row of `ACTION_COUNT` truth values for each position, True at its legal actions."""
        masks = new_array((len(self), self._model.ACTION_COUNT), "bool", "the masks")
        self._kernel.write_masks(self._rows, self._legal_sets(), masks)
        return masks

    def random_actions(self, seed: Seed = None) -> NDArray[np.int64]:
        """One of each position's legal actions, all equally likely; -1 where the game is over.

        `seed` is a number or a NumPy `Generator`. In a loop pass a generator, since one number
        gives the same draws each time.
        """
        actions = new_array((len(self),), "int64", "the actions")
        self._kernel.write_random_actions(
            self._rows, self._legal_sets(), random_seed(seed), actions
        )
        return actions

    def play(self, actions: ArrayLike) -> Batch[RowT]:
        """The positions after their `actions`, which may have any integer dtype and any stride.

        A finished game takes -1, and stays as it is.

        Raises:
            IllegalMoveError: If a position does not allow its action.
        """
        given = as_array("actions", actions)
        numbers = whole_numbers("actions", given, len(self))
        checked_count(self._model, len(self))
        played = self._kernel.play_rows(self._rows, self._legal_sets(), numbers)
        if isinstance(played, bytes):
            return batch_of(self._model, played)
        try:  # the kernel returned the first bad row, so play it alone to get the reason
            if numbers[played] == -1:
                raise IllegalMoveError("-1 is only for a finished game")
            self[played].play(given[played])
        except IllegalMoveError as error:
            raise IllegalMoveError(f"row {played}: {error}") from None
        raise AssertionError(f"row {played} is refused in a batch, but not by itself")

    def children(self) -> tuple[Batch[RowT], NDArray[np.int64], NDArray[np.int64]]:
        """The position after each legal action, with the row that it came from and that action.

        They are in order of row and then action. A finished game has no children.

        Example:
            >>> children, rows, actions = Batch([Quarto(), Quarto().play(":0")]).children()
            >>> len(children), rows[14:18], actions[14:18]
            (256, array([0, 0, 1, 1]), array([302, 303,   1,   2]))
        """
        import numpy as np

        masks = self.action_mask()
        count = int(np.count_nonzero(masks))
        check_room(count * 2 * (len(self._model._packed) + 24), "{} children", count)
        rows, actions = np.divmod(np.flatnonzero(masks), self._model.ACTION_COUNT, dtype=np.int64)
        return self[rows].play(actions), rows, actions

    def replace(self, mask: ArrayLike, state: AnyState | Batch[RowT]) -> Batch[RowT]:
        """The batch with `state` wherever `mask` is True, as when finished games restart.

        In place of one state it takes a batch of the same length, and uses the same row of that.
        """
        chosen = truth_values("mask", mask, len(self))
        checked_count(self._model, 2 * len(self))
        if not isinstance(state, Batch):
            check_state(state)
            self._check_options(state)
            rows = self._kernel.replace_rows(self._rows, chosen, state._packed)
            return batch_of(self._model, rows)
        self._check_options(state._model)
        if len(state) != len(self):
            raise ValueError(
                f"the other batch must have as many rows as this one, {len(self):,}, "
                f"not {len(state):,}"
            )
        records = self._records().copy()
        records[chosen] = state._records()[chosen]
        return batch_of(self._model, records.tobytes())

    def canonical(self) -> Batch[RowT]:
        """The batch with each position in its canonical form, as by `State.canonical`."""
        checked_count(self._model, len(self))
        return batch_of(self._model, self._kernel.canonical_rows(self._rows))

    @overload
    def unique(self, *, return_inverse: Literal[False] = False) -> Batch[RowT]: ...
    @overload
    def unique(self, *, return_inverse: Literal[True]) -> tuple[Batch[RowT], NDArray[np.int64]]: ...
    def unique(self, *, return_inverse: bool = False) -> Any:
        """The batch without the positions that equal an earlier one up to symmetry.

        With `return_inverse`, also an array that gives each position's row in that result.
        """
        size = 3 * len(self._rows) + (SLOT_BYTES + 8 * bool(return_inverse)) * len(self)
        check_room(size, "comparing {} rows", len(self))
        inverse = new_array((len(self),), "int64", "the classes") if return_inverse else None
        firsts = batch_of(self._model, self._kernel.unique_rows(self._rows, inverse))
        return (firsts, inverse) if return_inverse else firsts

    def transform(self, ks: ArrayLike) -> tuple[Batch[RowT], NDArray[np.int16]]:
        """The images under the symmetries `ks`, and each legal action's number in its image.

        `ks` is one number, or one for each position. See `State.transform`.
        """
        symmetries = numbers_below("ks", ks, len(self), self.symmetry_count)
        actions = new_array((len(self), self._model.ACTION_COUNT), "int16", "the actions")
        images = self._kernel.transform_rows(self._rows, symmetries, actions)
        return batch_of(self._model, images), actions

    def __len__(self) -> int:
        return len(self._rows) // len(self._model._packed)

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> RowT: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> Batch[RowT]: ...
    def __getitem__(self, key: Any) -> RowT | Batch[RowT]:
        """A state for a number. A batch for a slice, a mask, or several numbers."""
        size = len(self._model._packed)
        if isinstance(key, slice):
            return batch_of(self._model, self._records()[key].tobytes())
        if isinstance(key, bool | tuple):
            raise TypeError(f"a batch has one axis, and a {type(key).__name__} is no index of it")
        if not isinstance(key, SupportsIndex) or getattr(key, "shape", None):
            return batch_of(self._model, self._records()[self._selection(key)].tobytes())
        if not -len(self) <= (row := operator.index(key)) < len(self):
            raise IndexError(f"there is no row {row} in a batch of {len(self):,}")
        start = row % len(self) * size
        return self._model._of(self._rows[start : start + size])

    def __iter__(self) -> Iterator[RowT]:
        rows, size = self._rows, len(self._model._packed)
        return (self._model._of(rows[start : start + size]) for start in range(0, len(rows), size))

    def __add__(self, other: Batch[RowT]) -> Batch[RowT]:
        if not isinstance(other, Batch):
            return NotImplemented
        self._check_options(other._model)
        checked_count(self._model, len(self) + len(other))
        return batch_of(self._model, self._rows + other._rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Batch):
            return NotImplemented
        return self._rows == other._rows and other._model._rules == self._model._rules

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        first = f", from {self[0].notation()!r}" if self else ""
        count = f"{len(self):,} {type(self._model).__name__} position{'s' * (len(self) != 1)}"
        return f"<Batch of {count}{first}>"

    def __deepcopy__(self, memo: object) -> Batch[RowT]:
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Batch is immutable; play() and replace() return a new one")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Batch is immutable")

    @property
    def _kernel(self) -> Unit:
        return self._model._kernel

    def _records(self) -> NDArray[Any]:
        """View the rows as a read-only array with one item each, so that NumPy can index them."""
        import numpy as np

        return np.frombuffer(self._rows, f"V{len(self._model._packed)}")

    def _selection(self, key: Any) -> NDArray[Any]:
        given = as_array("the index", key)
        if given.dtype.kind == "b":
            if given.shape != (len(self),):
                raise IndexError(f"a mask needs the shape ({len(self)},), not {given.shape}")
            return given
        if given.ndim != 1:
            raise TypeError("an index must be a whole number, a slice, a mask or a flat list")
        rows = whole_numbers("indices", given, None)
        for place in ((rows < -len(self)) | (rows >= len(self))).nonzero()[0][:1]:
            raise IndexError(f"there is no row {given[place]} in a batch of {len(self):,}")
        checked_count(self._model, 2 * len(rows))
        return rows

    def _legal_sets(self) -> bytes | None:
        if self._legal is None and len(self) * self._kernel.LEGAL_BYTES <= MOST_BYTES_KEPT:
            object.__setattr__(self, "_legal", self._kernel.legal_sets(self._rows))
        return self._legal

    def _outcome_row(self, index: int) -> NDArray[np.int8]:
        if (outcomes := self._outcomes) is None:
            outcomes = new_array((3, len(self)), "int8", "the results")
            self._kernel.write_standings(self._rows, outcomes)
            object.__setattr__(self, "_outcomes", outcomes)
        return outcomes[index, :]

    def _check_options(self, state: AnyState) -> None:
        if state._rules != self._model._rules:
            raise ValueError(mismatch(state, self._model))


def positions(state: StateT, depth: int) -> Batch[StateT]:
    """The unfinished positions exactly `depth` moves after `state`, up to symmetry, each canonical.

    Raises:
        MemoryError: If the free memory cannot hold them.
    """
    return batch_of(state, level_at_depth(state, depth).rows())


def batch_of(model: StateT, rows: bytes) -> Batch[StateT]:
    """Make a batch from rows that are known to be valid."""
    batch: Batch[StateT] = object.__new__(Batch)
    object.__setattr__(batch, "_model", model)
    object.__setattr__(batch, "_rows", rows)
    object.__setattr__(batch, "_legal", None)
    object.__setattr__(batch, "_outcomes", None)
    return batch


def checked_count(state: AnyState, count: int) -> int:
    """Check the arguments, and that `count` positions of this game fit in the free memory."""
    check_state(state)
    count = whole_number("count", count, 0)
    check_room(count * len(state._packed), "a batch of {} positions", count)
    return count


def mismatch(state: AnyState, model: AnyState) -> str:
    return f"a batch has one game and one set of options, but {state!r} is not like {model!r}"
