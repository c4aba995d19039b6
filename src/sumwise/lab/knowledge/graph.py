"""A model's relations at one time, over its whole vocabulary."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from sumwise.errors import SumwiseError
from sumwise.expansion.scorer import Integers
from sumwise.lab.knowledge.stored import Floats, Legend, Semantics
from sumwise.lab.words.vocabulary import RESERVED

# Pairs are worked out for this many words at a time, since a whole table grows with the square of the vocabulary.
_BLOCK = 256


class Link(NamedTuple):
    word: str
    strength: float


class Pairs(NamedTuple):
    """Words are positions in `KnowledgeGraph.words`."""

    ones: Integers
    others: Integers
    strengths: Floats


class KnowledgeGraph:
    """Strengths run from 0 to 1. One above its threshold is a relation; the model treats the rest as 0."""

    def __init__(self, legend: Legend, semantics: Semantics) -> None:
        real = slice(len(RESERVED), len(semantics.words))
        self.words, self.counts = legend.vocabulary.words[real], legend.vocabulary.counts[real]
        self.operators = legend.operators
        self.word_threshold, self.operator_threshold = legend.word_threshold, legend.operator_threshold
        self.positions = {word: position for position, word in enumerate(self.words)}
        self._vectors = semantics.words[real].astype(np.float32)
        self._mean_distance = semantics.mean_distance.item()
        distances = _distances(self._vectors, semantics.operators.astype(np.float32))
        odds = np.exp(distances.min(1, keepdims=True) - distances)
        self.word_operator: Floats = odds / odds.sum(1, keepdims=True)  # [words, operators]

    def position(self, word: str) -> int:
        if word.lower() not in self.positions:
            close = get_close_matches(word.lower(), self.words)
            advice = f" Try: {', '.join(close)}." if close else ""
            raise SumwiseError(f"The model does not know the word {word!r}.{advice}")
        return self.positions[word.lower()]

    def words_of(self, operator: str) -> list[Link]:
        """Those related to it, the strongest first."""
        return _links(self.words, self.word_operator[:, self.operators.index(operator)], self.operator_threshold)

    def operators_of(self, word: str) -> list[Link]:
        return _links(self.operators, self.word_operator[self.position(word)], self.operator_threshold)

    def neighbours(self, word: str) -> list[Link]:
        position = self.position(word)
        strengths = self._strengths(_distances(self._vectors[[position]], self._vectors)[0])
        strengths[position] = 0
        return _links(self.words, strengths, self.word_threshold)

    def between(self, ones: Integers, others: Integers) -> Floats:
        return self._strengths(np.linalg.norm(self._vectors[ones] - self._vectors[others], axis=-1))

    def all_pairs(self, words: int | None = None) -> Iterator[Pairs]:
        """Each pair of two words once, in blocks; among the first `words`, if that is given."""
        vectors = self._vectors[:words]
        for first in range(0, len(vectors), _BLOCK):
            strengths = self._strengths(_distances(vectors[first : first + _BLOCK], vectors[first:]))
            ones, others = np.triu_indices(len(strengths), 1, strengths.shape[1])
            yield Pairs(first + ones, first + others, strengths[ones, others])

    def count_word_relations(self) -> int:
        return sum(int((pairs.strengths > self.word_threshold).sum()) for pairs in self.all_pairs())

    def _strengths(self, distances: Floats) -> Floats:
        return (1 + np.tanh((self._mean_distance - distances) / 2)) / 2  # a sigmoid that cannot overflow


def _distances(ones: Floats, others: Floats) -> Floats:
    """[n, E], [m, E] -> [n, m]"""
    return np.sqrt(((ones**2).sum(1)[:, None] + (others**2).sum(1) - 2 * ones @ others.T).clip(min=0))


def _links(names: tuple[str, ...], strengths: Floats, threshold: float) -> list[Link]:
    order = np.argsort(-strengths, kind="stable")
    return [Link(names[position], float(strengths[position])) for position in order[strengths[order] > threshold]]
