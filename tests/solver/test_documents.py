"""DOCX, PDF, XLS, ODS and GIFT."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from sheets import BAGS, FIGS, HENS, PEARS, answers, as_docx, as_ods, as_pdf, entries, keys, read, texts

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import decoding

TRAIN = "A train leaves with 120 people, and at the first stop 45 get off. "
TRAIN += "At the next the number that get on is 2. How many are on board now?"


def add_table(document, rows):
    for row, cells in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = str(text)


@pytest.mark.parametrize(
    "key", ["Answers: 1. 18 2. 30", [["No.", "Answer"], [1, 18], [2, 30]], [["题号", 1, 2], ["答案", 18, 30]]]
)
def test_words_own_numbering_matches_the_key(tmp_path, key):
    def build(document):
        document.add_heading("Week 3")
        document.add_paragraph("You have 15 minutes for these 2 problems.")
        for problem in (FIGS, PEARS):
            document.add_paragraph(problem, style="List Number")
            document.add_paragraph("Answer:").add_run("     ").underline = True
        document.add_paragraph(key) if isinstance(key, str) else add_table(document, key)

    rows = entries(tmp_path, "a.xlsx", as_docx(build), checking=True)
    assert (texts(rows), [row.id for row in rows], answers(rows)) == ([FIGS, PEARS], ["1", "2"], ["18", "30"])


def test_a_document_is_read_as_it_shows(tmp_path):
    def build(document):
        paragraph = document.add_paragraph("What is 3")
        paragraph.add_run("2").font.superscript = True
        paragraph.add_run(" (it is 9)").font.hidden = True
        for xml in (
            "<w:del {}><w:r><w:delText> less</w:delText></w:r></w:del>",
            '<w:ins {}><w:r><w:t xml:space="preserve"> plus</w:t></w:r></w:ins>',
            "<m:oMath {}><m:f><m:num><m:r><m:t>3</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>4</m:t></m:r></m:den></m:f></m:oMath>",
        ):
            paragraph._p.append(parse_xml(xml.format(nsdecls("w", "m"))))
        paragraph.add_run("in all?")
        paragraph.add_run()._r.append(
            parse_xml(f"<w:txbxContent {nsdecls('w')}><w:p><w:r><w:t>{FIGS}</w:t></w:r></w:p></w:txbxContent>")
        )

    assert texts(entries(tmp_path, "a.docx", as_docx(build))) == ["What is 3² plus 3/4 in all?", FIGS]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([["No.", "Problem", "Answer"], [1, FIGS, 18], [2, BAGS, ""]], ["18", None]),
        ([[FIGS, 18], [BAGS, 36]], ["18", "36"]),
        ([["1.", f"{FIGS}\nAnswer: 18"], ["2.", f"{BAGS}\nAnswer: ___"]], ["18", None]),
        ([[f"1. {FIGS}", f"2. {BAGS}"], ["", ""]], [None, None]),
    ],
)
def test_a_table_holds_columns_or_only_the_layout(tmp_path, table, expected):
    content = as_docx(lambda document: [add_table(document, one) for one in ([["Name:", "Date:"]], table)])
    rows = entries(tmp_path, "a.docx", content, checking=True)
    assert (texts(rows), answers(rows)) == ([FIGS, BAGS], expected)


def set_out(x, y, numbered, width):
    for number, problem in numbered:
        yield x, y, f"{number}."
        for line in [*textwrap.wrap(problem, width), "Answer: ________"]:
            yield x + 22, y, line
            y += 15
        y += 25


@pytest.mark.parametrize("width", range(24, 44, 3))
@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_not_mixed(tmp_path, width, across):
    numbered = list(enumerate([TRAIN, FIGS, HENS, BAGS], 1))
    left, right = (numbered[::2], numbered[1::2]) if across else (numbered[:2], numbered[2:])
    body = sorted([*set_out(50, 140, left, width), *set_out(310, 140, right, width)], key=lambda word: word[1])
    page = [
        (200, 90, "Year 4 word problems: the autumn term"),
        (50, 110, "Name: _____"),
        (400, 110, "Date: ____"),
        *body,
        (290, 810, "1"),
    ]
    assert texts(entries(tmp_path, "a.pdf", as_pdf(page))) == [TRAIN, FIGS, HENS, BAGS]


def test_a_pdf_of_one_column_with_a_fraction_and_a_scanned_page(tmp_path):
    fraction = [
        (50, 400, "3. What is"),
        (105, 393, "3"),
        "104 446 m 112 446 l S",
        (105, 407, "4"),
        (116, 400, "of 20?"),
    ]
    page = [*set_out(50, 100, [(1, TRAIN), (2, FIGS)], 90), (500, 170, "[2 marks]"), *fraction]
    sheet, rows = read(tmp_path, "a.pdf", as_pdf(page, []))
    assert (texts(rows), sheet.skipped[-1]) == ([TRAIN, FIGS, "What is 3/4 of 20?"], "page 2, which holds no text")


def test_a_ruled_table_in_a_pdf(tmp_path):
    rules = [f"{x} {y} {width} 30 re S" for y in (740, 710) for x, width in ((50, 300), (350, 100))]
    page = [*rules, (55, 90, "Question"), (355, 90, "Answer"), (55, 120, FIGS), (355, 120, "18")]
    rows = entries(tmp_path, "a.pdf", as_pdf(page))
    assert (texts(rows), answers(rows)) == ([FIGS], ["18"])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: as_pdf(["0 0 99 99 re f"]), "holds no text"),
        (lambda: as_docx(lambda document: None), "holds no text"),
        (lambda: b"%PDF-1.4 and no more", "damaged PDF"),
        (lambda: as_pdf(*[[]] * 201), "200 pages"),
        (lambda: as_pdf([" " * decoding.MAX_BYTES, " "]), "once unpacked"),
        (
            lambda: as_ods(
                ods_row(ods_cell("a", 'table:number-columns-repeated="9999"'), 'table:number-rows-repeated="9999"')
            ),
            "5,000,000",
        ),
    ],
)
def test_a_document_that_cannot_be_read_says_why(tmp_path, make, cause):
    with pytest.raises(SumwiseError, match=cause):
        entries(tmp_path, "a", make())


def ods_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def ods_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def test_an_opendocument_sheet(tmp_path):
    numbers = [
        ("percentage", 0.75, "75 %"),
        ("currency", 1250.5, "1.250,50 €"),
        ("float", 0.375, "3/8"),
        ("float", 2.5, "3"),
    ]
    rows = [ods_row(ods_cell("Question") + ods_cell("Answer"))]
    for kind, value, shown in numbers:
        rows.append(ods_row(ods_cell(FIGS) + ods_cell(shown, f'office:value-type="{kind}" office:value="{value}"')))
    rows.append(
        ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 'table:number-rows-repeated="1048000"')
    )
    assert answers(entries(tmp_path, "a.ods", as_ods("".join(rows)))) == ["75%", "1250.5 €", "3/8", "2.5"]


def test_an_old_excel_workbook(tmp_path):
    """Saved by LibreOffice, with a merged story, a hidden key, number formats, an error, a total and a hidden tab."""
    content = (Path(__file__).with_name("files") / "excel-97.xls").read_bytes()
    sheet, rows = read(tmp_path, "a.xls", content, checking=True)
    assert (keys(rows), answers(rows)[:3]) == (["80%", "1/5", "$13.50", "2.5", "16:15"], ["80.5%", "1/3", "#DIV/0!"])
    assert rows[1].text == "Al has 8 red and 2 blue cars. What fraction are blue?"
    assert (sheet.hidden_columns, sheet.skipped[-1]) == ({"Answer"}, 'the hidden tab "Old"')


@pytest.mark.parametrize(
    "question",
    [
        f"::Week 3, no. 7:: {FIGS} {{#18}}",
        f"{FIGS}{{#18:0.5#Yes, 24 - 6}}",
        f"// 2 marks\n::7::[html]<p>{FIGS.replace('24', '<b>24</b>')}</p>"
        f"{{#\n =%50%17:0#Nearly\n =%100%18:0\n ~#No\n}}",
        f"{FIGS} {{~30 #Added =18 ~4 ####Take 6 away}}",
        f"::Q1\\: figs::{FIGS.replace('. ', '.' + chr(10))} {{=18 =eighteen}}",
        f"{FIGS} {{#18..18}}",
    ],
)
@pytest.mark.parametrize("name", ["a.gift", "a.txt"])
def test_a_gift_question_gives_its_text_and_right_answer(tmp_path, question, name):
    sheet, rows = read(tmp_path, name, f"$CATEGORY: Year 4/Week 3\n\n{question}\n\n3 is odd. {{T}}\n", checking=True)
    assert (texts(rows), answers(rows), "true-or-false" in sheet.skipped[0]) == ([FIGS], ["18"], True)


def test_a_format_costs_no_import_until_a_file_has_it():
    heavy = {"docx", "pdfplumber", "odfdo", "xlrd", "openpyxl", "jinja2"}
    code = f"import sys, sumwise.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
