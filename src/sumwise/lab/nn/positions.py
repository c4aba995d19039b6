"""Fixed vectors for the positions in a sequence."""

import torch
from torch import Tensor


def sinusoids(length: int, width: int) -> Tensor:
    """[length, width]: sines and cosines in turn, ever slower (Vaswani et al., 2017)."""
    columns = torch.arange(width)
    angles = torch.arange(length)[:, None] / 10_000 ** (columns // 2 * 2 / width)
    return torch.where(columns % 2 == 0, angles.sin(), angles.cos())
