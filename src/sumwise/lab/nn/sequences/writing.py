"""A sequence decoder on its own choices."""

import math
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from sumwise.lab.nn.rows import take
from sumwise.lab.nn.sequences.notations import END, Notation
from sumwise.lab.nn.words.batch import Encoded


class Memory(NamedTuple):
    """What a decoder reads."""

    states: Tensor  # [B, L, H]
    mask: Tensor  # [B, L]
    # [B, H]: what a recurrent decoder starts from.
    summary: Tensor | None = None

    @classmethod
    def of(cls, encoded: Encoded) -> "Memory":
        return cls(encoded.words, encoded.batch.mask, encoded.problem)


class SequenceDecoder(Protocol):
    """Its state is nested named tuples of tensors, with a row for each hypothesis."""

    def start(self, memory: Memory) -> Any: ...

    def __call__(self, tokens: Tensor, state: Any) -> tuple[Tensor, Any]:
        """Read on through `tokens` [N, T]. Gives the logits [N, T, S] of what follows each, and the new state."""


class Writing:
    """A `Decoding`. Ruling a token out adds nothing to the others' chances, so doubt stays doubt."""

    def __init__(self, decoder: SequenceDecoder, notation: Notation, memory: Memory, quantities: Tensor) -> None:
        """`quantities` is a `WordBatch`'s."""
        self._decoder, self._notation, self._state = decoder, notation, decoder.start(memory)
        self._quantity_counts = (quantities >= 0).sum(1)
        self._written = quantities.new_full((len(quantities), 1), END)

    def predict(self) -> Tensor:
        logits, self._state = self._decoder(self._written[:, -1:], self._state)
        allowed = self._notation.allowed(self._written[:, 1:], self._quantity_counts)
        return logits[:, 0].log_softmax(1).masked_fill(~allowed, -math.inf)

    def advance(self, rows: Tensor, symbols: Tensor) -> Tensor:
        has_ended = symbols == END
        rows, symbols = rows[~has_ended], symbols[~has_ended]
        self._state, self._quantity_counts = take(self._state, rows), self._quantity_counts[rows]
        self._written = torch.cat([self._written[rows], symbols[:, None]], dim=1)
        return has_ended
