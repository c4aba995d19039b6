"""The languages of a data set."""

from collections import Counter
from collections.abc import Iterable

from sumwise.text import Problem

# A few stray rows do not give a model their language.
_LEAST_FRACTION = 0.05


def main_languages(problems: Iterable[Problem]) -> list[str]:
    """Those that a fair part of `problems` are in, the commonest first; English if they are all bare sums."""
    counts = Counter(problem.language for problem in problems if any(map(str.isalpha, problem.text)))
    return [language for language, count in counts.most_common() if count >= _LEAST_FRACTION * counts.total()] or ["en"]
