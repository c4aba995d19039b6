"""What XLSX, XLS and ODS share: tabs, merged cells, and one limit on cells for them all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sumwise.worksheets.reading import keys, table
from sumwise.worksheets.reading.decoding import composed
from sumwise.worksheets.reading.grid import Grid, Row, check_cells
from sumwise.worksheets.reading.records import Found, Record, Skipped, quoted


@dataclass
class Tab:
    """Rows and columns count from 0. Only filled cells are held."""

    title: str
    is_hidden: bool
    # How many cells the tabs before this one span.
    spent: int
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # The first row, last row and first column of each merged range.
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    _cells: dict[int, dict[int, Any]] = field(default_factory=dict)
    _height: int = 0
    _width: int = 0

    def put(self, row: int, column: int, cell: Any) -> None:
        if cell is not None and cell != "":
            self._height, self._width = max(self._height, row + 1), max(self._width, column + 1)
            check_cells(self.span)
            self._cells.setdefault(row, {})[column] = composed(cell) if isinstance(cell, str) else cell

    @property
    def span(self) -> int:
        """Of this tab and those before it."""
        return self.spent + self._height * self._width

    def grid(self) -> Grid:
        """A merged cell counts in each of its rows, as a story does for each of its questions."""
        merged: dict[int, dict[int, Any]] = {}
        reached = self.span
        for top, bottom, column in self.merges:
            below = range(top + 1, min(bottom + 1, self._height))
            check_cells(reached := reached + len(below))
            if column in self._cells.get(top, ()):
                for row in filter(self._cells.__contains__, below):
                    merged.setdefault(row, {})[column] = self._cells[top][column]
        rows = []
        for row, own in sorted(self._cells.items()):
            cells = own | merged.get(row, {})
            dense = [cells.get(column, "") for column in range(self._width)]
            rows.append(Row(row + 1, dense, merged=tuple(merged.get(row, ())), is_hidden=row in self.hidden_rows))
        hidden = [column for column in self.hidden_columns if column < self._width]
        return Grid(rows, self.title, hidden, self.is_hidden)


def records(tabs: Iterable[Tab], name: str) -> Iterator[Found]:
    found: list[Found] = []
    titles, header = set(), tuple[str, ...]()
    for grid in [tab.grid() for tab in tabs]:
        if grid.is_hidden:
            found.append(Skipped(f"the hidden tab {quoted(grid.title)}"))
        elif read := _on_tab(grid, header):
            found += read
            if last := next((one for one in reversed(read) if isinstance(one, Record)), None):
                titles.add(grid.title)
                header = last.table.names
        elif grid.rows:
            found.append(Skipped(f"the tab {quoted(grid.title)}, which holds no problems"))
    if not titles and not any(isinstance(one, Skipped) and "hidden tab" in one.what for one in found):
        raise table.no_header(name)
    for one in found:
        yield (
            one._replace(place=f"{one.table.title}!{one.place}") if isinstance(one, Record) and len(titles) > 1 else one
        )


def _on_tab(grid: Grid, header: tuple[str, ...]) -> list[Found]:
    if keys.after_heading(grid.title) is not None and (items := keys.items_in(list(grid.rows))):
        return list(items)
    return list(table.records(grid, header) or ())
