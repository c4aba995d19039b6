"""From a record's cells, under whatever names they go by, to a row."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from sumwise.data import gsm8k
from sumwise.data.labels import looks_like_a_date, parse_answer, parse_equation
from sumwise.data.rows import Row
from sumwise.data.splits import story_of
from sumwise.expr import Expr, ExpressionError, parse_prefix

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
_EQUATION = ("equation", "lequations", "formula", "expression", "算式", "列式")
_ID = ("id", "iindex", "#", "no", "nr", "number", "序号", "题号", "编号")

_NO_PART_OF_A_NAME = re.compile(r"\([^()]*\)|（[^（）]*）|[^\w#]|_")
_PLACEHOLDER = re.compile(r"\bnumber(\d{1,2})\b")
_LABEL = re.compile(r"[^\W\d]{0,20}[ .#]{0,2}[\d.]{0,8}[a-z]?[.):]?")
_DECIMAL_COMMA = re.compile(r"\D*\d+,\d\d?\D*")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(\W?[\d.,]+\)|[\d.,]+-")
# Where decimal commas are in use, 2.480 may be thousands and 2,480 a decimal.
_EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


class Record(NamedTuple):
    # A line, row or exercise number, for a record without an id.
    place: str
    cells: Cells
    # Why the record cannot be read at all.
    fault: str | None = None
    delimiter: str | None = None


def plain_name(name: str) -> str:
    return _NO_PART_OF_A_NAME.sub("", name[:100].lower())


def is_header(names: Iterable[str]) -> bool:
    return any(plain_name(name) in (*_WHOLE_TEXT, *_STORY, *_QUESTION) for name in names)


def has_id(names: Iterable[str]) -> bool:
    return any(plain_name(name) in _ID for name in names)


def count_known(names: Iterable[str]) -> int:
    known = (*_WHOLE_TEXT, *_STORY, *_QUESTION, *_EQUATION, *_ID)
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


def _filled(cell: Any) -> str:
    cell = cell[0] if isinstance(cell, list) and len(cell) == 1 else cell  # as MAWPS holds its labels
    return "" if cell is None else str(cell).strip()


class _Fields:
    def __init__(self, cells: Cells) -> None:
        self._values: dict[str, list[str]] = {}
        for name, cell in cells.items():
            if value := _filled(cell):
                self._values.setdefault(plain_name(name), []).append(value)

    def all(self, names: Iterable[str]) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    def first(self, names: Iterable[str]) -> str:
        return next(iter(self.all(names)), "")


def suggests_decimal_commas(record: Record) -> bool:
    answers = (_filled(cell) for name, cell in record.cells.items() if _answer_kind(name))
    return record.delimiter == ";" or any(map(_DECIMAL_COMMA.fullmatch, answers))


def to_row(record: Record, source: str, answers_in: Iterable[str], *, decimal_commas: bool = False) -> Row:
    fields = _Fields(record.cells)
    numbers = fields.first(["numbers"]).split()
    text = _text(fields, numbers)
    if record.fault or not text:
        return Row(record.place, "", source, record.place, fault=record.fault or "the row has no text")
    answers = [answer for name in answers_in if (answer := _filled(record.cells.get(name)))]
    row = _with_answer(Row(fields.first(_ID) or record.place, text, source, story_of(text)), answers)
    is_typed = row.written_answer in (cell.strip() for cell in record.cells.values() if isinstance(cell, str))
    if decimal_commas and is_typed and _EITHER_MARK.fullmatch(row.written_answer):
        fault = "the answer's mark may be for thousands or decimals; drop it or add a final 0"
        row = replace(row, answer=None, fault=fault)
    if record.delimiter == "," and _seems_cut(row):
        return replace(row, text="", fault="the text seems to be cut at a comma; put it in quotation marks")
    if written := fields.first(_EQUATION):
        try:
            values = tuple(parse_answer(number) or Fraction(0) for number in numbers)
            return replace(row, equation=_equation(written), numbers=values)
        except ExpressionError as error:
            if not row.written_answer:  # otherwise the answer alone labels the row
                return replace(row, fault=f"the equation cannot be read: {error}")
    return row


def _text(fields: _Fields, numbers: list[str]) -> str:
    story, question = (max(fields.all(names), key=len, default="") for names in (_STORY, _QUESTION))
    text = fields.first(_WHOLE_TEXT) or _joined(story, question)
    return _PLACEHOLDER.sub(lambda found: dict(enumerate(numbers)).get(int(found[1]), found[0]), text)


def _joined(story: str, question: str) -> str:
    """One of the two may hold the other, or only label the row."""
    short, long = sorted((story, question), key=len)
    if short in long or _LABEL.fullmatch(short):
        return long
    return f"{story}{'.' * (story[-1].isalnum() and question[0].isupper())} {question}"


def _with_answer(row: Row, answers: list[str]) -> Row:
    if not answers:
        return row
    working, mark, written = answers[0].rpartition("####")
    row = replace(row, written_answer=written.strip(), equation=gsm8k.equation(row.text, working) if mark else None)
    answer = parse_answer(written)
    if len(set(answers)) > 1:
        return replace(row, fault='the row has two different answers; call only the one to use "answer"')
    if looks_like_a_date(written):
        cause = "a spreadsheet may have made it from a fraction; format the cell as text and type it again"
        return replace(row, fault=f"the answer {row.written_answer} is a date: {cause}")
    if answer is None:
        return replace(row, fault="the answer is not one number")
    if _ACCOUNTANTS_NEGATIVE.fullmatch(written):
        return replace(row, fault=f"the answer {written} may be negative; write it plain, or with a minus sign first")
    return replace(row, answer=answer)


def _seems_cut(row: Row) -> bool:
    """An unquoted comma pushes the rest of the text into the answer's cell."""
    is_prose = len(row.written_answer.split()) > 2 and (row.fault is not None or "?" in row.written_answer)
    return is_prose and not row.text.endswith(("?", ".", "!", "？", "。"))


def _equation(written: str) -> Expr:
    if "number" in written:
        with suppress(ExpressionError):
            return parse_prefix(_PLACEHOLDER.sub(r"n\1", written))
    return parse_equation(_PLACEHOLDER.sub(r"n\1", written))
