"""What an encoder may know of a masked number: its shape, and how it stands among the problem's other numbers."""

from collections.abc import Sequence
from fractions import Fraction

_SHAPES, _RANKS = 4, 3
NUMBER_KINDS = _SHAPES * _RANKS * 2


def number_kinds(values: Sequence[Fraction]) -> list[int]:
    """For each value: whether it is 1, whole, under 1 or none of these; the largest or smallest; and said before."""
    ends = {min(values, default=0): 1, max(values, default=0): 2}
    return [
        _shape(value) + _SHAPES * (ends.get(value, 0) + _RANKS * (value in values[:index]))
        for index, value in enumerate(values)
    ]


def _shape(value: Fraction) -> int:
    if value.denominator == 1:
        return int(value == 1)
    return 2 if abs(value) < 1 else 3
