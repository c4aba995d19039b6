"""The word-clause-problem encoder of HMS (Lin et al., AAAI 2021)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from sumwise.lab.nn.additive import AdditiveScore, hide
from sumwise.lab.nn.blocks import gather
from sumwise.lab.nn.rows import at, rows_where, take
from sumwise.lab.nn.words.batch import Encoded, WordBatch
from sumwise.lab.nn.words.recurrent import RecurrentEncoder, StateSettings

# Later clauses share the last position's vector.
_POSITIONS = 16


class Fusion(nn.Module):
    """Joins a query with the items that it attends to."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = AdditiveScore(width, width, leaky_relu)
        self.out = nn.Linear(2 * width, width)

    def of_groups(self, queries: Tensor, items: Tensor, groups: Tensor) -> Tensor:
        """[N, H], [M, H], and each item's query [M] -> [N, H]"""
        scores = self.attention.of_sum(take(self.attention.query(queries), groups) + self.attention.key(items))
        per_query = scores.new_zeros(len(queries))
        highest = per_query.scatter_reduce(0, groups, scores.detach(), "amax", include_self=False)
        odds = (scores - highest[groups]).exp()
        weights = odds / take(per_query.index_add(0, groups, odds), groups)
        return self._join(torch.zeros_like(queries).index_add(0, groups, weights[:, None] * items), queries)

    def of_each_other(self, items: Tensor, mask: Tensor) -> Tensor:
        """[B, K, H], [B, K] -> [B, K, H]"""
        scores = self.attention(items, self.attention.key(items)[:, None])  # [B, K, K]
        return self._join(hide(scores, mask[:, None, :]).softmax(-1) @ items, items)

    def _join(self, attended: Tensor, queries: Tensor) -> Tensor:
        return leaky_relu(self.out(torch.cat([attended, queries], dim=-1)))


class HierarchicalEncoder(nn.Module):
    def __init__(self, input_width: int, settings: StateSettings) -> None:
        super().__init__()
        self.words = RecurrentEncoder(input_width, settings, by_clause=True)
        self.dependents, self.clauses = Fusion(settings.width), Fusion(settings.width)
        self.positions = nn.Parameter(torch.empty(_POSITIONS, settings.width).uniform_(-1, 1))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, vectors: Tensor, batch: WordBatch) -> Encoded:
        """`vectors` is [B, L, input width]. The problem's vector is its last clause's."""
        words = self.words(vectors, batch).words
        membership = batch.membership()
        is_root = batch.heads == torch.arange(words.shape[1], device=words.device)
        roots = (membership & is_root[:, None, :]).byte().argmax(2)  # [B, K]
        numbers = torch.arange(roots.shape[1], device=words.device).clamp(max=_POSITIONS - 1)
        placed = at(self._up_the_trees(words, batch, is_root), roots) + gather(self.positions, numbers)
        clauses = self.clauses.of_each_other(self.dropout(placed), membership.any(2))
        return Encoded(batch, words, at(clauses, batch.clauses.amax(1, keepdim=True)).squeeze(1), clauses)

    def _up_the_trees(self, words: Tensor, batch: WordBatch, is_root: Tensor) -> Tensor:
        """[B, L, H]: each word fused with all that depends on it, one height of every tree at a time."""
        states = words.flatten(0, 1)
        heads = (batch.heads + torch.arange(len(words), device=words.device)[:, None] * words.shape[1]).flatten()
        head_heights = batch.heights.flatten()[heads].masked_fill(is_root.flatten(), 0)
        for height in range(1, int(head_heights.max()) + 1):
            dependents = rows_where(head_heights == height)
            parents, groups = heads[dependents].unique(return_inverse=True)
            fused = self.dependents.of_groups(take(states, parents), take(states, dependents), groups)
            states = states.index_copy(0, parents, fused)
        return states.view_as(words)
