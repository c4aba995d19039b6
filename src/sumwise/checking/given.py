"""An answer that someone gave, and what it may stand for."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sumwise.expr import Value

_DECIMALS = re.compile(r"[.,](\d++)(?![\d.,]*\d)")
_FRACTION = re.compile(r"\d\s*/\s*\d")
_APPROXIMATE = re.compile(r"≈|~|\b(?:about|approx|around|roughly|nearly)", re.IGNORECASE)
_PERCENT = re.compile(r"%|\bper ?cent", re.IGNORECASE)
_PERCENT_ASKED = re.compile(r"(?:what|which|how many|as a|the|in) (?:per ?cent|%)", re.IGNORECASE)
_MONEY = re.compile(r"[$£€]|\b(?:dollar|euro)", re.IGNORECASE)
# For a unit that an answer names, what a value in a neighbouring unit would be multiplied by.
_CONVERSIONS = {
    r"cents?|pence|p|c|¢": "100",
    r"[$£€]|dollars?|euros?": "1/100",
    r"pounds?|lbs?": "1/100 1/16",
    r"oz|ounces?": "16",
    r"s|sec(?:ond)?s?": "60",
    r"min(?:ute)?s?": "60 1/60",
    r"h|hrs?|hours?": "24 1/60",
    r"days?": "7 1/24",
    r"weeks?": "1/7",
    r"months?": "12",
    r"years?|dozen": "1/12",
    r"inch(?:es)?": "12",
    r"ft|f[eo]{2}t": "3 1/12",
    r"yards?": "1/3",
    r"mm|millimet(?:re|er)s?": "10 1000",
    r"cm|centimet(?:re|er)s?": "100 1/10",
    r"m|met(?:re|er)s?": "1000 1/100 1/1000",
    r"g|grams?|ml|millilit(?:re|er)s?": "1000",
    r"k[gm]|kilo[a-z]*|l|lit(?:re|er)s?": "1/1000",
}
# Answers that a program wrote carry the error of binary floats.
_FLOAT_ERROR = Fraction(1, 10**12)


class Written(NamedTuple):
    """An answer as it stands in a file or a request."""

    text: str
    # Why its source casts doubt on it, such as a date that a spreadsheet made of 3/4.
    doubt: str | None = None


@dataclass(frozen=True)
class Given:
    written: str
    value: Fraction
    # The problem's text.
    problem: str = ""

    @property
    def tolerance(self) -> Fraction:
        """Half of the last place that the answer shows, or zero if it shows no rounding."""
        shown, decimals = self._shown, _DECIMALS.search(self.written)
        # "1,250", "2,000" and "1.2 million" have a mark, but show no decimal places.
        is_decimal = decimals and (shown.denominator > 1 or (not decimals[1].strip("0") and decimals[0] != ",000"))
        if decimals and is_decimal and not _FRACTION.search(self.written):
            return Fraction(1, 2 * 10 ** len(decimals[1])) + abs(shown) * _FLOAT_ERROR
        return Fraction(1, 2) if _APPROXIMATE.search(self.written) and shown.denominator == 1 else Fraction(0)

    def matches(self, value: Value) -> bool:
        """Whether `value` is this answer, once rounded to the decimal places that this answer shows."""
        tolerance = self.tolerance
        # A spreadsheet hands over $3.50 as 3.5, and 30% as 0.3.
        has_two_places = _MONEY.search(self.problem) or (_PERCENT_ASKED.search(self.problem) and abs(self._shown) < 1)
        if has_two_places and self._shown.denominator > 1:
            tolerance = min(tolerance, Fraction(1, 200))
        return isinstance(value, Fraction) and self._distance(value) <= tolerance

    def may_be_rounded_from(self, value: Fraction) -> bool:
        """A whole number does not show whether it was rounded, and some problems call for that."""
        if self.tolerance:
            return self._distance(value) <= self.tolerance
        return self._shown.denominator == 1 and value.denominator > 1 and self._distance(value) < 1

    def may_be_converted_from(self, value: Fraction) -> bool:
        """Such as "50 cents" for 0.5."""
        return any(
            self.value == value * Fraction(factor)
            for unit, factors in _CONVERSIONS.items()
            if re.search(rf"(?<![a-z])(?:{unit})(?![a-z])", self.written.lower())
            for factor in factors.split()
        )

    @property
    def _shown(self) -> Fraction:
        return self.value * 100 if _PERCENT.search(self.written) else self.value

    def _distance(self, value: Fraction) -> Fraction:
        """A percentage may be 25 or 0.25, on either side."""
        readings = [value]
        if _PERCENT.search(self.written):
            readings += [value * 100]
        elif _PERCENT_ASKED.search(self.problem):
            readings += [value * 100, value / 100]
        return min(abs(self._shown - reading) for reading in readings)
