"""Problems, and ways to make and read files of them."""

import csv
import io
import zipfile
import zlib

import docx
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


def as_docx(build):
    build(document := docx.Document())
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_ods(rows):
    """From the XML of one sheet's rows."""
    spaces = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="Sums">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml", '<manifest xmlns="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"/>'
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content{spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    return file.getvalue()


def as_pdf(*pages):
    """Each page is a list of drawing commands, or of (x, y, text) with y from the top."""
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]
    for page in pages:
        drawn = (
            one if isinstance(one, str) else f"BT /F 11 Tf {one[0]} {842 - one[1]} Td ({one[2]}) Tj ET" for one in page
        )
        stream = zlib.compress("\n".join(drawn).encode())
        objects.append(b"<< /Length %d /Filter /FlateDecode >>\nstream\n%b\nendstream" % (len(stream), stream))
        about = b"/MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(b"<< /Type /Page /Parent 2 0 R %b /Contents %d 0 R >>" % (about, len(objects)))
    kids = b" ".join(b"%d 0 R" % number for number in range(5, len(objects) + 1, 2))
    objects[1] = b"<< /Type /Pages /Kids [%b] /Count %d >>" % (kids, len(pages))
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"
