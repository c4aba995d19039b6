"""Whether 万 and 亿 belong to a number or to its unit. Takes compact text.

"120万元 ... 多少万元" is worked in units of 万元, while "1.5万棵 ... 多少棵" needs the 15,000.
"""

import re
from collections.abc import Sequence

from sumwise.text.chinese.measures import MEASURE
from sumwise.text.chinese.numerals import SCALES
from sumwise.text.english.digits import Reading

_BLANK = r"(?:多少|几|\(\)|_|=)"
_ASKED_SCALE = re.compile(rf"{_BLANK}([万亿])")
_SCALE = re.compile("[万亿]")
_MEASURE = re.compile(f"{MEASURE}|美元|千瓦|字")


def in_working_units(text: str, readings: Sequence[tuple[int, Reading]]) -> list[tuple[int, Reading]]:
    """Takes and gives each reading with its start."""
    scale = _working_scale(text, readings)
    return [(at, _counted_in(scale, text, at, reading) if scale else reading) for at, reading in readings]


def _working_scale(text: str, readings: Sequence[tuple[int, Reading]]) -> str | None:
    if asked := _ASKED_SCALE.search(text):
        return asked[1]
    scaled = [reading for at, reading in readings if _is_scaled(text, at, reading)]
    scales = {text[reading.end - 1] for reading in scaled}
    measures = {_measure(text, reading) for reading in scaled}
    unscaled = {_measure(text, reading) for at, reading in readings if not _is_scaled(text, at, reading)}
    if len(scales) != 1 or not scales <= {"万", "亿"} or "" in measures or measures & unscaled:
        return None
    return None if any(re.search(_BLANK + measure, text) for measure in {*measures, "钱"}) else scales.pop()


def _counted_in(scale: str, text: str, at: int, reading: Reading) -> Reading:
    if not _is_scaled(text, at, reading):
        return reading
    value = reading.value / SCALES[scale]
    if text[reading.end - 1] == scale:
        return Reading(value, reading.end - 1)
    return Reading(value, reading.end, unit=scale)


def _is_scaled(text: str, at: int, reading: Reading) -> bool:
    return bool(_SCALE.search(text, at, reading.end)) and "分之" not in text[at : reading.end]


def _measure(text: str, reading: Reading) -> str:
    measure = _MEASURE.match(text, reading.end)
    return measure[0] if measure else ""
