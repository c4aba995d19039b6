"""Workings from equations with an unknown, and from answers alone."""

from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sumwise.expr import evaluate, parse_infix, to_infix
from sumwise.lab.data.equations.examples import Example
from sumwise.lab.data.equations.precedents import equations_by_precedent
from sumwise.lab.data.equations.unknowns import solve_in_order
from sumwise.text import read_problem


@pytest.mark.parametrize(
    ("equation", "working"),
    [
        ("3x + 4 = 19", "(19 - 4) / 3"),
        ("5 = 60 / (20 - m)", "20 - 60 / 5"),
        ("70*x + 50*(x + 2) = 460", "(460 - 2 * 50) / (70 + 50)"),
        ("2*x + 9 = 5*x - 3", "(9 + 3) / (5 - 2)"),
        ("x/4 + x/12 = 1", "1 / (1 / 4 + 1 / 12)"),
        ("x*(x + 1) = 12", None),
        ("6/x + 3/x = 1", None),
        ("x + y = 7", None),
        ("x + 1 = x + 2", None),
        ("x + = 2", None),
    ],
)
def test_an_equation_becomes_a_working(equation, working):
    solved = solve_in_order([equation])
    assert (solved and to_infix(solved)) == working


@given(st.tuples(*[st.integers(-9, 9)] * 5))
def test_the_working_of_a_linear_equation_satisfies_it(numbers):
    a, b, c, d, e = numbers
    assume(a and c and a != -c and a * b != d + e * c)
    x = evaluate(solve_in_order([f"({a})*(x + ({b})) = ({d}) - (x - ({e}))*({c})"]))
    assert a * (x + b) == d - (x - e) * c


def test_equations_build_on_one_another():
    assert to_infix(solve_in_order(["a = 3 * 4", "20 = a + b"], "b / 2")) == "(20 - 3 * 4) / 2"


def test_the_wording_chooses_among_equations_that_give_the_answer():
    solved = [
        Example(read_problem(text), Fraction(0), parse_infix(gold), "")
        for text, gold in [
            ("等腰三角形的顶角是50度，底角是多少度？", "(180 - n0) / 2"),
            ("每盒有6支笔，7盒有多少支？", "n0 * n1"),
            ("圆的半径是7厘米，直径是多少厘米？", "n0 * 2"),
        ]
    ]
    questions = [
        ("等腰三角形的顶角是36度，它的底角是多少度？", 72),
        ("一个圆的半径是36米，直径是多少米？", 72),
        ("等腰三角形的顶角是40度，它的底角是多少度？", 80),  # doubling gives this only by chance
        ("等腰三角形的顶角是40度，它的底角是多少度？", 33),
    ]
    found = equations_by_precedent(solved, [(read_problem(text), Fraction(answer)) for text, answer in questions])
    assert [equation and to_infix(equation) for equation in found] == ["(180 - n0) / 2", "n0 * 2", None, None]
