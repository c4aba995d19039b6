"""What the page is sent, and the page as one file."""

import json
from pathlib import Path
from typing import Any

from sumwise.checking.verdicts import Check
from sumwise.solving.solution import Solution
from sumwise.solving.solver import OpenSolver
from sumwise.solving.wording import readable

STATIC = Path(__file__).with_name("static")
_SELF_CONTAINED = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def explanation(solver: OpenSolver, text: str) -> dict[str, Any]:
    (solution,) = solver.solve([text])
    return {"text": text, "solution": for_reading(solution), "picture": solver.picture(text)}


def for_reading(outcome: Solution | Check) -> dict[str, Any]:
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
