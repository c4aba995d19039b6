import datetime
import io
import json
import zipfile
from fractions import Fraction

import openpyxl
import pytest

from sumwise.errors import SumwiseError
from sumwise.expr import evaluate, to_infix
from sumwise.lab.data.sources.user_files import read_rows
from sumwise.worksheets import reading
from sumwise.worksheets.reading import decoding

TEXT = "Zoë has £3,50; she gets 2. How much?"


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rows(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'text,answer\n"{TEXT}",5.5\n'),
        ("a.CSV", f'Week 3\r\n\r\n Answer ;QUESTION\r\n;\r\n5,5;"{TEXT}"\r\n'),
        ("a.tsv", f"problem\tanswer\n{TEXT}\t$5.50"),
        ("a.jsonl", "\n" + json.dumps({"text": TEXT, "answer": 5.5}, ensure_ascii=False) + "\r\n\r\n"),
        ("a.json", json.dumps([{"Question": TEXT, "answer": "5 1/2"}], indent=2)),
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, name, content, encoding):
    assert [(row.text, row.answer) for row in read(tmp_path, name, content.encode(encoding))] == [(TEXT, 5.5)]


def test_plain_text_has_a_problem_a_line(tmp_path):
    assert [(row.id, row.text) for row in read(tmp_path, "a.txt", "one\r\n\r\ntwo")] == [("1", "one"), ("3", "two")]


def test_a_bad_row_does_not_stop_the_others(tmp_path):
    lines = ['{"text": "a"}', "{oops", "7", '{"text": "b", "answer": "3 or 4"}', '{"text": "c", "equation": "3 +"}']
    faults = [row.fault for row in read(tmp_path, "a.jsonl", "\n".join([*lines, "[" * 99999, '{"text": "d"}']))]
    assert faults == [
        None,
        "the line is not valid JSON",
        "the row is not a JSON object",
        "the answer is not one number",
        "the equation cannot be read: the expression ends too soon",
        "the line is not valid JSON",
        None,
    ]


def test_unquoted_commas_are_reported_rather_than_cutting_the_text(tmp_path):
    (row,) = read(tmp_path, "a.csv", "text,answer\nIf 3 go, how many of 5 stay?,2\n")
    assert "more cells than the header" in row.fault


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "a,b\n1,2", "no column called text"),
        ("a.txt", "\n\n", "holds no problems"),
        ("a.json", '[{"text": "a"},', "not valid JSON"),
        ("a.xlsx", b"PK\x03\x04\x00\x00", "not an XLSX workbook"),
        ("a.pdf", b"%PDF-1.4", "not a text file"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
        ("a.xml", "<a><b></a>", "not valid XML"),
        ("a.json", "[\n" + '"a",\n' * 30 + '"b"]', "larger than the limit"),
        ("a.txt", "x" * 101, "larger than the limit"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100)
    with pytest.raises(SumwiseError, match=cause):
        read(tmp_path, name, content)


def test_an_unclosed_quote_costs_one_row(tmp_path):
    rows = read(tmp_path, "a.csv", 'text,answer\n"one,1\n"two\nlines" ,2\nthree,3\n')
    assert [(row.id, row.text) for row in rows] == [("2", ""), ("3", "two\nlines"), ("5", "three")]
    assert "quotation mark" in rows[0].fault


@pytest.mark.parametrize("content", ["id,text,answer\n7,3 figs,3\n", '[{"text": "3 figs"}]'])
def test_the_format_is_recognised_without_a_suffix(tmp_path, content):
    assert [row.text for row in read(tmp_path, "piped", content)] == ["3 figs"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("2.480", "thousands or decimals"),
        ("#DIV/0!", "not one number"),
        ("3-Apr", "is a date"),
        ("3月4日", "is a date"),
    ],
)
def test_a_doubtful_answer_is_not_guessed(tmp_path, answer, cause):
    (row,) = read(tmp_path, "a.csv", f"text;answer\n3 figs;{answer}\n")
    assert (row.text, row.answer, cause in row.fault) == ("3 figs", None, True)


def test_a_streamed_file_may_pass_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100)
    for name, content in [("a.csv", "text\n" + "3 figs\n" * 500), ("a.jsonl", '{"text": "3 figs"}\n' * 500)]:
        assert len(read(tmp_path, name, content)) == 500


def test_chinese_headers_and_mixed_encodings(tmp_path):
    content = (
        "序号,题目,答案\n1,小明有3个苹果,3\n".encode("gb18030")
        + "2,Zoë’s 4,4\n".encode()
        + "3,Zoë’s £5,5".encode("cp1252")
    )
    assert [row.text for row in read(tmp_path, "a.csv", content)] == ["小明有3个苹果", "Zoë’s 4", "Zoë’s £5"]


@pytest.mark.parametrize(
    "content",
    [
        "Word problems\nNo.,Word Problem,Student answer\n1,3 figs?,3\n",
        "Question,Problem,Answer ($)\nQ1,3 figs?,3\n",
        "```csv\ntext,answer\n3 figs?\0,3\n```\n",
        "Word problems\n\nLevel,Question,Pupil's answer\n4,3 figs?,3\n",
        "Question,Question text,Exercise,Expected answer\n1,3 figs?,Week 4,3\n",
        "sep=;\ntext;result\n3 figs?;3\ntext;result\n",
    ],
)
def test_headers_by_their_usual_names(tmp_path, content):
    assert [(row.text, row.answer) for row in read(tmp_path, "a.csv", content)] == [("3 figs?", 3)]


def test_commas_belong_to_the_text_of_a_one_column_table(tmp_path):
    assert [row.text for row in read(tmp_path, "a.csv", 'text\nIf 3 go, who stays?\n"a, b"')] == [
        "If 3 go, who stays?",
        "a, b",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,answer\nIf 3 of 5 go, how many stay?\n", "cut at a comma"),
        ("text,answer\n3 figs?,(5)\n", "may be negative"),
        ("text\tanswer\n3 figs?\t1.525\n4 figs?\t7,5\n", "thousands or decimals"),
        ("text,answer,notes\nAl had 12 figs, and ate 5. How many are left?,7\n", "cut at a comma"),
        ("text,answer,Answer\n3 figs?,3,4\n", "two different answers"),
    ],
)
def test_an_ambiguous_row_names_its_cause(tmp_path, content, cause):
    assert cause in read(tmp_path, "a.csv", content)[0].fault


FIRST = "A long train left the station with 120 people, and 45 of them got off. How many are still on board?"
SECOND = "Bo has 4 bags of 6 figs. How many figs is that?"
WRAPPED = FIRST.replace("and 45", "and\n45")


@pytest.mark.parametrize(
    "content",
    [
        f"{FIRST}\n{SECOND}",
        f"{WRAPPED}\n{SECOND}",
        f"{WRAPPED}\n\n{SECOND}\n",
        f"{FIRST}\n\n{SECOND}".replace(". ", ".\n"),
        f"{FIRST}\n{SECOND}".replace(". ", ".\n"),
        f"Week 3 homework\n\n1. {WRAPPED}\n2. {SECOND}\n",
        f"Part A\n1) {FIRST}\n\nPart B\n2) {SECOND}\n".replace(". ", ".\n   "),
        f"Word problems, Grade 3\n1. {FIRST}\nWorking: 120 - 45 = 75\nPart 2\n2. {SECOND}",
        f"{FIRST}\n{SECOND}".replace("many are still", "many are\nstill"),
        f"Question 1:\n{FIRST}\n\nQuestion 2:\n{SECOND}",
    ],
)
def test_plain_text_in_lines_or_paragraphs(tmp_path, content):
    first, second = (row.text for row in read(tmp_path, "a.txt", content))
    assert (first.endswith(FIRST), second.endswith(SECOND), len(first) - len(FIRST) < 13) == (True, True, True)


def test_a_line_that_asks_nothing_keeps_to_itself(tmp_path):
    lines = [FIRST, "Al has 3 figs.", SECOND, "no numbers here", "what is 3 plus 4", "what is 5 plus 6"]
    assert [row.text for row in read(tmp_path, "a.txt", "\n".join(lines))] == lines


def test_plain_text_may_give_answers(tmp_path):
    rows = read(tmp_path, "a.txt", f"1. {FIRST}\nAnswer: 75 people\n2. {SECOND}\nAnswer: ______\n")
    assert [(row.id, row.answer, row.fault) for row in rows] == [("1", 75, None), ("2", None, None)]


def test_a_numbered_sheet_drops_only_its_headings(tmp_path):
    rows = read(tmp_path, "a.txt", f"Week 3\n1. {FIRST}\nAnswer:\n75\n2. {SECOND}\nAns. 24\n\nBonus: find 12 plus 30.")
    assert [row.answer for row in rows] == [75, 24, None]


def test_a_check_marks_the_pupils_column_and_training_takes_the_right_one(tmp_path):
    rows = read(tmp_path, "a.csv", "Question,Student answer,Correct answer\na,4,3\nb,,5\n")
    with reading.open_worksheet(tmp_path / "a.csv", checking=True) as sheet:
        assert ([entry.answer for entry in sheet], [row.answer for row in rows]) == ([("4", None), None], [3, 5])


@pytest.mark.parametrize(
    "content",
    [{"text": ["a", "b"], "answer": [1, 2]}, {"x": [{"text": "a", "ans": 1}], "y": [{"text": "b", "ans": 2}]}],
)
def test_problems_held_in_an_object(tmp_path, content):
    assert [(row.text, row.answer) for row in read(tmp_path, "a.json", json.dumps(content))] == [("a", 1), ("b", 2)]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_workbook(tmp_path):
    rows = [["Class 4"], [], [None, "Question", "Answer"], [None, "a", 0.1 + 0.2], [], [None, "b", "1 1/2"]]
    content = workbook(Notes=[["Due Friday"]], Sums=[*rows, [None, "c", datetime.date(2025, 3, 4)]])
    first, second, third = read(tmp_path, "a.xlsx", content)
    assert [(first.id, first.answer), (second.id, second.answer)] == [("4", Fraction("0.3")), ("6", 1.5)]
    assert (third.answer, "is a date" in third.fault) == (None, True)


def test_every_sheet_with_problems_is_read(tmp_path):
    rows = read(tmp_path, "a.xlsx", workbook(A=[["text"], ["a"]], B=[["problem"], ["b"]]))
    assert [(row.id, row.text) for row in rows] == [("A!2", "a"), ("B!2", "b")]


def test_a_small_workbook_cannot_fill_the_memory(tmp_path):
    book, sparse = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(sparse)
    with pytest.raises(SumwiseError, match="stray cell"):
        read(tmp_path, "a.xlsx", sparse.getvalue())
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (decoding.MAX_BYTES + 1))
    with pytest.raises(SumwiseError, match="once unpacked"):
        read(tmp_path, "a.xlsx", packed.getvalue())


BODY, ASKED = "Al has 9 figs and eats 2.", "How many are left?"
WHOLE = f"{BODY} {ASKED}"
MASKED = WHOLE.replace("9", "number0").replace("2", "number1")
MATH23K = json.dumps({"id": "1", "original_text": WHOLE, "equation": "x=9-2", "ans": "7"}, indent=4)


@pytest.mark.parametrize(
    ("name", "content", "equation"),
    [
        (
            "svamp.json",
            [{"ID": "1", "Body": BODY[:-1], "Question": ASKED, "Equation": "( 9 - 2 )", "Answer": 7.0}],
            "9 - 2",
        ),
        (
            "mawps.json",
            [{"iIndex": 1, "sQuestion": WHOLE, "lEquations": ["X=(9.0-2.0)"], "lSolutions": [7.0]}],
            "9 - 2",
        ),
        ("algebra.json", {"data": [{"original_text": WHOLE, "equation": "x+2=9", "ans": 7}]}, None),
        ("math23k.json", f"{MATH23K}\n{MATH23K}", "9 - 2"),
        ("ape.json", MATH23K.replace("\n", "") + "\n" + MATH23K.replace("\n", ""), "9 - 2"),
        ("gsm8k.jsonl", {"question": WHOLE, "answer": "He has 9-2=<<9-2=7>>7.\n#### 7"}, "9 - 2"),
        ("toolkit.csv", f"Question,Numbers,Equation,Answer\n{MASKED},9 2,- number0 number1,7", "n0 - n1"),
        ("athena.csv", f"Text,Question,Numbers,Equation,Answer\n{WHOLE},{ASKED},9 2,n0 * x1 - n1,7", "n0 * 1 - n1"),
        (
            "asdiv.xml",
            f'<?xml version="1.0" encoding="UTF-8"?><File><ProblemSet><Problem ID="1"><Body>{BODY}</Body><Question>'
            f"{ASKED}</Question><Answer>7 (figs)</Answer><Formula>9-2=7</Formula></Problem></ProblemSet></File>",
            "9 - 2",
        ),
    ],
)
def test_the_fields_own_formats(tmp_path, name, content, equation):
    row = read(tmp_path, name, content if isinstance(content, str) else json.dumps(content))[-1]
    assert (row.text, row.answer, row.fault, row.equation and to_infix(row.equation)) == (WHOLE, 7, None, equation)


@pytest.mark.parametrize("written", ["1((1)/(2))", "1(1/2)", "((3)/(2))", "(3/2)"])
def test_fractions_as_math23k_and_ape210k_write_them(tmp_path, written):
    (row,) = read(tmp_path, "a.json", json.dumps({"text": "a", "ans": written, "equation": f"x={written}"}))
    assert (row.answer, evaluate(row.equation)) == (1.5, 1.5)
