from fractions import Fraction

import pytest
from cn2an import an2cn
from hypothesis import given
from hypothesis import strategies as st

from sumwise.errors import Refusal
from sumwise.text import Kind, read_problem
from sumwise.text.masking import MASK, mask_quantities

# Each text, and the values that it holds.
READINGS = {
    "八十除以八的商，加上十五，和是多少？": "80 8 15",
    "小明用了2分半钟，小红用了3分钟，差几分钟？": "5/2 3",
    "上午8：00出发，下午4：30到，用了几小时？": "8 33/2",
    "买了一打铅笔，用去3支，还剩几支？": "12 3",
    "有１２０个球和1,250根绳，卖出3，400个": "120 1250 3 400",
    "有一百零五人，走了二十七人，又来两百人": "105 27 200",
    "一瓶水一点五升，三瓶多少升": "3/2 3",
    "有五个梨，吃了两个，又送走一个，还剩几个": "5 2 1",
    "八的三倍加五等于几": "8 3 5",
    "二十人做操，两人一组，分几组": "20 2",
    "有3元5角，用了一元二角": "3 5 1 2",
    "气温从-5度到负二度，8-3是多少": "-5 -2 8 3",
    "有2.5万本书，借出3万5千本和1万2，还剩多少本": "25000 35000 12000",
    "投资120万元，节约三万元，用了多少万元": "120 3",
    "有1.2亿人，其中3000万是学生，其余有多少万人": "12000 3000",
    "房价28万元，每年付2万元，几年付清": "28 2",
    "有3万元，每台5000元，能买几台": "30000 5000",
    "路长两千米，修了800米，还剩多少米": "2000 800",
    "每袋五千克，3袋多少千克": "5 3",
    "用去五分之二，又用去(1/8)和((1)/(9))，还有3/4米": "2/5 1/8 1/9 3/4",
    "长1(1/2)米、二又三分之一米、2 1/4米和3½米": "3/2 7/3 9/4 7/2",
    "28/7的商加上6/96，和是多少": "28 7 6 96",
    "占25％、百分之十二点五、百分之百和千分之五": "1/4 1/8 1 1/200",
    "打九折、八五折、7.5折或65折，折了3只纸鹤": "9/10 17/20 3/4 13/20 3",
    "增产三成、二成五，有4成人票": "3/10 1/4 4",
    "用去一半，走了半小时，又走两个半小时，上半年的半径是4": "1/2 1/2 5/2 4",
    "甲乙的比是2：15，按3:4分配": "2 15 3 4",
    "上午8:30出发，10:00到达，用了几小时": "17/2 10",
    "他们一共有一些一样的三角形，十分高兴，在百货店买了6千克零件": "6",
    "五年级三（1）班第一天看一本书，星期二看了9页，四周有7棵树": "9 7",
    "两地相距90千米，两车同时出发，一辆车每小时行40千米": "90 40",
    "2019年5月1日卖出30台MP3，6月份铺地8m^2和9cm²": "30 8 9",
    "他2010年出生，到2024年是多少岁": "2010 2024",
    "1-6年级共有300人": "1 6 300",
    "从第一棵树跑到第九棵树，每段4米": "9 4",
    "3. 有8个桃": "8",
    "第2题：有8个桃": "8",
    "她得了第四名，后面还有5人": "4 5",
    "饮料买四送一，每瓶3元": "4 1 3",
    "学校1949年建成，哪一年是100周年？": "1949 100",
    "两万元存3年，每年得50元，共有多少钱？": "20000 3 50",
    "两万元用去一半，还剩多少钱？": "20000 1/2",
}
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def masked(text):
    return mask_quantities(read_problem(text), lowercase=True)


@pytest.mark.parametrize(("text", "values"), READINGS.items(), ids=range(len(READINGS)))
def test_reads_quantities(text, values):
    problem = read_problem(text)
    assert problem.language == "zh"
    assert problem.values == [Fraction(value) for value in values.split()]
    assert all(text[quantity.start : quantity.end] == quantity.text for quantity in problem.quantities)


def test_a_quantity_keeps_how_it_was_written():
    quantities = read_problem("有 ( 1 / 2 ) 打 八 折 的 三十 个").quantities
    assert [(one.text, one.kind) for one in quantities] == [
        ("( 1 / 2 )", Kind.FRACTION),
        ("八 折", Kind.PERCENT),
        ("三十", Kind.NUMBER),
    ]


@pytest.mark.parametrize(
    ("text", "question", "count"),
    [
        ("有8个桃，吃了3个，还剩几个", "还剩几个", 1),
        ("有8个桃．吃了3.5个．还剩多少个？（损耗不计）", "还剩多少个？", 1),
        ("每天修多少米，才能5天修完？路长40米。", "每天修多少米，才能5天修完？", 1),
        ("一个数的3倍是12，求这个数。", "求这个数。", 1),
        ("一个数的3倍是12，这个数=．", "这个数=．", 1),
        ("几个同学分12个桃，每人3个，有（ ）人。", "有（ ）人。", 1),
        ("有8个桃和3个梨，一共多少个？桃比梨多几个？", "桃比梨多几个？", 2),
        ("有8个桃。吃了3个。", "吃了3个。", 0),
    ],
)
def test_finds_the_question(text, question, count):
    problem = read_problem(text)
    assert (text[slice(*problem.question)], len(problem.questions)) == (question, count)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("甲有3个，乙有5个，谁的多？", "a name"),
        ("有30元，买25元的书，够吗？", "a yes or a no"),
        ("8点出发，走了2小时，几点到达？", "a clock time"),
        ("共12人，男生是女生的2倍，男女生各有多少人？", "several amounts"),
        ("10米分成3段，每段多少米？（保留一位小数）", "rounding"),
        ("媽媽買了8個蘋果，賣掉3個，還剩幾個？", "traditional"),
    ],
)
def test_notes_what_is_out_of_scope(text, cause):
    assert cause in read_problem(text).out_of_scope


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("りんごが3個あります。2個食べました。残りは何個ですか。", "not in English or Chinese"),
        ("大人3人と子供5人、合計何人ですか", "not in English or Chinese"),
        ("사과가 3개 있습니다. 2개를 먹으면 몇 개가 남습니까?", "not in English or Chinese"),
        ("他们一共有多少个？", "No numbers"),
        ("有" + "9" * 101 + "个", "100 digits"),
        ("用去(3/0)米", "division by zero"),
        ("用去零分之三米", "division by zero"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_problem(text)


def test_a_name_in_the_other_script_does_not_change_the_language():
    assert read_problem("Tom有3个iPad，卖了1个，还剩几个").language == "zh"
    assert read_problem("李明 has 3 pens and loses 1. How many are left?").language == "en"


def test_a_bare_sum_takes_a_preferred_language():
    assert [read_problem(text).language for text in ("3+4=?", "3+4=．")] == ["en", "zh"]
    assert [read_problem("3+4=？", [code]).language for code in ("en", "zh")] == ["en", "zh"]


def test_masked_text_has_one_spelling():
    texts = [
        "路长8千米，修了25%。还剩是多少千米？",
        "路 长 ８ km , 修 了 百分之二十五 ． 还剩 = 多少 km",
        "路长八千米，修了二成五.还剩是（ ）千米。",
    ]
    ((text, question),) = {masked(text) for text in texts}
    assert text == f"路长 {MASK} 千米，修了 {MASK}% 。 还剩是多少千米？"
    assert text[slice(*question)] == "还剩是多少千米？"


@given(st.integers(11, 10**11), st.integers(1, 99), st.integers(3, 99))
def test_numerals_read_back(number, above, below):
    text = f"仓库有{an2cn(number)}袋米，运走{an2cn(below)}分之{an2cn(above)}，还剩多少袋"
    assert read_problem(text).values == [number, Fraction(above, below)]


@given(st.sampled_from(list(READINGS)), st.randoms())
def test_spaces_and_width_change_nothing(text, random):
    retyped = ""
    for char, following in zip(text, text[1:] + " ", strict=True):
        is_one_word = (char + following).isascii() or (char + following).isdecimal()
        retyped += char.translate(WIDE if char not in ",0123456789" and random.random() < 0.5 else {})
        retyped += "" if is_one_word else random.choice(["", " ", "\u3000", "\n"])
    assert read_problem(retyped).values == read_problem(text).values
    assert masked(retyped) == masked(text)


@given(st.text("零一两五十百千万亿点分之又半折成负第个米多少几年月0159 ./%():-=，。？m\\\x1a\u200b½²", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        problem = read_problem(text, ["zh"])
    except Refusal:
        return
    edges = [edge for quantity in problem.quantities for edge in (quantity.start, quantity.end)]
    assert edges == sorted(edges)
    assert mask_quantities(problem, lowercase=True).text.count(MASK) == len(problem.quantities)
