"""Faults that bend a benchmark's scores: held-out rows that training has seen, and equations that miss their answer."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from sumwise.errors import Refusal
from sumwise.expr import Ref, Undefined, Value, evaluate, walk
from sumwise.lab.data.rows import DataSet, Row, is_right
from sumwise.lab.data.splits.cuts import story_of
from sumwise.text import read_problem

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SYMBOL = re.compile(rf"{_NUMBER.pattern}|[^\W_]|[-+*/%]")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _spelling(text: str) -> str:
    """Without case, spacing or punctuation, in which copies of one problem differ."""
    return " ".join(symbol.removesuffix(".0") for symbol in _SYMBOL.findall(_plain(text)))


def without_numbers(text: str) -> str:
    return _spelling(_NUMBER.sub("0", _plain(text)))


# From the strictest to the loosest.
LIKENESSES: dict[str, Callable[[str], str]] = {"text": _spelling, "wording": without_numbers, "story": story_of}


def repeated(rows: Sequence[Row], seen: Sequence[Row], likeness: str = "wording") -> list[bool]:
    """For each of `rows`, whether one of `seen` is like it."""
    key = LIKENESSES[likeness]
    known = {key(row.text) for row in seen if row.text}
    return [bool(row.text) and key(row.text) in known for row in rows]


def seen_before(data: DataSet, split: str) -> list[Row]:
    """The rows that shape a model which is then scored on `split`: those of the splits listed before it."""
    names = list(data.splits)
    return [row for earlier in names[: names.index(split)] for row in data.rows(earlier)]


def missed_answers(rows: Sequence[Row]) -> Iterator[tuple[Row, Value]]:
    """Each row whose equation, as its file states it, does not give its answer; and what it gives."""
    for row in rows:
        if row.equation is not None and row.answer is not None:
            value = _value(row)
            if isinstance(value, Undefined) or not is_right(value, row.answer):
                yield row, value


def _value(row: Row) -> Value:
    assert row.equation is not None
    needed = max((node.index + 1 for node in walk(row.equation) if isinstance(node, Ref)), default=0)
    try:
        numbers = row.numbers or (read_problem(row.text).values if needed else ())
    except Refusal:
        numbers = ()
    return evaluate(row.equation, numbers) if needed <= len(numbers) else Undefined("a number that the text lacks")
