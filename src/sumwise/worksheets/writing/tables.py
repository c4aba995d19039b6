"""Results as CSV, TSV, XLSX and JSON Lines. No cell is one that a spreadsheet would run."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import IO, Any

from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.writing.result import Result

# Marks the solver's columns, so that they never clash with the user's, and a second run replaces them.
_PREFIX = "sumwise_"
_COLUMNS = (
    "row",
    "verdict",
    "status",
    "answer",
    "value",
    "expression",
    "steps",
    "confidence",
    "reason",
    "slip",
    "note",
)
_FORMULA_START = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _added(result: Result) -> dict[str, Any]:
    return {"row": result.entry.place, **result.fields()}


def _rows(worksheet: Worksheet, results: Iterable[Result]) -> Iterator[list[Any]]:
    own = [name for name in worksheet.columns if not name.startswith(_PREFIX)]
    for position, result in enumerate(results):
        fields = _added(result)
        fields["steps"] = "; ".join(f"{step.expression} = {step.answer}" for step in result.solution.steps)
        fields["confidence"] = round(fields["confidence"], 4)
        added = [name for name in _COLUMNS if name in fields]
        if not position:
            yield [*own, *(_PREFIX + name for name in added)]
        yield [*(_flat(result.entry.cells.get(name)) for name in own), *(fields[name] for name in added)]


def _flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False, default=_json_number) if isinstance(cell, dict | list) else cell


def _json_number(number: Decimal) -> float | str:
    return float(number) if abs(float(number)) < float("inf") else str(number)


def _write_delimited(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes], delimiter: str) -> None:
    # The byte-order mark tells Excel the encoding. Quoting all text keeps it whole where ";" is the delimiter.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(list(map(defused, row)) for row in _rows(worksheet, results))
    text.detach()


def defused(cell: Any) -> Any:
    would_run = isinstance(cell, str) and _FORMULA_START.match(cell) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if would_run else cell


write_csv = partial(_write_delimited, delimiter=",")
write_tsv = partial(_write_delimited, delimiter="\t")


def write_xlsx(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def as_cell(value: Any) -> Any:
        # A number of more than 15 digits, such as a long id, survives only as text.
        if not isinstance(value, str) and not (isinstance(value, int | Decimal) and not -(10**15) < value < 10**15):
            return value
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", str(value)))
        cell.data_type, cell.quotePrefix = "s", bool(_FORMULA_START.match(str(value)))
        return cell

    try:
        for row in _rows(worksheet, results):
            sheet.append(list(map(as_cell, row)))
        sheet.close()
    finally:
        # After a failed write, openpyxl would try again as it is collected, and print a traceback.
        with suppress(Exception):
            sheet.close()
    # In memory, since a zip file that meets a full disk does the same.
    book.save(packed := io.BytesIO())
    file.write(packed.getbuffer())


def write_jsonl(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    for result in results:
        own = {name: cell for name, cell in result.entry.cells.items() if not name.startswith(_PREFIX)}
        added = {_PREFIX + name: value for name, value in _added(result).items()}
        file.write(json.dumps(own | added, default=_json_number).encode() + b"\n")
