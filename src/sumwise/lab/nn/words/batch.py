"""A batch of problems as tensors, and what an encoder makes of it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sumwise.lab.nn.devices import send
from sumwise.lab.words.tokens import WordedProblem


class WordBatch(NamedTuple):
    ids: Tensor  # [B, L]
    mask: Tensor  # [B, L]
    clauses: Tensor  # [B, L]; -1 for padding
    heads: Tensor  # [B, L]; a padding word is its own head
    heights: Tensor  # [B, L]
    quantities: Tensor  # [B, Q] positions; -1 for padding
    # For a pretrained encoder; else their second axis is empty.
    pieces: Tensor  # [B, tokens]; -1 for padding
    first_pieces: Tensor  # [B, L]

    @classmethod
    def of(cls, problems: Sequence[WordedProblem], device: torch.device) -> "WordBatch":
        def field(name: str, filler: int) -> Tensor:
            return padded([getattr(problem, name) for problem in problems], filler, device)

        clauses, heads = field("clauses", -1), field("heads", 0)
        return cls(
            ids=field("ids", 0),
            mask=clauses >= 0,
            clauses=clauses,
            heads=heads.where(clauses >= 0, torch.arange(heads.shape[1], device=device)),
            heights=field("heights", 0),
            quantities=field("quantity_positions", -1),
            pieces=field("pieces", -1),
            first_pieces=field("first_pieces", 0),
        )

    def membership(self) -> Tensor:
        """[B, K, L]: whether each word is in each clause."""
        numbers = torch.arange(int(self.clauses.max()) + 1, device=self.clauses.device)
        return self.clauses[:, None, :] == numbers[:, None]


class Relations(NamedTuple):
    """The stored knowledge that bears on each problem."""

    word_word: Tensor  # [B, L, L]
    word_operator: Tensor  # [B, L, operators]


class Encoded(NamedTuple):
    batch: WordBatch
    words: Tensor  # [B, L, H]
    problem: Tensor  # [B, H]
    clauses: Tensor | None = None  # [B, K, H]
    relations: Relations | None = None


def padded(rows: Sequence[Sequence[int]], filler: int, device: torch.device) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), lengths.max()), filler, np.int64)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return send(table, device)


def first_positions(words: Sequence[str]) -> list[int]:
    """For each word, where it first occurs."""
    firsts: dict[str, int] = {}
    return [firsts.setdefault(word, position) for position, word in enumerate(words)]
