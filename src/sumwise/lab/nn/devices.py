"""Choosing the network's device, and moving the search's arrays to it."""

import os
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from sumwise.errors import SumwiseError

_VARIABLE = "SUMWISE_DEVICE"


def chosen_device() -> torch.device:
    """The one that the environment names; else the machine's accelerator, unless that is MPS, which is untested."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    present = ["cpu", *([accelerator.type] if accelerator else [])]
    wanted = os.environ.get(_VARIABLE, "").strip().lower()
    if wanted and wanted not in present:
        raise SumwiseError(f"{_VARIABLE} is {wanted!r}, and torch finds only {' and '.join(present)} on this machine.")
    return torch.device(wanted or ("cpu" if "mps" in present else present[-1]))


def cpu_model() -> str | None:
    return torch.cpu.get_capabilities().get("cpu_name") or None


def send(array: NDArray[Any], device: torch.device) -> Tensor:
    """A plain copy would wait for a GPU's queue to drain. Only CUDA lets the source be freed without waiting."""
    return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")
