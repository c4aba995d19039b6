"""Numbered sheets: what is a problem, what is not, and where the answers are."""

import random

import pytest
from sheets import BAGS, FIGS, HENS, PEARS, PUPILS, answers, entries, keys, read, texts

LABELS = [
    "{}. ",
    "{}.",
    "{}) ",
    "({}) ",
    "（{}）",
    "{}、",
    "{}．",
    "Q{}. ",
    "Q{} ",
    "Question {}: ",
    "第{}题 ",
    "{}.\t",
    "**{}.** ",
]
ABOVE = [
    "Year 4 Maths - Autumn 2",
    "Name: ________  Class: 4B",
    "Name ____________ Date ____________",
    "Answer all 3 questions. You have 20 minutes.",
    "Can you solve these 3 problems in 10 minutes?",
    "Directions: Read each story. Find the answer and write it on the line.",
    "Each question is worth 2 marks.",
    "Adding and subtracting within 100",
    "Section A: 2-digit numbers",
    "三年级上册第2单元练习",
    "班级：____ 姓名：____ 学号：__",
    "二、应用题。（每小题4分，共12分）",
    "（时间：40分钟 满分：100分）",
]
BETWEEN = [
    "Answer: ______",
    "Answer: ______ cm",
    "____________",
    "Working:",
    "Show your work.",
    "答：3个班一共有____个。",
    "Part 2",
    "[2 marks]",
    "Answer ..........",
]
BELOW = [
    "Total: ___ / 3",
    "Well done!",
    "How many did you get right? ____",
    "Page 1 of 2",
    "家长签字：______",
    "Check all 3 answers before you hand it in.",
]


@pytest.mark.parametrize("label", LABELS)
def test_only_the_problems_give_rows_however_a_sheet_is_dressed(tmp_path, label):
    draw = random.Random(label)
    for _ in range(25):
        problems = draw.sample([FIGS, BAGS, HENS, PEARS, PUPILS], 4)
        lines = draw.sample(ABOVE, draw.randint(0, 3))
        for number, problem in enumerate(problems, 1):
            lines += [label.format(number) + problem + draw.choice(["", " ______", " (2 marks)"])]
            lines += draw.sample(BETWEEN, draw.randint(0, 2))
        content = draw.choice(["\n", "\n\n"]).join(lines + draw.sample(BELOW, draw.randint(0, 2)))
        rows = entries(tmp_path, "a.txt", content, checking=True)
        assert (texts(rows), [row.id for row in rows], answers(rows)) == (problems, list("1234"), [None] * 4), content


@pytest.mark.parametrize(
    "key",
    [
        "Answer Key\n1. 18\n2. 36\n3. 42",
        "--- ANSWERS ---\n\n1) 18\n\n2) 36\n\n3) 42",
        "Answers: 1. 18  2. 36  3. 42",
        "Answers: 1) 18, 2) 36, 3) 42.",
        "Answers: 18, 36, 42",
        "Key (for teachers)\n1.18 2.36 3.42",
        "Week 3 - Answer Key\n1. 18    3. 42\n2. 36",
        "Solutions\nQ1: 18\nQ2: 36\nQ3: 42",
        "Mark scheme\n1 - 18\n2 - 36\n3 - 42",
        "Answers\n1 18\n2 36\n3 42",
        "1. 18\n2. 36\n3. 42",
        "参考答案\n一、应用题\n1、18\n2、36\n3、42",
        "参考答案：\n一、1.18 2.36\n二、3.42",
        "答案：1、18 2、36 3、42",
        "答案：\n（1）18；（2）36；（3）42",
        "【参考答案】\n1．18　2．36　3．42",
        f"Answer Key\n1. {FIGS} 18\n2. {BAGS}\nAnswer: 36\n3. {HENS} Answer: 42",
    ],
)
@pytest.mark.parametrize("blank", ["", "Answer: ____\n"])
def test_a_key_at_the_end_gives_the_answers(tmp_path, key, blank):
    rows = entries(tmp_path, "a.txt", f"1. {FIGS}\n{blank}2. {BAGS}\n{blank}3. {HENS}\n{blank}\n{key}", checking=True)
    assert (texts(rows), answers(rows), keys(rows)) == ([FIGS, BAGS, HENS], ["18", "36", "42"], [None] * 3)


def test_a_pupils_lines_are_marked_against_the_key(tmp_path):
    content = f"1. {FIGS}\nAnswer: __17__\n2. {BAGS} Answer: 36\n3. {HENS}\nAnswers\n1. 2.5\n2. 3.5 kg\n4. 9"
    sheet, rows = read(tmp_path, "a.txt", content, checking=True)
    assert (answers(rows), keys(rows)) == (["17", "36", None], ["2.5", "3.5 kg", None])
    assert "answer 4" in sheet.skipped[-1]


def test_numbers_may_start_again_in_each_part(tmp_path):
    content = f"Part A\n1. {FIGS}\n2. {BAGS}\nPart B\n1.{HENS}\nAnswers\nPart A\n1. 18\n2. 36\nPart B\n1. 42"
    rows = entries(tmp_path, "a.txt", content)
    assert (texts(rows), answers(rows)) == ([FIGS, BAGS, HENS], ["18", "36", "42"])


@pytest.mark.parametrize(
    "unnumbered",
    [
        BAGS,
        PEARS,
        "How many legs do three spiders have?",
        "Find the sum of 14 and 9.",
        "正方形的周长是84厘米，边长是____厘米。",
        "14 + 9 = ____",
        "Al solved 4 problems, then 5. How many problems is that?",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("position", [1, 2, 4])
def test_an_unnumbered_problem_never_vanishes(tmp_path, unnumbered, gap, position):
    lines = ["Warm up", f"1. {FIGS}", f"2. {HENS}", f"3. {PUPILS}"]
    lines.insert(position, unnumbered)
    assert texts(entries(tmp_path, "a.txt", gap.join(lines)))[position - 1] == unnumbered


@pytest.mark.parametrize(
    ("content", "problems"),
    [
        (
            f"1. A rope of 9 m loses\n2.5 m. How long is it now?\n2. {FIGS}",
            ["A rope of 9 m loses 2.5 m. How long is it now?", FIGS],
        ),
        (f"1.5 kg costs $3. What is the cost of 2 kg?\n{FIGS}", ["1.5 kg costs $3. What is the cost of 2 kg?", FIGS]),
        (f"1. {FIGS}\n2. 2.5 kg costs $5. How much is 1 kg?", [FIGS, "2.5 kg costs $5. How much is 1 kg?"]),
        (f"1.1 {FIGS}\n1.2 {BAGS}\n2.1 {FIGS}", [FIGS, BAGS, FIGS]),
        (f"1 {FIGS}\n2 {BAGS}\n3 {HENS}", [FIGS, BAGS, HENS]),
        (f"1. {FIGS} 2. {BAGS}\n3. {HENS}", [FIGS, BAGS, HENS]),
        (f"1. {FIGS}\n2. {HENS}\nDraw a picture for number 2.\nChallenge! {BAGS}", [FIGS, HENS, BAGS]),
        (
            f"1. How old is Al, who is\n9 years older than Bo, who is\n12. Why?\n2. {FIGS}",
            ["How old is Al, who is 9 years older than Bo, who is 12. Why?", FIGS],
        ),
        (f"7. {FIGS}\n8.{HENS}", [FIGS, HENS]),
        (f"Instructions\n1. Use a pencil.\n2. Solve all 2 problems.\n\n1. {FIGS}\n2. {BAGS}", [FIGS, BAGS]),
        (f"1. Solve these.\na) {FIGS}\nb) {BAGS}\n2. {HENS}", [FIGS, BAGS, HENS]),
        (f"一、解决问题\n① {PEARS[:9]}\n{PEARS[9:]}\n② {PUPILS}", [PEARS, PUPILS]),
        (f"1. {FIGS}\nGive your answer in figs.\n2. {BAGS}", [f"{FIGS} Give your answer in figs.", BAGS]),
        (
            f"1. Al has 8 red and 5 blue cars.\n(a) How many cars?\n(b) How many more are red?\n2. {FIGS}",
            ["Al has 8 red and 5 blue cars. (a) How many cars? (b) How many more are red?", FIGS],
        ),
        (
            f"1、有8个梨和5个桃。\n（1）一共有多少个？\n（2）梨比桃多几个？\n2、{PUPILS}",
            ["有8个梨和5个桃。（1）一共有多少个？（2）梨比桃多几个？", PUPILS],
        ),
        (
            f"Pens cost $2 and books $5.\n1. How much are 3 pens?\n2. {FIGS}",
            ["Pens cost $2 and books $5. How much are 3 pens?", FIGS],
        ),
        ("Sums\n1. 12 + 5 =\n2. 30 - 4 = ____\n3. 6 × 7", ["12 + 5 =", "30 - 4 = ____", "6 × 7"]),
        (f"Friday sums\nName: ____\n{FIGS}\n{BAGS}", [FIGS, BAGS]),
    ],
)
def test_where_problems_begin_and_end(tmp_path, content, problems):
    assert texts(entries(tmp_path, "a.txt", content)) == problems


@pytest.mark.parametrize(
    "options",
    [
        " A. 30 B. 18 C. 4\nAnswer: B",
        "\nA) 30\nB) 18\nC) 4\nANSWER: B",
        "\n(a) 30  (b) 18  (c) 4\nAnswer: b",
        "\n(1) 30\n(2) 18\n(3) 4\nAnswer: (2)",
        "（ B ）\nA．30　B．18　C．4",
    ],
)
def test_options_are_no_part_of_the_problem(tmp_path, options):
    rows = entries(tmp_path, "a.txt", f"1. {FIGS}{options}\n\n2. {FIGS}{options}\n")
    assert (texts(rows), answers(rows)) == ([FIGS] * 2, ["18"] * 2)


def test_what_was_skipped_is_said(tmp_path):
    sheet, _ = read(tmp_path, "a.txt", f"Week 3\n1. {FIGS}\n24 - 6 = 18\n2. {BAGS}\n")
    assert sheet.notices == ['Skipped line 1 ("Week 3"); line 3 ("24 - 6 = 18").']
