"""Moving the search's arrays to the network."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor


def send(array: NDArray[Any], device: torch.device) -> Tensor:
    """A plain copy would wait for a GPU's queue to drain. Only CUDA lets the source be freed without waiting."""
    return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")
