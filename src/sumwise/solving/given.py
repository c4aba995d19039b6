"""An answer that someone gave, and what it may stand for."""

import re
from dataclasses import dataclass
from fractions import Fraction

from sumwise.expr import Value

_DECIMALS = re.compile(r"\d*[.,](\d+)(?![\d.,]*\d)")
_APPROXIMATE = re.compile(r"≈|~|\b(?:about|approx|around|roughly|nearly)", re.IGNORECASE)
_PERCENT = re.compile(r"%|\bper ?cent", re.IGNORECASE)
_MEASURE = re.compile(
    r"[$£€¢]|(?<![a-z])(?:cents?|pence|p|c|dollars?|pounds?|euros?|h|hrs?|hours?|min(?:ute)?s?|s|sec(?:ond)?s?|days?"
    r"|weeks?|months?|years?|[kcm]?m|[km]?g|m?l|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))s?"
    r"|in|inch(?:es)?|ft|f[eo]{2}t|yards?|oz|ounces?|lbs?|dozen)\b",
    re.IGNORECASE,
)
_UNIT_FACTORS = (3, 7, 10, 12, 16, 24, 60, 100, 1000)
# Answers that a program wrote carry the error of binary floats.
_FLOAT_ERROR = Fraction(1, 10**12)


@dataclass(frozen=True)
class Given:
    written: str
    value: Fraction
    # Whether the problem asks for a percentage, which may be answered 25, 25% or, by a spreadsheet, 0.25.
    percent_asked: bool = False

    def matches(self, value: Value) -> bool:
        """Whether `value` is this answer, once rounded to the decimal places that this answer shows."""
        if not isinstance(value, Fraction):
            return False
        marked = bool(_PERCENT.search(self.written))
        shown = self.value * 100 if marked else self.value
        if marked:
            readings = [(shown, value), (shown, value * 100)]
        else:
            readings = [(shown, value), *([(shown, value / 100)] if self.percent_asked else [])]
        return any(abs(typed - exact) <= self._tolerance(shown) for typed, exact in readings)

    def _tolerance(self, shown: Fraction) -> Fraction:
        decimals = _DECIMALS.search(self.written)
        # "1,250" and "1.2 million" have a mark, but show no decimal places.
        if decimals and "/" not in self.written and (shown.denominator > 1 or not decimals[1].strip("0")):
            is_thousands = decimals[0].endswith(",000")
            return Fraction(0 if is_thousands else 1, 2 * 10 ** len(decimals[1])) + abs(shown) * _FLOAT_ERROR
        return Fraction(1, 2) if _APPROXIMATE.search(self.written) and shown.denominator == 1 else Fraction(0)

    def may_be_rounded_from(self, value: Fraction) -> bool:
        """A whole number does not show whether it was rounded, and some problems call for that."""
        shown = self.value * 100 if _PERCENT.search(self.written) else self.value
        is_bare = shown.denominator == 1 and not self._tolerance(shown)
        return is_bare and value.denominator > 1 and abs(shown - value) < 1

    def may_be_converted_from(self, value: Fraction) -> bool:
        """Such as "50 cents" for 0.5."""
        return bool(_MEASURE.search(self.written)) and any(
            self.value in (value * factor, value / factor) for factor in _UNIT_FACTORS
        )
