"""Chinese text as the reader sees it: one spelling for each mark, and no spaces between words."""

import re
from typing import NamedTuple

from sumwise.text.folding import fold, fold_case

# For use inside a character class.
HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

_LOOK_ALIKES = {
    "。": "｡",
    "、": "､﹑",
    ",": "﹐",
    ".": "﹒",
    "?": "﹖",
    "!": "﹗",
    ":": "﹕∶︰",
    ";": "﹔",
    "(": "﹙〔【",
    ")": "﹚〕】",
    "=": "﹦═",
    "+": "﹢",
    "-": "﹣",
    "%": "﹪",
    '"': "「」『』",
    "·": "•・",
    "¥": "￥",
}
# The traditional forms of the characters that numbers, their commonest measures and questions are written with.
_SIMPLIFIED = str.maketrans(
    "兩萬億幾點負個隻張條塊輛時鐘歲頁噸級問長為來這週層樓誰嗎",
    "两万亿几点负个只张条块辆时钟岁页吨级问长为来这周层楼谁吗",
)
_FOLD = _SIMPLIFIED | {ord(odd): ord(plain) for plain, odds in _LOOK_ALIKES.items() for odd in odds}
_IDLE_SPACE = re.compile(r"(?<=\d)\s+(?=\d)|(?<=[a-z])\s+(?=[a-z])|(\s+)")
# Among plain digits, a full-width comma parts two numbers and never groups thousands.
_LISTING_COMMA = re.compile(r"(?<![０-９])，")


class Compact(NamedTuple):
    """Case-folded text that has a space only between two numbers or two Latin words."""

    text: str
    # Where each character stands in the original.
    places: list[int]

    def span(self, begin: int, end: int) -> tuple[int, int]:
        return self.places[begin], self.places[end - 1] + 1


def fold_marks(text: str) -> str:
    """Moves no character's position."""
    return fold(text).translate(_FOLD)


def compact(text: str) -> Compact:
    folded = list(fold_marks(fold_case(text)))
    for comma in _LISTING_COMMA.finditer(text):
        folded[comma.start()] = "，"
    spaced = "".join(char if char.isprintable() else " " for char in folded)
    dropped = {place for gap in _IDLE_SPACE.finditer(spaced) for place in range(gap.start() + (not gap[1]), gap.end())}
    places = [place for place in range(len(text)) if place not in dropped]
    return Compact("".join(spaced[place] for place in places), places)
