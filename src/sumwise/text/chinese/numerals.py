"""Plain numbers, in digits or in characters. Each reader takes compact text and the position to read at."""

import re
from fractions import Fraction

from sumwise.text.english.digits import Reading, read_number

DIGITS = "零一二三四五六七八九"
NUMERALS = f"{DIGITS}〇两十百千万亿"
SCALES = {"百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
# What follows 千 or 百 in the name of a unit, such as 千克, or in 百分点.
IN_A_UNIT = "(?:米|克|瓦|卡|焦|帕|赫|伏|字|分点|分比|分率|分数)"

_VALUES = {digit: value for value, digit in enumerate(DIGITS)} | {"〇": 0, "两": 2, "俩": 2, "仨": 3, "十": 10}
_IN_DIGITS = re.compile(r"(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)(?:\.\d+)?|\d+(?:\.\d+)?")
_RUN = re.compile(rf"[{DIGITS}〇两十](?:(?!千{IN_A_UNIT}|百分[点比率数]|(?<=[{DIGITS}两])两)[{NUMERALS}])*|[俩仨]")
# 三点五 is a number, but 三点五十 and 三点一刻 are times.
_DECIMALS = re.compile(rf"点([{DIGITS}〇]{{1,20}})(?![{DIGITS}〇十刻]|分(?![钟米]))")
_SCALE = re.compile(rf"(?:[十百千]?万?亿|[十百千]?万|[百千](?!{IN_A_UNIT}|[科货合分纸]))")
_LOWER_PART = re.compile(r"(\d{1,4})(?![\d./%])")
_LONGEST_NUMERAL = 32


def read_digits(text: str, at: int) -> Reading | None:
    written = _IN_DIGITS.match(text, at)
    number = read_number(written[0], 0) if written else None
    return Reading(number.value, at + number.end) if number else None


def read_plain(text: str, at: int) -> Reading | None:
    """Such as 35, 三十五, 三点五, 1.5万 and 3万5千."""
    number = read_digits(text, at) or _read_characters(text, at)
    return _scaled(text, number) if number else None


def spelled_digits(characters: str) -> str:
    return "".join(str(_VALUES.get(character, character)) for character in characters)


def _read_characters(text: str, at: int) -> Reading | None:
    run = _RUN.match(text, at)
    whole = _whole_number(run[0]) if run else None
    if run is None or whole is None:
        return None
    if decimals := _DECIMALS.match(text, run.end()):
        return Reading(whole + Fraction(f"0.{spelled_digits(decimals[1])}"), decimals.end())
    return Reading(Fraction(whole), run.end())


def _whole_number(numeral: str) -> int | None:
    if len(numeral) == 1:
        return _VALUES[numeral]
    # Digits in a row are a name (六一), a list (三四年级) or a rough count (七八个).
    if len(numeral) > _LONGEST_NUMERAL or not re.search("[十百千万亿]", numeral):
        return None
    from cn2an import cn2an  # slow to import, and most problems are written in digits

    try:
        return int(cn2an(numeral, "normal"))
    except (ValueError, KeyError):
        return None


def _scaled(text: str, number: Reading, below: int | None = None) -> Reading:
    scale = _SCALE.match(text, number.end)
    if not scale:
        return number
    factor = 1
    for character in scale[0]:
        factor *= SCALES.get(character, 10)
    if below is not None and factor >= below:
        return number
    value, end = number.value * factor, scale.end()
    if number.value.denominator == 1 and (lower := _LOWER_PART.match(text, end)):
        rest = _scaled(text, Reading(Fraction(int(lower[1])), lower.end()), factor)
        # A lone digit takes the next place down: 1万5 is 15,000.
        added = rest.value * factor / 10 if rest.end == end + 1 else rest.value
        if added < factor:
            return Reading(value + added, rest.end)
    return Reading(value, end)
