"""Users' files. One reader serves every command: plain text, CSV, TSV, XLSX, JSON, JSON Lines and XML."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import delimited, nested, prose, workbook
from sumwise.worksheets.reading.decoding import lines_of, whole_text
from sumwise.worksheets.reading.fields import Entry, Record, answer_columns, suggests_decimal_commas, to_entry
from sumwise.worksheets.reading.table import check_columns

STANDARD_INPUT = Path("-")
# A file's format and layout are told from this many lines.
_SAMPLE_LINES = 200


class Worksheet:
    """A file's problems. Each pass reads the file again, so a long one is never held in memory."""

    def __init__(self, name: str, content: IO[bytes], *, checking: bool = False) -> None:
        self.name, self._content = name, content
        # A first pass, so that a file that cannot be read fails before any work is done on it.
        self.size, columns = 0, dict[str, None]()
        self._decimal_commas = False
        for record in self._records():
            self.size += 1
            columns |= dict.fromkeys(record.cells)
            check_columns(len(columns))
            self._decimal_commas = self._decimal_commas or suggests_decimal_commas(record)
        self.columns = list(columns)
        self.answer_columns = answer_columns(columns, checking=checking)
        if not self.size:
            raise SumwiseError(f"{name} holds no problems.")

    def __iter__(self) -> Iterator[Entry]:
        """A row that cannot be read carries its `fault`, and the others go on."""
        for record in self._records():
            yield to_entry(record, self.answer_columns, decimal_commas=self._decimal_commas)

    def _records(self) -> Iterator[Record]:
        self._content.seek(0)
        if workbook.is_workbook(self._content):
            return workbook.records(self._content, self.name)
        lines = lines_of(self._content, self.name)
        sample = list(islice(lines, _SAMPLE_LINES))
        lines, suffix = chain(sample, lines), Path(self.name).suffix.lower()
        if nested.is_xml(sample, suffix):
            return nested.xml_records(whole_text(lines, self.name), self.name)
        if nested.is_json(sample, suffix):
            return nested.json_records(sample, lines, self.name)
        if delimiter := delimited.find_delimiter(sample, suffix, self.name):
            return delimited.records(lines, delimiter)
        return prose.records(sample, lines)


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
