"""What only a workbook has: tabs, merges, formats and hiding."""

import datetime
import io
import zipfile

import pytest
from sheets import BAGS, FIGS, HENS, answers, as_xlsx, entries, read, texts

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import decoding

SHOWN = [
    (0.1 + 0.2, "General", "0.3", None),
    (0.75, "0%", "75%", None),
    (0.125, "0%", "12.5%", "13%"),
    (13.5, '"$"#,##0.00', "$13.50", None),
    (-2, "_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-", "-£2.00", None),
    (3.5, '0.0" kg"', "3.5 kg", None),
    (12, '0"元"', "12元", None),
    (0.375, "# ?/?", "3/8", None),
    (7 / 3, "# ?/?", "2 1/3", None),
    (0.33, "# ?/?", "0.33", "1/3"),
    (5 / 12, "# ?/?", "5/12", "3/7"),
    (2.5, "0", "2.5", "3"),
    (1 / 3, "0.0", "0.333333333333333", "0.3"),
    (1250, "#,##0.00", "1250", None),
    (datetime.time(16, 15), "h:mm AM/PM", "4:15 pm", None),
]


def test_numbers_are_read_as_they_show_with_every_digit(tmp_path):
    content = as_xlsx(Sums=[["Question", "Answer"], *([FIGS, (value, code)] for value, code, _, _ in SHOWN)])
    read_as = [(*row.answer, row.responses[0].rounded) for row in entries(tmp_path, "a.xlsx", content)]
    assert read_as == [(text, None, rounded) for _, _, text, rounded in SHOWN]


@pytest.mark.parametrize(
    ("cell", "doubt"),
    [
        ((datetime.date(2025, 3, 4), "d-mmm"), "is a date"),
        ((1e12, "yyyy-mm-dd"), "no calendar"),
        ((-1e9, "h:mm"), "no calendar"),
        ("#DIV/0!", "shows the error"),
        ("=3*6", "no saved value"),
    ],
)
def test_a_cell_that_holds_no_answer_is_doubted(tmp_path, cell, doubt):
    (row,) = entries(tmp_path, "a.xlsx", as_xlsx(Sums=[["Question", "Answer"], [FIGS, cell]]))
    assert (row.text, doubt in row.answer.doubt) == (FIGS, True)


def test_every_tab_is_read_or_named(tmp_path):
    content = as_xlsx(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        Notes=[["Due Friday"]],
        A=[["Problem", "Key", "Response"], [FIGS, 18, 17]],
        B=[[BAGS, 36, 35]],
        C=[["Ans", "text"], [42, HENS]],
        Old=[["text"], [FIGS]],
        Empty=[],
    )
    sheet, rows = read(tmp_path, "a.xlsx", content, checking=True)
    assert ([row.id for row in rows], answers(rows)) == (["A!2", "B!1", "C!2"], ["17", "35", "42"])
    assert sheet.skipped == ['the tab "Notes", which holds no problems', 'the hidden tab "Old"']


def test_the_key_may_have_a_tab_of_its_own(tmp_path):
    content = as_xlsx(Quiz=[["No", "Question"], [1, FIGS], [2, BAGS]], Answers=[["No", "Answer"], [2, 36], [1, 18]])
    assert answers(entries(tmp_path, "a.xlsx", content, checking=True)) == ["18", "36"]


def test_a_merged_story_belongs_to_each_of_its_questions(tmp_path):
    story, first, second = "Al has 8 red and 5 blue cars.", "How many cars?", "How many more are red?"
    table = [
        ["Story", "Question", "Answer"],
        [],
        [story, first, 13],
        [None, second, 3],
        [FIGS, None, 18],
        [],
        ["Part 2"],
    ]
    merges = ["A1:A2", "B1:B2", "C1:C2", "A3:A4", "A5:B6", "C5:C6", "A7:XFD1048576"]
    content = as_xlsx(lambda book: [book["Sums"].merged_cells.add(merge) for merge in merges], Sums=table)
    assert texts(entries(tmp_path, "a.xlsx", content)) == [f"{story} {first}", f"{story} {second}", FIGS]


def test_a_small_workbook_cannot_fill_the_memory(tmp_path):
    def stray(book):
        for sheet in book:
            sheet["ALL2000"] = "stray"

    assert texts(entries(tmp_path, "a.xlsx", as_xlsx(stray, A=[["text"], [FIGS]]))) == [FIGS]
    with pytest.raises(SumwiseError, match="5,000,000 cells in all"):
        entries(tmp_path, "a.xlsx", as_xlsx(stray, **{title: [["text"], [FIGS]] for title in "ABC"}))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (decoding.MAX_BYTES + 1))
    with pytest.raises(SumwiseError, match="once unpacked"):
        entries(tmp_path, "a.xlsx", packed.getvalue())


def test_a_strict_open_xml_workbook_reads_as_any_other(tmp_path):
    usual = as_xlsx(Sums=[["Question", "Answer"], [FIGS, (0.75, "0%")]])
    with zipfile.ZipFile(io.BytesIO(usual)) as parts, zipfile.ZipFile(strict := io.BytesIO(), "w") as archive:
        for name in parts.namelist():
            part = parts.read(name)
            for space in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % space, b"purl.oclc.org/ooxml/" + space)
            archive.writestr(name, part)
    (row,) = entries(tmp_path, "a.xlsx", strict.getvalue())
    assert (row.text, row.answer.text) == (FIGS, "75%")
