"""Chinese text as the splits and the duplicate search see it.

The reader is not used here, so that improving it never moves a row from one side of a split to the other.
"""

import re
import unicodedata

_HAN = re.compile(r"[\u4e00-\u9fff]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:/\d+)?%?")
_CLAUSE_END = re.compile(r"[,.;?!。]+")
_ASKS = re.compile(r"多少|几|求|问|=$|多[长高远重大宽深久]")
# Fewer symbols than this are a stock opening, such as "一项工程", and no story.
_SHORTEST_STORY = 8


def is_chinese(text: str) -> bool:
    return len(_HAN.findall(text)) * 2 > sum(map(str.isalpha, text))


def _clauses(text: str) -> list[str]:
    masked = _NUMBER.sub("0", "".join(unicodedata.normalize("NFKC", text).lower().split()))
    return [clause for clause in _CLAUSE_END.split(masked) if clause]


def _joined(clauses: list[str]) -> str:
    return re.sub(r"[\W_]", "", "".join(clauses))


def wording(text: str) -> str:
    """The characters alone: no spaces or marks, and 0 for each number."""
    return _joined(_clauses(text))


def story_wording(text: str) -> str:
    """The wording up to the clause that asks; all of it if that leaves no story."""
    clauses = _clauses(text)
    asking = [position for position, clause in enumerate(clauses) if _ASKS.search(clause)]
    story = _joined(clauses[: asking[-1] if asking else -1])
    return story if len(story) >= _SHORTEST_STORY else _joined(clauses)
