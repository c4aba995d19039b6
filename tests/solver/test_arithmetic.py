"""Texts that are only arithmetic."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import told

from sumwise.checking.given import Written
from sumwise.checking.verdicts import check
from sumwise.expr import Const, Op, evaluate, parse_infix, to_infix
from sumwise.solving.routing import RoutingSolver

# A model that is sure of the first number, whatever the text.
SOLVER = RoutingSolver(lambda _: told(("n0", 0.9)))

SUMS = {
    "5+2*3": "11", "3^4": "81", "2 ** 10": "1024", "2^3^2": "512", "-3^2": "-9", "(-3)²": "9", "2^-2": "1/4",
    "10⁻²": "1/100", "90 - 15 - 5": "70", "9-3": "6", "3-1/2": "5/2", "64/8/2/2": "2", "36/4": "9", "2^3/4": "2",
    "3/4^2": "3/16", "1/2 ÷ 1/8": "4", "2 1/2 + 1¾": "17/4", "0.1 + .2": "3/10", "1,200 + 5": "1205", "6 x 7": "42",
    "6x7=": "42", "[3 + (8 − 2)] × 2 = ?": "18", "2(3 + 4)": "14", "(1+2)(3+4)": "21", "12 / 3 = ____": "4",
    "√81": "9", "√(9+16)": "5", "2√9": "6", "sqrt(6.25)": "5/2", "∛-27": "-3", "8^(2/3)": "4", "2π": "157/25",
    "20% of 45": "9", "25% × 8": "2", "10% + 5%": "3/20", "3 - -2": "5", "$3.50 + $1.25": "19/4", "4. 7 + 8": "15",
    "(2) 7 × 8": "56", "Q3: 7 - 8": "-1", "２４÷４＋１＝": "7", "(7) × 8": "56", "50 + 10% of 50": "55",
    r"What is $8 \times 3 - 1$?": "23", r"\frac{1}{2} + \frac{1+2}{4}": "5/4", r"\sqrt{49} \div 2^{2}": "7/4",
    "What's seven times eight?": "56", "twenty-one plus one": "22", "Calculate 72 divided by 9.": "8",
    "nine take away four": "5", "two thirds of 18": "12", "half of 9": "9/2", "twice 14": "28", "12 ÷ 1/2 of 6": "4",
    "5 squared plus 2 cubed": "33", "the square root of 144": "12", "cube root of 64": "4", "ten percent of 70": "7",
    "2 to the power of 5": "32", "Find the sum of 3, 4 and 5": "12", "What is the product of 6 and 9?": "54",
    "the difference between 4 and 11": "7", "Subtract 3 from 10": "7", "Add 3 and 1/2": "7/2", "Divide 20 by 8": "5/2",
    "multiply 4 by 12": "48", "What is 6 less than 20?": "14", "What does 2 + 2 equal?": "4",
    "2 million - 1": "1999999", "三加五乘二等于多少？": "13", "计算：125×8÷4": "250", "36除以4是多少": "9",
    "4除36得多少？": "9", "12的平方是多少": "144", "80的25%是多少？": "20", "24的四分之三": "18",
    "7的3倍是多少？": "21", "2的5次方": "32", "根号36": "6", "3万+2千": "32000", "15与6的差是多少？": "9",
    "（1）45－18＝（  ）": "27", "1、6×9=": "54", "18的一半是几": "9", "12减去2的3倍，差是多少？": "6",
}  # fmt: skip


def solve(text):
    return SOLVER.solve([text])[0]


def test_a_sum_is_evaluated_exactly():
    solutions = dict(zip(SUMS, SOLVER.solve(SUMS), strict=True))
    assert {text: (one.answer, one.confidence) for text, one in solutions.items()} == {
        text: (answer, 1) for text, answer in SUMS.items()
    }
    assert all(evaluate(parse_infix(one.expression)) == Fraction(one.answer) for one in solutions.values())
    assert all(text[q.start : q.end] == q.text for text, one in solutions.items() for q in one.quantities)


@pytest.mark.parametrize(
    "text", ["Bo has 3 + 4 figs. How many?", "What is the sum of 3 and 4 times 2?", "3与4的和乘2是多少？", "What is 7?"]
)
def test_anything_more_goes_to_the_model(text):
    assert solve(text).confidence == pytest.approx(0.9)


@pytest.mark.parametrize("text", ["6 ÷ 2(1 + 2)", "50 + 10%", "2 + 3 = 6", "5!", "2 + * 3", "(2 + 3", "10 % 3", "2 3"])
def test_a_sum_that_is_broken_or_has_two_readings_is_not_solved(text):
    assert solve(text).status == "unsure"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9", "300 digits"),
        ("7 ÷ (2 - 2)", "division by zero"),
        ("√2", "no exact value"),
        ("√(0-4)", "no exact value"),
        ("2^0.0000001", "no exact value"),
        ("+".join("1" * 101), "the limit is 100"),
        ("(" * 900 + "1+1" + ")" * 900, "past a limit"),
        ("√" * 900 + "4", "past a limit"),
        ("-" * 1900 + "4", "past a limit"),
    ],
    ids=range(9),
)
def test_a_sum_without_a_value_is_refused_by_name(text, cause):
    solution = solve(text)
    assert (solution.status, cause in solution.reason) == ("refused", True)


def test_a_sum_loads_no_model_and_marks_answers():
    attempt, picture = RoutingSolver(None).explain("12 + 6 × 2")
    assert [step.expression for step in attempt.solution.steps] == ["6 * 2", "12 + 12"]
    assert (picture, [check(attempt, Written(one)).verdict for one in ("24", "36")]) == (None, ["agrees", "disagrees"])


NUMBERS = st.builds(Const, st.fractions(-50, 50, max_denominator=8))


@given(st.recursive(NUMBERS, lambda inner: st.builds(Op, st.sampled_from("+-*/"), inner, inner), max_leaves=8))
def test_a_printed_expression_reads_back(expr):
    value = evaluate(expr := Op("+", expr, Const(Fraction(1))))
    assert solve(f"What is {to_infix(expr)}?").answer == (str(value) if isinstance(value, Fraction) else None)


@given(st.lists(st.sampled_from([*"0127 .+-×/^()√%²π的倍除和,=", " of ", " and ", "\\frac", "sum of "]), max_size=12))
def test_no_text_of_signs_is_an_error(pieces):
    solution = solve("".join(pieces))
    assert (solution.status == "solved") == (solution.reason is None)
