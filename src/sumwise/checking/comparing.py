"""Whether a given answer is the expected one, as a value with a unit."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from sumwise.checking.given import FLOAT_ERROR, Given
from sumwise.text.asking import Asked
from sumwise.text.units import ONE, PERCENT, Unit, is_usual, named, neighbours


class Comparison(NamedTuple):
    outcome: Literal["same", "different", "unclear"]
    note: str | None = None


SAME, DIFFERENT = Comparison("same"), Comparison("different")
_ROUNDED = Comparison("unclear", "It may be the answer, rounded. Check whether that is wanted.")
_CONVERTED = Comparison("unclear", "It may be the answer in another unit. Check which unit is wanted.")
_OTHER_UNIT = Comparison("unclear", "Its unit may not be the one that is wanted.")
_WRONG_UNIT = Comparison("different", "Its unit measures something else.")
_REMAINDER = Comparison("unclear", "Check whether the answer should have a remainder.")
_ABOUT = Fraction(1, 20)


@dataclass(frozen=True)
class Expected:
    """The solver's answer, or the teacher's key."""

    value: Fraction
    # What it is counted in, the likeliest first. None if that is not known.
    units: tuple[Unit, ...] = ()
    # A key may itself be rounded, to this many decimal places.
    places: int = 0
    remainder: Fraction | None = None
    # What the working divides by in its last step.
    divisor: Fraction | None = None
    # For a key without a unit, whose `units` are only those that the story suggests.
    is_unit_assumed: bool = False


def compare(given: Given, expected: Expected, asked: Asked, bare_unit: Unit | None) -> Comparison:
    """A number without a unit is taken to be in `bare_unit`, or else in that of the expected answer."""
    amount = given.amount
    if amount.remainder is not None or expected.remainder is not None:
        return _with_remainders(given, expected, asked, bare_unit)
    units = amount.units or units_of_bare(given, bare_unit or next(iter(expected.units), None))
    rates = [(one.size / other.size, one) for one, other in _alike(units, expected.units, asked)]
    if amount.units == (PERCENT,) and not asked.is_share and expected.units != (PERCENT,):
        rates = []  # 1200% is no way to count 12 pupils
    if not amount.units and not rates:
        rates = [(Fraction(1), ONE)]
    elif not expected.units and (units[0].name == "k" or (units == (PERCENT,) and abs(expected.value) < 1)):
        rates = [(units[0].size, ONE)]
    if not rates:
        return _across_units(given, expected, asked)
    rate, unit = rates[0]
    comparison = _numbers(
        given, expected.value / rate, expected.places * (rate == 1), is_money="money" in unit.families
    )
    if comparison == DIFFERENT and expected.is_unit_assumed and amount.value == expected.value:
        return _OTHER_UNIT
    # Without its unit, 1.50 may be a right answer for 150 cents. So may 0.25 for 25%.
    is_open = (expected.is_unit_assumed or not (amount.units and expected.units)) and (
        asked.unit is None or asked.is_share
    )
    return _CONVERTED if comparison == DIFFERENT and is_open and _may_convert(given, expected, asked) else comparison


def units_of_bare(given: Given, unit: Unit | None) -> tuple[Unit, ...]:
    """6万 has been read as 60,000, so it is not counted in 万 again."""
    if unit and given.amount.is_scaled and unit.name[:1] in ("万", "亿"):
        return (unit.scaled(1 / named(unit.name[0]).size),)
    return (unit,) if unit else ()


def _alike(given: tuple[Unit, ...], expected: tuple[Unit, ...], asked: Asked) -> list[tuple[Unit, Unit]]:
    """The meanings under which the two measure the same thing."""

    def meanings(units: tuple[Unit, ...]) -> list[Unit]:
        rates = [unit for unit in units if any(power < 0 for _, power in unit.dimension)]
        return [*units, *filter(is_usual, (rate * per for rate in rates for per in asked.per))]

    pairs = [
        (one, other) for one in meanings(given) for other in meanings(expected) if one.dimension == other.dimension
    ]
    if not pairs and expected == (ONE,):  # "5 cups", for how many red cups
        return [(ONE, ONE) for unit in given if unit == asked.things_unit]
    return pairs


def _numbers(given: Given, value: Fraction, value_places: int, *, is_money: bool) -> Comparison:
    shown, places = given.amount.value, given.amount.places
    error = abs(shown - value)
    if error <= abs(value) * FLOAT_ERROR:
        return SAME
    if _is_fair_rounding(shown, places, value, is_money) or _is_fair_rounding(value, value_places, shown, is_money):
        return SAME
    last_place = Fraction(1, 10**places)
    if given.is_approximate and error <= min(last_place / 2, abs(value) * _ABOUT):
        return SAME
    # A whole number does not show whether it was rounded, and some problems call for that.
    is_round = shown != 0 and (shown / last_place).denominator == 1
    is_cut_short = is_round and error < last_place and (error <= last_place / 2 or not places or shown < value)
    is_key_rounded = value_places > 0 and error <= Fraction(1, 2 * 10**value_places)
    is_near = given.is_approximate and error <= 2 * abs(value) * _ABOUT
    return _ROUNDED if is_cut_short or is_key_rounded or is_near else DIFFERENT


def _is_fair_rounding(shown: Fraction, places: int, exact: Fraction, is_money: bool) -> bool:
    """To two places or three figures, of a value that has no short decimal. Money is rounded to the cent."""
    if not places or abs(shown - exact) > Fraction(1, 2 * 10**places):
        return False
    figures = len(str(abs(shown * 10**places).numerator))
    if is_money:
        return places >= 2
    return 10**4 % exact.denominator != 0 and (figures >= 3 or (places >= 2 and figures >= 2))


def _may_convert(given: Given, expected: Expected, asked: Asked) -> bool:
    units = [unit for unit in (*given.amount.units, *expected.units) if unit.dimension]
    rates = {other.size / unit.size for unit in units for other in neighbours(unit)}
    rates |= {Fraction(100)} if asked.is_share else set()
    error = Fraction(1, 2 * 10**given.amount.places) if given.amount.places > 1 else 0
    return any(abs(given.amount.value - expected.value * rate**power) <= error for rate in rates for power in (1, -1))


def _across_units(given: Given, expected: Expected, asked: Asked) -> Comparison:
    """The given unit does not convert to the expected one, if that is known at all."""
    families = [set().union(*(unit.families for unit in units)) for units in (given.amount.units, expected.units)]
    is_known = bool(asked.unit or asked.dimensions)
    if all(families) and is_known:
        if not families[0] & families[1]:
            return _WRONG_UNIT
        if given.amount.units[0].dimension[0][0] != expected.units[0].dimension[0][0]:
            return _OTHER_UNIT  # litres for gallons, or days for months
    # With the unit left off, or read as a multiple: 2.5m may be millions.
    values = [expected.value, *(expected.value / unit.size for unit in given.amount.units if not unit.dimension)]
    is_near = any(_numbers(given, value, expected.places, is_money=False) != DIFFERENT for value in values)
    return _OTHER_UNIT if is_near or _may_convert(given, expected, asked) else DIFFERENT


def _with_remainders(given: Given, expected: Expected, asked: Asked, bare_unit: Unit | None) -> Comparison:
    amount, divisor = given.amount, expected.divisor
    if amount.remainder is not None and expected.remainder is not None:
        if amount.remainder != expected.remainder:
            return DIFFERENT
        value, expected_value = amount.value, expected.value
    elif divisor is None:
        return _REMAINDER
    elif (amount.remainder or 0) >= divisor:
        return DIFFERENT
    else:
        value = amount.value + (amount.remainder or 0) / divisor
        expected_value = expected.value + (expected.remainder or 0) / divisor
    whole = replace(given, amount=replace(amount, value=value, remainder=None))
    comparison = compare(whole, replace(expected, value=expected_value, remainder=None), asked, bare_unit)
    if amount.remainder is None and comparison.outcome != "different":
        return _REMAINDER  # the key has one, so the teacher may insist on it
    return DIFFERENT if comparison == _ROUNDED else comparison
