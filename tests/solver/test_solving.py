"""From guesses to solutions, with a model that says what it is told to."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import told

from sumwise.expr import Op, Ref, evaluate, parse_infix
from sumwise.expr.canonical import to_form
from sumwise.solving.steps import work_out
from sumwise.text import read_problem


def solve(text, *predictions, threshold=0.8):
    return told(*predictions, threshold=threshold).solve([text])[0]


def test_a_solution_has_the_documented_fields():
    solution = solve("3 trays of twelve rolls, 7 sold. How many left?", ("n0 * n1 - n2", 0.9), ("n0 * n1", 0.05))
    assert solution.to_dict() == {
        "status": "solved",
        "answer": "29",
        "value": 29.0,
        "expression": "3 * 12 - 7",
        "steps": [{"expression": "3 * 12", "answer": "36"}, {"expression": "36 - 7", "answer": "29"}],
        "confidence": pytest.approx(0.9),
        "quantities": [
            {"text": "3", "value": "3", "start": 0, "end": 1},
            {"text": "twelve", "value": "12", "start": 11, "end": 17},
            {"text": "7", "value": "7", "start": 25, "end": 26},
        ],
        "alternatives": [{"expression": "3 * 12", "answer": "36", "confidence": pytest.approx(0.05)}],
        "reason": None,
    }


@pytest.mark.parametrize(
    ("text", "probability", "threshold", "cause"),
    [
        ("What is 3 and 4?", 0.7, 0.8, "below the 80%"),
        ("Al has 3 and 4. How many? What is left?", 0.99, 0.8, "more than one question"),
        ("Al has 3 and 4.", 0.99, 0.8, "No question"),
        ("Al has 3 and Bo has 4. Who has more?", 0.99, 0.8, "a name or a choice"),
        ("What is 3 and 4?", 0.99, None, "no confidence at which"),
    ],
)
def test_doubt_is_explained(text, probability, threshold, cause):
    solution = solve(text, ("n0 + n1", probability), threshold=threshold)
    assert (solution.status, solution.answer, cause in solution.reason) == ("unsure", "7", True)


def test_division_by_zero_is_refused_by_name():
    solution = solve("Share 12 figs among 0 people.", ("n0 / n1", 0.9), ("n0 * n1", 0.1))
    assert (solution.status, solution.answer, len(solution.quantities)) == ("refused", None, 2)
    assert "12 / 0, which involves division by zero" in solution.reason


@pytest.mark.parametrize(
    ("text", "prediction", "shown"),
    [
        ("20, 5 and 3", "n2 + n0 - n1", "20 - 5 + 3"),
        ("2, 5 and 9", "n0 - n1 + n2", "2 + 9 - 5"),
        ("10, 4 and 6", "n0 / n1 * n2", "10 * 6 / 4"),
        ("3/4 of $2.50 or -2", "n0 * n1 - n2", "(3/4) * 2.5 - (-2)"),
        ("vans of 8 for 50, at $30", "n2 * ceil(n1 / n0)", "ceil(50 / 8) * 30"),
        ("15% of 80", "n1 * (1 - n0)", "(1 - 0.15) * 80"),
    ],
)
def test_expressions_follow_the_story_where_that_is_easy(text, prediction, shown):
    assert work_out(to_form(parse_infix(prediction)), read_problem(text)).expression == shown


@given(
    st.recursive(
        st.builds(Ref, st.integers(0, 3)), lambda x: st.builds(Op, st.sampled_from("+-*/"), x, x), max_leaves=6
    )
)
def test_every_step_checks_out(expr):
    problem = read_problem("Take 7, 2/3, -1.5 and 20%.")
    expression, value, steps = work_out(to_form(expr), problem)
    if isinstance(evaluate(expr, problem.values), Fraction):
        assert evaluate(parse_infix(expression)) == value == evaluate(expr, problem.values)
        assert all(evaluate(parse_infix(step.expression)) == Fraction(step.answer) for step in steps)
        assert not steps or Fraction(steps[-1].answer) == value
