"""The amounts in an answer: each a number with its sign and units, such as -5 °C, 1 h 30 min or 7 R 2."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from sumwise.text.chinese import quantities as chinese
from sumwise.text.chinese.characters import HAN
from sumwise.text.chinese.measures import CLASSIFIER
from sumwise.text.chinese.numerals import NUMERALS
from sumwise.text.english import quantities as english
from sumwise.text.english.digits import SUPERSCRIPTS, Reading
from sumwise.text.problem import Kind
from sumwise.text.units import PERCENT, SIGN_BEFORE, Mention, Unit, read_unit, unit_beside

_HAN = re.compile(f"[{HAN}]")
# Words that begin like a number.
_NO_NUMBER = re.compile("一共|一[样起]|百分[比率]|零[件食花用]")
_WORD = re.compile(r"\d+|[a-z]+")
_MINUS = re.compile(r"(?:(?<![\w)-])- ?|\b(?:minus|negative) |负|零下|(?<=[是为:])-)\Z")
_PLUS = re.compile(r"(?:^\+|零上)\Z")
_FROM_ZERO = re.compile(r" (?:(below)|above) (?:zero|0|freezing)\b")
_POWER_OF_TEN = re.compile(rf" ?[×x*] ?10(?:\^(-?\d\d?)|(⁻?[{SUPERSCRIPTS}]{{1,2}}))(?![\d{SUPERSCRIPTS}])")
_LOWERED = str.maketrans(f"⁻{SUPERSCRIPTS}", "-0123456789")
_DECIMALS = re.compile(r"[.,](\d+)(?![\d.,]*\d)")
_REMAINDER = re.compile(
    rf"""(?:{CLASSIFIER}|,)?\ ?(?:(?:with\ (?:a\ )?)?(?:remainder|rem|r)\.?(?:\ of)?|…+|[.。·]{{3,}}|,?余数?是?)\ ?""",
    re.VERBOSE,
)
# What two digits after a unit count, as in 1h30 and "3 dollars 50".
_UNSPOKEN = {"h": Fraction(1, 60), **dict.fromkeys("$£€", Fraction(1, 100))}
_NEXT_PART = re.compile(r",? ?(?:and |又|(零))?")


@dataclass(frozen=True)
class Amount:
    # Counted in any of `units`.
    value: Fraction
    start: int
    end: int
    # What the unit's name may mean, the likeliest first. A bare number has none.
    units: tuple[Unit, ...] = ()
    # How many decimal places it shows.
    places: int = 0
    remainder: Fraction | None = None
    # For 6万, which is 60,000 even where the question counts in 万.
    is_scaled: bool = False


Reader = Callable[[str, int], Reading | None]


def find_amounts(text: str) -> Iterator[Amount]:
    """Takes plain text. Raises `Refusal` for a number past the limit, or a fraction over zero."""
    read, at = _read_chinese if _HAN.search(text) else english.read_amount, 0
    while at < len(text):
        skipped = _NO_NUMBER.match(text, at)
        is_sign = text.startswith(("零下", "零上"), at)
        amount = None if skipped or is_sign else _read_with_unit(text, at, read)
        if amount:
            amount = _signed(text, _with_remainder(text, _with_smaller_parts(text, amount, read), read))
            yield amount
            at = amount.end
        else:
            passed = skipped or _WORD.match(text, at)
            at = passed.end() if passed else at + 1


def _read_chinese(text: str, at: int) -> Reading | None:
    """In an answer a slash always makes a fraction, as it does in English."""
    own, other = chinese.read_amount(text, at), english.read_amount(text, at) if text[at].isdecimal() else None
    return other if other and other.kind is Kind.FRACTION and (not own or other.end > own.end) else own


def _read_with_unit(text: str, at: int, read: Reader) -> Amount | None:
    number = read(text, at) if at < len(text) else None
    if number is None or number.unit == "times":
        return None
    value, end, written = number.value, number.end, text[at : number.end]
    shown = value * 100 if number.kind is Kind.PERCENT else value
    decimals = _DECIMALS.search(written)
    # "1,250" and "1.2 million" have a mark, but show no decimal places.
    is_decimal = decimals and (shown.denominator > 1 or (not decimals[1].strip("0") and decimals[0] != ",000"))
    places = len(decimals[1]) if decimals and is_decimal and "e" not in written[decimals.end() :][:1] else 0
    if number.kind is Kind.PERCENT:
        return Amount(shown, at, end, (PERCENT,), places)
    if power := _POWER_OF_TEN.match(text, end):
        value, end, places = value * Fraction(10) ** int((power[1] or power[2]).translate(_LOWERED)), power.end(), 0
    mention = unit_beside(text, at, end)
    if not mention and (inside := read_unit(number.unit, 0)):  # "an hour and a half"
        mention = Mention(inside.units, end)
    units, end = mention or ((), end)
    if sign := SIGN_BEFORE.search(text, 0, at):
        at, again = sign.start(), read_unit(text, end + 1)  # "$5 dollars"
        end = again.end if again and set(units) & set(again.units) else end
    return Amount(value, at, end, units, places, is_scaled=bool(re.search("[万亿]", written)))


def _with_smaller_parts(text: str, amount: Amount, read: Reader) -> Amount:
    """3元5角, 4 ft 6 in, and with the last unit left out, 三块五 and 1h30."""
    last = amount.units
    while last and not amount.places and (joint := _NEXT_PART.match(text, amount.end)):
        part = _read_with_unit(text, joint.end(), read)
        if part is None:
            break
        smaller = part.units or _unspoken_unit(last[0], text[part.start : part.end], joint)
        pairs = [
            (big, small)
            for big in amount.units
            for small in smaller
            if any(
                big.dimension == small.dimension == unit.dimension and part.value * small.size < unit.size
                for unit in last
            )
        ]
        if not pairs:
            break
        big, small = pairs[0]
        same = tuple(one for one, other in pairs if other.size / one.size == small.size / big.size)
        amount = Amount(amount.value + part.value * small.size / big.size, amount.start, part.end, same)
        last = (small,) if part.units else ()
    return amount


def _unspoken_unit(last: Unit, written: str, joint: re.Match[str]) -> tuple[Unit, ...]:
    if last.name in _UNSPOKEN and len(written) == 2 and written.isdecimal():
        return (last.scaled(_UNSPOKEN[last.name]),)
    if last.name in ("元", "角", "m") and joint[0] in ("", "零") and re.fullmatch(rf"\d\d?|[{NUMERALS}]", written):
        return (last.scaled(Fraction(1, 10 ** len(joint[0] + written))),)
    return ()


def _with_remainder(text: str, amount: Amount, read: Reader) -> Amount:
    mark = _REMAINDER.match(text, amount.end) if amount.value.denominator == 1 else None
    left = _read_with_unit(text, mark.end(), read) if mark else None
    return replace(amount, remainder=left.value, end=left.end) if left else amount


def _signed(text: str, amount: Amount) -> Amount:
    if from_zero := _FROM_ZERO.match(text, amount.end):
        return replace(amount, value=-amount.value if from_zero[1] else amount.value, end=from_zero.end())
    if minus := _MINUS.search(text, 0, amount.start):
        return replace(amount, value=-amount.value, start=minus.start())
    plus = _PLUS.search(text, 0, amount.start)
    return replace(amount, start=plus.start()) if plus else amount
