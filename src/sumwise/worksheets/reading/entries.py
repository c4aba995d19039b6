"""From a record to an entry: its problem, and its answers with what only the file can tell of them."""

import re
from decimal import Decimal

from sumwise.checking.given import Written
from sumwise.text.problem import MAX_CHARACTERS
from sumwise.worksheets.reading.choices import chosen, split_options
from sumwise.worksheets.reading.columns import Columns
from sumwise.worksheets.reading.fields import Fields, text_of
from sumwise.worksheets.reading.names import ID, owner_of, role_of
from sumwise.worksheets.reading.records import Entry, Formatted, Record, Response, filled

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
_ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]?|#{3,}|Err:\d+")
_EXPONENT = re.compile(r"-?\d(?:\.\d{1,20})?[eE][-+]?[01]?\d")
_NOTHING = re.compile(r"[-–—_＿\s]+")
# The mark that keeps a CSV's cell as text.
_AS_TEXT = re.compile(r"^'(?=[-+=\d])")


def suggests_decimal_commas(record: Record) -> bool:
    answers = (name for name, cell in record.cells.items() if _DECIMAL_COMMA.fullmatch(filled(cell)[:50]))
    return record.table.delimiter == ";" or any(map(role_of, answers))


def to_entry(record: Record, columns: Columns, *, decimal_commas: bool = False) -> Entry:
    text = split_options(_AS_TEXT.sub("", text_of(record)))[0]
    options = columns.options_of(record)

    def response(*names: str, pupil: str | None = None) -> Response:
        cells = [(name, record.cells[name]) for name in names if filled(record.cells.get(name))]
        if not cells or _NOTHING.fullmatch(filled(cells[0][1])):
            return Response(None, pupil)
        name, cell = cells[0]
        answer = _AS_TEXT.sub(
            "", filled(cell).rpartition("####")[2].strip() or filled(cell)
        )  # GSM8K's working is first
        if len({filled(cell) for _, cell in cells}) > 1:
            return Response(
                Written(answer, 'the row has two different answers; call only the one to use "answer"'), pupil
            )
        if isinstance(cell, Formatted) and cell.doubt:
            return Response(Written(answer, cell.doubt), pupil)
        written = chosen(answer, options, columns.numbering.get(name, "value")) if options else Written(answer)
        written = written if written.doubt else _doubted(written.text, decimal_commas and isinstance(cell, str))
        return Response(written, pupil, cell.rounded if isinstance(cell, Formatted) and not options else None)

    if columns.is_class:
        responses = tuple(response(name, pupil=owner_of(name)) for name in columns.given)
    else:
        responses = (response(*columns.given, pupil=filled(record.cells.get(columns.pupil or "")) or None),)
    if record.fault or not text:
        unread = tuple(Response(None, one.pupil) for one in responses)
        return Entry(record.place, "", record.place, record, unread, fault=record.fault or "the row has no text")
    key = response(columns.key) if columns.key else Response(None)
    entry = Entry(Fields(record.cells).first(ID) or record.place, text, record.place, record, responses, key)
    if record.table.delimiter == "," and _seems_cut(entry):
        return entry._replace(text="", fault="the text seems to be cut at a comma; put it in quotation marks")
    return entry


def _doubted(answer: str, decimal_commas: bool) -> Written:
    if len(answer) > MAX_CHARACTERS:
        return Written(answer)
    if _ERROR.fullmatch(answer):
        return Written(answer, f"the cell shows the error {answer}")
    if _DATE.fullmatch(answer):
        cause = "a spreadsheet may have made it from a fraction; format the cell as text and type it again"
        return Written(answer, f"the answer {answer} is a date: {cause}")
    if _ACCOUNTANTS_NEGATIVE.fullmatch(answer):
        return Written(answer, f"the answer {answer} may be negative; write it plain, or with a minus sign first")
    if _EXPONENT.fullmatch(answer):
        return Written(f"{Decimal(answer).normalize():f}")
    if decimal_commas and _EITHER_MARK.fullmatch(answer):
        return Written(answer, "the answer's mark may be for thousands or decimals; drop it or add a final 0")
    return Written(answer)


def _seems_cut(entry: Entry) -> bool:
    """An unquoted comma pushes the rest of the text into the next cell."""
    written = " ".join(answer.text for answer in (entry.key.written, entry.answer) if answer)
    is_prose = len(written.split()) > 2 and ("?" in written or len(re.findall(r"\d+", written)) != 1)
    return (
        is_prose and len(re.findall(r"[a-z]{2,}", written)) > 2 and not entry.text.endswith(("?", ".", "!", "？", "。"))
    )
