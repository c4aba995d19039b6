"""Finding near-duplicates: texts that share half of their word trigrams, with numbers and names masked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

_SIMILAR = 0.5
_WORD = re.compile(r"[^\W\d]+|\d+(?:[.,/]\d+)*")
_PRONOUNS = dict.fromkeys(["he", "she", "him", "her", "his"], "he")


def common_words(cased_texts: Iterable[str]) -> frozenset[str]:
    """Words seen in lower case. Any other counts as a name, so names are found in lower-cased sets too."""
    return frozenset(word for text in cased_texts for word in _WORD.findall(text) if word.islower())


class TwinIndex:
    def __init__(self, texts: Sequence[str], common: frozenset[str]) -> None:
        self._common = common
        trigram_sets = [self._trigrams(text) for text in texts]
        self._sizes = np.array([len(trigrams) for trigrams in trigram_sets])
        holders = defaultdict(list)
        for index, trigrams in enumerate(trigram_sets):
            for trigram in trigrams:
                holders[trigram].append(index)
        self._holders = {trigram: np.array(indexes) for trigram, indexes in holders.items()}

    def twins_of(self, text: str) -> list[int]:
        """Positions of the indexed texts whose Jaccard similarity to `text` is a half or more."""
        trigrams = self._trigrams(text)
        hits = [self._holders[trigram] for trigram in trigrams if trigram in self._holders]
        if not hits:
            return []
        shared = np.bincount(np.concatenate(hits), minlength=len(self._sizes))
        return np.flatnonzero(shared >= _SIMILAR * (self._sizes + len(trigrams) - shared)).tolist()

    def _trigrams(self, text: str) -> set[tuple[str, ...]]:
        words = [
            "0" if word[0].isdigit() else _PRONOUNS.get(word, word) if word in self._common else "name"
            for word in _WORD.findall(text.lower())
        ]
        return {tuple(words[first : first + 3]) for first in range(max(1, len(words) - 2))}
