"""Excel 97–2003 workbooks, through xlrd."""

import datetime
import io
from collections.abc import Iterator
from typing import IO, Any

import xlrd

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading.number_formats import CHINESE_FORMATS, as_shown, error_cell
from sumwise.worksheets.reading.workbook import Tab

_EPOCHS = (datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1))


def tabs(file: IO[bytes], name: str) -> Iterator[Tab]:
    try:
        # Its remarks would go to standard output.
        book = xlrd.open_workbook(
            file_contents=file.read(), logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise SumwiseError(f"{name} cannot be read: it is protected by a password. Save it without one.") from None
        raise
    spent = 0
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        tab = Tab(sheet.name, bool(sheet.visibility), spent)
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                tab.put(row, column, _value(cell, book))
        tab.hidden_rows = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
        tab.hidden_columns = {column for column, about in sheet.colinfo_map.items() if about.hidden}
        tab.merges = [(top, bottom - 1, left) for top, bottom, left, _ in sheet.merged_cells]
        book.unload_sheet(index)
        spent = tab.span
        yield tab


def _value(cell: Any, book: Any) -> Any:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index].format_key
        number_format = CHINESE_FORMATS.get(key) or book.format_map[key].format_str or "General"
        return as_shown(cell.value, number_format, _EPOCHS[book.datemode])
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_cell(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
