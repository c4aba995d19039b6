"""The Transformer's encoder and decoder: post-norm, with GELU and sinusoidal positions."""

from typing import Any, NamedTuple, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from sumwise.lab.nn.positions import sinusoids
from sumwise.lab.nn.sequences.writing import Memory
from sumwise.settings import Settings


class TransformerLayers(Settings):
    width: int = Field(128, ge=1)
    inner_width: int = Field(512, ge=1)
    heads: int = Field(8, ge=1)
    # Of the decoder, and of the encoder unless that is a pretrained one.
    depth: int = Field(2, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self

    def stack(self, layer: Any) -> nn.ModuleList:
        """Torch's own stacks would start every layer from the same weights."""
        return nn.ModuleList(
            layer(self.width, self.heads, self.inner_width, self.dropout, "gelu", batch_first=True)
            for _ in range(self.depth)
        )


def with_positions(vectors: Tensor) -> Tensor:
    """[B, L, H] -> [B, L, H]"""
    return vectors + sinusoids(*vectors.shape[1:]).to(vectors)


class TransformerEncoder(nn.Module):
    def __init__(self, settings: TransformerLayers) -> None:
        super().__init__()
        self.layers = settings.stack(nn.TransformerEncoderLayer)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """[B, L, H], [B, L] -> [B, L, H]"""
        states = self.dropout(with_positions(vectors))
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        return states


class _State(NamedTuple):
    memory: Memory
    tokens: Tensor  # [N, T]


class TransformerDecoder(nn.Module):
    """A `SequenceDecoder`. Expressions are short, so each step reads all the earlier tokens again."""

    def __init__(self, tokens: int, settings: TransformerLayers) -> None:
        super().__init__()
        self.tokens = nn.Embedding(tokens, settings.width)
        self.layers = settings.stack(nn.TransformerDecoderLayer)
        self.logits = nn.Linear(settings.width, tokens)
        self.dropout = nn.Dropout(settings.dropout)

    def start(self, memory: Memory) -> _State:
        return _State(memory, memory.mask.new_empty(len(memory.mask), 0, dtype=torch.long))

    def forward(self, tokens: Tensor, state: _State) -> tuple[Tensor, _State]:
        memory, so_far = state.memory, torch.cat([state.tokens, tokens], dim=1)
        is_later = memory.mask.new_ones(so_far.shape[1], so_far.shape[1]).triu(1)
        states = self.dropout(with_positions(self.tokens(so_far)))
        for layer in self.layers:
            states = layer(states, memory.states, tgt_mask=is_later, memory_key_padding_mask=~memory.mask)
        return self.logits(states[:, -tokens.shape[1] :]), _State(memory, so_far)
