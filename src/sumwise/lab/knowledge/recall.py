"""How many pairs from a reference a model has related, beside how many it would relate by chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sumwise.errors import SumwiseError
from sumwise.expansion.scorer import Integers
from sumwise.lab.data.sources.word_pairs import WordPair
from sumwise.lab.knowledge.graph import KnowledgeGraph

_SPARE_DRAWS = 100


class Reference(NamedTuple):
    name: str
    # Distinct pairs of two different words, those that the model does not know included.
    listed: int
    # Each [pairs, 2]: positions of words.
    real: Integers
    random: Integers

    @classmethod
    def of(cls, name: str, pairs: Sequence[WordPair], graph: KnowledgeGraph) -> "Reference":
        distinct = {frozenset(word.lower() for word in pair) for pair in pairs}
        distinct = {pair for pair in distinct if len(pair) == 2}
        known = [sorted(graph.positions[word] for word in pair) for pair in distinct if pair <= graph.positions.keys()]
        if not known:
            raise SumwiseError(f"The model does not know both words of any pair in {name}.")
        real = np.array(sorted(known))
        return cls(name, len(distinct), real, _random_pairs(real, len(graph.words)))

    def recall(self, graph: KnowledgeGraph) -> dict[str, Any]:
        real, random = (graph.between(*pairs.T) > graph.word_threshold for pairs in (self.real, self.random))
        return {
            "source": self.name,
            "listed": self.listed,
            "known": len(self.real),
            "recall": float(real.mean()),
            "random_recall": float(random.mean()),
        }


def _random_pairs(real: Integers, words: int) -> Integers:
    """As many pairs, none of them real. They are drawn from the real pairs' words, which are then equally common."""
    generator, listed = np.random.default_rng(0), real @ [words, 1]
    # A short list may leave no other way to pair its words.
    for pool in (real.ravel(), np.arange(words)):
        drawn = np.sort(generator.choice(pool, (2 * len(real) + _SPARE_DRAWS, 2)), axis=1)
        drawn = drawn[(drawn[:, 0] != drawn[:, 1]) & ~np.isin(drawn @ [words, 1], listed)]
        if len(drawn) >= len(real):
            return drawn[: len(real)]
    raise SumwiseError("The pairs cover so much of the vocabulary that no random ones are left to compare with.")
