"""Text files as people save them: encodings, delimiters, headers, JSON, and what is no worksheet."""

import io
import json
import random
import zipfile

import pytest
from sheets import answers, entries, texts

from sumwise.errors import SumwiseError
from sumwise.worksheets.reading import decoding

TEXT = "Zoë has £3,50; she gets 2. How much?"


def archive(*members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for member in members:
            file.writestr(member, "application/vnd.oasis.opendocument.text" * (member == "mimetype"))
    return packed.getvalue()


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
    (row,) = entries(tmp_path, name, content.encode(encoding))
    assert (row.text, row.answer.text in ("5.5", "5,5", "$5.50", "5 1/2")) == (TEXT, True)


SIGNED = ["3×½", "¾×½ ÷ ¼", "£4", "€12", "Zoë’s 5", "“6”", "café’s 2", "5°C", "3m²", "Renée’s 1½", "8\xa0cm", "2–3"]
CHINESE = ["一共有3×4个", "小明有5元", "长12米，宽8米", "还剩多少？", "甲数是7", "“六一”节", "３６÷４", "喆有9个"]


@pytest.mark.parametrize(
    ("pieces", "encoding"),
    [(SIGNED, one) for one in ("cp1252", "utf-8", "utf-16", "utf-16-le")]
    + [(["3×4", "Ben’s 8÷2", "“6”", "5°C"], "gb18030")]
    + [(CHINESE, one) for one in ("gb18030", "utf-8", "utf-16", "utf-16-le")],
)
def test_short_files_are_decoded_rightly(tmp_path, pieces, encoding):
    draw = random.Random(0)
    for _ in range(60):
        frame = "How much is {}?" if pieces is not CHINESE else "{}，是多少？"
        lines = [frame.format(draw.choice(pieces)) for _ in range(draw.randint(1, 3))]
        assert texts(entries(tmp_path, "a.csv", "\n".join(["text", *lines]).encode(encoding))) == lines


def test_the_encoding_may_show_only_late_in_a_long_file(tmp_path):
    content = "text\n" + f"{'Add 3 and 4. ' * 20}\n" * 1500 + "What is ½ of £8?\n"
    assert entries(tmp_path, "a.csv", content.encode("cp1252"))[-1].text == "What is ½ of £8?"


def test_plain_text_has_a_problem_a_line(tmp_path):
    assert [(row.id, row.text) for row in entries(tmp_path, "a.txt", "one\r\n\r\ntwo")] == [("1", "one"), ("3", "two")]


def test_unquoted_commas_are_reported_rather_than_cutting_the_text(tmp_path):
    (row,) = entries(tmp_path, "a.csv", "text,answer\nIf 3 go, how many of 5 stay?,2\n")
    assert "more cells than the header" in row.fault


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "a,b\n1,2", "no column called text"),
        ("a.txt", "\n\n", "holds no problems"),
        ("a.json", '[{"text": "a"},', "not valid JSON"),
        ("a.xlsx", b"PK\x03\x04\x00\x00", "damaged or incomplete"),
        ("a.csv", b"\x89PNG\r\n", "a picture"),
        ("a.doc", b"{\\rtf1 Add 3 and 4}", "an RTF document"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "Word 97"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"), "password"),
        ("a.xls", "<html><table></table></html>", "a web page"),
        ("a.bin", b"\1\0\0\0\2" * 9, "not a text file"),
        ("a.txt", "To buy\n1. 3 packs of 12 cups\n2. 2 bags of 6 pears\n3. 24 plates", "nothing in it asks"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
        ("a.xml", "<a><b></a>", "not valid XML"),
        ("a.json", "[\n" + '"a",\n' * 30 + '"b"]', "larger than the limit"),
        ("a.txt", "x" * 101, "larger than the limit"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100)
    with pytest.raises(SumwiseError, match=cause):
        entries(tmp_path, name, content)


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ("ppt/presentation.xml", "PowerPoint"),
        ("mimetype", "ODT"),
        ("a.csv", "ZIP archive"),
        ("xl/workbook.xml", "damaged XLSX"),
    ],
)
def test_an_archive_is_called_what_it_is(tmp_path, member, cause):
    with pytest.raises(SumwiseError, match=cause):
        entries(tmp_path, "a.xlsx", archive(member))


def test_an_unclosed_quote_costs_one_row(tmp_path):
    rows = entries(tmp_path, "a.csv", 'text,answer\n"one,1\n"two\nlines" ,2\nthree,3\n')
    assert [(row.id, row.text) for row in rows] == [("2", ""), ("3", "two\nlines"), ("5", "three")]
    assert "quotation mark" in rows[0].fault


@pytest.mark.parametrize("content", ["id,text,answer\n7,3 figs,3\n", '[{"text": "3 figs"}]'])
def test_the_format_is_recognised_without_a_suffix(tmp_path, content):
    assert [row.text for row in entries(tmp_path, "piped", content)] == ["3 figs"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("2.480", "thousands or decimals"),
        ("#DIV/0!", "shows the error"),
        ("3-Apr", "is a date"),
        ("3月4日", "is a date"),
    ],
)
def test_a_doubtful_answer_is_not_guessed(tmp_path, answer, cause):
    (row,) = entries(tmp_path, "a.csv", f"text;answer\n3 figs;{answer}\n")
    assert (row.text, cause in row.answer.doubt) == ("3 figs", True)


def test_a_streamed_file_may_pass_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100)
    for name, content in [("a.csv", "text\n" + "3 figs\n" * 500), ("a.jsonl", '{"text": "3 figs"}\n' * 500)]:
        assert len(entries(tmp_path, name, content)) == 500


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
    assert [(row.text, row.answer.text) for row in entries(tmp_path, "a.csv", content)] == [("3 figs?", "3")]


def test_commas_belong_to_the_text_of_a_one_column_table(tmp_path):
    assert [row.text for row in entries(tmp_path, "a.csv", 'text\nIf 3 go, who stays?\n"a, b"')] == [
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
    row = entries(tmp_path, "a.csv", content)[0]
    assert cause in (row.fault or row.answer.doubt)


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
    first, second = (row.text for row in entries(tmp_path, "a.txt", content))
    assert (first, second) == (FIRST, SECOND)


def test_a_line_that_asks_nothing_keeps_to_itself(tmp_path):
    lines = [FIRST, "Al has 3 figs.", SECOND, "no numbers here", "what is 3 plus 4", "what is 5 plus 6"]
    assert [row.text for row in entries(tmp_path, "a.txt", "\n".join(lines))] == lines


def test_plain_text_may_give_answers(tmp_path):
    rows = entries(tmp_path, "a.txt", f"1. {FIRST}\nAnswer: 75 people\n2. {SECOND}\nAnswer: ______\n")
    assert ([row.id for row in rows], answers(rows)) == (["1", "2"], ["75 people", None])


def test_a_numbered_sheet_drops_only_its_headings(tmp_path):
    rows = entries(
        tmp_path, "a.txt", f"Week 3\n1. {FIRST}\nAnswer:\n75\n2. {SECOND}\nAns. 24\n\nBonus: find 12 plus 30."
    )
    assert answers(rows) == ["75", "24", None]


@pytest.mark.parametrize(
    "content",
    [{"text": ["a", "b"], "answer": [1, 2]}, {"x": [{"text": "a", "ans": 1}], "y": [{"text": "b", "ans": 2}]}],
)
def test_problems_held_in_an_object(tmp_path, content):
    rows = entries(tmp_path, "a.json", json.dumps(content))
    assert (texts(rows), answers(rows)) == (["a", "b"], ["1", "2"])
