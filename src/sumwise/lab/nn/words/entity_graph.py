"""The knowledge-aware encoder of KA-S2T (Wu et al., EMNLP 2020). A problem's nodes are its L words and C categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, pad

from sumwise.lab.nn.additive import hide
from sumwise.lab.nn.devices import send
from sumwise.lab.nn.positions import sinusoids
from sumwise.lab.nn.words.batch import Encoded, WordBatch, first_positions, padded
from sumwise.lab.words.categories import Categories
from sumwise.lab.words.tokens import WordedProblem

_GRAPH_HEADS = 8
TRANSFORMER_HEADS = 16


class EntityGraph(NamedTuple):
    # [B, C, L]: whether each word is in each category. A category that pads has no word.
    members: Tensor
    # [B, L, L]: joins each word to itself, and one that has a category to its repeats.
    repeats: Tensor

    @classmethod
    def of(cls, problems: Sequence[WordedProblem], batch: WordBatch, categories: Categories) -> "EntityGraph":
        device, length = batch.ids.device, batch.ids.shape[1]
        shared = [categories.shared_in(problem.words) for problem in problems]
        members = np.zeros((len(problems), max(map(len, shared)), length), np.int64)
        for row, groups in enumerate(shared):
            for number, positions in enumerate(groups):
                members[row, number, positions] = 1
        is_listed = padded([[bool(categories.of(word)) for word in one.words] for one in problems], 0, device) > 0
        firsts = padded([first_positions(problem.words) for problem in problems], 0, device)
        firsts = firsts.where(is_listed, torch.arange(length, device=device))
        return cls(send(members, device) > 0, firsts[:, :, None] == firsts[:, None, :])

    def edges(self) -> Tensor:
        """[B, L + C, L + C]: undirected, with self-loops."""
        size, categories, _ = self.members.shape
        loops = torch.eye(categories, dtype=torch.bool, device=self.members.device).expand(size, -1, -1)
        return torch.cat([torch.cat([self.repeats, self.members.mT], 2), torch.cat([self.members, loops], 2)], 1)


class GraphAttention(nn.Module):
    """Each node becomes a weighted mean of its neighbours, with the weights averaged over the heads."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # A head's map of the nodes serves only to score them, so it is folded into its two scoring vectors.
        self.scores = nn.Linear(width, 2 * _GRAPH_HEADS, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """[B, n, H], [B, n, n] -> [B, n, H]"""
        own, other = self.scores(nodes).mT.chunk(2, dim=1)  # each [B, heads, n]
        scores = leaky_relu(own[..., None] + other[..., None, :], 0.1)
        return hide(scores, edges[:, None]).softmax(-1).mean(1) @ nodes


class EntityEncoder(nn.Module):
    """Takes word states of half the `width`; their positions make up the other half."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.attention = GraphAttention(width // 2)
        self.transformer = nn.TransformerEncoderLayer(
            width, TRANSFORMER_HEADS, width, dropout, batch_first=True, norm_first=True
        )

    def forward(self, encoded: Encoded, graph: EntityGraph) -> Encoded:
        words, mask, members = encoded.words, encoded.batch.mask, graph.members.to(encoded.words)
        categories = members / members.sum(2, keepdim=True).clamp(min=1) @ words.detach()
        nodes = self.attention(torch.cat([words, categories], dim=1), graph.edges())
        places = pad(sinusoids(*words.shape[1:]).to(words), (0, 0, 0, members.shape[1])).expand_as(nodes)
        is_node = torch.cat([mask, graph.members.any(2)], dim=1)
        words = self.transformer(torch.cat([nodes, places], dim=2), src_key_padding_mask=~is_node)[:, : words.shape[1]]
        return Encoded(encoded.batch, words, hide(words, mask[..., None]).amax(1))
