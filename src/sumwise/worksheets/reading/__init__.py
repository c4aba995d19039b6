"""Users' files. One reader serves every command and every format."""

import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import cues
from sumwise.worksheets.reading.columns import choose_columns
from sumwise.worksheets.reading.decoding import lines_of, whole_text
from sumwise.worksheets.reading.entries import suggests_decimal_commas, to_entry
from sumwise.worksheets.reading.formats import reader_of
from sumwise.worksheets.reading.grid import check_columns
from sumwise.worksheets.reading.keys import Key
from sumwise.worksheets.reading.records import Entry, KeyItem, Record, Skipped, Table, quoted

STANDARD_INPUT = Path("-")
# What a table's columns hold is told from this many rows.
_SAMPLE_ROWS = 100
# Further skipped parts are only counted.
_LISTED_SKIPS = 30


class Worksheet:
    """A file's problems.

    Attributes:
        size: How many there are.
        columns: The names of the user's own columns.
        roles: Which column is what, in each of its tables.
        skipped: In words, what gave no problem.
    """

    def __init__(self, name: str, content: IO[bytes], *, checking: bool = False) -> None:
        self.name, self._found, self._key = name, reader_of(content, name), Key()
        self.skipped: list[str] = []
        self._unlisted = 0
        # A first pass, so that a file that cannot be read fails before any work is done on it.
        self._survey(self._records(noting=True), checking)
        if self._key:
            self._key.count(self._records())
            self.skipped += [f"the key's answer {one}, which fits no one problem" for one in self._key.unmatched()[:9]]
            self._survey(self._key.applied(self._records()), checking)
        if self._unlisted:
            self.skipped.append(f"{self._unlisted:,} more")

    def _records(self, *, noting: bool = False) -> Iterator[Record]:
        for found in self._found():
            if isinstance(found, Record):
                yield found
            elif noting and isinstance(found, KeyItem):
                self._key.add(found)
            elif noting and isinstance(found, Skipped):
                if len(self.skipped) < _LISTED_SKIPS:
                    self.skipped.append(found.what)
                else:
                    self._unlisted += 1

    def _survey(self, records: Iterator[Record], checking: bool) -> None:
        self.size, self._decimal_commas = 0, False
        every, asks = dict[str, None](), False
        names, samples = defaultdict[Table, dict[str, None]](dict), defaultdict[Table, list[Record]](list)
        for record in records:
            self.size += 1
            every |= dict.fromkeys(record.cells)
            check_columns(len(every))
            names[record.table] |= dict.fromkeys(record.cells)
            if len(samples[record.table]) < _SAMPLE_ROWS and not record.fault:
                samples[record.table].append(record)
            self._decimal_commas = self._decimal_commas or suggests_decimal_commas(record)
            asks = asks or not record.table.is_prose or cues.asks(record.cells["text"])
        if not self.size:
            raise SumwiseError(
                f"{self.name} holds no problems.{''.join(f' Skipped {one}.' for one in self.skipped[:3])}"
            )
        if not asks and self.size > 2:
            raise SumwiseError(f"{self.name} does not look like a worksheet: nothing in it asks a question.")
        self.columns = list(every)
        self.roles = {
            table: choose_columns(table, list(names[table]), samples[table], checking=checking) for table in names
        }

    def __iter__(self) -> Iterator[Entry]:
        """A row that cannot be read carries its `fault`, and the others go on."""
        for record in self._key.applied(self._records()) if self._key else self._records():
            yield to_entry(record, self.roles[record.table], decimal_commas=self._decimal_commas)

    @property
    def hidden_columns(self) -> set[str]:
        return {name for table in self.roles for name in table.hidden}

    @property
    def has_answers(self) -> bool:
        return any(columns.given for columns in self.roles.values())

    @property
    def is_class(self) -> bool:
        return any(columns.is_class for columns in self.roles.values())

    @property
    def notices(self) -> list[str]:
        """How the file was read, in sentences for the user."""
        described = {table.title: columns.describe() for table, columns in self.roles.items() if not table.is_prose}
        if len(set(described.values())) == 1:
            described = {"": next(iter(described.values()))}
        notices = [
            f"Columns{f' of {quoted(title)}' * bool(title)}: {words}." for title, words in described.items() if words
        ]
        if self._key:
            notices.append("The answer key was matched to the problems by number.")
        return [*notices[:_LISTED_SKIPS], *([f"Skipped {'; '.join(self.skipped)}."] if self.skipped else [])]


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            if path == STANDARD_INPUT or not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.SpooledTemporaryFile(max_size=10**6))
                shutil.copyfileobj(pipe, file)
                file.seek(0)
        except OSError as error:
            raise SumwiseError(f"Cannot read {path}: {error.strerror}.") from None
        yield file


@contextmanager
def open_worksheet(path: Path, *, checking: bool = False) -> Iterator[Worksheet]:
    with _opened(path) as file:
        yield Worksheet(_named(path), file, checking=checking)


def read_text(path: Path) -> str:
    with _opened(path) as file:
        return whole_text(lines_of(file, _named(path)), _named(path))


def _named(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)
