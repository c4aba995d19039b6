"""Finding quantities in compact text."""

import re
from collections.abc import Iterator
from fractions import Fraction

from sumwise.text.chinese.idle import is_no_quantity, skip_label
from sumwise.text.chinese.numerals import NUMERALS, read_plain
from sumwise.text.chinese.scales import in_working_units
from sumwise.text.chinese.shares import extended, read_share
from sumwise.text.english.digits import VULGAR_FRACTIONS, Reading
from sumwise.text.problem import Kind

_TOKEN = re.compile(rf"\d+|[{NUMERALS}]+|[a-z]+|\\[dt]?frac|星期|礼拜|[(周半俩仨{VULGAR_FRACTIONS}]")
_KILO = re.compile("千([米克])")
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)(?![\d:]|\.\d)")
_TIME_OF_DAY = re.compile("[上中下]午|早[上晨]|晚上|傍晚|凌晨|出发|开[出始门]|到达|时间")
_RATIOS = re.compile("比[是为例值=]|[之的]比|按")
# After anything else a dash subtracts, or joins a range.
_SIGN = re.compile(r"(?:(?:^|(?<=[是为作到至从温比和与(,，、:=*/×÷]))-|(?<![胜正担背欺])负)\Z")


def find_readings(text: str, start: int) -> list[tuple[int, Reading]]:
    """Each quantity's start, and what it reads as."""
    return in_working_units(text, list(_readings(text, start)))


def _readings(text: str, start: int) -> Iterator[tuple[int, Reading]]:
    has_clocks = bool(_TIME_OF_DAY.search(text)) and not _RATIOS.search(text)
    position = previous_end = start
    while token := _TOKEN.search(text, position):
        at = token.start()
        if label_end := skip_label(text, at):
            position = label_end
            continue
        reading = (_read_clock(text, at) if has_clocks else None) or _read_quantity(text, at)
        if reading is None:
            position = token.end()
            continue
        if sign := _SIGN.search(text, max(previous_end, at - 1), at):
            at, reading = sign.start(), reading._replace(value=-reading.value)
        yield at, reading
        position = previous_end = reading.end


def read_amount(text: str, at: int) -> Reading | None:
    """Whatever number starts here, even one that a story would use as a word."""
    if share := read_share(text, at):
        return share
    number = read_plain(text, at)
    return number and (extended(text, number) or number)


def _read_quantity(text: str, at: int) -> Reading | None:
    number = read_amount(text, at)
    if number is None or number.kind is not Kind.NUMBER or text[at].isdecimal():
        return number
    # 两千米 is both two kilometres and two thousand metres, so the question decides.
    if (kilo := _KILO.match(text, number.end)) and re.search(f"(?:多少|几){kilo[1]}", text):
        return Reading(number.value * 1000, number.end + 1)
    return None if is_no_quantity(text, at, number.end) else number


def _read_clock(text: str, at: int) -> Reading | None:
    """As hours since midnight, so that two times can be subtracted."""
    clock = _CLOCK.match(text, at)
    if not clock:
        return None
    hour = int(clock[1]) + 12 * (int(clock[1]) < 12 and text.endswith(("下午", "傍晚", "晚上"), 0, at))
    return Reading(hour + Fraction(int(clock[2]), 60), clock.end(), unit="时")
