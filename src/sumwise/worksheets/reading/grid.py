"""Rows of cells as a file holds them, before any is known to be a header."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading.records import Skipped, filled, quoted

# As in Excel.
MAX_COLUMNS = 16_384
# For all the tables of a file that is held in memory. Each counts as a full rectangle.
MAX_CELLS = 5_000_000


@dataclass(frozen=True)
class Row:
    number: int
    cells: Sequence[Any]
    # The line itself, if its cells cannot be told apart.
    unread: str = ""
    # Where a cell above reaches down into this row.
    merged: Collection[int] = ()
    is_hidden: bool = False

    @cached_property
    def texts(self) -> list[str]:
        return list(map(filled, self.cells))

    @cached_property
    def width(self) -> int:
        """How many cells are filled."""
        return sum(map(bool, self.texts))

    def text_at(self, place: int) -> str:
        return self.texts[place] if place < len(self.texts) else ""


class Grid(NamedTuple):
    rows: Iterable[Row]
    title: str = ""
    hidden_columns: Collection[int] = ()
    is_hidden: bool = False
    delimiter: str | None = None

    def skipping(self, row: Row) -> Skipped:
        where = f" of {quoted(self.title)}" if self.title else ""
        return Skipped(f"row {row.number}{where} ({quoted(row.unread or ', '.join(filter(None, row.texts[:20])))})")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise SumwiseError(f"The file has more than the limit of {MAX_COLUMNS:,} columns. Delete those not needed.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise SumwiseError(
            f"The file's tables span more than the limit of {MAX_CELLS:,} cells in all. "
            "Delete any stray cell far from a table, or split the file."
        )


def distinct(names: Iterable[str]) -> list[str]:
    seen = Counter[str]()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 or not name else f"{name} ({seen[name]})")
    return result
