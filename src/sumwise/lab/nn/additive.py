"""Layers over a concatenation that never build it, so that each part is mapped once however often it is used."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

Activation = Callable[[Tensor], Tensor]


def split_linear(widths: tuple[int, ...], out: int) -> list[nn.Linear]:
    """W[x; y; ...] as one layer for each part, whose outputs are to be added. The first holds the bias."""
    parts = [nn.Linear(width, out, bias=not position) for position, width in enumerate(widths)]
    for part in parts:
        nn.init.normal_(part.weight, std=sum(widths) ** -0.5)
    return parts


class AdditiveScore(nn.Module):
    """v · activation(W[query; item]). Map the items with `key` first."""

    def __init__(self, query_width: int, width: int, activation: Activation) -> None:
        super().__init__()
        self.query, self.key = split_linear((query_width, width), width)
        self.score = nn.Linear(width, 1, bias=False)
        # torch's smaller default leaves the activation nearly linear, and then the query cannot change the ranking.
        nn.init.normal_(self.score.weight, std=width**-0.5)
        self._activation = activation

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        """[..., query width], [..., n, H] -> [..., n]"""
        return self.of_sum(self.query(queries).unsqueeze(-2) + keys)

    def of_sum(self, mapped: Tensor) -> Tensor:
        return self.score(self._activation(mapped)).squeeze(-1)


def hide(scores: Tensor, visible: Tensor) -> Tensor:
    """For a softmax. The filler is finite, so that a row with nothing visible gives no NaN."""
    return scores.where(visible, torch.finfo(scores.dtype).min / 2)


def weighted_sum(weights: Tensor, items: Tensor) -> Tensor:
    """[N, n], [N, n, H] -> [N, H]"""
    return (weights[:, None, :] @ items).squeeze(1)
