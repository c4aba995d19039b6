"""How relations moved over training."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sumwise.lab.knowledge.graph import KnowledgeGraph, Pairs
from sumwise.lab.knowledge.stored import StoredKnowledge


class Track(NamedTuple):
    """One relation's strength at each recorded epoch; None before the model knew its words."""

    word: str
    other: str
    strengths: list[float | None]


class History:
    def __init__(self, stored: StoredKnowledge) -> None:
        self.epochs = list(stored.history)
        self.graphs = [KnowledgeGraph(stored.legend, semantics) for semantics in stored.history.values()]

    def of_operators(self, kept: KnowledgeGraph, count: int) -> list[Track]:
        """The top `count` words of each operator."""
        return [
            Track(word, operator, [self._to_operator(graph, word, column) for graph in self.graphs])
            for column, operator in enumerate(kept.operators)
            for word, _ in kept.words_of(operator)[:count]
        ]

    def of_words(self, kept: KnowledgeGraph, words: Sequence[str], count: int) -> list[Track]:
        """The top `count` neighbours of each of `words`; with none, the `count` pairs that rose and that fell most."""
        pairs = [(word.lower(), link.word) for word in words for link in kept.neighbours(word)[:count]]
        return [
            Track(one, other, [self._between(graph, one, other) for graph in self.graphs])
            for one, other in (pairs if words else self._movers(count))
        ]

    def _movers(self, count: int) -> list[tuple[str, str]]:
        words = self.graphs[0].words
        ranked = sorted(
            (float(change), words[one], words[other])
            for block in self._extreme_changes(count)
            for one, other, change in zip(*block, strict=True)
        )
        rose = [(one, other) for change, one, other in ranked[::-1][:count] if change > 0]
        return rose + [(one, other) for change, one, other in ranked[:count] if change < 0]

    def _extreme_changes(self, count: int) -> Iterator[Pairs]:
        first, last = self.graphs[0], self.graphs[-1]
        for before, after in zip(first.all_pairs(), last.all_pairs(len(first.words)), strict=True):
            changes = after.strengths - before.strengths
            related = np.flatnonzero(np.maximum(before.strengths, after.strengths) > first.word_threshold)
            order = related[np.argsort(changes[related])]
            ends = np.union1d(order[:count], order[-count:])
            yield Pairs(before.ones[ends], before.others[ends], changes[ends])

    @staticmethod
    def _to_operator(graph: KnowledgeGraph, word: str, column: int) -> float | None:
        return float(graph.word_operator[graph.positions[word], column]) if word in graph.positions else None

    @staticmethod
    def _between(graph: KnowledgeGraph, *words: str) -> float | None:
        if not graph.positions.keys() >= set(words):
            return None
        return graph.between(*(np.array([graph.positions[word]]) for word in words)).item()
