"""A problem as words in clauses, for models that read whole words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sumwise.text.chinese.characters import HAN
from sumwise.text.masking import mask_quantities
from sumwise.text.problem import MASK, Problem

# No typed text gives this word, since each sign is a word of its own.
NUMBER = "<number>"

_LETTERS = rf"[^\W\d_{HAN}]+"
# English endings are parted as in the treebanks that parsers learn from: did n't, tom 's.
_PIECE = re.compile(rf"(?P<han>[{HAN}]+)|n't\b|'(?:s|d|m|ll|re|ve)\b|{_LETTERS}(?=n't\b)|{_LETTERS}|\d+|\S")
_CLAUSE_MARKS = frozenset(",.?!;，。？！；")

Clause = tuple[str, ...]


class Wording(NamedTuple):
    clauses: list[Clause]
    # Where each word starts in the masked text.
    starts: list[int]
    # Positions among the words.
    question: range

    @property
    def words(self) -> list[str]:
        return [word for clause in self.clauses for word in clause]


def split_words(problem: Problem, *, lowercase: bool = True) -> Wording:
    """Each quantity is the one word `NUMBER`. A clause ends after a comma, a semicolon or a sentence's last mark."""
    masked = mask_quantities(problem, lowercase=lowercase)
    clauses: list[list[str]] = []
    starts = []
    for start, word in _words(masked.text):
        if not clauses or (clauses[-1][-1] in _CLAUSE_MARKS and word not in _CLAUSE_MARKS):
            clauses.append([])
        clauses[-1].append(NUMBER if word == MASK else word.lower())
        starts.append(start)
    begin, end = (sum(start < offset for start in starts) for offset in masked.question)
    return Wording([tuple(clause) for clause in clauses], starts, range(begin, end))


def _words(masked: str) -> Iterator[tuple[int, str]]:
    for piece in _PIECE.finditer(masked):
        start = piece.start()
        for word in _segment(piece[0]) if piece["han"] else [piece[0]]:
            yield start, word
            start += len(word)


def _segment(characters: str) -> list[str]:
    """The segmenter sees only the runs between quantities, so it cannot cut one or join one to a word."""
    import rjieba  # loads its dictionary, which English does not need

    return rjieba.cut(characters)
