"""OpenDocument spreadsheets, through odfdo."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

from odfdo import Document

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading.grid import MAX_COLUMNS, check_cells
from sumwise.worksheets.reading.number_formats import as_shown, date_cell, error_cell
from sumwise.worksheets.reading.workbook import Tab

# The text before a shown number, the number, and the text after it.
_SHOWN = re.compile(r"([^\d]*?)(\d(?:[\d.,/\s]*\d)?)(.*)", re.DOTALL)


def tabs(file: IO[bytes], name: str) -> Iterator[Tab]:
    document = Document(io.BytesIO(file.read()))
    if document.get_part("META-INF/manifest.xml").get_elements("//manifest:encryption-data"):  # type: ignore[union-attr]
        raise SumwiseError(f"{name} cannot be read: it is protected by a password. Save it without one.")
    hiding = document.content.get_elements("//style:style[style:table-properties/@table:display='false']")
    hidden_styles = {style.get_attribute_string("style:name") for style in hiding}
    spent = 0
    for sheet in document.body.get_elements("table:table"):
        title = sheet.get_attribute_string("table:name") or ""
        tab = Tab(title, sheet.get_attribute_string("table:style-name") in hidden_styles, spent)
        _fill(tab, sheet)
        spent = tab.span
        yield tab


def _repeated(elements: list[Any], attribute: str) -> Iterator[tuple[range, Any]]:
    """Each element with the places that it stands for. Every sheet ends in a million empty rows, written as one."""
    start = 0
    for element in elements:
        end = start + int(element.get_attribute_string(attribute) or 1)
        yield range(start, end), element
        start = end


def _is_hidden(element: Any) -> bool:
    return element.get_attribute_string("table:visibility") in ("collapse", "filter")


def _fill(tab: Tab, sheet: Any) -> None:
    for places, column in _repeated(sheet.get_elements(".//table:table-column"), "table:number-columns-repeated"):
        tab.hidden_columns.update(range(places.start, min(places.stop, MAX_COLUMNS)) if _is_hidden(column) else ())
    for rows, row in _repeated(sheet.get_elements(".//table:table-row"), "table:number-rows-repeated"):
        cells = row.xpath("table:table-cell | table:covered-table-cell")
        for columns, cell in _repeated(cells, "table:number-columns-repeated"):
            if cell.tag != "table:table-cell" or (value := _value(cell)) == "":
                continue
            check_cells(tab.spent + rows.stop * columns.stop)
            for number in rows:
                for place in columns:
                    tab.put(number, place, value)
            tab.hidden_rows.update(rows if _is_hidden(row) else ())
            if (height := int(cell.get_attribute_string("table:number-rows-spanned") or 1)) > 1:
                tab.merges.append((rows.start, rows.start + height - 1, columns.start))


def _value(cell: Any) -> Any:
    shown = "\n".join(paragraph.inner_text.rstrip("\n") for paragraph in cell.get_elements("text:p"))
    kind = cell.get_attribute_string("office:value-type")
    if cell.get_attribute_string("calcext:value-type") == "error":
        return error_cell(shown)
    if kind == "date":
        day = cell.get_attribute_string("office:date-value")
        return date_cell(day, day)
    if kind in ("float", "percentage", "currency"):
        return as_shown(float(cell.get_attribute_string("office:value")), _format_of(shown, kind))
    return (
        re.sub(r"(?<=\d:\d\d):00\b", "", shown)
        if kind == "time"
        else shown or cell.get_attribute_string("office:string-value") or ""
    )


def _format_of(shown: str, kind: str) -> str:
    """The Excel format that would show a number so. ODS saves each cell's text beside its value."""
    found = _SHOWN.fullmatch(shown[:100])
    if not found or re.search(r"\dE[-+]?\d", shown):
        return "0%" if kind == "percentage" else "General"
    before, after = (re.sub(r'[-−()%"]', "", text).rstrip() for text in (found[1], found[3]))
    if "/" in found[2]:
        code = f"# ?/{'?' * len(found[2].rpartition('/')[2].strip())}"
    else:
        places = re.search(r"[.,](\d{1,2}|\d{4,})$|\.(\d{3})$", found[2])
        code = f"0.{'0' * len(places[1] or places[2])}" if places else "0"
    if kind == "float" and not (before or after or "/" in code) and len(found[2]) > 9:
        return "General"
    return f'"{before}"{code}{"%" * (kind == "percentage")}"{after}"'.replace('""', "")
