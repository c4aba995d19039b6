import json

import pytest

from sumwise.data import files
from sumwise.errors import SumwiseError

TEXT = "Zoë has £3,50; she gets 2. How much?"


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return files.read_rows(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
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
        ("a.xlsx", b"PK\x03\x04\x00\x00", "not a text file"),
        ("a.txt", "x" * 101, "larger than the limit"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(SumwiseError, match=cause):
        read(tmp_path, name, content)


def test_an_unclosed_quote_costs_one_row(tmp_path):
    rows = read(tmp_path, "a.csv", 'text,answer\n"one,1\n"two\nlines" ,2\nthree,3\n')
    assert [(row.id, row.text) for row in rows] == [("2", ""), ("3", "two\nlines"), ("5", "three")]
    assert "quotation mark" in rows[0].fault


@pytest.mark.parametrize("content", ["id,text,answer\n7,3 figs,3\n", '[{"text": "3 figs"}]'])
def test_the_format_is_recognised_without_a_suffix(tmp_path, content):
    assert [row.text for row in read(tmp_path, "piped", content)] == ["3 figs"]


@pytest.mark.parametrize(("answer", "cause"), [("2.480", "thousands or decimals"), ("#DIV/0!", "not one number")])
def test_a_doubtful_answer_is_not_guessed(tmp_path, answer, cause):
    (row,) = read(tmp_path, "a.csv", f"text;answer\n3 figs;{answer}\n")
    assert (row.text, row.answer, cause in row.fault) == ("3 figs", None, True)
