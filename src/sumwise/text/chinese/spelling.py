"""One spelling of Chinese text for an encoder, whatever keyboard, spacing or worksheet it came from."""

import re
import unicodedata

from sumwise.text.chinese.characters import HAN, fold_marks
from sumwise.text.problem import MASK

_UNITS = {
    "km": "千米",
    "m": "米",
    "dm": "分米",
    "cm": "厘米",
    "mm": "毫米",
    "t": "吨",
    "kg": "千克",
    "g": "克",
    "l": "升",
    "ml": "毫升",
}
_POWERS = {None: "", "2": "平方", "3": "立方"}
_UNIT = re.compile(
    rf"(?:(?<=[{MASK}少几每])|(?<![a-z])(?=[a-z]{{2}}))({'|'.join(_UNITS)})(?![a-z])(?:(?:\^|\*\*)?([23]))?",
    re.IGNORECASE,
)
_IDLE_SPACE = re.compile(r"(?<![a-zA-Z]) | (?![a-zA-Z])")
_BLANK_FRACTION = re.compile(r"\(*\(\)+/\(+\)+")
_BLANK = re.compile(r"\(\)|_+|(?<==)(?=[。.?]|$)")
# Worksheets write "原价=多少元" for "原价是多少元".
_IS = re.compile(rf"(?<=[{HAN}])=")
_BRACKETED_MASK = re.compile(rf"\({MASK}\)")
_FULL_STOP = re.compile(r"(?<!\d)\.|\.(?!\d)")
# The forms that Chinese encoders were trained on. With no square or angle brackets, no typed text is a special token.
_MARKS = str.maketrans(",?!:;()[]{}<>×÷", "，？！：；（）（）（）＜＞*/")
_NOT_CHINESE = re.compile(rf"{MASK}%?|[a-zA-Z]+|\d+")


def printable(text: str) -> str:
    plain = unicodedata.normalize("NFKC", fold_marks(text))
    return "".join(char if char.isprintable() else " " for char in plain)


def respell(text: str) -> str:
    """Takes printable text with its masks."""
    text = _IDLE_SPACE.sub("", text)
    text = _IS.sub("是", _BLANK.sub("多少", _BLANK_FRACTION.sub("几分之几", text)))
    text = _UNIT.sub(lambda unit: _POWERS[unit[2]] + _UNITS.get(unit[1].lower(), unit[1]), text)
    text = _FULL_STOP.sub("。", _BRACKETED_MASK.sub(MASK, text)).translate(_MARKS)
    return " ".join(_NOT_CHINESE.sub(r" \g<0> ", text).split())


def as_question(text: str) -> str:
    return text.rstrip("。？！，；： ") + "？"
