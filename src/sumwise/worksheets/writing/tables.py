"""Results as CSV, TSV and JSON Lines. No cell is one that a spreadsheet would run, or turn into a date."""

import csv
import io
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import partial
from typing import IO, Any

from sumwise.worksheets.marking import Result
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.columns import OURS
from sumwise.worksheets.reading.records import Formatted
from sumwise.worksheets.writing import rows

FORMULA_START = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]?[$£€¥]?\d[\d.,]*%?")
# 2/3, 12 - 5, 3/4 / 2 and the ratio 2:3. A whole date, such as 2026-10-06, is meant as one.
_TAKEN_FOR_A_DATE = re.compile(r" *\d{1,4} *[-/] *\d{1,4}(?: *[-/] *\d{1,4})? *|\d{1,4} *: *\d")
_WHOLE_DATE = re.compile(r"\d{4}[-/]\d+[-/]\d+|\d+([-/])\d+\1\d{2,4}")


def flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False, default=_for_json) if isinstance(cell, dict | list) else cell


def _for_json(cell: Decimal | Formatted) -> Any:
    if isinstance(cell, Formatted):
        return cell.text if cell.doubt or ":" in cell.text else cell.value
    return float(cell) if abs(float(cell)) < float("inf") else str(cell)


def _write_delimited(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes], delimiter: str) -> None:
    # The byte-order mark tells Excel the encoding. Quoting all text keeps it whole where ";" is the delimiter.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for row, _ in rows.table(worksheet, results, rows.own_columns(worksheet, with_hidden=False)):
        writer.writerow(defused(cell.text if isinstance(cell, Formatted) else flat(cell)) for cell in row)
    text.detach()


def defused(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    would_run = FORMULA_START.match(cell) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if would_run or (_TAKEN_FOR_A_DATE.fullmatch(cell) and not _WHOLE_DATE.fullmatch(cell)) else cell


write_csv = partial(_write_delimited, delimiter=",")
write_tsv = partial(_write_delimited, delimiter="\t")


def write_jsonl(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    kept = set(rows.own_columns(worksheet, with_hidden=False))
    for cells, fields, result in rows.lines(worksheet, results):
        table = result.entry.record.table
        if worksheet.roles[table].key in table.hidden and "key" in fields:
            fields["key"] = None
        own = {name: cell for name, cell in cells.items() if name in kept}
        added = {OURS + name: value for name, value in fields.items()}
        file.write(json.dumps(own | added, default=_for_json).encode() + b"\n")
