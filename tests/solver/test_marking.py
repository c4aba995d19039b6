"""Given answers as values with units. The problems and answers are model-written, and the working is dictated."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import told

from sumwise.checking.given import Written
from sumwise.checking.verdicts import check

# For each problem and its working: the answers that agree, those that disagree, and those that are unsure.
MARKS = {
    ("A plank is 9 m long. Ivy saws off 2 m. How long is it now?", "n0 - n1"): (
        "7|7 m|7m|7 metres|7 Meters.|700 cm|0.007 km|7 m long|seven metres|It is now 7 m long.|9 - 2 = 7 m|7 (m)|７ｍ",
        "7 cm|7 km|7 kg|7 minutes|8 m|70 cm|7 feet|-7|$7",
        "700|7 m²|7 bananas|7 m or 8 m|over 7 m|7?|7 m 8 m|<7|7%|nearly 7 m|twice 7|half of 7|(7)|7-|6-7|#7",
    ),
    ("Ivy naps for 45 minutes and reads for 30 minutes. How many minutes is that in all?", "n0 + n1"): (
        "75|75 mins|1 h 15 min|1h15|1 hour and 15 minutes|1.25 hours|1¼ hours|4500 s|75 minutes in all|75 in total",
        "75 hours|1.15 hours|1 hour 25 minutes|1.25|75 kg|75 seconds",
        "1:15|75 pm|1 hour",
    ),
    ("Ivy jogs for 50 minutes and swims for 40 minutes. How long does she exercise?", "n0 + n1"): (
        "an hour and a half|one and a half hours|1 1/2 h|90 minutes",
        "90 hours|90 km|80",
        "1.5",
    ),
    ("A badge costs 40 cents. How much do 3 badges cost?", "n0 * n1"): (
        "120|120¢|120c|$1.20|$1.2|1 dollar 20 cents|1 dollar 20"
        "|3 x 40 = $1.20|1 dollar and 20 cents|3 badges cost $1.20|$1.20 dollars",
        "$120|$12|1.20 cents|$1.30|120 m",
        "1.20|£1.20",
    ),
    ("Ivy has £5 and spends £1.50. How many pounds are left?", "n0 - n1"): (
        "£3.50|3.5|350p|3 pounds 50 pence|3.50 pounds|three pounds fifty pence",
        "£3.05|3.50p|3.5 kg|350",
        "$3.50|£4",
    ),
    ("A sack weighs 3 pounds. How many pounds do 4 sacks weigh?", "n0 * n1"): ("12 lbs|192 oz", "12 oz|£12|12 kg", ""),
    ("A lawn is 6 m by 4 m. What is its area?", "n0 * n1"): (
        r"24|24 m²|24m2|24 m^2|24 sq m|24 square metres|24 metres squared|240000 cm²|$24\text{ m}^{2}$",
        "24 cm²|20 m²|20 m|24 kg",
        "24 m|24 m³",
    ),
    ("A tank is 2 m by 3 m by 1 m. Find its volume.", "n0 * n1 * n2"): ("6 m³|6 cubic metres|6000 litres", "6 l", ""),
    ("A bus goes 120 km in 2 hours. What is its speed?", "n0 / n1"): (
        "60|60 km/h|60 kph|60 km per hour|60 kilometres an hour|1 km/min",
        "60 m/s|60 mph|50 km/h",
        "60 km|60 hours",
    ),
    ("Ivy earns $48 in 4 hours. How much does she earn each hour?", "n0 / n1"): (
        "$12|$12 per hour|$12/h|12 dollars an hour",
        "12 cents",
        "$12 a minute",
    ),
    ("Ivy walks 4 km an hour for 3 hours. How far does she walk?", "n0 * n1"): ("12 km|12000 m", "12 m|12 hours", ""),
    ("A film lasts 2 hours and the ads 10 minutes. How long is the show?", "n0 * 60 + n1"): (
        "130|2 h 10 min|130 minutes (2 hours 10 minutes)",
        "130 hours",
        "130 minutes (3 hours)",
    ),
    ("Ivy saves $20 a month. How much does she save in a year?", "n0 * 12"): ("$240|USD 240", "$20|$240 a month", ""),
    ("Ivy saves $20 a week. How much money does she save in a year?", "n0 * 52"): ("$1,040", "$20", ""),
    ("A pear costs 45p. How much do 4 cost?", "n0 * n1 / 100"): ("£1.80|180p|1.8", "£180|1.80p", "180"),
    ("It was 2°C and got 9 degrees colder. How many degrees below zero is it?", "n1 - n0"): ("7 below zero", "11", ""),
    ("Ivy is 30 and Bo is 4. How much older is Ivy?", "n0 - n1"): ("26 years|She is 26 years older than Bo", "", ""),
    ("Ivy bakes 30 pies and sells 4. How many are not sold?", "n0 - n1"): (
        "26 are not sold|30 take away 4 leaves 26, so 26|10 - 4 = 6\n6 + 20 = 26|First I took 4. Final answer: 26",
        "26, so 25",
        "It is not 26|26 are not left|maybe 25, so 26",
    ),
    ("Ivy gets $5 a day, 7 days a week, for 2 weeks. What is she paid?", "n0 * n1 * n2"): ("$70", "70 cents", ""),
    ("A rod is 2 ft long. In inches, how long are 2 rods?", "n0 * n1 * 12"): ("48 in|48 inches|4 ft|4'", "48 ft", ""),
    ("Ivy has 4 boxes of 9 eggs. How many eggs does she have?", "n0 * n1"): (
        r"36 eggs|thirty-six|3 dozen|Ivy has 36 eggs.|x = 36|Answer: 36|4 x 9 = 36|4×9=36, so 36 eggs|\boxed{36}|**36**"
        "|36.0|+36|36!|about 36|36\u200e|3.6 × 10^1|Ans. 36 ✓",
        "35|13 eggs|4 + 9 = 13|-36|minus 36|36k|3.6|36 dozen",
        "36 boxes|36 kg|36%|3600%|not 36|more than 36|at least 36|36+|36²|36 or more|4 x 9|4 + 9 = 36|36 fewer|≠36"
        "|x != 36|36x|36 each|from 36|4 + 9 = 36 cups|36th|idk|36 × 2|√36|36 squared",
    ),
    ("Ivy has 9 figs and Bo has 4. How many more figs does Ivy have than Bo?", "n0 - n1"): (
        "5 more|5 more figs|Ivy has 5 more figs than Bo",
        "13 more",
        "5 fewer|more than 5|5 times more",
    ),
    ("Ivy has 3 red mugs and 2 red cups. She buys 4 red cups. How many red cups has she?", "n1 + n2"): (
        "6 cups",
        "",
        "",
    ),
    ("Ivy won 3 of her 12 games. What percentage did she win?", "n0 / n1"): (
        "25%|25|25 percent|25.0 %",
        "0.25%|2500%|30%|26",
        "0.25|1/4",
    ),
    ("Ivy won 4 of her 12 games. What percent did she win?", "n0 / n1 * 100"): ("33.3%|33 1/3%|33.33", "0.33%", "33%"),
    ("Ivy ate 2 of 8 slices. What fraction did she eat?", "n0 / n1"): ("1/4|2/8|¼|0.25|25%|a quarter", "1/3|4", "25"),
    ("2 litres fill 3 jugs equally. How many litres are in each jug?", "n0 / n1"): (
        r"2/3|0.67|0.667 l|0.666...|0.66…|0.6̇|0.6̅|0.(6)|0.\overline{6}|0.\dot{6}|0.6 recurring",
        "0.68|0.70|0.7̇|3/4|0.00|0.6̇7̇",
        "0.7|0.66|0.6|1|667 ml|0.6...",
    ),
    ("1 kg is split into 7 bags. How many kilograms are in each bag?", "n0 / n1"): ("0.1̇42857̇|0.142857...", "", "0.1"),
    ("3 kg is split into 8 bags. How many kilograms are in each bag?", "n0 / n1"): ("0.375|375 g", "0.36", "0.38|0.4"),
    ("It was 4 degrees. It fell by 10 degrees. What is the temperature now?", "n0 - n1"): (
        "-6|−6|–6°|—6 °C|﹣6|－6|- 6|minus six|negative 6 degrees|6 degrees below zero|6 below 0",
        "6|6 above zero|+6",
        "±6|6 below",
    ),
    ("It was 4°C. It rose by 10°C. What is the temperature now?", "n0 + n1"): ("14°|14 ℃|14 degrees", "-14", "14°F"),
    ("Ivy has $3 and loses $8 in a game. What is her balance?", "n0 - n1"): ("-$5|$-5|-5 dollars", "$5", ""),
    ("What is 23 shared by 4?", "n0 / n1"): (
        "5 R 3|5r3|5 remainder 3|5 with a remainder of 3|5……3|5.75|5 3/4|23 ÷ 4 = 5 R 3",
        "5 R 2|4 R 7|5.3|6 R 3",
        "5|6",
    ),
    ("Vans hold 8 and 20 people go. How many vans are needed?", "ceil(n1 / n0)"): ("3 vans", "2|2.5", "2 R 4"),
    ("A town has 1,500,000 people and 900,000 come. How many people are there?", "n0 + n1"): (
        "2.4 million|2,400,000|2 400 000|2400k|2.4e6|2.4 × 10⁶|240万",
        "2.4|2.5 million|2.4 billion|2,400",
        "",
    ),
    ("一根铁丝长200厘米，用去50厘米，还剩多少厘米？", "n0 - n1"): (
        "150|150厘米|150cm|1.5米|1米5|一米五|1米50厘米|15分米|一百五十厘米|答：还剩150厘米。|200-50=150（厘米）|约150厘米",
        "150米|150千克|1米05|250厘米|负150",
        "150多厘米|不是150|150厘米以上|150或160|大于150|一百多|150平方厘米",
    ),
    ("一支笔2.5元，买3支笔要多少钱？", "n0 * n1"): (
        "7.5元|7元5角|七块五|7块5毛|75角|¥7.5|七元五角|答：买3支笔要7.5元。|15/2元",
        "7元5分|7块05|7.5角|7.5米",
        "7.5个",
    ),
    ("书架上有8本书，又放上4本，现在一共有多少本书？", "n0 + n1"): (
        "12本|十二本|12个|一共12本|答：书架上现在一共有12本书。|8+4=12(本) 答:一共有12本。",
        "二十本|12万本|4本",
        "12多本|至少12本|少于12本|12倍|十几本|12本苹果",
    ),
    ("哥哥有9颗糖，弟弟有5颗，哥哥比弟弟多几颗？", "n0 - n1"): ("多4颗|哥哥比弟弟多4颗|四颗", "14颗", "少4颗|4颗多"),
    ("工厂去年收入30万元，今年多收入5万元，今年收入多少万元？", "n0 + n1"): (
        "35|35万元|35万|350000元",
        "35元|35亿元",
        "",
    ),
    ("小红写字用了40分钟，读书用了50分钟，一共用了多长时间？", "n0 + n1"): (
        "90分|90分钟|1小时30分|1.5小时|一个半小时|1小时半",
        "90秒|1小时20分钟",
        "",
    ),
    ("早上气温是2度，夜里下降了7度，夜里气温是多少度？", "n0 - n1"): (
        "零下5度|-5℃|负五度|答：是-5度",
        "5度|零上5度",
        "",
    ),
    ("一班有40人，其中10人戴眼镜，戴眼镜的占百分之几？", "n1 / n0"): ("25%|百分之二十五|二成五", "0.25%", ""),
    ("一块地长5米，宽4米，面积是多少？", "n0 * n1"): ("20平方米|20㎡|2000平方分米", "20平方厘米", "20米"),
    ("17个桃子平均分给5个人，每人分得多少？", "n0 / n1"): ("3……2|3余2|3个……2个|三又五分之二", "3……1", ""),
}


def attempt_at(text, working, probability=0.9):
    return told((working, probability)).attempt([text])[0]


@pytest.mark.parametrize(("text", "working"), MARKS)
def test_an_answer_is_a_value_with_a_unit(text, working):
    attempt, verdicts = attempt_at(text, working), ("agrees", "disagrees", "unsure")
    wanted = {
        answer: verdict
        for verdict, answers in zip(verdicts, MARKS[text, working], strict=True)
        for answer in filter(None, answers.split("|"))
    }
    assert {answer: check(attempt, Written(answer)).verdict for answer in wanted} == wanted


ROPE = "A rope is 80 cm long. Bo cuts off 30 cm. How long is the rest?"


@pytest.mark.parametrize(
    ("answer", "key", "probability", "verdict", "key_verdict"),
    [
        ("0.5 m", "50", 0.9, "agrees", "agrees"),
        ("50", "0.5 m", 0.9, "agrees", "agrees"),
        ("50 m", "50 cm", 0.9, "disagrees", "agrees"),
        ("50 cm", "0.5", 0.9, "unsure", "unsure"),
        ("", "50", 0.9, "no answer given", "agrees"),
        # The key decides where the solver is not sure.
        ("60 cm", "60", 0.2, "agrees", "unsure"),
        ("50", "60", 0.2, "disagrees", "unsure"),
        # A sure solver is a second opinion.
        ("50", "60", 0.9, "unsure", "disagrees"),
        ("60", "60", 0.9, "agrees", "disagrees"),
        ("70", "60", 0.9, "disagrees", "disagrees"),
        ("6 2/3", "6.67", 0.2, "agrees", "unsure"),
        ("7 r2", "7 R 2", 0.2, "agrees", "unsure"),
        ("7 r3", "7 R 2", 0.2, "disagrees", "unsure"),
        ("mia.", "Mia", 0.9, "agrees", "unsure"),
        ("50", "50 or 51", 0.9, "unsure", "unsure"),
    ],
)
def test_with_a_key_the_solver_is_a_second_opinion(answer, key, probability, verdict, key_verdict):
    outcome = check(attempt_at(ROPE, "n0 - n1", probability), Written.typed(answer), Written(key))
    assert (outcome.verdict, outcome.key_verdict, outcome.key) == (verdict, key_verdict, key)


@pytest.mark.parametrize(
    ("text", "key", "answers"),
    [
        ("It was 4°C and rose by 3°C. How warm is it?", "7°C", {"7 degrees": "agrees", "7°F": "unsure"}),
        (
            "A film lasts 2 hours. How long do 3 last?",
            "360",
            {"360 minutes": "unsure", "6 h": "unsure", "5": "disagrees"},
        ),
        (
            "去年收入30万元，今年多5万元，今年收入多少万元？",
            "35万",
            {"35": "agrees", "35万元": "agrees", "35元": "disagrees"},
        ),
    ],
)
def test_the_unit_of_a_key_that_the_solver_cannot_confirm(text, key, answers):
    attempt = attempt_at(text, "n0 - n1", 0.2)
    assert {answer: check(attempt, Written(answer), Written(key)).verdict for answer in answers} == answers


def test_a_key_marks_a_problem_that_the_solver_refuses():
    attempt = attempt_at("How many legs has a spider?", "n0")
    answers = ["8", "eight", "8 legs", "6"]
    assert [check(attempt, Written(one), Written("8")).verdict for one in answers] == ["agrees"] * 3 + ["disagrees"]


@pytest.mark.parametrize(
    ("text", "working", "status"),
    [
        ("A pen costs 60¢ and a pad costs $3. What do they cost together?", "n0 + n1", "unsure"),
        ("A pen costs 60¢ and a pad costs $3. What do they cost together?", "n0 / 100 + n1", "solved"),
        ("Bo has $3 and spends 1 dollar 20 cents. How much is left?", "n0 * 100 - n1 - n2", "unsure"),
        ("A lane is 2 miles and a drive 40 feet. How many feet is that?", "n0 * 5280 + n1", "solved"),
        ("Bo rides 9 km in 40 minutes. What is that in km per hour?", "n0 * 60 / n1", "solved"),
        ("A film lasts 2 hours. How many minutes do 3 films last?", "n0 * n1", "unsure"),
        ("An hour has 60 minutes. How many minutes are in 3 hours?", "n0 * n1", "solved"),
    ],
)
def test_a_working_that_mixes_units_is_not_solved(text, working, status):
    assert attempt_at(text, working).solution.status == status


LENGTHS = {"mm": Fraction(1, 10), "cm": 1, "m": 100, "km": 100_000, "厘米": 1, "分米": 10, "米": 100}


@given(st.integers(1, 9999), st.sampled_from(list(LENGTHS)), st.sampled_from(list(LENGTHS)))
def test_a_length_agrees_only_in_the_unit_that_it_was_converted_to(length, converted, written):
    attempt = attempt_at(f"A rope is {length + 7} cm long. Bo cuts off 7 cm. How long is the rest?", "n0 - n1")
    verdict = check(attempt, Written(f"{Fraction(length) / LENGTHS[converted]} {written}")).verdict
    assert (verdict == "agrees") == (LENGTHS[converted] == LENGTHS[written])


PIECES = [*"0159./,-%$()=×^ #…̇r:²½余万分块零半", "m", " h", "10", "\\frac{", "}", " and ", " R ", "one", "1e99", "元"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from(["50", "7 R 2", "0 m", "0"]))
def test_no_answer_is_an_error(answer, other):
    attempt = attempt_at(ROPE, "n0 / n1")
    for outcome in (check(attempt, Written(answer), Written(other)), check(attempt, Written(other), Written(answer))):
        assert outcome.verdict != "unsure" or outcome.note
