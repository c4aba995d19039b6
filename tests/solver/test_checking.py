"""Verdicts on given answers, with a model that says what it is told to."""

import pytest
from toys import told

from sumwise.checking.given import Written
from sumwise.checking.verdicts import check

TRAYS = "Al, aged 9, has 3 trays of 12 rolls and sells 7. How many are left?"
RIGHT = "n1 * n2 - n3"


def checked(answer, *predictions, text=TRAYS):
    (attempt,) = told(*(predictions or [(RIGHT, 0.9)])).attempt([text])
    return check(attempt, Written.typed(answer))


@pytest.mark.parametrize(
    ("answer", "slip", "expression"),
    [
        ("36", "a step missed", "3 * 12"),
        ("43", "wrong operation", "3 * 12 + 7"),
        ("-29", "operands reversed", "7 - 3 * 12"),
        ("101", "an irrelevant number used", "9 * 12 - 7"),
        ("30", None, None),
    ],
)
def test_a_wrong_answer_gets_its_likely_slip(answer, slip, expression):
    outcome = checked(answer)
    assert (outcome.verdict, outcome.slip, outcome.given_expression) == ("disagrees", slip, expression)


@pytest.mark.parametrize(
    ("answer", "probability", "verdict"),
    [
        ("29 rolls", 0.9, "agrees"),
        ("29", 0.7, "agrees"),
        ("29", 0.33, "unsure"),
        ("43", 0.7, "unsure"),
        ("", 0.9, "no answer given"),
        ("29 or 30", 0.9, "unsure"),
    ],
)
def test_a_verdict_needs_confidence(answer, probability, verdict):
    assert checked(answer, (RIGHT, probability)).verdict == verdict


def test_reaching_an_answer_shows_its_steps_but_is_no_agreement():
    outcome = checked("8", (RIGHT, 0.5), ("n1 + n2 - n3", 0.45))
    assert (outcome.verdict, [step.answer for step in outcome.given_steps]) == ("unsure", ["15", "8"])


@pytest.mark.parametrize(
    ("numbers", "answer", "verdict"),
    [
        ("20 by 3", "6.67", "agrees"),
        ("20 by 3", "6,67", "agrees"),
        ("20 by 3", "6.7", "unsure"),
        ("20 by 3", "6 2/3", "agrees"),
        ("20 by 3", 20 / 3, "agrees"),
        ("20 by 3", "about 7", "agrees"),
        ("20 by 3", "7", "unsure"),
        ("20 by 3", "6.70", "disagrees"),
        ("20 by 3", "7.00", "disagrees"),
        ("20 by 3", "13/2", "disagrees"),
        ("20 by 3", "6.67 km/h", "unsure"),
        ("$347 by 100", 3.5, "unsure"),
        ("36 by 3", "$36", "disagrees"),
        ("1 by 4, as a percentage", "25", "agrees"),
        ("1 by 3, as a percentage", 0.33, "unsure"),
        ("6 by 50%", "0.12", "disagrees"),
        ("1 by 3", "33.3%", "agrees"),
        ("50 by 2", "25%", "unsure"),
        ("2 by 4", "50 cents", "unsure"),
        ("2 by 4", "50 figs", "unsure"),
        ("5002 by 2", "2,500", "disagrees"),
    ],
)
def test_the_rounding_that_an_answer_shows_is_allowed(numbers, answer, verdict):
    assert checked(answer, ("n0 / n1", 0.9), text=f"Divide {numbers}.").verdict == verdict


def test_a_refused_problem_is_unsure():
    assert checked("3", text="No numbers?").verdict == "unsure"
