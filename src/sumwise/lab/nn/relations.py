"""CogSolver's stored relations, which follow from the distances between vectors."""

import torch
from torch import Tensor

# The mean distance is taken over this many of the commonest words, which make up most of any text.
_COMMON_WORDS = 1000


@torch.no_grad()
def mean_distance(vectors: Tensor, counts: Tensor) -> Tensor:
    """[words, E], [words] -> []: between two words drawn from the training text. It is the same for every problem."""
    common = counts.argsort(descending=True, stable=True)[:_COMMON_WORDS]
    frequencies = counts[common] / counts[common].sum().clamp(min=1)
    return frequencies @ torch.cdist(vectors[common], vectors[common]) @ frequencies


def word_word(words: Tensor, mean: Tensor, threshold: float) -> Tensor:
    """[B, L, E] -> [B, L, L]"""
    strengths = (mean - _distances(words, words)).sigmoid()
    return strengths * (strengths > threshold)


def word_operator(words: Tensor, operators: Tensor, threshold: float) -> Tensor:
    """[B, L, E], [C, E] -> [B, L, C]"""
    strengths = (-_distances(words, operators.expand(len(words), -1, -1))).softmax(-1)
    return strengths * (strengths > threshold)


def _distances(one: Tensor, other: Tensor) -> Tensor:
    # The shortcut through a matrix product is chosen by size and inexact near 0, so results would vary with the batch.
    return torch.cdist(one, other, compute_mode="donot_use_mm_for_euclid_dist")
