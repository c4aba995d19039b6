"""Training on rows that have an answer but no equation."""

import json
from fractions import Fraction

import pytest
import toys

from sumwise.errors import UnusableRow
from sumwise.expr import evaluate, parse_infix
from sumwise.expr.canonical import to_form
from sumwise.lab.data.equations.examples import to_example
from sumwise.lab.data.equations.reaching import likeliest
from sumwise.lab.data.rows import Row
from sumwise.lab.training.answers_only import FOUND_EQUATIONS, with_equations


@pytest.mark.parametrize(
    ("quantities", "answer", "equation"),
    [
        ([3, 12, 7], 29, "n0 * n1 - n2"),
        ([9, 41, 17], 24, "n1 - n2"),
        ([7], 420, "n0 * 60"),
        ([23, 9], 55, "n0 + n0 + n1"),
        ([5, 5], 25, "n0 * n1"),
        ([50000, 30000, 5], 80000, "n0 + n1"),
    ],
)
def test_the_likeliest_expression_is_kept(quantities, answer, equation):
    found = likeliest(list(map(Fraction, quantities)), Fraction(answer))
    assert to_form(found) == to_form(parse_infix(equation))


@pytest.mark.parametrize(("quantities", "answer", "cause"), [([3, 5], 9973, "no short"), ([4, 2], 2, "several")])
def test_a_row_is_skipped_rather_than_mislabelled(quantities, answer, cause):
    with pytest.raises(UnusableRow, match=cause):
        likeliest(list(map(Fraction, quantities)), Fraction(answer))


def test_a_rounded_answer_is_reached():
    (labelled,) = with_equations(
        [Row("1", "Share 20 by 3.", "mine", "1", Fraction("6.67"), written_answer="6.67")], None
    )
    assert to_example(labelled).answer == Fraction(20, 3)


def test_a_teacher_settles_what_the_search_cannot():
    row = Row("1", "Share 4 figs between 2.", "mine", "1", Fraction(2))
    (labelled,) = with_equations([row], toys.told(("n0 * n1", 0.6), ("n0 / n1", 0.3)))
    assert labelled.equation == parse_infix("n0 / n1")


def test_a_run_reports_what_it_found_and_resumes_with_it(train, tmp_path):
    rows = [{"text": row["text"], "answer": str(evaluate(parse_infix(row["equation"])))} for row in toys.problems()]
    data = str(toys.write_jsonl(tmp_path / "a.jsonl", [*rows, {"text": "Take 3 and 5.", "answer": 9973}]))
    report = train(tmp_path / "out", data=data, time_limit=0)
    assert "1 skipped because no short expression reaches the answer" in report
    found = [json.loads(line) for line in (tmp_path / "out" / FOUND_EQUATIONS).read_text().splitlines()]
    assert all(str(evaluate(parse_infix(row["equation"]))) == row["answer"] for row in found[:-1])
    assert train(tmp_path / "out", data=data, resume=True, time_limit=0).splitlines()[:3] == report.splitlines()[:3]
