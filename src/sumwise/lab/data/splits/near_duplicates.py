"""Finding near-duplicates: texts that share half of their trigrams, of words in English and characters in Chinese."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from sumwise.lab.data.rows import Row
from sumwise.lab.data.splits.han import story_wording, wording

_SIMILAR = 0.5
_WORD = re.compile(r"[^\W\d]+|\d+(?:[.,/]\d+)*")
_DECIMAL = re.compile(r"\d+(?:\.\d+)?")
_PRONOUNS = dict.fromkeys(["he", "she", "him", "her", "his"], "he")


def common_words(cased_texts: Iterable[str]) -> frozenset[str]:
    """Words seen in lower case. Any other counts as a name, so names are found in lower-cased sets too."""
    return frozenset(word for text in cased_texts for word in _WORD.findall(text) if word.islower())


class _TrigramIndex:
    def __init__(self, sequences: Iterable[Sequence[str]]) -> None:
        trigram_sets = [_trigrams(sequence) for sequence in sequences]
        self._sizes = np.array([len(trigrams) for trigrams in trigram_sets])
        holders = defaultdict(list)
        for index, trigrams in enumerate(trigram_sets):
            for trigram in trigrams:
                holders[trigram].append(index)
        self._holders = {trigram: np.array(indexes) for trigram, indexes in holders.items()}

    def similar_to(self, sequence: Sequence[str]) -> list[int]:
        trigrams = _trigrams(sequence)
        hits = [self._holders[trigram] for trigram in trigrams if trigram in self._holders]
        if not hits:
            return []
        shared = np.bincount(np.concatenate(hits), minlength=len(self._sizes))
        return np.flatnonzero(shared >= _SIMILAR * (self._sizes + len(trigrams) - shared)).tolist()


def _trigrams(sequence: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(sequence[first : first + 3]) for first in range(max(1, len(sequence) - 2))}


class NearDuplicateIndex:
    """For English, with numbers and names masked."""

    def __init__(self, texts: Sequence[str], common: frozenset[str]) -> None:
        self._common = common
        self._index = _TrigramIndex(map(self._words, texts))

    def near_duplicates_of(self, text: str) -> list[int]:
        """Positions of the indexed texts whose Jaccard similarity to `text` is a half or more."""
        return self._index.similar_to(self._words(text))

    def _words(self, text: str) -> list[str]:
        return [
            "0" if word[0].isdigit() else _PRONOUNS.get(word, word) if word in self._common else "name"
            for word in _WORD.findall(text.lower())
        ]


class ChineseNearDuplicateIndex:
    """Numbers are masked. Stories are also compared without their questions, of which one story may have several."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = _TrigramIndex(map(wording, texts))
        self._stories = _TrigramIndex(map(story_wording, texts))

    def near_duplicates_of(self, text: str) -> list[int]:
        """Positions of the indexed texts that are similar to `text`, as a whole or in their story."""
        return sorted({*self._texts.similar_to(wording(text)), *self._stories.similar_to(story_wording(text))})


# Makes an index of some texts.
Indexer = Callable[[Sequence[str]], NearDuplicateIndex | ChineseNearDuplicateIndex]


def clear_of(held_out: Sequence[Row], rows: Sequence[Row], indexer: Indexer) -> list[Row]:
    """`rows` less each story that is in `held_out`, or has a near-duplicate there."""
    index = indexer([row.text for row in held_out])
    barred = {row.story for row in held_out} | {row.story for row in rows if index.near_duplicates_of(row.text)}
    return [row for row in rows if row.story not in barred]


def distinct(rows: Iterable[Row], key: Callable[[str], str]) -> list[Row]:
    """The first of the rows whose texts have the same `key`."""
    firsts: dict[str, Row] = {}
    for row in rows:
        firsts.setdefault(key(row.text), row)
    return list(firsts.values())


def without_repeats(rows: Sequence[Row], sources: Collection[str], indexer: Indexer) -> list[Row]:
    """`rows` less those of `sources` that have an earlier near-duplicate with the same answer and largest number."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.answer, max(map(float, _DECIMAL.findall(row.text)), default=0)].append(row)
    repeats = set()
    for group in groups.values():
        doubtful = [position for position, row in enumerate(group) if position and row.source in sources]
        if doubtful:
            index = indexer([row.text for row in group])
            repeats |= {group[at].id for at in doubtful if min(index.near_duplicates_of(group[at].text)) < at}
    return [row for row in rows if row.id not in repeats]


def joined_stories(rows: Sequence[Row], indexer: Indexer) -> dict[str, str]:
    """For each story, the first in `rows` of those that a chain of near-duplicates links it with."""
    index = indexer([row.text for row in rows])
    linked: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        linked[row.story] |= {rows[other].story for other in index.near_duplicates_of(row.text)}
    joined: dict[str, str] = {}
    for story in linked:
        waiting = [story]
        while waiting:
            if (reached := waiting.pop()) not in joined:
                joined[reached] = story
                waiting += linked[reached]
    return joined
