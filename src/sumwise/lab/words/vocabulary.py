"""The words that a word-level model knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, Self

from pydantic import NonNegativeInt, model_validator

from sumwise.lab.words.cutting import NUMBER
from sumwise.settings import Settings

RESERVED = ("<padding>", "<unknown>", NUMBER)
PADDING_ID, UNKNOWN_ID = 0, 1


class Vocabulary(Settings):
    """A word's id is its position. Growing only appends, so stored vectors keep their meaning."""

    format_version: Literal[1] = 1
    words: tuple[str, ...] = RESERVED
    # In all the training text so far.
    counts: tuple[NonNegativeInt, ...] = (0,) * len(RESERVED)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.words[: len(RESERVED)] != RESERVED or not len(set(self.words)) == len(self.words) == len(self.counts):
            raise ValueError("it needs the reserved words first, and one count for each distinct word")
        return self

    def ids(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def grown(self, texts: Iterable[Sequence[str]], least_count: int) -> "Vocabulary":
        """With the words that `texts` use at least `least_count` times. The rest count as the unknown word."""
        counts = dict(zip(self.words, self.counts, strict=True))
        for word, count in Counter(word for text in texts for word in text).most_common():
            entry = word if word in counts or count >= least_count else RESERVED[UNKNOWN_ID]
            counts[entry] = counts.get(entry, 0) + count
        return Vocabulary(words=tuple(counts), counts=tuple(counts.values()))
