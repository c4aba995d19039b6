import json
import os
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumwise.errors import Refusal
from sumwise.text import read_problem
from sumwise.text.english.quantities import find_quantities
from sumwise.text.masking import MASK, mask_quantities

# Each text, and the values that it holds.
READINGS = {
    "separators": {
        "1,234,567 ants, 12 500 bees and 3\u202f000 wasps": "1234567 12500 3000",
        "Rs.1,25,000 and CHF 1'250.50 and 1.250,75 € and 2.000.000": "125000 2501/2 5003/4 2000000",
        "scores of 3,4,5 and then 12,15 and 18": "3 4 5 12 15 18",
        "bought 4 250 ml bottles and 3 100-page books": "4 250 3 100",
        "he ran 1 500 m in 2019 300 times": "1500 2019 300",
        "the mean of 95,100,85 and 85,90,100, or 12,50,000": "95 100 85 85 90 100 1250000",
        "in week 1 250 people took 2 500 ml water bottles": "1 250 2 500",
        "５ fish and ٣ cats": "5 3",
    },
    "decimals": {
        "0,125 l and 2,50 € and 1,5 and 3,5 kg": "1/8 5/2 3/2 7/2",
        "$.05, .5, Rs.50 and Rp1,200": "1/20 1/2 50 1200",
        "she had 7.She ate some.5 fell": "7 5",
        "about 1.5e3 seeds": "1500",
    },
    "fractions": {
        "3/8 of 1 3/4 or 2-1/2 or 4 and 1/3": "3/8 7/4 5/2 13/3",
        "⅔ of 1¼ or 5 ⅛ or 1⁄16 or ³⁄₇": "2/3 5/4 41/8 1/16 3/7",
        r"\dfrac{2}{5} of $3\frac{1}{2}$ or \frac12": "2/5 7/2 1/2",
        "the sum of 2 and 1/2, and 3/4ths of ( 1 / 6 )": "2 1/2 3/4 1/6",
    },
    "worded fractions": {
        "three quarters of it, five-eighths, a third of them and one fifth": "3/4 5/8 1/3 1/5",
        "two and three-quarters, 2 and a half, an hour and a half, 3 tenths of a mile": "11/4 5/2 3/2 3/10",
        "a third friend, two fifth graders and the twenty-third day": "2 20",
        "she has three quarters, 12 quarters and two dimes": "3 12 2",
        "4 goals in the first half and half as many in the second half": "4 1/2",
        "she saw that half of 24 were gone, at $3 per half hour, in each half": "1/2 24 3 1/2",
        "she has $40 and spends a quarter on books; a third walk": "40 1/4 1/3",
        "he has three quarters and finds two quarters. how many quarters?": "3 2",
        "two and a half dollars, two and a third pizzas, another one and a half cups": "5/2 7/3 3/2",
        "two halves of 45 minutes, or 4 quarters of 12": "2 45 4 12",
        "it is $80 and a quarter of that is tax; she is 12 and half his age": "80 1/4 12 1/2",
        "a total of 3 and a half miles": "7/2",
        "she had 20 and half of them broke": "20 1/2",
    },
    "percentages": {r"12.5% or 8 % or 3\% or ten per cent or 33⅓%": "1/8 2/25 3/100 1/10 1/3"},
    "negatives": {
        "from -3°C to −12, (-2), -$5, negative six; it was minus 4": "-3 -12 -2 -5 -6 -4",
        "it was  -4, then -3,-5; it reached minus 6; 5*-3": "-4 -3 -5 -6 5 -3",
        "pages 5-9, 7 - 2, 8 -1 and ten minus 3": "5 9 7 2 8 1 10 3",
        "she buys:\n-2 eggs\n-3 buns": "2 3",
    },
    "words": {
        "a hundred and five, forty two, twelve hundred, two thousand, three hundred and one": "105 42 1200 2301",
        "five and six, three point two five, two five-dollar bills, twenty five-cent stamps": "5 6 13/4 2 5 20 5",
        "3 hundred-dollar bills, two hundred-page books, point five, a lakh": "3 100 2 100 1/2 100000",
        "one hundred and two hundred": "100 200",
        "someone often attends a tennis weight-off": "",
    },
    "scales": {
        "a dozen, half a dozen, three dozen, two and a half dozen, $4 per dozen, dozens": "12 6 36 30 4 12",
        "2.5 million, half a million, 3 lakh, $5k, a 5k run, 4 hundred thousand": "2500000 500000 300000 5000 5 400000",
        "twice, thrice, it doubled, triple that, it was halved, a double-decker": "2 3 2 3 1/2",
    },
    "units": {
        "5kg, 30ml, 5ft3in, 3x4, 2h30min, 60km/h, 50p, R20, has9": "5 30 5 3 3 4 2 30 60 50 20 9",
        "18 m², 4 cm3, 7m2, 9 m^2, 6 ft^{3}": "18 4 7 9 6",
    },
    "no quantities": {
        "each one, which one, no one, the big one, one another, one by one": "",
        "One day, one cat ate one fish": "1 1",
        "the 3rd mp3 on 12/25/2024 from 2:00 to 3:30 pm, <mask> [NUM]": "",
        "a ratio of 3:10 at 5 degrees below zero": "3 10 5",
    },
}


@pytest.mark.parametrize(("text", "values"), [case for kind in READINGS.values() for case in kind.items()])
@pytest.mark.parametrize("case", [str, str.upper])
def test_reads_quantities(text, values, case):
    assert [str(quantity.value) for quantity in find_quantities(case(text))] == values.split()


@pytest.mark.parametrize(
    "label",
    [
        "7. ",
        "7) ",
        "(7) ",
        "12a) ",
        "Q7: ",
        "Question 7. ",
        "Question one: ",
        "Problem 7\n",
        "#7 ",
        "No. 7 - ",
        "Exercise 2.3: ",
    ],
)
def test_skips_an_exercise_number(label):
    assert read_problem(f"{label}9 hens lay 4 eggs each. How many eggs?").values == [9, 4]


@pytest.mark.parametrize(
    ("text", "values"),
    [("1) -4 + 9", "-4 9"), ("7.5 kg less 2 kg?", "15/2 2"), ("(7) + 2 = ?", "7 2"), ("7 - x is 2, what is x?", "7 2")],
)
def test_keeps_a_leading_quantity(text, values):
    assert read_problem(text).values == [Fraction(value) for value in values.split()]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Al has 3 figs. He eats 1. How many are left?", "How many are left?"),
        ("If Mr. Li has 3.5 kg and uses 1, how much is left ?", "how much is left ?"),
        ("Al has 3 figs. He eats 1. How many are left? Can you help?", "How many are left?"),
        ("How many are left? Al has 3 figs and eats 1.", "How many are left?"),
        ("Al has 3 figs. Find the number left. He eats 1.", "Find the number left."),
        ("al has 3 figs he eats 1 how many are left", "how many are left"),
        ("Al wonders how to share 6 figs by 2. Work out each share", "Work out each share"),
        ("Al has 3 figs and eats 1. The number left is?", "The number left is?"),
        ("Al has 3 figs and eats 1. State the number left.", "State the number left."),
        ("Change 4,500 g into kilograms.", "Change 4,500 g into kilograms."),
    ],
)
def test_finds_the_question(text, question):
    problem = read_problem(text)
    assert len(problem.questions) == 1
    assert text[slice(*problem.question)] == question


@pytest.mark.parametrize(("ending", "count"), [("", 0), ("How many are left? What did he eat?", 2)])
def test_counts_the_questions(ending, count):
    assert len(read_problem(f"Al has 3 figs. He eats 1. {ending}").questions) == count


@pytest.mark.skipif("QUANTITY_CASES" not in os.environ, reason="needs a JSON Lines file of texts and their values")
def test_further_cases():
    cases = map(json.loads, Path(os.environ["QUANTITY_CASES"]).read_text("utf-8").splitlines())
    english = {case["text"]: case["values"] for case in cases if case["text"][0].isascii()}
    assert {text: list(map(str, read_problem(text).values)) for text in english} == english != {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("How many figs are there?", "No numbers"),
        ("3 figs " * 400, "2,000"),
        ("3 figs " * 21, "limit is 20"),
        ("9" * 101 + " figs", "100 digits"),
        ("1e999999999 figs", "100 digits"),
        ("What is 5/0?", "division by zero"),
        ("У Маши 9 ручек, а у Пети 4. Сколько всего?", "not in English or Chinese"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_problem(text)


@pytest.mark.parametrize(
    "text",
    [
        "Al's cap costs $8 and isn't 25% off. What does he pay?",
        "3) AL ’S CAP COSTS £ 8.0 AND IS N'T twenty-five percent OFF .\nWHAT DOES HE PAY",
    ],
)
def test_masking_hides_how_the_text_was_typed(text):
    masked = mask_quantities(read_problem(text), lowercase=True)
    assert masked.text.replace(MASK, "#") == "al's cap costs $ # and isn't #% off. what does he pay?"
    assert masked.text[slice(*masked.question)] == "what does he pay?"


SYMBOLS = "0 1 25 000 , . / - % $ ? ½ ² İ ſ e ( ) : ' \\frac{1}{2} <mask> \x1a \ud800"
WORDS = "a one twenty hundred and half thirds dozen of how point minus"
FRAGMENTS = [" ", *SYMBOLS.split(), *(f"{word} " for word in WORDS.split())]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join) | st.text(max_size=40))
def test_any_text_is_refused_or_read_into_ordered_spans(text):
    try:
        problem = read_problem(text)
    except Refusal:
        return
    position = problem.start
    for quantity in problem.quantities:
        assert position <= quantity.start < quantity.end
        assert text[quantity.start : quantity.end] == quantity.text
        position = quantity.end
    assert mask_quantities(problem, lowercase=True).text.count(MASK) == len(problem.quantities)


@given(st.integers(0, 10**12), st.integers(0, 99), st.sampled_from([",.", " .", " ,", ".,", "'."]))
def test_reads_any_amount_in_any_locale(whole, cents, marks):
    written = f"{whole:,}.{cents:02}".translate(str.maketrans(",.", marks))
    assert read_problem(f"It costs ${written} in all.").values == [whole + Fraction(cents, 100)]
