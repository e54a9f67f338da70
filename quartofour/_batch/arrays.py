"""NumPy's arrays, on their way to and from the kernels' loops over rows."""

from __future__ import annotations

import operator
from math import prod
from typing import TYPE_CHECKING, Any

from .._model.checks import seed_number
from .._system.memory import check_room

if TYPE_CHECKING:
    from numpy.typing import NDArray

BEYOND_ANY = 2**62  # stands for a number that 64 bits cannot hold


def new_array(shape: tuple[int, ...], dtype: str, what: str) -> NDArray[Any]:
    """An unfilled array with a row for each position."""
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
    """A contiguous copy, as int64. With no count, any length will do."""
    import numpy as np

    array = as_array(name, values)
    if array.dtype.kind not in "iuO" and array.size:
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    check_length(name, array, array.size if count is None else count)
    if array.dtype.kind == "O":
        array = np.array([whole_entry(name, *entry) for entry in enumerate(array)])
    elif array.dtype.kind == "u" and array.dtype.itemsize == 8:
        array = np.minimum(array, np.uint64(BEYOND_ANY))
    return array.astype(np.int64)


def whole_entry(name: str, row: int, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"row {row}: {name} must be whole numbers, not {type(value).__name__}")
    return max(-BEYOND_ANY, min(operator.index(value), BEYOND_ANY))


def numbers_below(name: str, values: Any, count: int, end: int) -> NDArray[Any]:
    """A number from 0 to `end` - 1 for each position. One number alone serves them all."""
    import numpy as np

    given = as_array(name, values)
    if given.ndim == 0:
        given = np.broadcast_to(given, count)
    numbers = whole_numbers(name, given, count)
    for row in np.flatnonzero((numbers < 0) | (numbers >= end))[:1]:
        raise ValueError(f"row {row}: {name} must be from 0 to {end - 1}, not {given[row]}")
    return numbers


def random_seed(seed: Any) -> int:
    """64 bits from None, a whole number or a NumPy Generator, which moves on."""
    import numpy as np

    seed = seed if isinstance(seed, np.random.Generator) else seed_number(seed)
    # This is much quicker than `integers`. Some generators give only 32 bits at a time.
    draw = np.random.default_rng(seed).bit_generator.random_raw
    return (int(draw()) << 32 ^ int(draw())) % 2**64
