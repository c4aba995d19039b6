"""What delimited text and workbooks share: a header somewhere near the top, and rows under it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading.fields import UNREAD, Record, count_known, is_header

# A header is looked for in this many rows.
HEADER_ROWS = 30
# As in Excel.
MAX_COLUMNS = 16_384
# A row's number and its cells, or the line itself if they cannot be told apart.
Numbered = tuple[int, list[Any] | str]


def no_header(name: str) -> SumwiseError:
    return SumwiseError(f"{name} has no column called text, question or problem. Add a header row that names one.")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise SumwiseError(f"The file has more than the limit of {MAX_COLUMNS:,} columns. Delete those not needed.")


class Header(NamedTuple):
    # How many of its names are usual ones.
    known: int
    names: list[Any]
    position: int


def find_header(rows: Sequence[Numbered]) -> Header | None:
    """The first row with the most usual names. A title such as "Problems" loses to a wider or a later row."""
    best = None
    for position, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        names = [] if isinstance(cells, str) else [str(cell) for cell in cells[:MAX_COLUMNS]]
        if is_header(names):
            found = Header(count_known(names), list(cells), position)
            is_title = best is not None and sum(bool(str(cell).strip()) for cell in best.names) == 1
            if best is None or found.known > best.known or (is_title and found.names != best.names):
                best = found
    return best


def under_header(header: Sequence[Any], rows: Iterator[Numbered], delimiter: str | None = None) -> Iterator[Record]:
    check_columns(len(header))
    names = _distinct([str(cell).strip() for cell in header])
    for number, cells in rows:
        if isinstance(cells, str):
            yield Record(str(number), {UNREAD: cells}, "a quotation mark is not closed, or stands inside a quoted cell")
        elif any(str(cell).strip() for cell in cells) and list(cells) != list(header):
            check_columns(len(cells))
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            # Cells without a heading are kept too, so that writing results loses nothing.
            unnamed = {
                f"column {position + 1}": cell
                for position, cell in enumerate(cells)
                if (position >= len(names) or not names[position]) and str(cell).strip()
            }
            overflows = delimiter and any(str(cell).strip() for cell in cells[len(names) :])
            fault = f"the row has more cells than the header; quote text that holds {delimiter!r}"
            yield Record(str(number), named | unnamed, fault if overflows else None, delimiter)


def _distinct(names: list[str]) -> list[str]:
    seen = Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 or not name else f"{name} ({seen[name]})")
    return distinct
