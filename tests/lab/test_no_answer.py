"""Texts that have no arithmetic answer: spotting them, making them and scoring them."""

from fractions import Fraction

import pytest
from toys import told

from sumwise.expansion.ranking import Prediction
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.corpora.incomplete import incomplete_rows
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.labels import parse_equation
from sumwise.lab.evaluation.scoring import Outcome, summarize, validate
from sumwise.solving.solution import Solution
from sumwise.solving.solver import ModelSolver
from sumwise.text import read_problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ola has 5 figs and Tom has 8. Who has more?", "a name"),
        ("Rice is $4 for 2 kg or $9 for 5 kg. WHICH BAG IS THE BETTER BUY?", "a choice"),
        ("A kite is $12. If Ola has $9, can she buy it?", "a yes or a no"),
        ("A film starts at 3:15 and lasts 95 minutes. At what time does it end?", "clock time"),
        ("A trip of 3 days starts on Monday. When does it end?", "a date"),
        ("Share 10 kg among 3 people. How much each, to the nearest kg?", "rounding"),
        ("Luis tiene 12 canicas y pierde 5 en el parque. ¿Cuántas canicas le quedan?", "not seem to be English"),
    ],
)
def test_questions_beyond_one_exact_number_are_spotted(text, cause):
    assert cause in read_problem(text).out_of_scope


@pytest.mark.parametrize(
    "text",
    [
        "Ola, who is 5, has 8 figs. When she eats 2, how many are left?",
        "Ola has 5 figs and Tom has 8. Who has more, and by how many?",
        "He walks 3 km to the nearest shop. How far is it there and back?",
        "Can you add 3 and 4?",
        "Which number is 4 more than 9?",
        "Ola had 5 figs. Did she eat 2? Yes. What is left?",
        "square: side 4 cm. area?",
    ],
)
def test_ordinary_questions_are_not(text):
    assert read_problem(text).out_of_scope is None


def test_only_a_needed_fact_is_taken_out():
    text = "Ola, aged 9, has 4 boxes. Each holds 6 pens. She finds 2 more. How many pens has she?"
    rows = [Row("1", text, "mine", "story", equation=parse_equation("4 * 6 + 2"))] * 60
    made = list(incomplete_rows(rows))
    assert {tuple(read_problem(row.text).values) for row in made} == {(9, 6, 2), (9, 4, 2)}
    assert text.replace("Each holds 6 pens. ", "") in {row.text for row in made}
    assert {(row.story, row.unanswerable) for row in made} == {("story", "missing")}


def test_anything_but_solved_is_right():
    row = Row("1", "Who has 3?", "mine", "story", unanswerable="choice")
    outcomes = [Outcome(row, Solution(status=status, answer="3")) for status in ("solved", "unsure", "refused")]
    assert [outcome.right for outcome in outcomes] == [False, True, True]
    assert summarize(outcomes)["by_steps"]["no answer (choice)"]["solved"] == 1


@pytest.mark.parametrize(("question", "solved"), [("How many in all?", 8), ("Who has more?", 0)])
def test_the_threshold_rises_until_few_texts_without_an_answer_pass(question, solved):
    """Those that a rule holds back anyway do not raise it."""
    model = told(("n0", 0)).model
    form = model.predict([None])[0][0].form
    model.predict = lambda batch: [[Prediction(form, float(item.problem.values[0]) / 1000)] for item in batch]
    answerable = [Row("", f"Al has {n} figs. How many?", "mine", "", Fraction(n)) for n in range(600, 700)]
    texts = [f"Al has {n} figs and Bo has some. {question}" for n in range(800, 900)]
    scores, calibration = validate(
        model, [*answerable, *(Row("", t, "mine", "", unanswerable="missing") for t in texts)]
    )
    assert (scores["rows"], scores["accuracy"]) == (100, 1)
    assert sum(solution.status == "solved" for solution in ModelSolver(model, calibration).solve(texts)) == solved
    assert (calibration == validate(model, answerable)[1]) == (not solved)


def test_held_out_texts_share_no_story_with_the_training_ones():
    training, held_out = map(open_data("unanswerable").rows, ("train", "validation"))
    assert all(row.unanswerable for row in training + held_out)
    assert len(held_out) > 200
    assert not {row.story for row in training} & {row.story for row in held_out}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Al has 3 figs and eats 5. How many are left?", "unsure"),
        ("小明有3个桃，吃了5个，还剩几个？", "unsure"),
        ("What is 3 - 5?", "solved"),
        ("It is 3 degrees and gets 5 colder. How many degrees is it?", "solved"),
    ],
)
def test_an_amount_below_zero_is_not_called_solved(text, status):
    assert told(("n0 - n1", 0.99)).solve([text])[0].status == status
