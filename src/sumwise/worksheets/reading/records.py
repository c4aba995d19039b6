"""What the readers of every format yield, and the entries that are made of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sumwise.checking.given import Written

Cells = dict[str, Any]
# The column that keeps a line which could not be parted into cells.
UNREAD = "unread line"


@dataclass(frozen=True)
class Formatted:
    """A spreadsheet's cell that does not show its bare value: 75%, $3.75, a date, an error."""

    # As the cell shows it, but with every digit that it holds.
    text: str
    value: Any
    number_format: str = "General"
    # What the format makes of it, where that has other digits: "3" for 2.5.
    rounded: str | None = None
    doubt: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    """Records with the same columns: a file, a tab, or one of a document's tables."""

    title: str = ""
    # Empty where each record names its own cells, as in JSON and plain text.
    names: tuple[str, ...] = ()
    # The column of problems, where no usual name shows it.
    text: str | None = None
    hidden: frozenset[str] = frozenset()
    # The pupils' columns, where the layout itself shows them.
    pupils: tuple[str, ...] = ()
    delimiter: str | None = None
    is_prose: bool = False


class Record(NamedTuple):
    # A line, row or exercise number, for a record without an id.
    place: str
    cells: Cells
    table: Table = Table()
    # Why the record cannot be read at all.
    fault: str | None = None
    # What a key elsewhere in the file would call it.
    exercise: str | None = None
    is_hidden: bool = False


class Skipped(NamedTuple):
    """Part of a file that gives no problem, in words: 'line 3 ("Show your work")'."""

    what: str


class KeyItem(NamedTuple):
    """One answer of a key that stands apart from the problems."""

    exercise: str
    answer: Any


Found = Record | Skipped | KeyItem


class Response(NamedTuple):
    written: Written | None
    pupil: str | None = None
    # See Formatted.
    rounded: str | None = None


class Entry(NamedTuple):
    """One problem of a file."""

    id: str
    text: str
    # Its line, row or exercise number, with its tab if a workbook has several.
    place: str
    # The user's own columns, as they stand in the file.
    record: Record
    # One for each pupil; one in all if the file is not a class's.
    responses: tuple[Response, ...] = (Response(None),)
    # The teacher's answer, if the file has it beside the pupils'.
    key: Response = Response(None)
    # Why the row has no text.
    fault: str | None = None

    @property
    def cells(self) -> Cells:
        return self.record.cells

    @property
    def answer(self) -> Written | None:
        return self.responses[0].written


def filled(cell: Any) -> str:
    cell = cell[0] if isinstance(cell, list) and len(cell) == 1 else cell  # as MAWPS holds its labels
    return "" if cell is None else str(cell).strip()


def quoted(text: str, length: int = 50) -> str:
    text = "".join(filter(str.isprintable, " ".join(text[: 4 * length].split())))
    return f'"{text[:length]}{"…" * (len(text) > length)}"'
