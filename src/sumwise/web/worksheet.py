"""What the page is sent for a worksheet."""

import base64
import io
from typing import Any

from sumwise.errors import SumwiseError
from sumwise.solving.solver import OpenSolver
from sumwise.web.page import for_reading
from sumwise.worksheets.marking import Result, work_through
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.records import Entry
from sumwise.worksheets.writing import WRITERS, left_out

# About half a minute's work on two cores.
MAX_WORKSHEET_ROWS = 1000
MAX_WORKSHEET_ANSWERS = 10_000
_MARK_FIELDS = ("pupil", "verdict", "given", "note", "given_expression", "given_steps")
_DOWNLOADS = (".xlsx", ".csv", ".html")


def reviewed_worksheet(solver: OpenSolver, name: str, content: bytes) -> dict[str, Any]:
    """Its rows, and its results in each format, so that a download needs nothing kept on the server."""
    worksheet = Worksheet(name, io.BytesIO(content), checking=True)
    entries = _within_limits(worksheet)
    checking = any(one.written for entry in entries for one in (*entry.responses, entry.key))
    results = list(work_through(entries, solver, checking=checking or worksheet.is_class))
    files = {}
    for suffix in _DOWNLOADS:
        WRITERS[suffix](worksheet, results, file := io.BytesIO())
        files[suffix] = base64.b64encode(file.getvalue()).decode()
    return {
        "rows": list(map(_row, results)),
        "files": files,
        "notices": worksheet.notices + left_out(worksheet, ".csv"),
    }


def _within_limits(worksheet: Worksheet) -> list[Entry]:
    entries, problems, answers = [], set(), 0
    for entry in worksheet:
        entries.append(entry)
        problems.add(entry.text)
        answers += len(entry.responses)
        if len(problems) > MAX_WORKSHEET_ROWS or answers > MAX_WORKSHEET_ANSWERS:
            raise SumwiseError(
                f"{worksheet.name} is too long: the page's limit is {MAX_WORKSHEET_ROWS:,} problems and "
                f"{MAX_WORKSHEET_ANSWERS:,} answers. Split it, or use the sumwise check command."
            )
    return entries


def _row(result: Result) -> dict[str, Any]:
    marks = list(map(for_reading, result.checks))
    return for_reading(result.solution) | {
        "id": result.entry.id,
        "text": result.entry.text,
        "key": marks[0]["key"] if marks else None,
        "has_doubtful_key": result.has_doubtful_key,
        "marks": [{name: mark[name] for name in _MARK_FIELDS} for mark in marks],
    }
