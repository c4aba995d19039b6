"""Cuts that keep each story on one side."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from sumwise.lab.data.rows import Row
from sumwise.lab.data.splits.han import is_chinese, story_wording
from sumwise.text.problem import MAX_CHARACTERS

_LAST_SENTENCE = re.compile(r"(?<=[.!])\s++[^.!]*+[.!]?\s*+\Z")


def story_of(text: str) -> str:
    """A key shared by texts that differ only in their numbers, spacing or last sentence."""
    if is_chinese(text[:MAX_CHARACTERS]):
        return _digest(story_wording(text[:MAX_CHARACTERS]))
    context = _LAST_SENTENCE.sub("", re.sub(r"[\d.]*\d", "", text[:MAX_CHARACTERS].lower()))
    return _digest(" ".join(re.findall(r"\w+", context)) or text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def cut(rows: Sequence[Row], size: int) -> tuple[list[Row], list[Row]]:
    """Whole stories of about `size` rows in all, and the rest. The choice depends on the rows alone."""
    sizes = Counter(row.story for row in rows)
    chosen, room = set(), size
    for story in sorted(sizes, key=_digest):
        if sizes[story] <= room:
            chosen.add(story)
            room -= sizes[story]
    return [row for row in rows if row.story in chosen], [row for row in rows if row.story not in chosen]


def cut_validation(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """A tenth of the rows, 1,000 at most, for validation; and the rest."""
    return cut(rows, min(len(rows) // 10, 1000))
