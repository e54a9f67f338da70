"""Gradient descent with Adam's step sizes, for the fitter of Quarto's weights."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Adam:
    def __init__(self, weights: Floats) -> None:
        self._weights = weights
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def step(self, gradient: Floats, rate: float) -> None:
        """Change the weights in place."""
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - 0.99**self._steps)) + 1e-5
        self._weights -= rate / (1 - 0.9**self._steps) * self._mean / spread


def softmax_by_group(scores: Floats, sizes: NDArray[np.int64]) -> Floats:
    """The softmax of each run of scores."""
    starts = np.cumsum(sizes) - sizes
    raised = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    chances: Floats = raised / sum_by_group(raised, sizes)
    return chances


def sum_by_group(values: Floats, sizes: NDArray[np.int64]) -> Floats:
    """Each value is replaced by the sum of its run."""
    return np.repeat(np.add.reduceat(values, np.cumsum(sizes) - sizes), sizes)
