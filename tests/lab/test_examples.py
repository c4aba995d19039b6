"""From labelled rows to gold expressions, and the cuts between them."""

from fractions import Fraction

import pytest

from sumwise.errors import UnusableRow
from sumwise.expr import evaluate, to_infix
from sumwise.lab.data.catalog import open_data
from sumwise.lab.data.equations.examples import TrainingRow, to_example
from sumwise.lab.data.rows import Row, is_right
from sumwise.lab.data.sources import gsm8k
from sumwise.lab.data.sources.labels import parse_answer, parse_equation
from sumwise.lab.data.splits.cuts import cut, story_of
from sumwise.lab.data.splits.near_duplicates import NearDuplicateIndex, common_words

CONSTANTS = [Fraction(value) for value in (1, 2, 60, 100)]


def row(text, equation="1", answer=None, numbers=()):
    return Row("1", text, "test", story_of(text), answer, parse_equation(equation), numbers)


@pytest.mark.parametrize(
    ("text", "equation", "gold"),
    [
        ("3 trays of twelve rolls, 7 sold", "x = 3 * 12 - 7", "n0 * n1 - n2"),
        ("5 bags of 5 figs", "5 * 5", "n0 * n1"),
        ("a square of side 5", "5 * 5", "n0 * n0"),
        ("3/4 of 20", "3 / 4 * 20", "n0 * n1"),
        ("3/4 of 20", "20 * 3 / 4", "n1 * n0"),
        ("3/4 of 20", "20 / 4 * 3", "n1 * n0"),
        ("15 is 3/4 of it", "15 / 3 * 4", "n0 / n1"),
        ("25% of 20", "20 / 4", "n1 * n0"),
        ("3 of 4 eat 3/4 of 20", "20 * 3 / 4", "n3 * n0 / n1"),
        ("half of 48", "48 / 2", "n1 * n0"),
        ("3 dozen less 5", "3 * 12 - 5", "n0 - n1"),
        ("3% of 70", "70 * 3 * 0.01", "n1 * n0"),
        ("20% of 70", "20 / 100 * 70", "n0 * n1"),
        ("$70 with 20% off", "70 * 0.8", "n0 * (1 - n1)"),
        ("3 hours", "3 * 60", "n0 * 60"),
        ("4 figs and 9 pears", "n1 - n0", "n1 - n0"),
        ("50 pupils, 8 a van", "ceil(50 / 8)", "ceil(n0 / n1)"),
        ("48 pupils, 8 a van", "ceil(48 / 8)", "n0 / n1"),
    ],
)
def test_equations_are_restated_over_the_text(text, equation, gold):
    assert to_infix(to_example(row(text, equation), CONSTANTS).gold) == gold


@pytest.mark.parametrize(("step", "joined"), [("76/19", "(90 - 14) / 19"), ("77/19", "77 / 19"), ("19*5", "19 * 5")])
def test_a_step_that_a_gsm8k_solution_takes_in_prose_is_put_back(step, joined):
    text = "A trip costs $90. The club pays $14 and 19 members share the rest. What does each pay?"
    assert to_infix(gsm8k.equation(text, f"So each pays <<{step}=4>>4.")) == joined


def test_a_files_own_positions_pick_among_equal_values():
    labelled = row("One cat, 4 hens and 4 dogs", "n1", numbers=(Fraction(4), Fraction(4)))
    assert to_infix(to_example(labelled).gold) == "n2"


@pytest.mark.parametrize(
    ("unusable", "cause"),
    [
        (row("3 figs", "3 * 17"), "neither in the text"),
        (row("3 figs and 4", "3 + 4", Fraction(8)), "does not give the answer"),
        (row("3 figs and 0", "3 / 0"), "no exact value"),
        (row("3 figs", "n4", numbers=(Fraction(3),)), "no exact value"),
        (row("some figs"), "no numbers"),
    ],
)
def test_unusable_rows_say_why(unusable, cause):
    with pytest.raises(UnusableRow, match=cause):
        to_example(unusable, CONSTANTS)


@pytest.mark.parametrize(
    ("written", "value"),
    [("$3.50", "7/2"), ("1 1/2", "3/2"), ("25%", "1/4"), ("12 apples", "12"), (-4, "-4"), (1e-05, "1/100000")],
)
def test_answers_as_typed(written, value):
    assert parse_answer(written) == Fraction(value)


@pytest.mark.parametrize(
    ("value", "answer", "right"),
    [("1/3", "0.3333", True), ("1/3", "0.333", False), ("7.5", "7", False), ("100005", "100000", True)],
)
def test_scoring_is_strict(value, answer, right):
    assert is_right(Fraction(value), Fraction(answer)) is right


def test_a_cut_keeps_stories_together_whatever_the_row_order():
    rows = [row(f"{name} has {n} figs. {ask}") for name in "ABCDEFGH" for n, ask in ((3, "How many?"), (4.5, "Why?"))]
    chosen, rest = cut(rows, 5)
    assert len(chosen) == 4
    assert not {one.text[0] for one in chosen} & {one.text[0] for one in rest}
    assert set(cut(rows[::-1], 5)[0]) == set(chosen)


def test_near_duplicates_ignore_names_numbers_and_case():
    text = "Zed picked 14 plums and he gave 3 to Yan. How many plums does Zed have now?"
    other = "A bus holds 40 people. How many people do 3 buses hold?"
    index = NearDuplicateIndex([other, text], common_words([text, other, "how"]))
    assert index.near_duplicates_of(
        "ola picked 9.5 plums and she gave 2 to pia . how many plums does ola have left ?"
    ) == [1]
    assert index.near_duplicates_of("Zed has 14 hens. How many legs?") == []


def test_every_written_problem_checks_out():
    rows = open_data("written").rows("all")
    assert len(rows) > 5000
    assert [one.id for one in rows if evaluate(one.equation) != one.answer] == []


def test_a_row_that_needs_a_constant_follows_the_constants_that_it_is_asked_with():
    sale = TrainingRow(row("A hat costs $50 and is 20% off. What is the price?", "50 * 0.8"))
    golds = [to_infix(sale.example(constants).gold) for constants in (None, [Fraction("0.8")], None)]
    assert golds == ["n0 * (1 - n1)", "n0 * 0.8", "n0 * (1 - n1)"]
