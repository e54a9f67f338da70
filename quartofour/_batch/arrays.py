"""Checks and converts the array arguments of `Batch`, and allocates the arrays that kernels fill.

NumPy is imported inside functions, since it is slow to load and solving does not need it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any

from .._machine import check_room
from .._model.checks import seed_number
from .._quarto import Quarto
from .._quarto.boards import NOT_A_PIECE, labels_for, plain, read_piece
from .._quarto.kernel import kernel
from ..errors import InvalidPositionError

if TYPE_CHECKING:
    from numpy.typing import NDArray

LARGEST = 2**62  # larger numbers are clipped to this, so they fit int64 and stay out of range
ROWS_AT_ONCE = 4096  # boards are converted in chunks, to keep the temporary arrays small


def new_array(shape: tuple[int, ...], dtype: str, what: str) -> NDArray[Any]:
    """Allocate an array with a row for each position. `what` names it in a `MemoryError`."""
    import numpy as np

    check_room(prod(shape) * np.dtype(dtype).itemsize, what + " of {} positions", shape[0])
    return np.empty(shape, dtype)


def as_array(name: str, values: Any) -> NDArray[Any]:
    import numpy as np

    hidden = getattr(values, "mask", None) if isinstance(values, np.ndarray) else None
    if hidden is not None and np.any(hidden):
        raise ValueError(f"row {np.flatnonzero(hidden)[0]}: {name} is masked there")
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be one flat list or array") from None


def check_length(name: str, array: NDArray[Any], count: int) -> None:
    if array.shape != (count,):
        raise ValueError(
            f"{name} must have one entry for each position, so the shape ({count},), "
            f"not {array.shape}"
        )


def truth_values(name: str, values: Any, count: int) -> NDArray[Any]:
    array = as_array(name, values)
    if array.dtype.kind != "b" and array.size:
        raise TypeError(f"{name} must hold True or False, not {array.dtype}")
    check_length(name, array, count)
    return array.astype(bool)


def whole_numbers(name: str, values: Any, count: int | None) -> NDArray[Any]:
    """Return the values as a new int64 array, whose length must be `count` unless that is None."""
    import numpy as np

    array = as_array(name, values)
    if array.dtype.kind not in "iuO" and array.size:
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    check_length(name, array, array.size if count is None else count)
    if array.dtype.kind == "O":
        array = np.array([whole_entry(name, *entry) for entry in enumerate(array)])
    elif array.dtype.kind == "u" and array.dtype.itemsize == 8:
        array = np.minimum(array, np.uint64(LARGEST))
    return array.astype(np.int64)


def whole_entry(name: str, row: int, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"row {row}: {name} must be whole numbers, not {type(value).__name__}")
    return max(-LARGEST, min(operator.index(value), LARGEST))


def numbers_below(name: str, values: Any, count: int, end: int) -> NDArray[Any]:
    """Return a number from 0 to `end` - 1 for each position. A single number is used for all."""
    import numpy as np

    given = as_array(name, values)
    if given.ndim == 0:
        given = np.broadcast_to(given, count)
    numbers = whole_numbers(name, given, count)
    for row in np.flatnonzero((numbers < 0) | (numbers >= end))[:1]:
        raise ValueError(f"row {row}: {name} must be from 0 to {end - 1}, not {given[row]}")
    return numbers


def random_seed(seed: Any) -> int:
    """Draw a kernel's 64-bit seed from the user's seed. A NumPy Generator is advanced."""
    import numpy as np

    seed = seed if isinstance(seed, np.random.Generator) else seed_number(seed)
    # This is much quicker than `integers`. Some generators give only 32 bits at a time.
    draw = np.random.default_rng(seed).bit_generator.random_raw
    return (int(draw()) << 32 ^ int(draw())) % 2**64


def read_boards(boards: Any, hands: Any, options: dict[str, Any]) -> tuple[Quarto, bytes]:
    """Read `Batch.from_boards`'s arguments. Returns a position with the options, and the rows."""
    import numpy as np

    model = Quarto.from_board([None] * 16, **options)
    boards = cells_of("boards", boards)
    has_bits = boards.shape[1:] in ((4, 4, 4), (16, 4))
    if not has_bits and boards.shape[1:] not in ((4, 4), (16,)) and boards.shape != (0,):
        raise ValueError(
            "boards must have the shape (N, 4, 4) or (N, 16), and for bits a last axis of 4 "
            f"more, not {boards.shape}"
        )
    pieces = new_array((len(boards), 17), "int8", "the boards")
    pieces[:, 16] = kernel.NO_PIECE
    if hands is not None and (hands := cells_of("hands", hands)).shape != (len(boards), 4):
        check_length("hands", hands, len(boards))
    empty = options.get("empty", -1)
    read = partial(read_piece, labels_for(empty, options.get("pieces")), plain(empty))
    for start in range(0, len(boards), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        pieces[part, :16] = pieces_in(boards[part], has_bits, read).reshape(-1, 16)
        if hands is not None:
            pieces[part, 16] = pieces_in(hands[part], hands.ndim == 2, read)
        if np.any(pieces[part] == NOT_A_PIECE):
            pieces = pieces[: part.stop]
            break
    rows = kernel.rows_of_boards(model._packed, len(pieces), pieces)
    if (row := kernel.first_fault(rows, model._packed)) is None:
        return model, rows
    try:  # read the bad row alone, for an error that says what is wrong with it
        hand = None if hands is None else hands[row : row + 1].tolist()[0]
        Quarto.from_board(boards[row], hand, **options)
    except InvalidPositionError as error:
        raise InvalidPositionError(f"row {row}: {error}") from None
    raise AssertionError(f"row {row} is refused in a batch, but not by itself")


def cells_of(name: str, given: Any) -> NDArray[Any]:
    import numpy as np

    try:
        cells = given if isinstance(given, np.ma.MaskedArray) else np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} must be a regular array, with rows of one length") from None
    if cells.dtype.kind in "US" and not isinstance(given, np.ndarray):
        return np.array(given, object)  # otherwise NumPy turns numbers among strings into strings
    if cells.dtype.kind not in "biufUSO":
        raise TypeError(f"{name} must hold numbers or names, not {cells.dtype}")
    return cells


def pieces_in(cells: NDArray[Any], has_bits: bool, read: Callable[[Any], int]) -> NDArray[Any]:
    """Apply `read` to each cell, once for each distinct value if NumPy can sort them.

    A masked cell is empty.
    """
    import numpy as np

    if has_bits:
        bits = cells.reshape(-1, 4)
        if bits.dtype.kind == "O" or np.ma.is_masked(bits):
            return np.array(list(map(read, bits.tolist())), np.int8)
        keys = np.ascontiguousarray(bits).view(f"V{4 * bits.itemsize}").ravel()
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return np.array(list(map(read, bits[firsts].tolist())), np.int8)[places]
    values = np.asarray(cells)
    if values.dtype.kind == "O":
        pieces = np.frompyfunc(read, 1, 1)(values).astype(np.int8)
    else:
        distinct = np.unique(values)
        pieces = np.array(list(map(read, distinct)), np.int8)[np.searchsorted(distinct, values)]
    return np.where(np.ma.getmask(cells), kernel.NO_PIECE, pieces)
