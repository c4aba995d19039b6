"""A loss's mean over a batch that several processes share."""

import torch
from torch import Tensor, distributed


def batch_mean(total: Tensor, count: int) -> Tensor:
    """`total` over `count`, or 0 for no terms. Every process must make the same calls, in the same order.

    Shards of a batch hold unequal numbers of terms, so each divides by the processes' mean count. The mean of their
    results, which is what training follows, is then the mean over the whole batch.
    """
    if not (distributed.is_available() and distributed.is_initialized()):
        return total / max(count, 1)
    counts = torch.tensor(count, device=total.device)
    distributed.all_reduce(counts)
    return total * distributed.get_world_size() / counts.clamp(min=1)
