"""Exact results and chances, as people read them."""

import re
from fractions import Fraction

from sumwise.expr import format_number

_FRACTION = re.compile(r"\d/\d")


def readable(exact: str, expression: str | None) -> str:
    """Money and measures as decimals. Where `expression` has fractions, a fraction with its decimal beside it."""
    value = Fraction(exact)
    decimal = format_number(value)
    if value.denominator == 1:
        return exact
    if decimal == exact:
        return f"{exact} (about {float(value):.6g})"
    return f"{exact} ({decimal})" if _FRACTION.search(expression or "") else decimal


def percent(chance: float) -> str:
    return f"{chance if chance == 1 else min(chance, 0.99):.0%}"  # rounding must not promise certainty
