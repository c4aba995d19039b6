"""How alike texts are in their terms, the rare ones counting most (tf-idf). It sees more than near-duplicates."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray


class TermIndex:
    def __init__(self, texts: Sequence[Set[str]]) -> None:
        self._size = len(texts)
        holding = Counter(term for terms in texts for term in terms)
        self._rarity = {term: math.log(1 + len(texts) / count) for term, count in holding.items()}
        holders = defaultdict(list)
        for position, terms in enumerate(texts):
            for term, weight in self._vector(terms).items():
                holders[term].append((position, weight))
        self._holders = {term: tuple(map(np.array, zip(*pairs, strict=True))) for term, pairs in holders.items()}

    def cosines(self, terms: Set[str]) -> NDArray[np.float64]:
        """With each indexed text, in order."""
        cosines = np.zeros(self._size)
        for term, weight in self._vector(terms).items():
            positions, weights = self._holders[term]
            cosines[positions] += weight * weights
        return cosines

    def _vector(self, terms: Set[str]) -> dict[str, float]:
        """Of length 1, without terms that no indexed text has. Sorted, so that its sums are the same in every run."""
        weights = {term: self._rarity[term] for term in sorted(terms) if term in self._rarity}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
