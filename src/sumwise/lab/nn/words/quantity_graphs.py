"""The two graphs of Graph2Tree (Zhang et al., ACL 2020), whose nodes are the words, and the block that reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from sumwise.lab.nn.words.batch import WordBatch, first_positions, padded
from sumwise.lab.words.cutting import NUMBER
from sumwise.lab.words.tokens import WordedProblem

# A number is joined to the cell words that are at most this far from it.
_REACH = 3
# This many words before the final mark are cell words, since they tend to name what is asked for.
_CLOSING_WORDS = 3
_HEADS_PER_GRAPH = 2


class QuantityGraphs(NamedTuple):
    """Each is [B, L, L], with self-loops, and says whether a row's word hears a column's."""

    # A number hears those that are no larger.
    comparison: Tensor
    # A cell word is a number, its neighbour or a closing word. It hears its repeats, and the numbers near it.
    cells: Tensor

    @classmethod
    def of(cls, problems: Sequence[WordedProblem], batch: WordBatch) -> "QuantityGraphs":
        device = batch.ids.device
        positions = torch.arange(batch.ids.shape[1], device=device)
        distances = (positions[:, None] - positions).abs()

        ranks = padded([_ranks(problem) for problem in problems], -1, device)  # [B, L]
        is_number = ranks >= 0
        comparison = is_number[:, None, :] & (ranks[:, :, None] >= ranks[:, None, :])

        ends = padded([[_closing_mark(problem.words)] for problem in problems], 0, device)  # [B, 1]
        is_closing = (ends - _CLOSING_WORDS <= positions) & (positions < ends)
        is_cell = batch.mask & (is_closing | pad(is_number, (1, 1)).unfold(1, 3, 1).any(2))
        # By spelling, since all unknown words have one id.
        spellings = padded([first_positions(problem.words) for problem in problems], -1, device)
        is_near = (is_number[:, :, None] | is_number[:, None, :]) & (distances <= _REACH)
        cells = is_cell[:, :, None] & is_cell[:, None, :] & (is_near | (spellings[:, :, None] == spellings[:, None, :]))
        return cls(comparison | (distances == 0), cells | (distances == 0))


def _ranks(worded: WordedProblem) -> list[int]:
    """For a number, how many are smaller; for another word, -1. Floats could not tell all values apart."""
    values, ranks = worded.problem.values, [-1] * len(worded.words)
    ascending = sorted(values)
    for position, value in zip(worded.quantity_positions, values, strict=True):
        ranks[position] = ascending.index(value)
    return ranks


def _closing_mark(words: Sequence[str]) -> int:
    """Its position, or that which it would have."""
    return len(words) if words[-1].isalnum() or words[-1] == NUMBER else len(words) - 1


class _Convolutions(nn.Module):
    """One head: two rounds of summing over neighbours, not averaging, so that a number's rank shows."""

    def __init__(self, width: int, out: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(width, width), nn.Linear(width, out)
        self.dropout = nn.Dropout(dropout)

    def forward(self, words: Tensor, edges: Tensor) -> Tensor:
        """[B, L, H], [B, L, L] -> [B, L, out]"""
        return self.second(edges @ self.dropout(self.first(edges @ words).relu()))


class GraphBlock(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        heads = _HEADS_PER_GRAPH * len(QuantityGraphs._fields)
        self.heads = nn.ModuleList(_Convolutions(width, width // heads, dropout) for _ in range(heads))
        self.norm = nn.LayerNorm(width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, width)
        )

    def forward(self, words: Tensor, graphs: QuantityGraphs) -> Tensor:
        """[B, L, H] -> [B, L, H]"""
        heard = [head(words, graphs[number // _HEADS_PER_GRAPH].to(words)) for number, head in enumerate(self.heads)]
        words = words + self.norm(torch.cat(heard, dim=-1))
        return words + self.feed_forward(words)
