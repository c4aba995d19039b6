"""Fractions, percentages, discounts and halves. Each reader takes compact text and the position to read at."""

import re
from fractions import Fraction

from sumwise.errors import Refusal
from sumwise.text.chinese.characters import HAN
from sumwise.text.chinese.measures import MEASURE
from sumwise.text.chinese.numerals import DIGITS, SCALES, read_plain, spelled_digits
from sumwise.text.english.digits import VULGAR_FRACTIONS, Reading, read_fraction
from sumwise.text.problem import Kind

_BRACKETED = re.compile(r"\((\d+)/(\d+)\)|\(\((\d+)\)/\((\d+)\)\)")
_SLASHED = re.compile(r"(?<![/^])(\d+)/(\d+)(?!\.?\d|[/^%]|,\d{3})")
_DIVIDES = re.compile(rf"{_BRACKETED.pattern}|商(?![店场品家人城贩业厦])")
_COUNTED = re.compile(rf"{MEASURE}|[a-z]")
_TENTHS = rf"[{DIGITS[1:]}两1-9]"
_DISCOUNT = re.compile(rf"({_TENTHS})(?:[.点]?([{DIGITS}0-9]))?折(?![叠纸线扇痕])")
_PARTS_IN_TEN = re.compile(
    rf"({_TENTHS}|十)(?:\.(\d))?成(?![人年本员绩品功为立长群熟套相])(?:([{DIGITS[1:]}1-9半])(?!\.?\d))?"
)
_HALF = re.compile(rf"一半|(?<![上下前后大多小])半(?:数|价|(?={MEASURE})(?!圈|场|边|面|球|夜|点|角))")
_AND_A_HALF = re.compile(rf"({MEASURE}|分)半(?![径圆价导场成球])钟?")
# As a verb, 打 is followed by what is hit, played or typed.
_DOZENS = re.compile("打(?=[鸡鸭]蛋|[铅钢]笔|袜|毛巾|手[帕套]|啤酒|汽水|[,，。.])")


def read_share(text: str, at: int) -> Reading | None:
    return _read_fraction(text, at) or _read_tenths(text, at) or _read_half(text, at)


def extended(text: str, number: Reading) -> Reading | None:
    """A number with the share that follows and belongs to it: 15%, 1(1/2), 二又三分之一, 两个半."""
    if text.startswith("%", number.end):
        return _percent(number.value / 100, number.end + 1)
    if text.startswith("‰", number.end):
        return Reading(number.value / 1000, number.end + 1, Kind.FRACTION)
    if _DOZENS.match(text, number.end):
        return Reading(number.value * 12, number.end + 1, Kind.DOZENS)
    if number.value.denominator != 1:
        return None
    if half := _AND_A_HALF.match(text, number.end):
        return Reading(number.value + Fraction(1, 2), half.end(), Kind.FRACTION, half[1])
    at = number.end + text.startswith(("又", " "), number.end)
    if at > number.end or text.startswith(("(", "\\", *VULGAR_FRACTIONS), at):
        part = _read_fraction(text, at)
        if part and part.value < 1:
            return Reading(number.value + part.value, part.end, Kind.FRACTION)
    return None


def _read_fraction(text: str, at: int) -> Reading | None:
    if bracketed := _BRACKETED.match(text, at):
        fraction = read_fraction("/".join(filter(None, bracketed.groups())), 0)
        return fraction and fraction._replace(end=bracketed.end())
    if not text[at : at + 1].isdecimal():
        return read_fraction(text, at) or _read_worded_fraction(text, at)
    if not (slashed := _SLASHED.match(text, at)):
        return _read_worded_fraction(text, at)
    fraction = read_fraction(slashed[0], 0)
    # A text that brackets its fractions means a division by a bare slash, and so does "the quotient of 28/7".
    is_amount = _COUNTED.match(text, slashed.end()) or re.match(f"[{HAN}]的", text[max(0, at - 2) : at])
    if fraction and (is_amount or (fraction.value < 1 and not _DIVIDES.search(text))):
        return fraction._replace(end=slashed.end())
    return None


def _read_worded_fraction(text: str, at: int) -> Reading | None:
    """四分之三 and 百分之二十: the denominator comes first."""
    scale = SCALES.get(text[at : at + 1])
    below = Reading(Fraction(scale), at + 1) if scale else read_plain(text, at)
    if not below or not text.startswith("分之", below.end):
        return None
    start = below.end + 2
    above = Reading(Fraction(100), start + 1) if text.startswith("百", start) else read_plain(text, start)
    if not above:
        return None
    if not below.value:
        raise Refusal(f"{text[at : above.end]} is a division by zero, which has no value.")
    value = above.value / below.value
    return _percent(value, above.end) if text[at] == "百" else Reading(value, above.end, Kind.FRACTION)


def _read_tenths(text: str, at: int) -> Reading | None:
    """八五折 is a price of 85%, and 二成五 is 25%."""
    match = _DISCOUNT.match(text, at) or _PARTS_IN_TEN.match(text, at)
    if not match:
        return None
    tenths, *rest = (spelled_digits(group.replace("半", "5")) for group in match.groups() if group)
    return _percent(Fraction(f"{tenths}.{''.join(rest) or 0}") / 10, match.end())


def _read_half(text: str, at: int) -> Reading | None:
    half = _HALF.match(text, at)
    if not half or text.startswith("一半径", at) or text.startswith("一半圆", at):
        return None
    return Reading(Fraction(1, 2), half.end(), Kind.FRACTION, "价" if half[0] == "半价" else "")


def _percent(value: Fraction, end: int) -> Reading:
    return Reading(value, end, Kind.PERCENT, "%")
