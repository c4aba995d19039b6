"""A printable answer key."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from sumwise.solving.solution import Step
from sumwise.solving.wording import percent, readable
from sumwise.worksheets.marking import Result
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.labels import split_label


def write_key(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=StrictUndefined
    )
    templates.filters |= {"readable": readable, "percent": percent, "typeset": _typeset, "label": _label}
    page = templates.get_template("key.html")
    for piece in page.generate(
        name=Path(worksheet.name).name, results=results, hidden=worksheet.hidden_columns, roles=worksheet.roles
    ):
        file.write(piece.encode(errors="replace"))


def _label(result: Result, position: int) -> str:
    """The sheet's own number, if it has one that the text does not already show."""
    entry = result.entry
    if split_label(entry.text):
        return ""
    return f"{entry.record.exercise or (entry.id if entry.id != entry.place else position)}."


def _typeset(step: Step, expression: str | None) -> str:
    line = f"{step.expression} = {readable(step.answer, expression)}"
    return line.replace(" * ", " × ").replace(" / ", " ÷ ").replace(" - ", " − ")
