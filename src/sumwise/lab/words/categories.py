"""Which words are of a kind: apples and pears are both fruit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, Self

from sumwise.settings import Settings

# Memory grows with the square of a problem's words and categories together.
_MAX_SHARED = 128
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
# Shorter words only look like plurals: as, is, has, his.
_SHORTEST_PLURAL = 4


class Categories(Settings):
    format_version: Literal[1] = 1
    # Each word's categories.
    words: dict[str, tuple[str, ...]] = {}  # noqa: RUF012

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Each pair is a word and one of its categories."""
        found = defaultdict(set)
        for word, category in pairs:
            if word and category:
                found[word.lower()].add(category.lower())
        return cls(words={word: tuple(sorted(found[word])) for word in sorted(found)})

    def of(self, word: str) -> tuple[str, ...]:
        """A regular English plural that is not listed has the categories of its singular."""
        if word in self.words or len(word) < _SHORTEST_PLURAL or not word.endswith("s"):
            return self.words.get(word, ())
        singulars = (word.removesuffix(ending) + stem for ending, stem in _PLURALS if word.endswith(ending))
        return next((self.words[singular] for singular in singulars if singular in self.words), ())

    def shared_in(self, words: Sequence[str]) -> list[list[int]]:
        """For each category that two different `words` have, the positions of its words. The first met are kept."""
        members = defaultdict(list)
        for position, word in enumerate(words):
            for category in self.of(word):
                members[category].append(position)
        return [group for group in members.values() if len({words[position] for position in group}) > 1][:_MAX_SHARED]
