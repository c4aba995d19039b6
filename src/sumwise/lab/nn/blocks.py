"""Attention problem by problem. One mask for a whole batch would grow with the square of its size."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sumwise.expansion.scorer import Flags, Integers, MemoryMask
from sumwise.lab.nn.devices import send

# Set in every thought's quantities, so that it hides the rows that pad a memory.
_PADDING_BIT = 1 << 62


class Blocks(NamedTuple):
    """N thoughts and their memory as B problems, each padded to n thoughts and m rows of memory."""

    thoughts: Tensor  # [B, n]
    memory: Tensor  # [B, m]
    visible: Tensor  # [B, 1, n, m]
    # [N]: each thought's place among the B * n.
    places: Tensor

    @classmethod
    def of(cls, memory_mask: MemoryMask, device: torch.device) -> "Blocks":
        problems = np.unique(memory_mask.owners)
        thoughts, is_thought = _by_problem(memory_mask.owners, problems)
        memory, is_memory = _by_problem(memory_mask.memory_owners, problems)
        places = np.empty_like(memory_mask.owners)
        places[thoughts[is_thought]] = np.flatnonzero(is_thought)
        used = send(memory_mask.used[thoughts] | _PADDING_BIT, device)
        hiding = send(np.where(is_memory, memory_mask.memory_quantities[memory], _PADDING_BIT), device)
        visible = used[:, None, :, None] & hiding[:, None, None, :] == 0
        return cls(send(thoughts, device), send(memory, device), visible, send(places, device))


def _by_problem(owners: Integers, problems: Integers) -> tuple[Integers, Flags]:
    """[rows], [B] -> [B, most] twice: each problem's rows, padded with whichever follow, and which are its own."""
    order = np.argsort(owners, kind="stable")
    begin, end = (np.searchsorted(owners[order], problems, side) for side in ("left", "right"))
    positions = begin[:, None] + np.arange((end - begin).max())
    return order[positions % len(order)], positions < end[:, None]


def gather(rows: Tensor, positions: Tensor) -> Tensor:
    """[rows, H], [...] -> [..., H]. Unlike plain indexing, this has a deterministic backward pass on the CPU."""
    return rows.index_select(0, positions.flatten()).view(*positions.shape, rows.shape[1])
