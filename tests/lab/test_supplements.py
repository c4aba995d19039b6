"""The supplements' readers, checks and cache. The rows here are model-written, in each set's layout."""

import json
from fractions import Fraction

import pytest
import toys

from sumwise.expr import parse_infix, to_infix
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.corpora import chinese as chinese_corpus
from sumwise.lab.data.corpora.suite import frozen_ids
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.splits.near_duplicates import ChineseNearDuplicateIndex, without_repeats
from sumwise.lab.data.supplements import cache, chinese, english
from sumwise.lab.data.supplements.vetting import school_example

pytestmark = pytest.mark.usefixtures("empty_row_cache")

FIGS = "Al picks 48 figs and eats 6. How many figs are left?"
KITES = "A workshop sews 9 kites daily for 4 days. How many kites does it sew?"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def gsm8k_file(tmp_path):
    records = [
        {"question": FIGS, "answer": "<<48-6=42>>\n#### 42"},
        {"question": KITES, "answer": "<<9*4=36>>\n#### 36"},
    ]
    return toys.write_jsonl(tmp_path / "train.jsonl", records)


def golds(rows):
    return [to_infix(to_example(row).gold) for row in rows]


@pytest.mark.parametrize(
    ("text", "equation", "answer", "passes"),
    [
        (FIGS, "48 - 6", 42, True),
        (FIGS, "48 - 6", 41, False),
        (FIGS, "6 - 48 + 48 + 48", 54, False),
        (FIGS, "7 * 3", 21, False),
        ("A line rises 8 over a run of 2. What is its slope?", "8 / 2", 4, False),
        ("如图，长方形长8米，宽2米，面积是多少？", "8 * 2", 16, False),
        ("Al has 8 figs and Bo has 2. Who has more?", "8 - 2", 6, False),
    ],
)
def test_only_school_problems_with_a_right_working_pass(text, equation, answer, passes):
    assert bool(school_example(Row("1", text, "", "", Fraction(answer), parse_infix(equation)))) is passes


def test_a_retold_gsm8k_problem_takes_its_story(write, gsm8k_file):
    retold = "For 5 days, Jo's workshop sews 7 kites daily. Find the total of kites."
    listed = [{"question": retold, "steps": ["<<5*7=35>>"], "answer": answer} for answer in ("35", "36")]
    line = "Mo buys 3 pens at $2 each, then pays with $10. What is the change?||<<3*2=6>> <<10-6=4>> #### 4\n"
    rows = list(english.gsm8k_aug([gsm8k_file, write("a.json", listed), write("a.txt", line)], "gsm8k-aug"))
    assert golds(rows) == ["n0 * n1", "n2 - n0 * n1"]
    assert [row.story == "gsm8k:1" for row in rows] == [True, False]


def test_tinygsm_code_is_parsed_and_never_run(write, gsm8k_file):
    text = "Student: A van seats 6. How many vans do 20 pupils need?"
    replies = [
        'Here:\n```python\ndef f() -> float:\n"""\nreturn 1\n"""\nimport math\nn = 20\nreturn math.ceil(n / 6)\n```',
        "def f():\n    return 20 / 6",
        "def f():\n    n = 20 // 6\n    if n:\n        n = 4\n    return n",
        "def f():\n    return exit(4)",
    ]
    path = write("a.json", [{"user": text, "assistant": reply} for reply in replies])
    (row,) = english.tinygsm([gsm8k_file, path], "tinygsm")
    assert (row.text[:5], row.answer, golds([row])) == ("A van", 4, ["ceil(n1 / n0)"])


def test_mathcamps_joins_a_follow_up_to_its_story(write):
    def record(tag, statement, structure, answer):
        structure = f"[[var 48 = (k + 6)]]\n{structure}\ntheme: Fig"
        return {"id": answer, "tag": tag, "statement": statement, "symbolic-struct": structure, "answer": answer}

    original = record("original problem", FIGS, "[[question q = ['k']]]", "42")
    follow_up = ("He sells 12. How many now?", "[[question q = ['(k - 12)']]]", "30")
    groups = [[original, record(f"{kind} information follow up", *follow_up)] for kind in ("additional", "modified")]
    rows = list(english.mathcamps([write("a.json", groups)], "mathcamps"))
    assert golds(rows) == ["n0 - n1", "n0 - n1 - n2", "n0 - n1"]
    assert (rows[1].text, rows[1].story) == ("Al picks 48 figs and eats 6. He sells 12. How many now?", rows[0].story)


def test_english_algebra_needs_one_unknown_and_one_answer(write):
    text = "Adding 7 to 3 times a number gives 22. What is the number?"
    posts = [
        {"id": 1, "text": text, "equations": "unkn: x\r\nequ: 7 + 3x = 22", "ans": "5"},
        {"id": 2, "text": text[:38], "equations": "unkn: x\r\nequ: 7 + 3x = 22", "ans": "5"},
        {"id": 3, "text": text, "equations": "unkn: x,y\r\nequ: 7 + y = 22\r\nequ: y = 3x", "ans": "5; 15"},
    ]
    assert golds(english.dolphin([write("a.json", posts)], "dolphin")) == ["(n2 - n0) / n1"]
    records = [{"original_text": text, "equation": "3.0*m=22.0-7.0", "ans": [answer]} for answer in (5.0, 6.0)]
    assert golds(english.draw([write("b.json", records)], "draw")) == ["(n2 - n0) / n1"]


def test_chinese_algebra(write):
    record = {
        "id": 1,
        "raw_text": "一件上衣打八折后比裤子贵20元，裤子60元，上衣原价多少元？",
        "original_text": "1 件 上衣 打 0.8 折 后 比 裤子 贵 20 元 ， 裤子 60 元 ， 上衣 原价 多少 元 ？",
        "equation": "0.8 * x - 20.0 = 60.0",
        "ans": [100],
    }
    paths = [write("a.json", [record])]
    rows = [*chinese.cm17k(paths, "cm17k"), *chinese.hmwp(paths, "hmwp")]
    assert [row.text for row in rows] == [record["raw_text"]] * 2
    assert golds(rows) == ["(n2 + n1) / n0"] * 2


def test_a_translation_must_keep_its_numbers(write, gsm8k_file):
    translated = write("train.zh", "每天缝9只，缝了几天。共多少只？\n阿尔摘了48个果子，吃了6个。还剩多少个？\n")
    (row,) = chinese.gsm8k_chinese(
        [gsm8k_file, write("train.en", f"{KITES}\n{FIGS.lower()}\n"), translated], "gsm8k-zh"
    )
    assert (row.story, golds([row])) == ("gsm8k:0", ["n0 - n1"])


def test_answer_only_rows_get_the_equation_of_a_precedent(write, monkeypatch):
    solved = Row("1", "每盒有6支笔，5盒有多少支笔？", "", "", Fraction(30), parse_infix("6 * 5"))
    monkeypatch.setattr(chinese, "precedents", lambda: [to_example(solved)])
    lines = "0,每盒有8支笔，3盒有多少支笔？,24\n1,每盒有8支笔，3盒有多少支笔？,11\n2,8和3哪个大？,前者\n"
    assert golds(chinese.ccf([write("a.csv", lines)], "ccf")) == ["n0 * n1"]
    lines = "id,answer,ori_text\n1,24.0,每盒 有 8.0 支 笔 ， 3.0 盒 有 多少 支 ？\n2,2.0,8.0 的 0.25 是 多少 ？\n"
    assert [row.text for row in chinese.nlpcc([write("b.csv", lines)], "nlpcc")] == ["每盒有8支笔，3盒有多少支？"]


@pytest.mark.parametrize(
    ("question", "equation", "answer", "kept"),
    [
        ("桃树比梨树多多少棵？", "30-10", "20", True),
        ("梨树比桃树少多少棵？", "30-10", "20", True),
        ("桃树是梨树的几倍？", "30/10", "3", True),
        ("梨树是桃树的几分之几？", "30/10", "3", False),
        ("桃树比杏树多多少棵？", "30-10", "20", False),
        ("桃树比梨树贵多少元？", "30-10", "20", False),
        ("杏树有多少棵？", "30+10", "40", False),
    ],
)
def test_a_generated_question_must_fit_its_equation(write, question, equation, answer, kept):
    text = f"果园有桃树30棵，梨树10棵，杏树4棵，{question}"
    path = write("a.json", [{"id": "1", "original_text": text, "output_original": f"x={equation}", "ans": answer}])
    assert len(list(chinese.dqgf([path], "dqgf"))) == kept


def test_a_supplement_repeats_no_problem_in_other_words():
    texts = ["果园里有桃树30棵，梨树10棵，一共有多少棵？", "某果园里有桃树30棵，梨树10棵，一共有多少棵树？"]
    specimens = [(texts[0], "old", 40), (texts[1], "old", 40), (texts[1], "new", 40), (texts[1], "new", 20)]
    rows = [Row(str(at), text, source, "", Fraction(answer)) for at, (text, source, answer) in enumerate(specimens)]
    assert [row.id for row in without_repeats(rows, {"new"}, ChineseNearDuplicateIndex)] == ["0", "1", "3"]


def test_the_chinese_corpus_has_no_translation_of_the_english_suite(monkeypatch):
    stories = [min(frozen_ids("gsm8k", "validation")), min(frozen_ids("gsm8k", "test")), "gsm8k:other"]
    rows = [Row(story, "", "gsm8k-zh", story) for story in stories]
    monkeypatch.setattr(chinese_corpus, "CHINESE_SUPPLEMENTS", [DataSet("gsm8k-zh", {"all": lambda: rows})])
    assert chinese_corpus._supplement_rows() == rows[2:]


def test_rows_are_cached_until_their_inputs_change(write, monkeypatch):
    row = Row("a:1", "果子", "a", "story", Fraction(1, 3), parse_infix("ceil(n0 / 0.5) - -2"), (Fraction(2, 7),))
    source = write("input", "one")

    def load(rows):
        return cache.cached_rows("a", [source], lambda: rows)

    assert load([row]) == load([]) == [row]
    write("input", "two")
    assert load([]) == []
    monkeypatch.setattr(cache, "READING_VERSION", 0)
    assert load([row]) == [row]
    (cache.cache_folder() / "a.json").write_text("[[")
    assert load([]) == []
    monkeypatch.setattr(cache, "cache_folder", lambda: source / "not a folder")
    assert load([row]) == [row]


@pytest.mark.parametrize(("name", "least"), [("dolphin", 350), ("draw", 200), ("hmwp", 900)])
def test_the_pinned_files_yield_their_rows(public_data, name, least):
    rows = open_data(name).rows("all")
    assert len({row.id for row in rows}) == len(rows) >= least
    assert open_data(name).rows("all") == rows
