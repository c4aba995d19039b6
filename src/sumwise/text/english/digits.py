"""Numbers written in digits. Each reader takes case-folded text and the position to read at."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from sumwise.errors import Refusal
from sumwise.text.problem import MAX_DIGITS, Kind


class Reading(NamedTuple):
    value: Fraction
    end: int
    kind: Kind = Kind.NUMBER
    unit: str = ""


VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TO_PLAIN_DIGITS = str.maketrans(SUPERSCRIPTS + "₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)

_FRACTIONS = [
    re.compile(r"(\d+) ?/ ?(\d{1,3}(?:,\d{3})+|\d+)(?![.,]?\d)(?:(?:th|rd|nd)s?\b)?"),
    re.compile(r"\\[dt]?frac *\{ *(\d+) *\} *\{ *(\d+) *\}"),
    re.compile(r"\\[dt]?frac *(\d)(\d)"),
    re.compile(rf"([{SUPERSCRIPTS}]+)/([₀-₉]+)"),
]

# "4 250 ml bottles" and "3 100-page books" count things of a size; they are not 4250 and 3100.
_SIZE_OF_THINGS = (
    r"-[a-z]| ?(?:ml|g|mg|cm|mm|m|gram|page|dollar|piece) "
    r"(?:(?:water|milk|juice|plastic|glass) )?(?!is|was|has|less|across)[a-z]+s\b"
)
_NOT_A_LABEL = "".join(rf"(?<!\b{label} )" for label in ("day", "week", "class", "grade", "room", "year", "round"))
# "85,90,100" is three scores, but "12,50,000" is rupees or round.
_NOT_A_LIST = r"(?:(?<=₹)|(?<=₹ )|(?<=rs\.)|(?<=rs )|(?<=rs\. )|(?=[\d,]+000\b|[\d,]+ rupees))"
# Each way of writing a number, with its decimal mark. The first that matches wins.
_NUMBERS = [
    (re.compile(r"(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)(?:\.\d+)?"), "."),
    (
        re.compile(rf"(?<!\d,)(?:[1-9]|{_NOT_A_LIST}[1-9]\d)(?:,\d\d)+,\d{{3}}(?!,?\d)(?:\.\d+)?"),
        ".",
    ),  # Indian grouping
    (re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}(?!\d))"), ","),
    (re.compile(rf"{_NOT_A_LABEL}[1-9]\d{{0,2}}(?:[ ']\d{{3}})+(?![\d/]|{_SIZE_OF_THINGS})(?:[.,]\d+)?"), ".,"),
    # A decimal comma, unless the commas part a list: "3,4,5" or "12,15 and 18".
    (re.compile(r"(?<!\d,)\d+,\d+(?![.,/]?\d|(?:,|,? and|,? or) \d+(?!,?\d))"), ","),
    (re.compile(r"\d+(?:\.\d+)?|\.\d+"), "."),
]
_EXPONENT = re.compile(r"e([-+]?\d+)\b")


def read_fraction(text: str, at: int) -> Reading | None:
    if at < len(text) and text[at] in VULGAR_FRACTIONS:
        numerator, denominator = unicodedata.normalize("NFKD", text[at]).split("⁄")
        return Reading(Fraction(int(numerator), int(denominator)), at + 1, Kind.FRACTION)
    for pattern in _FRACTIONS:
        if match := pattern.match(text, at):
            above, below = (_decimal(part.translate(_TO_PLAIN_DIGITS), ".") for part in match.groups())
            if not below:
                raise Refusal(f"{match[0]} is a division by zero, which has no value.")
            return Reading(above / below, match.end(), Kind.FRACTION)
    return None


def read_number(text: str, at: int) -> Reading | None:
    for pattern, decimal_marks in _NUMBERS:
        if match := pattern.match(text, at):
            value = _decimal(match[0], decimal_marks)
            if exponent := _EXPONENT.match(text, match.end()):
                _check_digits(len(exponent[1]))
                _check_digits(abs(int(exponent[1])) + 1)
                return Reading(value * Fraction(10) ** int(exponent[1]), exponent.end())
            return Reading(value, match.end())
    return None


def _decimal(written: str, decimal_marks: str) -> Fraction:
    _check_digits(sum(map(str.isdigit, written)))
    kept = ("." if char in decimal_marks else char if char.isdigit() else "" for char in written)
    return Fraction("".join(kept))


def _check_digits(count: int) -> None:
    if count > MAX_DIGITS:
        raise Refusal(f"A number has more than {MAX_DIGITS} digits, which is the limit.")
