"""Results as XLSX."""

import errno
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import IO, Any

from sumwise.errors import SumwiseError
from sumwise.worksheets.marking import Result
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.grid import MAX_COLUMNS
from sumwise.worksheets.reading.records import Formatted
from sumwise.worksheets.writing import rows
from sumwise.worksheets.writing.tables import FORMULA_START, flat

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel's limits. It counts a character such as an emoji twice, so a long text is parted into pieces of half as many.
_MAX_ROWS, _MAX_CHARACTERS, _PIECE = 1_048_576, 32_767, 16_000
_OVERFLOW = "Long cells"


def write_xlsx(worksheet: Worksheet, results: Iterable[Result], file: IO[bytes]) -> None:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    own, hidden = rows.own_columns(worksheet, with_hidden=True), worksheet.hidden_columns
    for position, name in enumerate(own, 1):
        if name in hidden:
            sheet.column_dimensions[get_column_letter(position)].hidden = True
    overflow: list[str] = []
    try:
        for number, (row, is_hidden) in enumerate(rows.table(worksheet, results, own), 1):
            if number > _MAX_ROWS or len(row) > MAX_COLUMNS:
                raise SumwiseError("The results have more rows or columns than a workbook holds. Write them as .csv.")
            if is_hidden:
                sheet.row_dimensions[number].hidden = True
            sheet.append([_cell(sheet, flat(value), overflow) for value in row])
        if overflow:
            rest = book.create_sheet(_OVERFLOW)
            for text in overflow:
                rest.append([_text_cell(rest, text[start : start + _PIECE]) for start in range(0, len(text), _PIECE)])
        for written in book:
            written.close()
    except SerialisationError as error:
        # openpyxl writes through lxml, which names a failed write "IO_ENOSPC" and the like.
        code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(code, os.strerror(code)) from None
    finally:
        # After a failed write, openpyxl would try again as it is collected, and print a traceback.
        for written in book:
            with suppress(Exception):
                written.close()
    # In memory, since a zip file that meets a full disk does the same.
    book.save(packed := io.BytesIO())
    file.write(packed.getbuffer())


def _cell(sheet: Any, value: Any, overflow: list[str]) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Formatted) and value.number_format != "General":
        cell = WriteOnlyCell(sheet, value.value)
        cell.number_format = _NOT_IN_XML.sub("", value.number_format)
        return cell
    # A number of more than 15 digits, such as a long id, survives only as text.
    if not isinstance(value, str | Formatted) and not (
        isinstance(value, int | Decimal) and not -(10**15) < value < 10**15
    ):
        return value
    text = str(value)
    if len(text) > _PIECE and len(text.encode("utf-16-le", errors="replace")) > 2 * _MAX_CHARACTERS:
        overflow.append(text[_PIECE:])
        text = f'{text[:_PIECE]} […continued in row {len(overflow)} of the tab "{_OVERFLOW}"]'
    return _text_cell(sheet, text)


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", text))
    cell.data_type, cell.quotePrefix = "s", bool(FORMULA_START.match(text))
    return cell
