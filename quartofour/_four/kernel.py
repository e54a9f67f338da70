"""FOUR's compiled unit, with the weights that order its moves."""

from typing import TYPE_CHECKING

from .._kernels import DATA, load

if TYPE_CHECKING:
    from .._kernels import four as kernel
else:
    kernel = load("four")

WEIGHTS = DATA / "four-weights.bin"
kernel.set_weights(WEIGHTS.read_bytes())

__all__ = ["WEIGHTS", "kernel"]
