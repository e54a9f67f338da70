"""What the tools that fit weights share."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import torch
    from torch import Tensor, nn
    from torch.nn import functional
except ImportError:
    sys.exit("training needs PyTorch: pip install '.[train]'")

__all__ = ["Tensor", "functional", "nn", "torch"]  # so that only this file needs the check above


class RowSums(torch.autograd.Function):
    """`embedding_bag`, with a second one as its gradient: on a CPU, several times as fast."""

    @staticmethod
    def forward(context: Any, weights: Tensor, rows: NDArray[np.uint16]) -> Tensor:
        context.rows, context.row_count = rows, len(weights)
        indices = torch.from_numpy(rows.astype(np.int32))
        return functional.embedding_bag(indices, weights.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor, None]:
        rows = context.rows.ravel()
        users = np.argsort(rows, kind="stable") // context.rows.shape[1]
        counts = np.bincount(rows, minlength=context.row_count)
        starts = torch.from_numpy(np.cumsum(counts) - counts)
        slopes = slopes.contiguous()
        return functional.embedding_bag(torch.from_numpy(users), slopes, starts, mode="sum"), None


sum_rows: Callable[[Tensor, NDArray[np.uint16]], Tensor] = RowSums.apply


def cost_errors(costs: Tensor, outputs: Tensor) -> Tensor:
    """The loss for a predicted log of a proof's work. Work has a long tail, so the loss is least
    at the mean of its square root, which lies between its median and its mean."""
    excess = (costs - outputs) / 2
    capped = excess.clamp(max=1.5)
    return capped.exp() * (1 + excess - capped) - excess - 1


def use_one_core() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def add_out_option(parser: ArgumentParser, default: Path) -> None:
    def in_a_folder(text: str) -> Path:
        if not Path(text).parent.is_dir():
            raise ArgumentTypeError(f"{Path(text).parent} is not a folder")
        return Path(text)

    parser.add_argument("--out", type=in_a_folder, default=default, help="default: the package's")


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that an interruption leaves the old one."""
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(content)
    draft.replace(path)
