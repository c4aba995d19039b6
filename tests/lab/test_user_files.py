"""A user's file as labelled rows. How files themselves are read is tested with the solver."""

import json

import pytest

from sumwise.expr import evaluate, to_infix
from sumwise.lab.data.sources.user_files import read_rows


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    return read_rows(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("Question,Student answer,Correct answer\na,4,$3.50\n", 3.5),
        ("Question,A,B,C,Answer\na,4,1 1/2,6,B\n", 1.5),
        ("Question;Answer\na;5,5\n", 5.5),
    ],
)
def test_the_label_is_the_right_answers_value(tmp_path, content, answer):
    assert [row.answer for row in read(tmp_path, "a.csv", content)] == [answer]


def test_a_doubtful_answer_is_no_label_and_a_skipped_row_is_reported(tmp_path, caplog):
    (row,) = read(tmp_path, "a.csv", "text,answer\n3 figs,3-Apr\nTotal,7\n")
    assert (row.answer, "is a date" in row.fault, "Total, 7" in caplog.text) == (None, True, True)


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
