"""Whether two models, scored on the same rows, differ by more than chance."""

import math
from collections.abc import Sequence
from fractions import Fraction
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
    gains = [one - other for one, other in zip(first, second, strict=True)]
    wins, losses, rows = gains.count(1), gains.count(-1), len(gains)
    tosses, difference = wins + losses, (wins - losses) / rows
    ways = tail = 1
    for heads in range(min(wins, losses)):
        ways = ways * (tosses - heads) // (heads + 1)
        tail += ways
    error = math.sqrt((tosses / rows - difference**2) / rows)
    return Comparison(wins, losses, difference, error, min(1.0, float(Fraction(2 * tail, 2**tosses))))
