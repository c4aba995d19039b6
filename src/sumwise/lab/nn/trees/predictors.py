"""From a goal and its context to the chance of each symbol.

A predictor takes the goals beside their contexts [N, 2H], the symbols' vectors [N, S, H] and which quantities exist
[N, Q]. It gives log-probabilities [N, S].
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, logsigmoid, pad

from sumwise.lab.nn.additive import AdditiveScore, hide


class JointSoftmax(nn.Module):
    """Operators are classes, leaves are scored by their vectors, and one softmax covers both."""

    def __init__(self, width: int, operators: int, dropout: float) -> None:
        super().__init__()
        self.operators = nn.Linear(2 * width, operators)
        self.leaves = AdditiveScore(2 * width, width, torch.tanh)
        self.dropout = nn.Dropout(dropout)

    def forward(self, queries: Tensor, symbols: Tensor, is_quantity: Tensor) -> Tensor:
        queries, leaves = self.dropout(queries), self.dropout(symbols[:, self.operators.out_features :])
        scores = torch.cat([self.operators(queries), self.leaves(queries, self.leaves.key(leaves))], dim=1)
        return hide(scores, pad(is_quantity, (symbols.shape[1] - is_quantity.shape[1], 0), value=True)).log_softmax(-1)


class PointerGenerator(nn.Module):
    """A gate shares the chance between generating an operator or a constant, and pointing at a quantity."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.generator, self.pointer = (AdditiveScore(2 * width, width, leaky_relu) for _ in range(2))
        self.gate = nn.Linear(2 * width, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, queries: Tensor, symbols: Tensor, is_quantity: Tensor) -> Tensor:
        gate, queries = self.gate(queries), self.dropout(queries)
        own, quantities = self.dropout(symbols).tensor_split([-is_quantity.shape[1]], dim=1)
        generated = self.generator(queries, self.generator.key(own)).log_softmax(-1)
        pointed = hide(self.pointer(queries, self.pointer.key(quantities)), is_quantity).log_softmax(-1)
        return torch.cat([logsigmoid(gate) + generated, logsigmoid(-gate) + pointed], dim=1)
