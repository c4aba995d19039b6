"""What DOCX and PDF share: running text, with tables that may hold problems, a key, or only the layout."""

import re
from collections.abc import Iterable, Iterator

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import cues, keys, names, prose, table
from sumwise.worksheets.reading.decoding import composed
from sumwise.worksheets.reading.gathering import Line
from sumwise.worksheets.reading.grid import Grid, Row, check_cells
from sumwise.worksheets.reading.records import Found, Record

# A line of text, or a table's rows.
Block = str | list[list[str]]
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(text: str) -> str:
    return text.translate(_SUPERSCRIPT)


def records(blocks: Iterable[Block], name: str) -> Iterator[Found]:
    lines: list[Line] = []
    header, cells, tables = tuple[str, ...](), 0, 0
    for block in blocks:
        if isinstance(block, str):
            lines += composed(block).split("\n")
            continue
        check_cells(cells := cells + len(block) * max(map(len, block), default=0))
        rows = [Row(number, [_in_one_line(cell) for cell in row]) for number, row in enumerate(block, 1)]
        if _is_a_key(rows, lines) and (items := keys.items_in(rows)):
            lines.append(list(items))
        elif _has_columns(rows, header) and (found := list(table.records(Grid(rows), header) or ())):
            tables += 1
            header = next((one.table.names for one in found if isinstance(one, Record)), header)
            lines.append([_placed(one, tables) for one in found])
        else:
            lines += _as_lines(block)
    if not any(line.strip() if isinstance(line, str) else line for line in lines):
        raise SumwiseError(f"{name} holds no text. If it is a scan or a photo, run text recognition (OCR) on it first.")
    return prose.records(lines, lines, is_document=True)


def _in_one_line(cell: str) -> str:
    """Chinese has no spaces, not even where a line was broken."""
    return re.sub(
        r"(?<=[\u4e00-\u9fff，。]) (?=[\d\u4e00-\u9fff])|(?<=\d) (?=[\u4e00-\u9fff])",
        "",
        " ".join(composed(cell).split()),
    )


def _placed(found: Found, table_number: int) -> Found:
    if isinstance(found, Record) and table_number > 1:
        return found._replace(place=f"table {table_number}, row {found.place}")
    return found


def _is_a_key(rows: list[Row], before: list[Line]) -> bool:
    heading = next((line for line in reversed(before) if isinstance(line, str) and line.strip()), "")
    is_named = any(names.role_of(text) in ("answer", "key") for row in rows[:2] for text in row.texts)
    has_problems = any(cues.is_problem(text) for row in rows for text in row.texts)
    return (is_named or keys.after_heading(heading.strip()) == "") and not has_problems


def _has_columns(rows: list[Row], header: tuple[str, ...]) -> bool:
    """Whether it reads like a spreadsheet, rather than a page of boxes with a problem in each."""
    first = next((position for position, row in enumerate(rows) if any(map(cues.is_problem, row.texts))), None)
    if first is None:
        return False
    if any(
        row.width > 1 and any(map(names.is_known, row.texts))
        for row in rows[: first + 1]
        if not re.search("[:：_]", "".join(row.texts))
    ):
        return True
    problems = [(row, place) for row in rows for place, text in enumerate(row.texts) if cues.is_problem(text)]
    has_answers = any(
        cues.is_answer(text) and ":" not in text for row, place in problems for text in row.texts[place + 1 :]
    )
    return len({place for _, place in problems}) == 1 and (has_answers or len(header) == len(rows[first].cells))


def _as_lines(rows: list[list[str]]) -> list[Line]:
    lines: list[Line] = []
    for row in rows:
        number = ""
        for cell in filter(None, map(str.strip, row)):
            if re.fullmatch(r"\(?\d{1,3}[.)、]?", cell) and any(map(cues.is_problem, row)):
                number = f"{cell.strip('().、')}. "
            else:
                lines += [*composed(number + cell).split("\n"), ""]
                number = ""
    return lines
