"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sumwise.data.files.decoding import MAX_BYTES
from sumwise.data.files.fields import Record
from sumwise.data.files.table import Numbered, find_header, no_header, under_header

_DELIMITERS = ",;\t|，"
_HEADER_ROWS = 30
# A quoted cell that runs on for longer than this was never closed.
_CELL_LINES = 100
_SPACE_AFTER_CELL = re.compile(r'" +(?=[,;\t|\n]|\Z)')
# Stands for "no delimiter" in a table of one column, whose commas belong to the text.
_ONE_COLUMN = "\x1f"


def find_delimiter(sample: list[str], suffix: str, name: str) -> str | None:
    """The one under which a header shows best. None if the lines are not a table."""
    found = {}
    for delimiter in _DELIMITERS:
        rows = list(islice(_rows(sample, delimiter), _HEADER_ROWS))
        known, position = find_header(rows)
        if known:
            found[delimiter] = (known, len(rows[position][1] or ()))
    is_declared = suffix in (".csv", ".tsv")
    if not found:
        if is_declared and "".join(sample).strip():
            raise no_header(name)
        return None
    delimiter = max(found, key=found.__getitem__)
    known, width = found[delimiter]
    if width == 1:
        # In plain text, a line that says "Problems" is a title.
        return _ONE_COLUMN if is_declared or sample[0].strip().lower() == "text" else None
    return delimiter if is_declared or known > 1 or find_header(list(_rows(sample[:1], delimiter)))[0] else None


def records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    rows = _rows(lines, delimiter)
    top = list(islice(rows, _HEADER_ROWS))
    _, position = find_header(top)
    return under_header(top[position][1] or (), chain(top[position + 1 :], rows), delimiter)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Numbered]:
    """Each row with its first line's number. Broken quoting costs that one line only."""
    csv.field_size_limit(MAX_BYTES)
    source = (_SPACE_AFTER_CELL.sub('"', line) for line in lines)
    ahead, number = deque(islice(source, _CELL_LINES)), 1
    while ahead:
        reader = csv.reader(iter(ahead), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = None, 1
        yield number, cells
        number += used
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(source, used))
