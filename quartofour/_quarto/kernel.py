"""Quarto's compiled unit, with the weights that order its moves."""

from typing import TYPE_CHECKING

from .._kernels import DATA, load

if TYPE_CHECKING:
    from .._kernels import quarto as kernel
else:
    kernel = load("quarto")

WEIGHTS = DATA / "quarto-weights.bin"
kernel.set_weights(WEIGHTS.read_bytes())

__all__ = ["WEIGHTS", "kernel"]
