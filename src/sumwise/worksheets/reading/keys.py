"""An answer key that stands apart from its problems: at the end of a sheet, or on a tab of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sumwise.text.folding import fold
from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading import cues
from sumwise.worksheets.reading.grid import Row
from sumwise.worksheets.reading.labels import split_label
from sumwise.worksheets.reading.names import role_of
from sumwise.worksheets.reading.records import KeyItem, Record

# The column that such a key is given.
KEY = "answer key"
_UNNUMBERED = "to the bonus"

_HEADING = re.compile(
    r"""\W*+(?:[^:?]{0,40}?[\s:(-])??
        (?:answer\s?(?:key|sheet)|answers|(?:teacher'?s?\ )?key|solutions|mark\ scheme
          |(?:参考|标准|正确)?答案(?:[与及和]解析)?)
        (?:\ (?:for|to)\ [^:]{0,30}|\s*\([^()\d]{0,30}\)|\s+-\s+[^\W\d][^:]{0,30})?
        [\s*\#=_)】\]-]*(?::\s*(.*)|(?<=\s)(\(?1[.)、].*))?""",
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_ITEM = re.compile(
    r"(?<=[\s,;。|])(?=(?:q|第)?\(?\d{1,3}题?(?:[.)、:]|-[A-H]))|(?<=[^\x00-\x7f])(?=\d{1,3}、)|(?=[②-⑳])",
    re.IGNORECASE,
)
_PART = re.compile(r"^(?:[一二三四五六七八九十]、|(?:Part|Section) \w+\s*[:.])\s*")
_DASHED = re.compile(r"^(\d{1,3}) ?[-=] ?(?=[A-H]\b)|^(\d{1,3}) [-–=] (?=\S+(?: \D+)?$)")


def after_heading(line: str) -> str | None:
    """What follows a key's heading on its line. None if the line is no such heading."""
    found = _HEADING.fullmatch(fold(line[:MAX_CHARACTERS]))
    is_instruction = re.match(r"(?i)\W*(?:write|check|show|give|circle|put|explain|round|use|find|[写填核])", line)
    return (found[1] or found[2] or "") if found and not is_instruction else None


def items_on(line: str, after: int) -> list[KeyItem]:
    """The numbered answers on a line of a key: "1. 11", or "1) 11, 2) 50, 3) 53"."""
    items: list[KeyItem] = []
    last, spaced, style = after, False, None
    line = _PART.sub("", line, count=1)
    for piece in _NEXT_ITEM.split(fold(line[:MAX_CHARACTERS]).strip("| ")):
        piece = _DASHED.sub(r"\1\2. ", piece)
        label = split_label(piece, after=None if spaced else last) or (None if items else split_label(piece, after=0))
        is_next = label and label.number and (not items or (label.number > last and items[-1].answer.strip()))
        if label and is_next and style in (None, label.style):
            style = label.style
            spaced = spaced or (not items and label.style == "0." and piece[len(label.name) + 1 :].startswith(" "))
            items.append(KeyItem(label.name, label.rest))
            last = label.number or last
        elif items:
            items[-1] = items[-1]._replace(answer=items[-1].answer + piece)
        elif piece.strip():
            return []
    return [item._replace(answer=item.answer.strip(" ,;|。").removesuffix(".")) for item in items]


def items_listed(line: str) -> list[KeyItem]:
    """Answers in the problems' order, without numbers: "11, 50, 53"."""
    answers = re.split(r"[,;]\s+|[;、]|,(?!\d{3})", line.removesuffix("."))
    return [KeyItem(str(number), answer) for number, answer in enumerate(answers, 1)]


def item_without_a_mark(line: str, after: int) -> list[KeyItem]:
    """Within a key: "2 50", or "Bonus: 38"."""
    start = re.match(rf"({after + 1})\s", line) or cues.BONUS.match(line)
    answer = line[start.end() :].strip() if start else ""
    if not start or not cues.is_answer(answer) or cues.asks(answer):
        return []
    return [KeyItem(start[1] if start.lastindex else _UNNUMBERED, answer)]


def items_in(rows: Sequence[Row]) -> list[KeyItem]:
    """The answers in a table of exercise numbers and answers, which may run down or across."""
    cells = [[cell for cell, text in zip(row.cells, row.texts, strict=True) if text] for row in rows if row.width > 1]
    if len(cells) == 2 and len(cells[0]) == len(cells[1]) > 2 and role_of(str(cells[1][0])):
        cells = [list(pair) for pair in zip(*cells, strict=True)]
    items = []
    for row in cells:
        if len(row) == 2 and (number := re.fullmatch(r"[^\W\d]{0,8} ?(\d{1,4}[a-z]?)[.)、]?", str(row[0]).strip())):
            items.append(KeyItem(number[1], row[1]))
    return items if len(items) >= len(cells) - 2 else []


class Key:
    """Matches answers to problems by number. Where numbers start again in each part, the nth "1" is the nth's."""

    def __init__(self) -> None:
        self._answers: dict[str, list[object]] = {}
        self._problems = Counter[str]()

    def add(self, item: KeyItem) -> None:
        self._answers.setdefault(item.exercise, []).append(item.answer)

    def __bool__(self) -> bool:
        return bool(self._answers)

    def count(self, records: Iterator[Record]) -> None:
        self._problems = Counter(exercise for exercise, _ in _numbered(records))

    def unmatched(self) -> list[str]:
        return [exercise for exercise, answers in self._answers.items() if len(answers) != self._problems[exercise]]

    def applied(self, records: Iterator[Record]) -> Iterator[Record]:
        seen = Counter[str]()
        for exercise, record in _numbered(records):
            answers = self._answers.get(exercise, [])
            is_matched = len(answers) == self._problems[exercise]
            yield record._replace(cells=record.cells | {KEY: answers[seen[exercise]] if is_matched else None})
            seen[exercise] += 1


def _numbered(records: Iterator[Record]) -> Iterator[tuple[str, Record]]:
    """A problem without a number is known by its place among the problems, unless others have numbers."""
    has_numbers = False
    for position, record in enumerate(records, 1):
        has_numbers = has_numbers or record.exercise is not None
        yield record.exercise or (_UNNUMBERED if has_numbers else str(position)), record
