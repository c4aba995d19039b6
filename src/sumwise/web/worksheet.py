"""What the page is sent for a worksheet."""

import base64
import io
from typing import Any

from sumwise.errors import SumwiseError
from sumwise.solving.solver import OpenSolver
from sumwise.web.page import for_reading
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.writing import WRITERS, work_through

# About half a minute's work on two cores.
MAX_WORKSHEET_ROWS = 1000
_DOWNLOADS = (".xlsx", ".csv", ".html")


def reviewed_worksheet(solver: OpenSolver, name: str, content: bytes) -> dict[str, Any]:
    """Its rows, and its results in each format, so that a download needs nothing kept on the server."""
    worksheet = Worksheet(name, io.BytesIO(content), checking=True)
    if worksheet.size > MAX_WORKSHEET_ROWS:
        raise SumwiseError(
            f"{name} has {worksheet.size:,} problems; the page's limit is {MAX_WORKSHEET_ROWS:,}. "
            "Split it, or use the sumwise check command."
        )
    checking = any(entry.answer for entry in worksheet)
    results = list(work_through(worksheet, solver, checking=checking))
    files = {}
    for suffix in _DOWNLOADS:
        WRITERS[suffix](worksheet, results, file := io.BytesIO())
        files[suffix] = base64.b64encode(file.getvalue()).decode()
    rows = [
        {"id": entry.id, "text": entry.text, **for_reading(check or solution)} for entry, solution, check in results
    ]
    return {"rows": rows, "files": files}
