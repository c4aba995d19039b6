"""A user's file as labelled rows: a worksheet's entries, with their answers and equations read."""

import logging
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from sumwise.expr import Expr, ExpressionError, parse_prefix
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import gsm8k
from sumwise.lab.data.sources.labels import parse_answer, parse_equation
from sumwise.lab.data.splits.cuts import story_of
from sumwise.worksheets.reading import open_worksheet
from sumwise.worksheets.reading.fields import PLACEHOLDER, Fields
from sumwise.worksheets.reading.names import EQUATION
from sumwise.worksheets.reading.records import Entry, filled


def read_rows(path: Path) -> list[Row]:
    with open_worksheet(path) as worksheet:
        if worksheet.skipped:
            logging.getLogger(__name__).warning("Skipped in %s: %s.", path.name, "; ".join(worksheet.skipped))
        return [_row(entry, Path(worksheet.name).name) for entry in worksheet]


def _row(entry: Entry, source: str) -> Row:
    if not entry.text:
        return Row(entry.id, "", source, entry.place, fault=entry.fault)
    row, fields = _with_answer(Row(entry.id, entry.text, source, story_of(entry.text)), entry), Fields(entry.cells)
    if written := fields.first(EQUATION):
        try:
            values = tuple(parse_answer(number) or Fraction(0) for number in fields.numbers)
            return replace(row, equation=_equation(written), numbers=values)
        except ExpressionError as error:
            if not row.written_answer:  # otherwise the answer alone labels the row
                return replace(row, fault=f"the equation cannot be read: {error}")
    return row


def _with_answer(row: Row, entry: Entry) -> Row:
    if entry.answer is None:
        return row
    working = next((cell for cell in map(filled, entry.cells.values()) if "####" in cell), None)
    equation = gsm8k.equation(row.text, working.rpartition("####")[0]) if working else None
    answer = None if entry.answer.doubt else parse_answer(entry.answer.text)
    fault = (entry.answer.doubt or "the answer is not one number") if answer is None else None
    return replace(row, written_answer=entry.answer.text, answer=answer, equation=equation, fault=fault)


def _equation(written: str) -> Expr:
    if "number" in written:
        with suppress(ExpressionError):
            return parse_prefix(PLACEHOLDER.sub(r"n\1", written))
    return parse_equation(PLACEHOLDER.sub(r"n\1", written))
