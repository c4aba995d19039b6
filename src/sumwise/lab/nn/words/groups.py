"""Group attention: a Transformer layer in which each pair of heads sees its own part of the text."""

import torch
from torch import Tensor, nn

from sumwise.lab.nn.words.batch import WordBatch

_HEADS_PER_GROUP = 2
HEADS = 4 * _HEADS_PER_GROUP


def group_masks(batch: WordBatch) -> Tensor:
    """[B, 4, L, L]: what each word sees. The last clause is taken as the question.

    The groups are: all words; the word's own clause; the statements other than its own; and the question from a
    statement, or the statements from the question. A word that would see nothing sees all words.
    """
    clauses, everything = batch.clauses, batch.mask[:, None, :]
    asks = clauses == clauses.amax(1, keepdim=True)
    own = clauses[:, :, None] == clauses[:, None, :]
    groups = torch.ones_like(own), own, ~own & ~asks[:, None, :], asks[:, :, None] != asks[:, None, :]
    visible = torch.stack(groups, dim=1) & everything[:, None]
    return visible.where(visible.any(3, keepdim=True), everything[:, None])


class GroupAttention(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(width, HEADS, 4 * width, dropout, batch_first=True, norm_first=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, batch: WordBatch) -> Tensor:
        """[B, L, H] -> [B, L, H]"""
        hidden = ~group_masks(batch).repeat_interleave(_HEADS_PER_GROUP, dim=1).flatten(0, 1)
        return self.norm(self.layer(states, hidden, src_key_padding_mask=~batch.mask))
