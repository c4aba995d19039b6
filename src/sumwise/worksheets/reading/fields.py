"""From a record's cells, under whatever names they go by, to an entry."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from sumwise.checking.given import Written
from sumwise.text.problem import MAX_CHARACTERS

Cells = dict[str, Any]
# The column that keeps a line which could not be parted into cells.
UNREAD = "unread line"

# Names in order of preference, without case, spaces or marks.
_WHOLE_TEXT = ("text", "originaltext", "squestion", "problemtext", "wordproblem", "wordproblems", "题目")
_STORY = ("body", "story", "context", "problem", "problems", "exercise", "prompt", "题干")
_QUESTION = ("question", "questions", "questiontext", "问题")
_ANSWERS = {
    "plain": re.compile(r"answers?|ans|lsolutions|答案"),
    "pupil's": re.compile(r"(?:student|pupil|child|learner|given|your|my)s?(?:answers?|response)|response|学生答案"),
    "other": re.compile(r".*answers?|answerkey|result|solution|.*答案"),
}
EQUATION = ("equation", "lequations", "formula", "expression", "算式", "列式")
_ID = ("id", "iindex", "#", "no", "nr", "number", "序号", "题号", "编号")

_NO_PART_OF_A_NAME = re.compile(r"\([^()]*\)|（[^（）]*）|[^\w#]|_")
PLACEHOLDER = re.compile(r"\bnumber(\d{1,2})\b")
_LABEL = re.compile(r"[^\W\d]{0,20}[ .#]{0,2}[\d.]{0,8}[a-z]?[.):]?")
_DECIMAL_COMMA = re.compile(r"\D*\d+,\d\d?\D*")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(\W?[\d.,]+\)|[\d.,]+-")
# Where decimal commas are in use, 2.480 may be thousands and 2,480 a decimal.
_EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(?:uary|ruary|ch|il|e|y|ust|t|[eo]m?ber)?"
_DATE = re.compile(
    rf"""\d{{1,2}}(?:[-/]|\.?\ ?){_MONTH}\b.* | {_MONTH}[-/\ ]\d+.*
       | \d{{1,4}}([-/.])\d{{1,2}}\1(?:\d\d?|\d{{4}})(?:[T\ ].*)? | (?:\d+年)?\d+月\d+日""",
    re.VERBOSE | re.IGNORECASE,
)


class Record(NamedTuple):
    # A line, row or exercise number, for a record without an id.
    place: str
    cells: Cells
    # Why the record cannot be read at all.
    fault: str | None = None
    delimiter: str | None = None


class Entry(NamedTuple):
    """One problem of a file."""

    id: str
    text: str
    # Its line, row or exercise number, with its sheet if a workbook has several.
    place: str
    # The user's own columns, as they stand in the file.
    cells: Cells
    answer: Written | None = None
    # Why the row has no text.
    fault: str | None = None


def plain_name(name: str) -> str:
    return _NO_PART_OF_A_NAME.sub("", name[:100].lower())


def is_header(names: Iterable[str]) -> bool:
    return any(plain_name(name) in (*_WHOLE_TEXT, *_STORY, *_QUESTION) for name in names)


def has_id(names: Iterable[str]) -> bool:
    return any(plain_name(name) in _ID for name in names)


def count_known(names: Iterable[str]) -> int:
    known = (*_WHOLE_TEXT, *_STORY, *_QUESTION, *EQUATION, *_ID)
    return sum(plain_name(name) in known or bool(_answer_kind(name)) for name in names)


def _answer_kind(name: str) -> str | None:
    plain = plain_name(name)
    return next((kind for kind, pattern in _ANSWERS.items() if len(plain) < 25 and pattern.fullmatch(plain)), None)


def answer_columns(names: Iterable[str], *, checking: bool = False) -> list[str]:
    """Chosen once for a file, so that a blank cell never falls back on another column. A check marks the pupil's."""
    kinds = {name: _answer_kind(name) for name in names}
    preferred = ("pupil's", "plain", "other") if checking else ("plain", "other", "pupil's")
    kind = next((kind for kind in preferred if kind in kinds.values()), "none")
    return [name for name in kinds if kinds[name] == kind]


def filled(cell: Any) -> str:
    cell = cell[0] if isinstance(cell, list) and len(cell) == 1 else cell  # as MAWPS holds its labels
    return "" if cell is None else str(cell).strip()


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


def suggests_decimal_commas(record: Record) -> bool:
    answers = (filled(cell) for name, cell in record.cells.items() if _answer_kind(name))
    return record.delimiter == ";" or any(map(_DECIMAL_COMMA.fullmatch, answers))


def to_entry(record: Record, answers_in: Iterable[str], *, decimal_commas: bool = False) -> Entry:
    fields = Fields(record.cells)
    text = _text(fields, fields.numbers)
    if record.fault or not text:
        return Entry(record.place, "", record.place, record.cells, fault=record.fault or "the row has no text")
    answer = _answer([record.cells.get(name) for name in answers_in], decimal_commas)
    entry = Entry(fields.first(_ID) or record.place, text, record.place, record.cells, answer)
    if record.delimiter == "," and _seems_cut(entry):
        return entry._replace(text="", fault="the text seems to be cut at a comma; put it in quotation marks")
    return entry


def _text(fields: Fields, numbers: list[str]) -> str:
    story, question = (max(fields.all(names), key=len, default="") for names in (_STORY, _QUESTION))
    text = fields.first(_WHOLE_TEXT) or _joined(story, question)
    return PLACEHOLDER.sub(lambda found: dict(enumerate(numbers)).get(int(found[1]), found[0]), text)


def _joined(story: str, question: str) -> str:
    """One of the two may hold the other, or only label the row."""
    short, long = sorted((story, question), key=len)
    if short in long or _LABEL.fullmatch(short):
        return long
    return f"{story}{'.' * (story[-1].isalnum() and question[0].isupper())} {question}"


def _answer(cells: list[Any], decimal_commas: bool) -> Written | None:
    cells = [cell for cell in cells if filled(cell)]
    if not cells:
        return None
    written = filled(cells[0]).rpartition("####")[2].strip()  # GSM8K's working stands before that mark
    if len(set(map(filled, cells))) > 1:
        return Written(written, 'the row has two different answers; call only the one to use "answer"')
    if _DATE.fullmatch(written[:MAX_CHARACTERS]):
        cause = "a spreadsheet may have made it from a fraction; format the cell as text and type it again"
        return Written(written, f"the answer {written} is a date: {cause}")
    if _ACCOUNTANTS_NEGATIVE.fullmatch(written):
        return Written(written, f"the answer {written} may be negative; write it plain, or with a minus sign first")
    if decimal_commas and isinstance(cells[0], str) and _EITHER_MARK.fullmatch(written):
        return Written(written, "the answer's mark may be for thousands or decimals; drop it or add a final 0")
    return Written(written)


def _seems_cut(entry: Entry) -> bool:
    """An unquoted comma pushes the rest of the text into the answer's cell."""
    written = entry.answer.text if entry.answer else ""
    is_prose = len(written.split()) > 2 and ("?" in written or len(re.findall(r"\d+", written)) != 1)
    return is_prose and not entry.text.endswith(("?", ".", "!", "？", "。"))
