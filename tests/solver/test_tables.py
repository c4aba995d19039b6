"""Which column is what, and which rows are problems."""

import json

import pytest
from sheets import BAGS, FIGS, HENS, PEARS, PUPILS, answers, as_csv, as_xlsx, entries, keys, read, texts

from sumwise.errors import SumwiseError

THREE = [FIGS, BAGS, HENS]


def checked(tmp_path, *rows, name="a.csv"):
    return entries(tmp_path, name, as_xlsx(Sums=rows) if name == "a.xlsx" else as_csv(*rows), checking=True)


@pytest.mark.parametrize(
    ("key", "given"),
    [
        ("Answer", "Student Response"),
        ("Key", "Answer"),
        ("Correct answer", "Answer"),
        ("Expected", "Given"),
        ("Answer key", "Child's answer"),
        ("Solution", "Attempt"),
        ("Solution", "Answer"),
        ("Teacher's answer", "Amy’s answer"),
        ("Answer (teacher)", "Answer (pupil)"),
        ("correct_answer", "submitted_answer"),
        ("Model answer", "What the pupil wrote"),
        ("Correct", "Pupil"),
        ("Answer", "Amy"),
        ("Mark scheme", "Answer written"),
        ("标准答案", "答案"),
        ("参考答案", "学生作答"),
        ("正确答案", "小明的答案"),
        ("答案", "我的答案"),
        ("答案", "作答"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_pupils_column_is_marked_against_the_key(tmp_path, key, given, order):
    table = [["Question", key, given, "Marks"], [FIGS, 18, 18, 1], [BAGS, 36, 13, 2], [HENS, 42, "", 1]]
    rows = checked(tmp_path, *(row[::order] for row in table))
    assert (answers(rows), keys(rows)) == (["18", "13", None], ["18", "36", "42"])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Correct?", ["yes", "no", "yes"]),
        ("Correct", [1, 0, 1]),
        ("Result", ["Well done", "Try again", "Well done"]),
        ("Solution", ["24 - 6 = 18", "4 x 9 = 36", "12 + 30 = 42"]),
        ("Working", [18, 36, 42]),
        ("Wrong answer", [30, 13, 18]),
        ("Page", [18, 19, 19]),
        ("Shelf", [7, 90, 3]),
        ("难度", [1, 2, 3]),
    ],
)
def test_other_columns_are_neither_key_nor_pupil(tmp_path, name, cells):
    rows = checked(tmp_path, ["Question", "Answer", name], *zip(THREE, [18, 36, 42], cells, strict=True))
    assert (answers(rows), keys(rows), len(rows[0].responses)) == (["18", "36", "42"], [None] * 3, 1)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        (["A", "B", "C", "Answer"], [30, 18, 4, "b"], [13, 5, 36, "(C)"]),
        (["Option A", "Option B", "Option C", "Correct option"], [30, 18, 4, "B. 18"], [13, 5, 36, "Option C"]),
        (["Choice 1", "Choice 2", "Choice 3", "Key"], [30, 18, 2, 2], [13, 5, 36, 3]),
        (["Answer 1", "Answer 2", "Answer 3", "Correct answer(s)"], [30, 18, 4, 2], [13, 5, 36, 3]),
        (["A", "B", "C", "Answer"], [30, 18, 4, 18], [13, 5, 36, 36]),
        (["选项A", "选项B", "选项C", "正确答案"], ["A.30", "B.18", "C.4", "Ｂ"], [13, 5, 36, "选C"]),
        (["Options", "Answer"], ["A) 30 B) 18 C) 4", "B"], ["13; 5; 36", "C"]),
    ],
)
def test_an_option_stands_for_its_text(tmp_path, header, first, second):
    assert answers(checked(tmp_path, ["Question", *header], [FIGS, *first], [BAGS, *second])) == ["18", "36"]


@pytest.mark.parametrize(
    ("row", "doubt"),
    [([30, 18, 4, "D"], "no option D"), ([30, 18, 4, "A. 18"], "is 30, not 18"), ([3, 1, 2, 2], "not clear which")],
)
def test_an_option_that_cannot_be_told_is_doubted(tmp_path, row, doubt):
    assert doubt in checked(tmp_path, ["Question", "A", "B", "C", "Answer"], [FIGS, *row])[0].answer.doubt


def test_a_list_of_options_may_count_from_0(tmp_path):
    lines = [
        {"question": FIGS, "choices": [18, 30, 9], "answer": 0},
        {"question": BAGS, "choices": [5, 36, 13], "answer": 1},
    ]
    assert answers(entries(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines)))) == ["18", "36"]


@pytest.mark.parametrize(
    "extra",
    [
        ["Total", "", 96],
        ["", "TOTAL:", 96],
        ["", "", 96],
        ["", "Average score", 32],
        ["合计", "", 96],
        ["", "总分（满分10分）", 8],
        ["Part 2: Adding 2-digit numbers", "", ""],
        ["", "Harder ones", ""],
        ["", "Adding 2-digit and 3-digit numbers", ""],
        ["", "二、应用题（每题5分，共10分）", ""],
        ["", "Answer all 3 questions in 10 minutes.", ""],
        [3, "", ""],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_totals_and_banners_are_skipped_and_said(tmp_path, extra, name):
    table = [["No", "Question", "Answer"], [1, FIGS, 18], [2, PEARS, 30], extra]
    sheet, rows = read(tmp_path, name, as_csv(*table) if name == "a.csv" else as_xlsx(Sums=table))
    assert (texts(rows), sheet.skipped[0][:5]) == ([FIGS, PEARS], "row 4")


@pytest.mark.parametrize(
    "table",
    [
        [[FIGS, 18], [PEARS, 30]],
        [[1, FIGS, 18], [2, PEARS, 30]],
        [["Word problems"], [FIGS, 18], [PEARS, 30]],
        [["Week 3", "Class 4B"], [], ["Item", "Task", "Ans."], [1, FIGS, 18], [2, PEARS, 30]],
        [["题号", "题目内容", "得数"], [1, FIGS, 18], [2, PEARS, 30]],
        [["Question", "Wording", "Answer"], ["Q1", FIGS, 18], ["Q2", PEARS, 30]],
        [["Question", "Answer"], [FIGS, 18], [], ["Answer", "Problem"], [30, PEARS]],
        [["Question", "Answer", "Question", "Answer"], [FIGS, 18, PEARS, 30]],
        [["Question", "Answer"], ["(text)", "(number)"], [FIGS, 18], [PEARS, 30]],
    ],
)
@pytest.mark.parametrize("delimiter", [",", ";", "\t", None])
def test_problems_are_found_under_any_header_or_none(tmp_path, table, delimiter):
    name, content = ("a.csv", as_csv(*table, delimiter=delimiter)) if delimiter else ("a.xlsx", as_xlsx(Sums=table))
    rows = entries(tmp_path, name, content, checking=True)
    assert (texts(rows), answers(rows)) == ([FIGS, PEARS], ["18", "30"])


def test_a_list_of_problems_called_csv_is_not_cut_at_its_commas(tmp_path):
    assert texts(entries(tmp_path, "a.csv", f"{BAGS}\n{BAGS}\n")) == [BAGS] * 2


def marks(rows):
    return [{one.pupil: one.written and one.written.text for one in row.responses} for row in rows]


@pytest.mark.parametrize("key", [[], ["Answer"]])
def test_a_column_for_each_pupil(tmp_path, key):
    header = ["No", "Topic", "Question", "Week", *key, "Amy", "Mark", "Li Wei", "Zed", "Dee", "Marks", "Shelf", "Notes"]
    table = [
        [1, "less", FIGS, 3, *[18] * len(key), 18, 18, "", 17, 30, 1, 204, ""],
        [2, "times", BAGS, 3, *[36] * len(key), 36, 36, "", 36, 13, 2, 117, "see p. 36"],
        [3, "add", HENS, 4, *[42] * len(key), 41, 42, "", "42 hens", 43, 2, 350, ""],
    ]
    rows = checked(tmp_path, header, *table)
    assert marks(rows)[2] == {"Amy": "41", "Mark": "42", "Li Wei": None, "Zed": "42 hens", "Dee": "43"}
    assert keys(rows) == (["18", "36", "42"] if key else [None] * 3)


@pytest.mark.parametrize(
    ("header", "pupils"),
    [
        ([["Question", "Key", "A", "B"]], ["A", "B"]),
        ([["Question", "Answer", "Amy's answer", "Ben's answer"]], ["Amy", "Ben"]),
        ([["题目", "答案", "王小明", "李华"]], ["王小明", "李华"]),
        ([["Question", "Answer", 20301, 20302]], ["20301", "20302"]),
        ([["Question", "Answer", "Pupils", ""], ["", "", "Amy", "Ben"]], ["Amy", "Ben"]),
        ([["Question", "Answer", "Sam", "Sam"]], ["Sam", "Sam (2)"]),
    ],
)
def test_pupils_go_by_any_name(tmp_path, header, pupils):
    rows = checked(tmp_path, *header, [FIGS, 18, 18, 18], [BAGS, 36, 36, 35], [HENS, 42, 42, 42])
    assert (marks(rows)[1], keys(rows)[1]) == (dict(zip(pupils, ["36", "35"], strict=True)), "36")


def test_a_row_for_each_problem_and_pupil(tmp_path):
    rows = checked(tmp_path, ["Name", "Question", "Answer"], ["Amy", FIGS, 18], ["Ben", FIGS, 30])
    assert marks(rows) == [{"Amy": "18"}, {"Ben": "30"}]


@pytest.mark.parametrize(
    "table",
    [
        [
            ["Timestamp", "Score", "What is your name?", FIGS, PUPILS],
            ["1/2/2026 9:00", "2 / 2", "Amy", 18, 7],
            ["1/2/2026 9:01", "0 / 2", "Ben", 30, ""],
        ],
        [
            ["Name", f"1. {FIGS}", f"{FIGS} [Score]", f"2、{PUPILS}", f"Points - {PUPILS}"],
            ["Amy", 18, "1 / 1", 7, 1],
            ["Ben", 30, "0 / 1", "", 0],
        ],
        [
            ["序号", "提交时间", "1、姓名", f"2、{FIGS}", f"3、{PUPILS}", "总分"],
            [1, "9:00", "Amy", 18, 7, 2],
            [2, "9:01", "Ben", 30, "", 0],
        ],
        [["Quiz 3"], ["", FIGS, PUPILS], ["Amy", 18, 7], ["Ben", 30, ""], ["Average", 24, 7]],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_row_for_each_pupil(tmp_path, table, name):
    rows = checked(tmp_path, *table, name=name)
    assert (texts(rows), marks(rows)) == ([FIGS, PUPILS], [{"Amy": "18", "Ben": "30"}, {"Amy": "7", "Ben": None}])


def test_moodles_responses_give_each_pupils_own_problems(tmp_path):
    header = ["Surname", "First name", "Question 1", "Response 1", "Right answer 1", "Question 2", "Response 2"]
    rows = checked(tmp_path, header, ["Fox", "Amy", FIGS, 17, 18, BAGS, "-"], ["Li", "Bo", HENS, 42, 42, BAGS, 36])
    assert (texts(rows), keys(rows)) == ([FIGS, BAGS, HENS, BAGS], ["18", None, "42", None])
    assert marks(rows) == [{"Fox Amy": "17"}, {"Fox Amy": None}, {"Li Bo": "42"}, {"Li Bo": "36"}]


def test_a_form_may_have_the_key_as_a_row(tmp_path):
    rows = checked(tmp_path, ["First name", "Last name", FIGS], ["Answer", "key", 18], ["Amy", "Fox", 17])
    assert (marks(rows), keys(rows)) == ([{"Amy Fox": "17"}], ["18"])


def test_a_table_of_other_things_is_no_worksheet(tmp_path):
    with pytest.raises(SumwiseError, match="does not look like a worksheet"):
        checked(tmp_path, ["Day", "Duty"], ["Monday", "3 buses with 40 pupils on each"])
