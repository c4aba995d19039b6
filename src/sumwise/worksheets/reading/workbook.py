"""XLSX."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import decoding
from sumwise.worksheets.reading.fields import Record
from sumwise.worksheets.reading.table import Numbered, find_header, no_header, under_header

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A sheet is held as a full rectangle, however few of its cells are filled.
_MAX_CELLS = 5_000_000
# Not an XML parser, which would stop at a flaw that calamine reads past.
_TAG = re.compile(rb"""<(?:\w++:)?(row|c|v|is)(?=[\s/>])((?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>""")
_PLACE = re.compile(rb"""\sr\s*+=\s*+["']([A-Za-z]{0,9})(\d{1,12})""")


def is_workbook(file: IO[bytes]) -> bool:
    start = file.read(4)
    file.seek(0)
    return start in (_ZIP, _OLD_OFFICE)


def records(file: IO[bytes], name: str) -> Iterator[Record]:
    """Of every visible sheet that has a header."""
    sheets = [(title, rows, header) for title, rows in _sheets(file, name) if (header := find_header(rows))]
    if not sheets:
        raise no_header(name)
    for title, rows, header in sheets:
        for record in under_header(header.names, iter(rows[header.position + 1 :])):
            yield record._replace(place=f"{title}!{record.place}") if len(sheets) > 1 else record


def _sheets(file: IO[bytes], name: str) -> Iterator[tuple[str, list[Numbered]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(file, name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield sheet.name, [(number, list(map(_as_shown, row))) for number, row in enumerate(rows, 1)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise SumwiseError(
            f"{name} is damaged, has a password, or is not an XLSX workbook. Save it again as XLSX or CSV."
        ) from None


def _check_size(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > decoding.MAX_BYTES:
            raise decoding.too_large(f"{name}, once unpacked,")
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        for member in archive.infolist():
            with archive.open(member) as packed:
                content = packed.read(member.file_size + 1)  # fails its checksum if the stated size is false
            rows, columns = _span(content)
            if rows * columns > _MAX_CELLS:
                raise SumwiseError(
                    f"A sheet of {name} spans {rows:,} rows and {columns:,} columns; the limit is {_MAX_CELLS:,} "
                    "cells. Delete any stray cell far from the table, or save it as CSV."
                )


def _span(part: bytes) -> tuple[int, int]:
    """The last row and column that hold a value. A row or cell that does not state its place follows the one before."""
    row = column = rows = columns = 0
    for tag in _TAG.finditer(part):
        place = _PLACE.search(tag[2])
        if tag[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
        elif tag[1] == b"c":
            row, column = (int(place[2]), _column_number(place[1])) if place else (row, column + 1)
        elif not tag[2].endswith(b"/"):
            rows, columns = max(rows, row), max(columns, column)
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _as_shown(cell: Any) -> Any:
    """A spreadsheet keeps 15 digits; those after them are left over from binary arithmetic."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else float(f"{cell:.15g}")
    return str(cell) if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) else cell
