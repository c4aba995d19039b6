"""An exercise's number, at the start of its line."""

import re
from typing import NamedTuple

from sumwise.text.folding import fold

_LABEL = re.compile(
    r"""[*\#\s]*(?:
        (?:question|problem|exercise|task|ex\.?|no\.?|q\.?|\#|例题?|练习|习题|问题|题目?)
            \ ?\#?(\d{1,4}[a-z]?)(?![\d]|\.\d)
            (?:\s*[.:)、-]+|(?=[\s(\[*]|$))
      | 第\s*(\d{1,4})\s*题[.:、,]?
      | [(\[【](\d{1,4}[a-z]?)[)\]】](?!\s*[-+*/×÷=]\s|班)[.、]?
      | (\d{1,4}[a-z]?)(?:\.?\)|\ ?、|\ ?[.:](?!\d|\.)|\ ?[-–]\ (?=[^\W\d])|\t|\ {2,}(?=[^\W\d]))(?!\s*[+×÷=]\s)
      | ([①-⑳])
      | \(?([a-z])[.)](?=\s|[^\x00-\x7f])
    )[*\s]*""",
    re.VERBOSE | re.IGNORECASE,
)
_TOUCHING = re.compile(r"(\d{1,4})\.(?=\d)")
_BARE = re.compile(r"(\d{1,3}) (?=[A-Z][a-z ]|\d+ [a-z]{3})")
# 3.1, 3.2...
_IN_A_SECTION = re.compile(r"\d{1,2}\.\d{1,2}(?:[.)]\s+|\s+(?=[A-Z][a-z ]|[\u4e00-\u9fff]{4}))")


class Label(NamedTuple):
    name: str
    # Alike for the labels of one list: "(0)", "0.", "a)".
    style: str
    rest: str
    # Whether it could also be read as a quantity, or the start of one.
    touches: bool = False

    @property
    def number(self) -> int | None:
        digits = re.fullmatch(r"(\d+)[a-z]?", self.name)
        return int(digits[1]) if digits else None


def split_label(line: str, *, after: int | None = None) -> Label | None:
    """ "2.12 children" begins with a label only `after` exercise 1. Before the first exercise, `after` is 0."""
    start = fold(line[:60].replace("\t", "  "))
    line = line[:60].replace("\t", "  ") + line[60:]
    touching, section = _TOUCHING.match(start), _IN_A_SECTION.match(start)
    if touching and after is not None and int(touching[1]) == after + 1 and not (section and not after):
        return Label(touching[1], "0.", line[touching.end() :], touches=True)
    if (bare := _BARE.match(start)) and after is not None and int(bare[1]) == after + 1:
        return Label(bare[1], "0", line[bare.end() :], touches=True)
    if section:
        return Label(section[0].strip(" .)"), "0.0", line[section.end() :])
    if not (found := _LABEL.match(start)):
        return None
    name = found[found.lastindex or 0]
    style = found[0].strip(" *").replace(name, "a" if name.isalpha() else "0").replace("、", ".").replace(" ", "")
    if "①" <= name <= "⑳":
        name, style = str(ord(name) - ord("①") + 1), "①"
    return Label(name, style, line[found.end() :])
