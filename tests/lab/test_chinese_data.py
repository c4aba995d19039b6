"""The Chinese sets, their corpus, and their equations as training targets. The rows here are made up."""

import csv
import hashlib
import json
from fractions import Fraction

import pytest

from sumwise.errors import UnusableRow
from sumwise.expr import to_infix
from sumwise.lab.data.catalog import holds_protected_rows, open_data
from sumwise.lab.data.corpora import chinese as corpus
from sumwise.lab.data.corpora.chinese import without_near_duplicates
from sumwise.lab.data.corpora.incomplete import incomplete_rows
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources import formats, public
from sumwise.lab.data.sources.labels import parse_equation, value_of
from sumwise.lab.data.splits.cuts import story_of
from sumwise.lab.data.splits.near_duplicates import ChineseNearDuplicateIndex
from sumwise.text import read_problem

CONSTANTS = [Fraction(value) for value in ("1", "2", "10", "60", "100", "1000", "3.14")]
STORY = "果园里有桃树36棵，梨树比桃树多12棵，"


def row_of(text, equation="1"):
    expr = parse_equation(equation)
    return Row(text, text, "mine", story_of(text), value_of(expr), expr)


def write_math23k(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Text", "Numbers", "Equation", "Answer"], *rows])
    return path


def test_math23k_is_unspaced_and_takes_pi_as_schools_do(tmp_path):
    circle = ["圆 的 半径 是 2 米 ， 面积 的 ( 1 / 4 ) 是 多少 ？", "2 (1/4)", "x3_1416 * n0 ** n0 * n1", "3.14"]
    (row,) = formats.math23k(write_math23k(tmp_path / "a.csv", circle), "math23k")
    assert row.text == "圆的半径是2米，面积的(1/4)是多少？"
    assert to_infix(to_example(row).gold) == "3.14 * n0 ^ 2 * n1"


def test_math23k_trains_on_no_copy_of_a_held_out_text(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMWISE_DATA", str(tmp_path))
    folder = tmp_path / public.ATHENA / "math23k"
    rows = [[f"{number} 加 1 是 多少", f"{number} 1", "n0 + n1", number + 1] for number in (5, 6, 7, 8, 5)]
    for fold, row in enumerate(rows):
        write_math23k(folder / f"fold{fold}/test.csv", row)
    write_math23k(folder / "test.csv", rows[0])
    write_math23k(folder / "dev.csv", rows[1])
    assert [row.answer for row in open_data("math23k").rows("train")] == [8, 9]


@pytest.mark.parametrize(
    ("equation", "answer", "value"),
    [("x=1(1/2)*3", "4(1/2)", "9/2"), ("x=(3:4)*100%", "75%", "3/4"), ("x=+8/(1-20%)", "8/(1-20%)", "10")],
)
def test_ape210k_notation(tmp_path, equation, answer, value):
    path = tmp_path / "a.json"
    path.write_text(json.dumps({"id": "7", "original_text": "多少？", "equation": equation, "ans": answer}) + "\n")
    (row,) = formats.ape210k(path, "ape210k")
    assert row.answer == value_of(row.equation) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "equation", "gold"),
    [
        ("外套原价200元，打八折，现价多少元？", "200*80%", "n0 * n1"),
        ("去年收麦50吨，今年增产二成，今年收多少吨？", "50*1.2", "n0 * (1 + n1)"),
        ("有18个桃，吃了一半，吃了几个？", "18*0.5", "n0 * n1"),
        ("每袋米1(1/2)千克，6袋重多少千克？", "1(1/2)*6", "n0 * n1"),
        ("有1.5万棵树，砍了200棵，还有多少棵？", "1.5*10000-200", "n0 - n1"),
        ("营业额是40万元，按5%纳税，纳税多少元？", "40*5%", "n0 * n1"),
        ("1本书有90页，看了(1/3)，还剩多少页？", "90*(1-(1/3))", "n1 * (1 - n2)"),
        ("绳子长1米，剪去(1/3)米，还剩多少米？", "1-(1/3)", "n0 - n1"),
        ("路面有50平方米，铺3厘米厚的沙，要多少立方米？", "50*0.03", "n0 * (n1 / 100)"),
        ("每瓶水3元6角，买5瓶要多少元？", "3.6*5", "(n0 + n1 / 10) * n2"),
        ("把10米长的绳子平均分成5段，每段占全长的几分之几？", "1/5", "1 / n1"),
    ],
)
def test_equations_are_restated_over_the_text(text, equation, gold):
    assert to_infix(to_example(row_of(text, equation), CONSTANTS).gold) == gold


def test_a_bare_answer_is_no_equation():
    with pytest.raises(UnusableRow, match="no number of the text"):
        to_example(row_of("两个相同的数相乘，积是3600，这个数是多少？", "60"), CONSTANTS)


def test_a_story_is_the_same_whatever_its_numbers_spacing_or_question():
    assert story_of(STORY + "梨树有多少棵？") == story_of("果园里 有桃树 ５ 棵, 梨树比桃树多 7 棵。一共有几棵树")
    assert story_of("一项工程，甲做几天？") != story_of("一项工程，乙做几天？")


def test_near_duplicates_share_their_wording_or_their_story():
    index = ChineseNearDuplicateIndex(["一辆汽车3小时行180千米，每小时行多少千米？", STORY + "梨树有多少棵？"])
    assert index.near_duplicates_of("一辆货车4小时行200千米，每小时行多少千米？") == [0]
    assert index.near_duplicates_of("王家" + STORY + "照这样看两种果木合起来的总数究竟能够达到几何呢？") == [1]
    assert index.near_duplicates_of("妈妈买了3千克苹果，每千克6元，一共多少元？") == []


def test_near_duplicates_and_repeats_are_dropped():
    kept = ["每支笔1.5元，买4支要多少元？", "每支笔15元，买4支要多少元？"]
    rows = [row_of(text) for text in (STORY + "一共有多少棵？", *kept, "每支笔１.５元, 买4支要多少元")]
    assert [row.text for row in without_near_duplicates(rows, [row_of(STORY + "梨树有多少棵？")])] == kept


def test_only_a_needed_fact_is_taken_out():
    text = "小明今年9岁，有4盒彩笔，每盒6支，又买了2支，现在有多少支？"
    made = {row.text for row in incomplete_rows([row_of(text, "4*6+2")] * 200)}
    assert {tuple(read_problem(each).values) for each in made} == {(9, 6, 2), (9, 4, 2), (9, 4, 6)}
    assert {text.replace("每盒6支，", ""), text.replace("4盒", "一些"), text.replace("6", "若干")} <= made
    assert text.replace("又买了2支，", "") not in made


def test_texts_without_an_answer_are_chinese_and_a_fifth_is_held_out():
    training, held_out = map(open_data("unanswerable-zh").rows, ("train", "validation"))
    assert len(held_out) == len(training + held_out) // 5
    assert all(row.unanswerable for row in training + held_out)
    assert not {row.text for row in training} & {row.text for row in held_out}


def test_the_public_sets_hold_protected_rows_and_the_corpus_does_not():
    for name in ("math23k", "unbiasedmwp", "unbiasedmwp-1n", "unbiasedmwp-1n/3", "ape210k"):
        assert holds_protected_rows(open_data(name))
    assert not holds_protected_rows(open_data("chinese"))
    assert open_data("chinese").scored_split == open_data("suite-zh").scored_split == "validation"


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("math23k", [21157, 1000, 1000]), ("unbiasedmwp", [2507, 200, 685]), ("unbiasedmwp-1n", [2661, 245, 486])],
)
def test_benchmarks_have_their_published_sizes(public_data, name, sizes):
    assert [len(open_data(name).rows(split)) for split in ("train", "validation", "test")] == sizes


def test_the_corpus_shares_nothing_with_the_suite_and_the_cuts_stay_put(public_data, empty_row_cache, monkeypatch):
    # Of the supplements, two that are quick to check and hold many near-duplicates of the suite.
    monkeypatch.setattr(corpus, "CHINESE_SUPPLEMENTS", [open_data("cm17k"), open_data("dqgf")])
    training, validation, test = map(open_data("chinese").rows, ("train", "validation", "test"))
    assert {"cm17k", "dqgf"} <= {row.source for row in training}
    index = ChineseNearDuplicateIndex([row.text for row in validation + test])
    assert not [row.id for row in training if index.near_duplicates_of(row.text)]
    protected = ChineseNearDuplicateIndex([row.text for row in test])
    assert not [row.id for row in validation if row.source == "ape210k" and protected.near_duplicates_of(row.text)]
    # Released models trained on the rest of Ape210K, so other cuts would no longer be held out from them.
    ids = " ".join(row.id for row in validation + test if row.source == "ape210k")
    assert hashlib.sha256(ids.encode()).hexdigest()[:16] == "aea64a38882aa73f"
