"""Whether two models, scored on the same rows, differ by more than chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Comparison(NamedTuple):
    # Rows that one model gets right and the other wrong.
    only_first: int
    only_second: int
    # The first model's accuracy less the second's.
    difference: float
    standard_error: float
    p_value: float


def compare(first: Sequence[bool], second: Sequence[bool]) -> Comparison:
    """McNemar's exact test, two-sided: between equal models, each row that parts them is a coin toss."""
    from scipy.stats import binomtest  # slow to import, and scoring one model has no use for it

    gains = [one - other for one, other in zip(first, second, strict=True)]
    wins, losses, rows = gains.count(1), gains.count(-1), len(gains)
    tosses, difference = wins + losses, (wins - losses) / rows
    error = math.sqrt((tosses / rows - difference**2) / rows)
    return Comparison(wins, losses, difference, error, float(binomtest(wins, tosses).pvalue) if tosses else 1.0)
