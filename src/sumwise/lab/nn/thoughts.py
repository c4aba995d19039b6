"""ATHENA's layers. Shapes: N thoughts, M rows of memory, H the width."""

import torch
from pydantic import Field
from torch import Tensor, nn

from sumwise.errors import SumwiseError
from sumwise.lab.nn.blocks import Blocks, gather
from sumwise.settings import Settings


class LayerSettings(Settings):
    width: int = Field(256, ge=1, le=8192)
    inner_width: int = Field(512, ge=1, le=32768)
    heads: int = Field(4, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)


def perceptron(size: LayerSettings) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(size.width),
        nn.Linear(size.width, size.inner_width),
        nn.GELU(),
        nn.Linear(size.inner_width, size.width),
    )


class FeedForward(nn.Module):
    """Pre-normalised and residual. One of these is a transform."""

    def __init__(self, size: LayerSettings) -> None:
        super().__init__()
        self.layers = perceptron(size)
        self.dropout = nn.Dropout(size.dropout)

    def forward(self, thoughts: Tensor) -> Tensor:
        return thoughts + self.dropout(self.layers(thoughts))


class Attention(nn.Module):
    """Multi-head attention whose heads are concatenated, with no output map."""

    def __init__(self, size: LayerSettings) -> None:
        super().__init__()
        if size.width % size.heads:
            raise SumwiseError(f"A width of {size.width} cannot be shared between {size.heads} heads.")
        self.head_shape = (size.heads, size.width // size.heads)
        self.query, self.key, self.value = (nn.Linear(size.width, size.width) for _ in range(3))

    def forward(self, queries: Tensor, memory: Tensor, visible: Tensor | Blocks | None = None) -> Tensor:
        """[..., N, H], [..., M, H], [N, M] -> [..., N, H]"""
        query, key, value = self.query(queries), self.key(memory), self.value(memory)
        if not isinstance(visible, Blocks):
            return self._mix(query, key, value, visible)
        padded = gather(query, visible.thoughts), gather(key, visible.memory), gather(value, visible.memory)
        return gather(self._mix(*padded, visible.visible).flatten(0, 1), visible.places)

    def weights(self, queries: Tensor, memory: Tensor) -> Tensor:
        """[N, H], [M, H] -> [heads, N, M]"""
        return self._weights(self.query(queries), self.key(memory), None)

    def _mix(self, query: Tensor, key: Tensor, value: Tensor, visible: Tensor | None) -> Tensor:
        return (self._weights(query, key, visible) @ self._by_head(value)).transpose(-2, -3).flatten(-2)

    def _weights(self, query: Tensor, key: Tensor, visible: Tensor | None) -> Tensor:
        scores = self._by_head(query * self.head_shape[1] ** -0.5) @ self._by_head(key).transpose(-1, -2)
        return (scores if visible is None else torch.where(visible, scores, -torch.inf)).softmax(-1)

    def _by_head(self, rows: Tensor) -> Tensor:
        """[..., N, H] -> [..., heads, N, H / heads]"""
        return rows.unflatten(-1, self.head_shape).transpose(-2, -3)


class Merge(nn.Module):
    """Commutative: the pair attends to itself without positions, and the two rows are summed."""

    def __init__(self, size: LayerSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size.width)
        self.attention = Attention(size)
        self.output = nn.Linear(size.width, size.width)
        self.dropout = nn.Dropout(size.dropout)
        self.feed_forward = FeedForward(size)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """[N, H] twice -> [N, H]"""
        pair = self.norm(torch.stack([left, right], dim=1))  # [N, 2, H]
        mixed = self.output(self.attention(pair, pair).sum(dim=1))
        return self.feed_forward(left + right + self.dropout(mixed))


class ScoringHead(nn.Module):
    """Scores thoughts against a memory, the reasoning vector or the goal; or, without `attends`, by themselves."""

    def __init__(self, size: LayerSettings, *, attends: bool = True) -> None:
        super().__init__()
        self.attends = attends
        self.before = FeedForward(size)
        if attends:
            self.thought_norm, self.memory_norm = nn.LayerNorm(size.width), nn.LayerNorm(size.width)
            self.attention = Attention(size)
            self.output = nn.Linear(size.width, size.width)
            self.dropout = nn.Dropout(size.dropout)
            self.after = FeedForward(size)
        self.score = nn.Linear(size.width, 1)

    def forward(self, thoughts: Tensor, memory: Tensor, visible: Tensor | Blocks) -> tuple[Tensor, Tensor]:
        """[N, H], [M, H], [N, M] -> logits [N], and the vectors [N, H] that they were read from."""
        judged = self.before(thoughts)
        if self.attends:
            attended = self.attention(self.thought_norm(judged), self.memory_norm(memory), visible)
            judged = self.after(judged + self.dropout(self.output(attended)))
        return self.score(judged).squeeze(-1), judged

    def weights(self, thoughts: Tensor, memory: Tensor) -> Tensor:
        """[N, H], [M, H] -> [N, M]: each thought's attention, averaged over the heads."""
        return self.attention.weights(self.thought_norm(self.before(thoughts)), self.memory_norm(memory)).mean(0)
