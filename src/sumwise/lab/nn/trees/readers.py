"""How a goal reads the problem."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from sumwise.lab.nn.additive import AdditiveScore, hide, weighted_sum
from sumwise.lab.nn.words.batch import Encoded


class Memory(NamedTuple):
    """The problem as a goal finds it."""

    words: Tensor  # [N, L, H]
    operators: Tensor  # [N, C, H]
    # What else the reader needs: named tuples of tensors, each [N, ...].
    own: Any


class Reading(NamedTuple):
    memory: Memory
    goals: Tensor  # [N, H]
    context: Tensor  # [N, H]
    # [N, L]: each word's share of the goal's attention.
    weights: Tensor


class Reader(nn.Module, ABC):
    # Whether reading changes the memory. If so, a tree's nodes must be taken one by one, in prefix order.
    evolves = False

    @abstractmethod
    def begin(self, encoded: Encoded, operators: Tensor) -> Memory:
        """`operators` is [B, C, H]."""

    @abstractmethod
    def read(self, memory: Memory, goals: Tensor) -> Reading:
        """All that predicting a symbol needs."""

    def settle(self, reading: Reading) -> tuple[Memory, Tensor]:
        """The memory for the next node, and the goals [N, H] to decompose. A tree's last node needs neither."""
        return reading.memory, reading.goals


class _Words(NamedTuple):
    keys: Tensor  # [N, L, H]
    mask: Tensor  # [N, L]


class WordReader(Reader):
    """One attention over all the words."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.attention = AdditiveScore(width, width, torch.tanh)
        self.dropout = nn.Dropout(dropout)

    def begin(self, encoded: Encoded, operators: Tensor) -> Memory:
        return Memory(encoded.words, operators, _Words(self.attention.key(encoded.words), encoded.batch.mask))

    def read(self, memory: Memory, goals: Tensor) -> Reading:
        weights = hide(self.attention(self.dropout(goals), memory.own.keys), memory.own.mask).softmax(-1)
        return Reading(memory, goals, weighted_sum(weights, memory.words), weights)


class Clauses(NamedTuple):
    vectors: Tensor  # [N, K, H]
    keys: Tensor  # [N, K, H]
    membership: Tensor  # [N, K, L]
    word_keys: Tensor | None  # [N, L, H]


class ClauseReader(Reader):
    """Attention over the clauses, and over the words inside each."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.clauses, self.words = (AdditiveScore(width, width, leaky_relu) for _ in range(2))
        self.dropout = nn.Dropout(dropout)

    def begin(self, encoded: Encoded, operators: Tensor) -> Memory:
        keys, word_keys = self.clauses.key(encoded.clauses), self.words.key(encoded.words)
        assert encoded.clauses is not None
        return Memory(encoded.words, operators, Clauses(encoded.clauses, keys, encoded.batch.membership(), word_keys))

    def read(self, memory: Memory, goals: Tensor) -> Reading:
        clauses, queries = memory.own, self.dropout(goals)
        of_clauses = hide(self.clauses(queries, clauses.keys), clauses.membership.any(2)).softmax(-1)  # [N, K]
        inside = hide(self.words(queries, clauses.word_keys)[:, None, :], clauses.membership).softmax(-1)  # [N, K, L]
        weights = weighted_sum(of_clauses, inside)
        context = weighted_sum(of_clauses, clauses.vectors) + weighted_sum(weights, memory.words)
        return Reading(memory, goals, context, weights)
