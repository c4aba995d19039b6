"""Splitting a goal in two, and summing up a finished subtree."""

import torch
from torch import Tensor, nn


class Gated(nn.Module):
    """tanh(W x) ⊙ σ(W' x), over its inputs side by side."""

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.both = nn.Linear(inputs * width, 2 * width)
        # The gate halves the signal, so with torch's default a goal would start out knowing little of its parent.
        nn.init.normal_(self.both.weight, std=(3 / (inputs * width)) ** 0.5)
        self.dropout = nn.Dropout(dropout)

    def forward(self, *inputs: Tensor, drop: bool = True) -> Tensor:
        joined = torch.cat(inputs, dim=-1)
        value, gate = self.both(self.dropout(joined) if drop else joined).chunk(2, dim=-1)
        return value.tanh() * gate.sigmoid()


class Goals(nn.Module):
    """A parent [N, 3H] is an operator node's goal, context and symbol vector. All else is [N, H]."""

    def __init__(self, width: int, dropout: float, *, gated_root: bool) -> None:
        """With `gated_root`, the problem's vector is made into a goal as a left child's seed is."""
        super().__init__()
        self.left_seed, self.left_goal = Gated(3, width, dropout), Gated(1, width, dropout)
        self.right_seed, self.right_goal = Gated(3, width, dropout), Gated(2, width, dropout)
        self.merge = Gated(3, width, dropout)
        self._gated_root = gated_root

    def root(self, problems: Tensor) -> Tensor:
        return self.left_goal(problems) if self._gated_root else problems

    def left(self, parents: Tensor) -> Tensor:
        return self.left_goal(self.left_seed(parents))

    def right(self, parents: Tensor, siblings: Tensor, *, drop: bool = True) -> Tensor:
        return self.right_goal(self.right_seed(parents, drop=drop), siblings, drop=drop)
