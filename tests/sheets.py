"""Problems, and ways to make and read files of them."""

import csv
import io

import openpyxl

from sumwise.worksheets.reading import open_worksheet

FIGS = "Bo had 24 figs but lost 6. How many are left?"
BAGS = "Di fills 4 bags, with 9 nuts in each. How many nuts is that?"
HENS = "12 hens are joined by 30 more. How many hens are there now?"
PEARS = "果园里有45棵梨树，砍了15棵，还剩多少棵？"
PUPILS = "35名同学平均分成5组，每组有多少名？"


def read(folder, name, content, *, checking=False):
    """The worksheet, and its entries."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_worksheet(folder / name, checking=checking) as worksheet:
        return worksheet, list(worksheet)


def entries(folder, name, content, *, checking=False):
    return read(folder, name, content, checking=checking)[1]


def texts(rows):
    return [row.text for row in rows]


def answers(rows):
    return [row.answer and row.answer.text for row in rows]


def keys(rows):
    return [row.key.written and row.key.written.text for row in rows]


def as_csv(*rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(change=lambda book: None, **tabs):
    """A cell may be a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(number, column, value).number_format = number_format
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()
