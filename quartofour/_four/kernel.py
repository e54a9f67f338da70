"""FOUR's compiled unit, with the weights of its two networks."""

from typing import TYPE_CHECKING

from .._kernels import DATA, load

if TYPE_CHECKING:
    from .._kernels import four as kernel
else:
    kernel = load("four")

WEIGHTS = DATA / "four-weights.bin"
EVALUATION = DATA / "four-evaluation.bin"
kernel.set_weights(WEIGHTS.read_bytes())
kernel.set_evaluation(EVALUATION.read_bytes())

__all__ = ["EVALUATION", "WEIGHTS", "kernel"]
