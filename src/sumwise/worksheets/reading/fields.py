"""A record's cells, under whatever names they go by, and the problem's text in them."""

import re
from collections.abc import Iterable

from sumwise.worksheets.reading.cues import HAN
from sumwise.worksheets.reading.names import QUESTION, STORY, WHOLE_TEXT, plain_name
from sumwise.worksheets.reading.records import Cells, Record, filled

PLACEHOLDER = re.compile(r"\bnumber(\d{1,2})\b")
_LABEL = re.compile(r"[^\W\d]{0,20}[ .#]{0,2}[\d.]{0,8}[a-z]?[.):]?")


class Fields:
    def __init__(self, cells: Cells) -> None:
        self._values: dict[str, list[str]] = {}
        for name, cell in cells.items():
            if value := filled(cell):
                self._values.setdefault(plain_name(name), []).append(value)

    def all(self, names: Iterable[str]) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    @property
    def numbers(self) -> list[str]:
        """What the placeholders number0, number1... stand for."""
        return self.first(["numbers"]).split()

    def first(self, names: Iterable[str]) -> str:
        return next(iter(self.all(names)), "")


def text_of(record: Record) -> str:
    fields = Fields(record.cells)
    story, question = (max(fields.all(names), key=len, default="") for names in (STORY, QUESTION))
    text = filled(record.cells.get(record.table.text or "")) or fields.first(WHOLE_TEXT)
    if text and not text.endswith(("?", "？")) and question.endswith(("?", "？")):
        text = _joined(text, question)
    elif text and record.table.names and story.endswith((".", "。")):
        text = _joined(story, text)
    numbers = dict(enumerate(fields.numbers))
    return PLACEHOLDER.sub(lambda found: numbers.get(int(found[1]), found[0]), text or _joined(story, question))


def _joined(story: str, question: str) -> str:
    """One of the two may hold the other, or only label the row."""
    short, long = sorted((story, question), key=len)
    if short in long or _LABEL.fullmatch(short):
        return long
    if HAN.match(question):
        return f"{story}{'，' * story[-1].isalnum()}{question}"
    return f"{story}{'.' * (story[-1].isalnum() and question[0].isupper())} {question}"
