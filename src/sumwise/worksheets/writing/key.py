"""A printable answer key."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import IO

from sumwise.checking.verdicts import Check
from sumwise.solving.solution import Solution, Step
from sumwise.solving.wording import percent, readable
from sumwise.text.english.sentences import skip_exercise_number
from sumwise.text.folding import fold_case
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.fields import has_id
from sumwise.worksheets.writing.result import Result

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 12pt/1.45 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem; color: #111; }}
h1 {{ font-size: 1.4rem; overflow-wrap: anywhere; }}
section {{ break-inside: avoid; border-top: 1px solid #bbb; padding: .5rem 0; overflow-wrap: anywhere; }}
p, ol {{ margin: .3rem 0; }}
ol, .given {{ margin-left: 1.2rem; }}
li::marker {{ color: #666; font-size: .8em; }}
.doubt, .disagrees {{ border-left: 4px solid #a15c00; padding-left: .6rem; }}
.disagrees {{ border-color: #b3261e; }}
@media print {{ body {{ margin: 0; max-width: none; }} }}
</style>
<h1>{title}</h1>
"""
_VERDICTS = {"agrees": "✓ agrees", "disagrees": "✗ disagrees", "unsure": "? unsure"}


def write_key(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    file.write(_HEAD.format(title=escape(f"Answer key: {Path(worksheet.name).name}")).encode(errors="replace"))
    for position, (row, solution, check) in enumerate(results, 1):
        number = escape(row.id) if has_id(row.cells) else position
        label = "" if skip_exercise_number(fold_case(row.text[:50])) else f"<b>{number}.</b> "
        parts = [f"<p>{label}{escape(row.text)}</p>", _solution(solution), _given(check)]
        file.write(f"<section>{''.join(parts)}</section>\n".encode(errors="replace"))


def _solution(solution: Solution) -> str:
    if solution.answer is None:
        return f'<p class="doubt">No answer. {escape(solution.reason or "")}</p>'
    steps, answer = _steps(solution.steps, solution.expression), readable(solution.answer, solution.expression)
    if solution.status == "solved":
        return f"{steps}<p><b>Answer: {answer}</b></p>"
    doubt = f"({percent(solution.confidence)} confidence). {escape(solution.reason or '')}"
    return f'{steps}<p class="doubt"><b>Best guess: {answer}</b> {doubt}</p>'


def _given(check: Check | None) -> str:
    if check is None or check.verdict not in _VERDICTS:
        return ""
    steps = (
        "" if check.given_expression == check.solution.expression else _steps(check.given_steps, check.given_expression)
    )
    words = f"Given: {escape(check.given or '')} — <b>{_VERDICTS[check.verdict]}</b>. {escape(check.note or '')}"
    return f'<div class="given {check.verdict}"><p>{words}</p>{steps}</div>'


def _steps(steps: Sequence[Step], expression: str | None) -> str:
    lines = (f"{step.expression} = {readable(step.answer, expression)}" for step in steps)
    items = "".join(
        f"<li>{line.replace(' * ', ' × ').replace(' / ', ' ÷ ').replace(' - ', ' − ')}</li>" for line in lines
    )
    return f"<ol>{items}</ol>" if items else ""
