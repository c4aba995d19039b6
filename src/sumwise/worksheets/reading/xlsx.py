"""XLSX, through openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from sumwise.worksheets.reading import decoding
from sumwise.worksheets.reading.grid import MAX_COLUMNS
from sumwise.worksheets.reading.number_formats import CHINESE_FORMATS, as_shown, date_cell, error_cell
from sumwise.worksheets.reading.records import Formatted
from sumwise.worksheets.reading.workbook import Tab

_UNCALCULATED = Formatted("=…", None, doubt="the cell's formula has no saved value; open the workbook and save it")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")


class _Parser(WorkSheetParser):
    """openpyxl's streaming parser. Its public readers either drop merges and hiding, or fill every merged cell."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            cell["value"] = _UNCALCULATED
        return cell


def tabs(file: IO[bytes], name: str) -> Iterator[Tab]:
    with warnings.catch_warnings(action="ignore"):  # about features that it would drop in saving
        book = load_workbook(_in_usual_namespaces(file), read_only=True, data_only=True, keep_links=False)
        # Many tabs may share one part of the archive.
        if sum(book._archive.getinfo(sheet._worksheet_path).file_size for sheet in book) > decoding.MAX_BYTES:
            raise decoding.too_large(f"{name}, once unpacked,")
        spent = 0
        for sheet in book.worksheets:
            tab = Tab(sheet.title, sheet.sheet_state != "visible", spent)
            if not tab.is_hidden:
                _fill(tab, sheet)
            spent = tab.span
            yield tab


def _in_usual_namespaces(file: IO[bytes]) -> IO[bytes]:
    """Excel's "Strict Open XML" differs, for a reader of cells, only in namespaces that openpyxl does not know."""
    with zipfile.ZipFile(file) as strict:
        if not _STRICT.search(strict.read("xl/workbook.xml")):
            return file
        with zipfile.ZipFile(usual := io.BytesIO(), "w") as archive:
            for name in strict.namelist():
                archive.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", strict.read(name)))
    return usual


def _fill(tab: Tab, sheet: Any) -> None:
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, data_only=True)
        for _, cells in parser.parse():
            for cell in cells:
                tab.put(cell["row"] - 1, cell["column"] - 1, _value(cell, sheet))
    tab.hidden_rows = {int(row) - 1 for row, about in parser.row_dimensions.items() if _is_hidden(about)}
    for about in filter(_is_hidden, parser.column_dimensions.values()):
        tab.hidden_columns.update(range(int(about["min"]) - 1, min(int(about["max"]), MAX_COLUMNS)))
    merges = parser.merged_cells.mergeCell if parser.merged_cells else ()
    tab.merges = [(merge.min_row - 1, merge.max_row - 1, merge.min_col - 1) for merge in merges]


def _is_hidden(about: dict[str, str]) -> bool:
    return about.get("hidden") in ("1", "true") or about.get("width") == "0"


def _value(cell: dict[str, Any], sheet: Any) -> Any:
    value, kind = cell["value"], cell["data_type"]
    if value is None or value is _UNCALCULATED:
        return value
    if kind == "n":
        styled = ReadOnlyCell(sheet, **cell)
        number_format = CHINESE_FORMATS.get(styled.style_array.numFmtId) or styled.number_format
        return as_shown(value, number_format, sheet.parent.epoch)
    if kind == "d":
        return date_cell(str(value), str(value))
    return error_cell(value) if kind == "e" else unescape(value) if isinstance(value, str) else value
