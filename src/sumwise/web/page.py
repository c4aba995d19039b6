"""What the page is sent, and the page as one file."""

import base64
import io
import json
from pathlib import Path
from typing import Any

from sumwise.checking.verdicts import Check
from sumwise.errors import SumwiseError
from sumwise.solving.solution import Solution
from sumwise.solving.solver import OpenSolver
from sumwise.solving.wording import readable
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.writing import WRITERS, work_through

STATIC = Path(__file__).with_name("static")
# About half a minute's work on two cores.
MAX_WORKSHEET_ROWS = 1000
_SELF_CONTAINED = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_DOWNLOADS = (".xlsx", ".csv", ".html")


def explanation(solver: OpenSolver, text: str) -> dict[str, Any]:
    (solution,) = solver.solve([text])
    return {"text": text, "solution": _for_reading(solution), "picture": solver.picture(text)}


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
        {"id": entry.id, "text": entry.text, **_for_reading(check or solution)} for entry, solution, check in results
    ]
    return {"rows": rows, "files": files}


def _for_reading(outcome: Solution | Check) -> dict[str, Any]:
    fields = outcome.to_dict()
    for part in (fields, *fields["steps"], *fields["alternatives"], *fields.get("given_steps", ())):
        part["answer"] = part["answer"] and readable(part["answer"], fields["expression"])
    return fields


def saved_page(explained: dict[str, Any]) -> str:
    """One problem's part of the page, with its style, script and data inside."""
    style, script = ((STATIC / name).read_text("utf-8") for name in ("page.css", "explanation.js"))
    data = json.dumps(explained).replace("<", "\\u003c")  # so that no text can close the script
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_SELF_CONTAINED}">
<title>How sumwise worked it out</title>
<style>{style}</style>
<main><h1>How sumwise worked it out</h1><div id="result"></div></main>
<script type="module">{script}
showExplanation(document.getElementById("result"), {data});
</script>
"""
