"""What delimited text and workbooks share: a header somewhere near the top, and rows under it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sumwise.data.files.fields import Record, count_known, is_header
from sumwise.errors import SumwiseError

# A row's number and its cells; None if they cannot be told apart.
Numbered = tuple[int, Sequence[Any] | None]


def no_header(name: str) -> SumwiseError:
    return SumwiseError(f"{name} has no column called text, question or problem. Add a header row that names one.")


def find_header(rows: Sequence[Numbered]) -> tuple[int, int]:
    """How many usual names the best header has, and its position. A title such as "Problems" has fewer than it."""
    named = [[str(cell) for cell in cells or ()] for _, cells in rows]
    scores = [count_known(names) if is_header(names) else 0 for names in named]
    best = max(scores, default=0)
    position = scores.index(best) if scores else 0
    while scores[position + 1 : position + 2] == [best] and named[position + 1] != named[position]:
        position += 1
    return best, position


def under_header(header: Sequence[Any], rows: Iterator[Numbered], delimiter: str | None = None) -> Iterator[Record]:
    names = _distinct([str(cell).strip() for cell in header])
    for number, cells in rows:
        if cells is None:
            yield Record(str(number), {}, "a quotation mark is not closed, or stands inside a quoted cell")
        elif any(str(cell).strip() for cell in cells) and list(cells) != list(header):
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
