"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sumwise.worksheets.reading.decoding import MAX_BYTES
from sumwise.worksheets.reading.fields import Record
from sumwise.worksheets.reading.table import HEADER_ROWS, Numbered, find_header, no_header, under_header

_DELIMITERS = ",;\t|，"
# A quoted cell that runs on for longer than this was never closed.
_CELL_LINES = 100
_SPACE_AFTER_CELL = re.compile(r'" +(?=[,;\t|\n]|\Z)')
# Stands for "no delimiter" in a table of one column, whose commas belong to the text.
_ONE_COLUMN = "\x1f"


def find_delimiter(sample: list[str], suffix: str, name: str) -> str | None:
    """The one under which a header shows best. None if the lines are not a table."""
    tops = {delimiter: list(islice(_rows(sample, delimiter), HEADER_ROWS)) for delimiter in _DELIMITERS}
    found = {delimiter: header for delimiter, rows in tops.items() if (header := find_header(rows))}
    is_declared = suffix in (".csv", ".tsv")
    if not found:
        if is_declared and "".join(sample).strip():
            raise no_header(name)
        return None
    delimiter, header = max(found.items(), key=lambda pair: (pair[1].known, len(pair[1].names)))
    # In plain text, a line that says "Problems" or "Word problems, grade 3" is a title.
    if len(header.names) == 1:
        return _ONE_COLUMN if is_declared or sample[0].strip().lower() == "text" else None
    widths = {len(cells) for _, cells in tops[delimiter][header.position :] if cells}
    is_even = widths == {len(header.names)} and f"{delimiter} " not in sample[tops[delimiter][header.position][0] - 1]
    return delimiter if is_declared or header.known > 1 or is_even else None


def records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    rows = _rows(lines, delimiter)
    top = list(islice(rows, HEADER_ROWS))
    header = find_header(top)
    assert header is not None
    return under_header(header.names, chain(top[header.position + 1 :], rows), delimiter)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Numbered]:
    """Each row with its first line's number. Broken quoting costs that one line only."""
    csv.field_size_limit(MAX_BYTES)
    source = (_SPACE_AFTER_CELL.sub('"', line) for line in lines)
    ahead, number = deque(islice(source, _CELL_LINES)), 1
    while ahead:
        reader = csv.reader(iter(ahead), delimiter=delimiter, skipinitialspace=True, strict=True)
        cells: list[str] | str
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = ahead[0].strip(), 1
        yield number, cells
        number += used
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(source, used))
