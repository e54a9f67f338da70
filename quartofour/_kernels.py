"""Chooses the build of the kernels, and gives it the weights that order moves."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ._cpu import runs_avx2

DATA = Path(__file__).with_name("data")

if TYPE_CHECKING or os.environ.get("QUARTOFOUR_PORTABLE", "") not in ("", "0") or not runs_avx2():
    from . import _portable as kernels

    CPU_PATH = "portable"
else:
    try:
        from . import _avx2 as kernels

        CPU_PATH = "avx2"
    except ImportError:  # a wheel for several processors has the portable build alone
        from . import _portable as kernels

        CPU_PATH = "portable"

kernels.set_quarto_weights((DATA / "quarto-weights.bin").read_bytes())
kernels.set_four_weights((DATA / "four-weights.bin").read_bytes())

__all__ = ["CPU_PATH", "DATA", "kernels"]
