"""Picking rows out of batches."""

from typing import Any, TypeVar

import torch
from torch import Tensor

from sumwise.lab.nn.blocks import gather

Record = TypeVar("Record")


def take(record: Record, rows: Tensor) -> Record:
    """The same rows of a tensor, or of each tensor in nested named tuples."""
    inside: Any = record
    if isinstance(record, Tensor):
        inside = record.index_select(0, rows)
    elif isinstance(record, tuple):
        inside = inside._make(take(field, rows) for field in record)
    return inside


def at(states: Tensor, positions: Tensor) -> Tensor:
    """[B, L, H], [B, n] -> [B, n, H]"""
    firsts = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return gather(states.flatten(0, 1), firsts + positions)


def rows_where(flags: Tensor) -> Tensor:
    return flags.nonzero()[:, 0]
