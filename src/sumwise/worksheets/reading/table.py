"""What every table shares: a header near the top, or none, and under it problems, banners and totals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import cues, forms, names
from sumwise.worksheets.reading.fields import Fields, text_of
from sumwise.worksheets.reading.grid import Grid, Row, check_columns, distinct
from sumwise.worksheets.reading.pupils import is_numbering
from sumwise.worksheets.reading.records import UNREAD, Found, Record, Table, filled

# A header is looked for in this many filled rows.
HEADER_ROWS = 30


def no_header(name: str) -> SumwiseError:
    return SumwiseError(
        f"{name} does not look like a worksheet: it has no column called text, question or problem, "
        "and none that holds word problems."
    )


def records(grid: Grid, like: Sequence[str] = ()) -> Iterator[Found] | None:
    """None if the grid holds no problems. One without a header takes the names `like`, if they fit it."""
    rows = (row for row in grid.rows if row.unread or any(row.texts))
    top = list(islice(rows, HEADER_ROWS))
    for row in top:
        check_columns(len(row.cells))
    position = _named_header(top)
    if position is None and (form := forms.records(grid, top, rows)):
        return form
    column = _problem_column(top if position is None else top[position + 1 :])
    if position is None and column is None:
        return None
    if position is None:
        position = _unnamed_header(top, column or 0)
    if position is None:
        return _under(_table(grid, _guessed_names(top, column or 0, like), column), grid, chain(top, rows))
    header, start = top[position].texts, position + 1
    if start < len(top) and _continues(header, top[start].texts):
        lower = top[start].texts + [""] * len(header)
        header, start = (
            [below or above for above, below in zip(header + [""] * len(lower), lower, strict=False)],
            start + 1,
        )
    if column is not None and _names_the_problems(header, top[start:], column):
        column = None
    titles = [grid.skipping(row) for row in top[:position] if not _has_a_problem(row)]
    above = [row for row in top[:position] if _has_a_problem(row)]
    return chain(titles, _under(_table(grid, header, column), grid, chain(above, top[start:], rows)))


def _has_a_problem(row: Row) -> bool:
    return any(map(cues.is_problem, row.texts))


def _named_header(rows: Sequence[Row]) -> int | None:
    """The first row with the most usual names. A title such as "Problems" loses to a wider or a later row."""
    best, most = None, 0
    for position, row in enumerate(rows):
        if best is not None and _has_a_problem(row):
            break
        if names.is_header(row.texts) and not (_has_a_problem(row) and row.width > 1):
            known = sum(map(names.is_known, row.texts))
            is_title = best is not None and rows[best].width == 1 and row.texts != rows[best].texts
            if known > most or is_title or (known == most and position - 1 == best and any(row.merged)):
                best, most = position, known
    # "Word problems" alone above wider rows is a title too.
    is_title = best is not None and rows[best].width == 1
    return None if is_title and any(row.width > 1 and _has_a_problem(row) for row in rows[best:]) else best


def _problem_column(rows: Sequence[Row]) -> int | None:
    """One stray question, as on a tab of notes, does not make a worksheet."""
    found = Counter(place for row in rows for place, text in enumerate(row.texts) if cues.is_problem(text))
    # Of a story's column and a working's, the first has the longer cells.
    lengths = {
        place: sum(len(row.text_at(place)[:200]) for row in rows if cues.asks(row.text_at(place))) for place in found
    }
    column = max(found, key=lengths.__getitem__, default=None)
    return (
        column if column is not None and found[column] >= sum(bool(row.text_at(column)) for row in rows) / 4 else None
    )


def _unnamed_header(rows: Sequence[Row], column: int) -> int | None:
    first = next(position for position, row in enumerate(rows) if cues.is_problem(row.text_at(column)))
    candidates = [
        (sum(map(names.is_known, row.texts)), row.width, position)
        for position, row in enumerate(rows[:first])
        if _may_be_a_header(row, column)
    ]
    return max(candidates)[2] if candidates else None


def _may_be_a_header(row: Row, column: int) -> bool:
    """Rather than a title, a name line or details such as "Week 3, Class 4B"."""
    if any(re.search("[:：]|__", text) or len(text) > 60 for text in row.texts):
        return False
    beside = filter(None, row.texts[column + 1 :])
    return (
        any(map(names.role_of, row.texts)) or row.width > 3 or (row.width > 1 and not all(map(cues.is_answer, beside)))
    )


def _guessed_names(rows: Sequence[Row], column: int, like: Sequence[str]) -> list[str]:
    problems = [row for row in rows if cues.is_problem(row.text_at(column))]
    width = max(place + 1 for row in problems for place, text in enumerate(row.texts) if text)
    if len(like) == width > column and names.is_text(like[column]):
        return list(like)
    guessed, answers = [""] * width, []
    for place in range(width):
        cells = [row.text_at(place) for row in problems if row.text_at(place)]
        if place == column:
            guessed[place] = "question"
        elif place < column and is_numbering(cells):
            guessed[place] = "no" if "no" not in guessed else ""
        elif place == column - 1 and cells and all(cell.endswith((".", "。", "，")) for cell in cells):
            guessed[place] = "story"
        elif cells and sum(map(cues.is_answer, cells)) > len(cells) / 2:
            answers.append(place)
    # Of several such columns, the cells must show which hold answers.
    if len(answers) == 1 and (answers[0] > column or width == 2):
        guessed[answers[0]] = "answer"
    return guessed


def _continues(header: list[str], below: list[str]) -> bool:
    """A header's second row, such as pupils' names under "Pupils"."""
    has_text = any(names.is_text(name) and text for name, text in zip(header, below, strict=False))
    fills_a_gap = any(text and not "".join(header[place : place + 1]) for place, text in enumerate(below))
    words = [text for text in below if text]
    is_names = len(words) > 1 and not any(len(text) > 30 or re.fullmatch(r"[\W\d]+", text) for text in words)
    return names.is_header(header) and not has_text and fills_a_gap and is_names


def _names_the_problems(header: list[str], rows: Sequence[Row], column: int) -> bool:
    """A column called "Question" may hold only their numbers."""
    named = [place for place, name in enumerate(header) if names.is_text(name)]
    if named and names.role_of("".join(header[column : column + 1])):
        return True  # the end of a text that was cut at a comma, or a worked answer
    return column in named or any(cues.asks(row.text_at(place)) for row in rows for place in named)


def _table(grid: Grid, header: Sequence[str], text: int | None) -> Table:
    header = [*header, *[""] * (0 if text is None else text + 1 - len(header))]
    if text is not None and not header[text]:
        header[text] = "question"
    named = distinct(header)
    hidden = frozenset(_name_at(named, place) for place in grid.hidden_columns)
    return Table(grid.title, tuple(named), None if text is None else named[text], hidden, delimiter=grid.delimiter)


def _name_at(named: Sequence[str], place: int) -> str:
    return (named[place] if place < len(named) else "") or f"column {place + 1}"


def _under(table: Table, grid: Grid, rows: Iterable[Row]) -> Iterator[Found]:
    # A row with no text may be a lost problem or, at the end, a total without a label.
    waiting: tuple[Record, Row] | None = None
    for row in rows:
        if _is_another_header(row, table):
            if distinct(row.texts) != list(table.names):
                table = _table(grid, row.texts, None)
            continue
        if row.merged and len(row.merged) == row.width:
            continue  # the lower part of a tall row
        for record in _side_by_side(_record(table, row)):
            text = text_of(record)
            if not text and not record.fault and (problem := next(filter(cues.is_problem, row.texts), "")):
                record = record._replace(cells=record.cells | {table.text or "text": problem})
                text = problem
            if not record.fault and _is_no_problem(text, row, table):
                yield grid.skipping(row)
                continue
            if waiting:
                yield waiting[0]
            waiting = (record, row) if not (text or record.fault or record.exercise) else None
            if not waiting:
                yield record
    if waiting:
        yield grid.skipping(waiting[1])


def _is_another_header(row: Row, table: Table) -> bool:
    if not any(len(text) < 30 and (names.is_text(text) or text == table.text) for text in row.texts):
        return False
    return distinct(row.texts) == list(table.names) or sum(map(names.is_known, row.texts)) > 1


def _record(table: Table, row: Row) -> Record:
    if row.unread:
        fault = "a quotation mark is not closed, or stands inside a quoted cell"
        return Record(str(row.number), {UNREAD: row.unread}, table, fault)
    check_columns(len(row.cells))
    # Cells without a heading are kept too, so that writing results loses nothing.
    cells = {
        _name_at(table.names, place): cell
        for place, cell in enumerate(row.cells)
        if row.texts[place] or "".join(table.names[place : place + 1])
    }
    overflows = table.delimiter and any(row.texts[len(table.names) :])
    cause = f"the row has more cells than the header; quote text that holds {table.delimiter!r}" if overflows else None
    return Record(str(row.number), cells, table, cause, _exercise(cells), row.is_hidden)


def _exercise(cells: dict[str, object]) -> str | None:
    label = re.fullmatch(r"\D{0,9}(\d{1,6}[a-z]?)\W?", Fields(cells).first(names.ID))
    return label and label[1]


def _side_by_side(record: Record) -> Iterator[Record]:
    """Two tables next to each other, under the same names."""
    second = {name: cell for name, cell in record.cells.items() if name.endswith(" (2)")}
    if not any(names.is_text(name) and cues.is_problem(filled(cell)) for name, cell in second.items()):
        yield record
        return
    table = replace(record.table, names=tuple(name for name in record.table.names if not name.endswith(" (2)")))
    first = {name: cell for name, cell in record.cells.items() if name not in second}
    for cells in (first, {name.removesuffix(" (2)"): cell for name, cell in second.items()}):
        yield record._replace(cells=cells, table=table, exercise=_exercise(cells))


def _is_no_problem(text: str, row: Row, table: Table) -> bool:
    """A total, a banner, a row of units or a numbered row left empty."""
    if text.endswith(("?", "？")):
        return row.width == 1 and cues.is_instruction(text)
    if not text:
        has_answers = any(map(cues.is_answer, row.texts))
        return (row.width == 1 and not (has_answers and row.text_at(0) == "")) or not has_answers or _is_labelled(row)
    if cues.is_problem(text):
        return False
    if _is_labelled(row) or cues.is_furniture(text) or re.fullmatch(r"[(\[（].{0,15}[)\]）]|[-=_*\s]+", text):
        return not cues.asks(text) or cues.is_furniture(text)
    is_alone = len(set(row.texts) - {""}) == 1
    has_other_columns = sum(map(bool, table.names)) > 1
    is_heading = not cues.asks(text) and (cues.count_numbers(text) < 2 or text[-1].isalpha())
    return is_alone and (cues.is_instruction(text) or (has_other_columns and is_heading))


def _is_labelled(row: Row) -> bool:
    return cues.is_total(next(filter(None, row.texts))) or any(map(cues.is_total, row.texts[:3]))
