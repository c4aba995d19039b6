"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from sumwise.worksheets.reading import names
from sumwise.worksheets.reading.cues import is_problem
from sumwise.worksheets.reading.decoding import MAX_BYTES
from sumwise.worksheets.reading.grid import Grid, Row
from sumwise.worksheets.reading.table import HEADER_ROWS

_DELIMITERS = ",;\t|，"
# Stands for "no delimiter" in a table of one column, whose commas belong to the text.
_ONE_COLUMN = "\x1f"
# The sniffer takes time in the square of what it is given.
_SNIFFED_CHARACTERS = 4000
# A quoted cell that runs on for longer than this was never closed.
_CELL_LINES = 100
_SPACE_AFTER_CELL = re.compile(r'" +(?=[,;\t|\n]|\Z)')


def find_delimiter(sample: list[str], suffix: str) -> str | None:
    """None if the lines are not a table. Plain text is one only if its header shows that it is."""
    lines = [line[:_SNIFFED_CHARACTERS] for line in sample if line.strip(f'{_DELIMITERS}" \n')][:HEADER_ROWS]
    first = next((position for position, line in enumerate(lines) if is_problem(line)), len(lines))
    top = [re.split(f"[{_DELIMITERS}]", line.strip()) for line in lines[: first + 1]]
    known, position = max(
        ((sum(map(names.is_known, row)), position) for position, row in enumerate(top) if names.is_header(row)),
        default=(0, 0),
    )
    is_declared = suffix in (".csv", ".tsv")
    # Titles and the problems' own commas mislead the sniffer, so it is shown the header alone if there is one.
    if known and (delimiter := _sniffed(lines[position])):
        is_even = len({len(cells) for cells in csv.reader(lines[position:], delimiter=delimiter)}) == 1
        # "Word problems, grade 3" is a title.
        return delimiter if is_declared or known > 1 or (is_even and f"{delimiter} " not in lines[position]) else None
    is_list = all(line.rstrip('"\n ').endswith(("?", "？", ".", "。")) for line in lines[first:]) and (
        known or first < len(lines)
    )
    if is_list or (known and lines[position].strip().lower() in ("text", "question", "problem")):
        return _ONE_COLUMN if is_declared or (known and lines[0].strip().lower() == "text") else None
    delimiter = _sniffed("".join(lines[first:]))
    if is_declared:
        return delimiter or (_ONE_COLUMN if known else "\t" if suffix == ".tsv" else ",")
    is_named = any(names.role_of(word) in ("name", "answer") for row in top if len(row) > 1 for word in row)
    return delimiter if is_named else None


def _sniffed(text: str) -> str | None:
    try:
        return csv.Sniffer().sniff(text[:_SNIFFED_CHARACTERS].replace("'", ""), _DELIMITERS).delimiter
    except csv.Error:
        return None


def grid(lines: Iterable[str], delimiter: str) -> Grid:
    return Grid(_rows(lines, delimiter), delimiter=delimiter)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each row with its first line's number. Broken quoting costs that one line only."""
    csv.field_size_limit(MAX_BYTES)
    source = (_SPACE_AFTER_CELL.sub('"', line) for line in lines)
    ahead, number = deque(islice(source, _CELL_LINES)), 1
    while ahead:
        reader = csv.reader(iter(ahead), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            row, used = Row(number, next(reader)), reader.line_num
        except csv.Error:
            row, used = Row(number, [], unread=ahead[0].strip()), 1
        yield row
        number += used
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(source, used))
