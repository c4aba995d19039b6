"""Finding quantities: a number, with the sign before it and the fraction, scale or percent sign after it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from sumwise.text.english.digits import SUPERSCRIPTS, VULGAR_FRACTIONS, Reading, read_fraction, read_number
from sumwise.text.english.words import ARTICLE, is_no_quantity, read_cardinal, read_multiplier, read_worded_fraction
from sumwise.text.folding import fold_case
from sumwise.text.problem import Kind, Quantity

CURRENCY_SIGNS = "$£€¥₹₦₩₱₽₺₫₵฿₪"

_TOKEN = re.compile(rf"\d+|(?<![\w.])\.\d+|\\[dt]?frac|[{VULGAR_FRACTIONS}]|[{SUPERSCRIPTS}]+|[a-zà-ɏ]+")
_CLOCK = re.compile(r"(?:[01]?\d|2[0-3]) ?: ?[0-5]\d\b")
_RATIOS = re.compile(r"\b(?:ratio|scale|proportion)")
_LENGTH_UNIT = r"(?:[kcdm]?m|ft|yd|mi|in|met(?:re|er)s?)"
# Digits that are no amount: dates, ordinals, exponents of units, and names such as "mp3".
_NO_AMOUNT = re.compile(
    rf"""\d{{1,2}}/\d{{1,2}}/\d{{4}}\b | \d{{4}}-\d\d-\d\d\b
       | \d+\ ?(?:st|nd|rd|th)\b(?<!\ st)
       | \d*1\ st\b
       | {_LENGTH_UNIT}(?:\ ?\^\ ?\{{?[23]\}}?|(?<!in)[23])(?![.,]?\d|[a-z])
       | (?<!\d)(?!(?:x|r[smp]?|kr|tk|sh|n|k|p|is|of|to|by|at|in|on|if|or)\d)[a-z]{{1,2}}\d+\b""",
    re.VERBOSE,
)
_MIXED_JOINT = re.compile(r"(?:\s+and\s+|[ -]|\\,)?")
_LISTS_OPERANDS = re.compile(r"\b(?:(?:sum|product|difference|total) of|between|add|multiply)\s+$")
_ENDS_A_LIST = re.compile(r"\s*(?:$|[^\sa-z]|(?:is|and|together|to)\b)")
# "It costs $80 and a quarter of that is tax" names two amounts.
_STARTS_A_CLAUSE = re.compile(r"\s+(?:of (?:them|th(?:e|[eo]se|at|is|eir)|its?|his|her|my|our)|as|were|are)\b")
_AND_A_HALF = re.compile(r" (hour|day|week|month|year|minute|mile|cup|dozen)s? and a half\b")

_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_SCALE = re.compile(
    r"(?:\s*|-|(?<=half) (?:of )?a |(?<=quarter) of a )"
    r"(hundred|thousand|[mb]illion|trillion|(?:dozen|lakh|crore)s?)\b(?!-[a-z]+ [a-z]+s\b)"
)
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9}
_MONEY_SCALE = re.compile(r"(k|m|bn)\b")
_BARE_SCALE = re.compile(r"(?:a )?(?=(?:dozen|lakh|crore|trillion)\b)")
_PERCENT = re.compile(r"\s?\\?%|[ -]?(?:per ?cent|pct)\b")
_SIGN = re.compile(rf"(?:-[{CURRENCY_SIGNS}]?|\b(?:negative|minus)\s+)\Z")
_BEFORE_MINUS_SIGN = re.compile(
    r"(?:^|\b(?:was|were|is|are|be|to|from|of|at|and|about|reach(?:e[sd])?|hits?|shows?))\s*\Z"
)
_BULLET = re.compile(r"^-", re.MULTILINE)


def find_quantities(text: str, start: int = 0) -> Iterator[Quantity]:
    folded = fold_case(text)
    if len(_BULLET.findall(folded)) > 1:
        folded = _BULLET.sub(" ", folded)
    has_ratios = bool(_RATIOS.search(folded))
    position = previous_end = start
    while token := _TOKEN.search(folded, position):
        at = token.start()
        skipped = _NO_AMOUNT.match(folded, at) or (not has_ratios and _CLOCK.match(folded, at))
        reading = None if skipped else read_amount(folded, at)
        if reading is None:
            position = (skipped or token).end()
            continue
        value, end = reading.value, reading.end
        sign = _SIGN.search(folded, max(previous_end, at - 12), at)
        if sign and _is_negation(
            sign[0],
            folded[start : sign.start()],
            follows_quantity=previous_end > start and not folded[previous_end : sign.start()].strip(),
        ):
            value, at = -value, sign.start()
        if "\\" in folded[at:end] and at > previous_end and folded[at - 1] == "$" == folded[end : end + 1]:
            at, end = at - 1, end + 1  # LaTeX's dollar signs are not money
        yield Quantity(text[at:end], value, at, end, reading.kind, reading.unit)
        position = previous_end = end


def read_amount(text: str, at: int) -> Reading | None:
    if multiplier := read_multiplier(text, at):
        return multiplier
    reading = read_fraction(text, at) or read_worded_fraction(text, at) or _read_count(text, at)
    if reading is None:
        return None
    if text[at - 1 : at] in tuple(CURRENCY_SIGNS) and (short := _MONEY_SCALE.match(text, reading.end)):
        return Reading(reading.value * _MONEY_SCALES[short[1]], short.end())
    for _ in range(2):  # "2 hundred thousand"
        if scale := _SCALE.match(text, reading.end):
            word = scale[1].removesuffix("s")
            kind = Kind.DOZENS if word == "dozen" else Kind.NUMBER
            reading = Reading(reading.value * _SCALES[word], scale.end(), kind)
    if percent := _PERCENT.match(text, reading.end):
        return Reading(reading.value / 100, percent.end(), Kind.PERCENT, "%")
    return reading


def _read_count(text: str, at: int) -> Reading | None:
    """A number with any fraction that belongs to it: "2 1/2", "one and a half", "an hour and a half"."""
    count = read_number(text, at) or read_cardinal(text, at)
    lead = count or (Reading(Fraction(1), article.end()) if (article := ARTICLE.match(text, at)) else None)
    if lead and (half := _AND_A_HALF.match(text, lead.end)):
        value = lead.value + Fraction(1, 2)
        if half[1] == "dozen":
            return Reading(value * 12, half.end(), Kind.DOZENS)
        return Reading(value, half.end(), Kind.FRACTION, half[1] + "s")
    if count is None:
        scale = _BARE_SCALE.match(text, at)
        return Reading(Fraction(1), scale.end()) if scale else None
    if count.value.denominator == 1 and (part := _read_mixed_part(text, at, count.end)) and part.value < 1:
        return Reading(count.value + part.value, part.end, Kind.FRACTION)
    return None if is_no_quantity(text, at, count.end) else count


def _read_mixed_part(text: str, at: int, whole_end: int) -> Reading | None:
    joint = _MIXED_JOINT.match(text, whole_end)
    assert joint is not None
    part = read_fraction(text, joint.end())
    if "and" not in joint[0]:
        return part
    part = part or read_worded_fraction(text, joint.end(), after_whole=True)
    if part is None or _STARTS_A_CLAUSE.match(text, part.end):
        return None
    is_listed = _LISTS_OPERANDS.search(text[max(0, at - 16) : at]) and _ENDS_A_LIST.match(text, part.end)
    return None if is_listed else part


def _is_negation(sign: str, before: str, *, follows_quantity: bool) -> bool:
    """As against a subtraction, a range or a hyphen."""
    if sign.startswith("negative"):
        return True
    if sign.startswith("minus"):
        return bool(_BEFORE_MINUS_SIGN.search(before[-12:]))
    return not (follows_quantity or before[-1:].isalnum() or before[-1:] == "-" or before.rstrip().endswith(")"))
