"""Users' files: JSON Lines, JSON, CSV or TSV with a `text` column, or plain text with a problem a line."""

import codecs
import csv
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sumwise.data.labels import parse_answer, parse_equation
from sumwise.data.rows import Row
from sumwise.data.splits import story_of
from sumwise.errors import SumwiseError
from sumwise.expr import ExpressionError

MAX_BYTES = 50_000_000
STANDARD_INPUT = Path("-")

_FIELDS = {"question": "text", "problem": "text"} | {name: name for name in ("text", "id", "answer", "equation")}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LINE_BREAK = re.compile(r"\r\n?|\n")
_SPACE_AFTER_CELL = re.compile(r'" +(?=[,;\t|\r\n]|\Z)')
_JSON = re.compile(r"\s*(?:\[\s*)?\{")
_HEADER = re.compile(
    r'\s*(?:"?[\w ]{0,30}"?[,;\t])*"?(?:text|question|problem)"?(?:[,;\t]"?[\w ]{0,30}"?)*\r?\n', re.IGNORECASE
)
# Semicolons come from locales where 2.480 may be thousands and 2,480 a decimal.
_EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_SPREAD_JSON = re.compile(r"\s*(?:\[|\{\s*\n)")

# A row's fields by their usual names, or why the row cannot be read.
Record = dict[str, str] | str


def read_rows(path: Path) -> list[Row]:
    """One row for each problem. A row that cannot be read carries its `fault`, and the others go on."""
    text = read_text(path)
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv") or _HEADER.match(text):
        records = _table_records(text, path)
    elif suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(text):
        records = _json_records(text, path)
    else:
        records = ((number, {"text": line}) for number, line in _filled_lines(text))
    rows = [_to_row(number, record, path.name) for number, record in records]
    if not rows:
        raise SumwiseError(f"{path} holds no problems.")
    return rows


def read_text(path: Path) -> str:
    try:
        if path == STANDARD_INPUT:
            raw = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with path.open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SumwiseError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise SumwiseError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS.items() if raw.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip("\x1a"))
    raise SumwiseError(f"{path} is not a text file. Save it as CSV, JSON Lines or plain text, in UTF-8.")


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(_LINE_BREAK.split(text), 1) if line.strip())


def _json_records(text: str, path: Path) -> Iterator[tuple[int, Record]]:
    """One JSON value for the whole file, or failing that one on each line."""
    try:
        whole = _decode(text)
    except ValueError as error:
        if _SPREAD_JSON.match(text):
            raise SumwiseError(f"{path} is not valid JSON: {error}.") from None
    else:
        yield from enumerate(map(_json_fields, whole if isinstance(whole, list) else [whole]), 1)
        return
    for number, line in _filled_lines(text):
        try:
            yield number, _json_fields(_decode(line))
        except ValueError:
            yield number, "the line is not valid JSON"


def _decode(text: str) -> Any:
    """Numbers stay as they were written, so that they stay exact."""
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _json_fields(value: Any) -> Record:
    if not isinstance(value, dict):
        return "the row is not a JSON object"
    return _named({key: str(field) for key, field in value.items() if field is not None})


def _named(fields: dict[str, str]) -> dict[str, str]:
    found = {name.strip().lower(): field.strip() for name, field in fields.items()}
    return {usual: found[name] for name, usual in _FIELDS.items() if found.get(name)}


def _table_records(text: str, path: Path) -> Iterator[tuple[int, Record]]:
    """The header is the first row, under any delimiter, with a column for the text."""
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="").readlines()
    for delimiter in ",;\t|":
        rows = _cells(lines, delimiter)
        header = next((cells for _, cells in rows if cells and "text" in _named(dict.fromkeys(cells, "-"))), None)
        if header is None:
            continue
        for number, cells in rows:
            if cells is None:
                yield number, "a quotation mark is not closed, or stands inside a quoted cell"
            elif "".join(cells[len(header) :]).strip():
                yield number, f"the row has more cells than the header; quote text that holds {delimiter!r}"
            elif "".join(cells).strip() and cells != header:
                fields = _named(dict(zip(header, cells, strict=False)))
                if delimiter == ";" and _EITHER_MARK.fullmatch(fields.get("answer", "")):
                    del fields["answer"]
                    fields["fault"] = "the answer's mark may be for thousands or decimals; drop it or add a final 0"
                yield number, fields
        return
    raise SumwiseError(f"{path} has no column called text, question or problem.")


def _cells(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number. Broken quoting gives None, and costs that one line only."""
    first = 0
    while first < len(lines):
        rest = (_SPACE_AFTER_CELL.sub('"', lines[number]) for number in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield first + 1, next(reader)
            first += reader.line_num
        except csv.Error:
            first += 1
            yield first, None


def _to_row(number: int, record: Record, source: str) -> Row:
    if isinstance(record, str):
        return Row(str(number), "", source, str(number), fault=record)
    text = record.get("text", "")
    fault = record.get("fault") if text else "the row has no text"
    answer = parse_answer(record["answer"]) if "answer" in record else None
    if "answer" in record and answer is None:
        fault = fault or "the answer is not one number"
    try:
        equation = parse_equation(record["equation"]) if "equation" in record else None
    except ExpressionError as error:
        equation, fault = None, fault or f"the equation cannot be read: {error}"
    return Row(record.get("id", str(number)), text, source, story_of(text), answer, equation, fault=fault)
