"""The bottom-up reasoner of DeductReasoner (Jie, Li and Lu, ACL 2022).

A pool lists the results so far, newest first, then the constants, then the quantities. A step joins two of its items.
Shapes: N pools, P items, M pairs of them, R relations, S steps to choose from, H the width.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from sumwise.errors import UnusableRow
from sumwise.expr import Expr, Neg, Op, walk
from sumwise.expr.tree import COMMON_PARTS
from sumwise.lab.nn.additive import split_linear
from sumwise.lab.nn.rows import at, rows_where, take
from sumwise.lab.nn.symbols import Symbols

_COMMUTATIVE = ("+", "*", *COMMON_PARTS)


class Steps:
    """Numbers the steps by pair, then relation, then whether to stop.

    The pairs i ≤ j go in order of j, so a step's number does not depend on how far its pool is padded.
    """

    def __init__(self, symbols: Symbols, limit: int) -> None:
        self.symbols, self.limit = symbols, limit
        # An operator, and whether the pair's second item is its left operand.
        self.relations = [(operator, False) for operator in symbols.operators]
        self.relations += [(operator, True) for operator in symbols.operators if operator not in _COMMUTATIVE]

    def _leaves(self, quantities: int) -> list[Expr]:
        symbols = self.symbols
        return [symbols.leaf(symbol) for symbol in range(len(symbols.operators), symbols.first_quantity + quantities)]

    def of(self, expr: Op | Neg, quantities: int) -> list[int]:
        """Its operations from the bottom up, a repeated one only once. Raises `UnusableRow`."""
        written = self.symbols.from_prefix(self.symbols.prefix(expr))  # checked, and without negations
        operations = list(dict.fromkeys(node for node in walk(written) if isinstance(node, Op)))
        if len(operations) > self.limit:
            raise UnusableRow("the equation has more operations than max_steps")
        pool, steps = self._leaves(quantities), []
        for node in operations:
            left, right = pool.index(node.left), pool.index(node.right)
            first, second = sorted((left, right))
            relation = self.relations.index((node.operator, left > right and node.operator not in _COMMUTATIVE))
            pair = second * (second + 1) // 2 + first
            steps.append(2 * (pair * len(self.relations) + relation) + (node == written))
            pool.insert(0, node)
        return steps

    def to_expr(self, steps: Sequence[int], quantities: int) -> Expr:
        pool = self._leaves(quantities)
        for step in steps:
            pair, relation = divmod(step // 2, len(self.relations))
            second = (math.isqrt(8 * pair + 1) - 1) // 2
            operands = pool[pair - second * (second + 1) // 2], pool[second]
            operator, is_reversed = self.relations[relation]
            pool.insert(0, Op(operator, *(operands[::-1] if is_reversed else operands)))
        return pool[0]


class Pools(NamedTuple):
    vectors: Tensor  # [N, P, H]
    # [N, P]: the symbols that each item takes to write out; 0 for padding.
    lengths: Tensor


def _block(width: int, dropout: float, out: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(width, width), nn.ReLU(), nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, out)
    )


class Reasoner(nn.Module):
    def __init__(self, width: int, relations: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second, self.product = split_linear((width,) * 3, relations * width)
        # Each relation's layer norm has its own gain and bias.
        self.gains, self.biases = (nn.Parameter(fill(relations, width)) for fill in (torch.ones, torch.zeros))
        self.dropout = nn.Dropout(dropout)
        self.relation_score = nn.Linear(width, 1)
        self.stop_scores, self.item_score = _block(width, dropout, 2), _block(width, dropout, 1)
        self.rationalizer = nn.GRUCell(width, width)

    def forward(self, items: Tensor, firsts: Tensor, seconds: Tensor) -> tuple[Tensor, Tensor]:
        """[items, H], and the pairs' items [M] twice -> results [M, R, H], and scores [M, R, 2] to go on or stop."""
        mapped = take(self.first(items), firsts) + take(self.second(items), seconds)
        mapped = (mapped + self.product(take(items, firsts) * take(items, seconds))).unflatten(1, self.gains.shape)
        results = self.dropout(nn.functional.layer_norm(mapped.relu(), items.shape[1:]) * self.gains + self.biases)
        alone = self.item_score(items)
        operands = (take(alone, firsts) + take(alone, seconds))[:, None]
        return results, self.relation_score(results) + self.stop_scores(results) + operands

    def refresh(self, vectors: Tensor, results: Tensor) -> Tensor:
        """[N, P, H], [N, H] -> [N, P, H]: each item in the light of its pool's latest result."""
        states = results[:, None].expand_as(vectors)
        return self.rationalizer(vectors.flatten(0, 1), states.flatten(0, 1)).view_as(vectors)


class Deduction:
    """A `Decoding`, which training also runs, on the gold steps."""

    def __init__(self, reasoner: Reasoner, steps: Steps, pools: Pools) -> None:
        self._reasoner, self._steps, self._pools = reasoner, steps, pools
        self._room = steps.limit

    def predict(self) -> Tensor:
        vectors, lengths = self._pools
        size = lengths.shape[1]
        seconds, firsts = torch.tril_indices(size, size, device=lengths.device)
        # Results can be used again and again, so only this limit keeps an expression from doubling at each step.
        self._lengths = lengths[:, firsts] + lengths[:, seconds] + 1  # [N, M]
        is_open = (lengths[:, seconds] > 0) & (self._lengths <= self._steps.symbols.max_length)
        # Only the open pairs are scored. These are their rows in `_results`.
        self._places = is_open.flatten().cumsum(0).view_as(is_open) - 1
        pools, pairs = is_open.nonzero(as_tuple=True)
        self._results, scores = self._reasoner(
            vectors.flatten(0, 1), pools * size + firsts[pairs], pools * size + seconds[pairs]
        )
        every = scores.new_full((*is_open.shape, *scores.shape[1:]), -math.inf).index_put((pools, pairs), scores)
        if self._room == 1:
            every[..., 0] = -math.inf
        return every.flatten(1).log_softmax(1)

    def advance(self, rows: Tensor, symbols: Tensor) -> Tensor:
        stops = symbols % 2 == 1
        if len(going_on := rows_where(~stops)):
            rows, choices, relations = rows[going_on], symbols[going_on] // 2, self._results.shape[1]
            pairs = choices // relations
            results = at(take(self._results, self._places[rows, pairs]), choices[:, None] % relations)  # [N, 1, H]
            vectors, lengths = take(self._pools, rows)
            self._pools = Pools(
                torch.cat([results, self._reasoner.refresh(vectors, results.squeeze(1))], dim=1),
                torch.cat([self._lengths[rows, pairs, None], lengths], dim=1),
            )
            self._room -= 1
        return stops
