from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumwise.expr import (
    Const,
    ExpressionError,
    Neg,
    Op,
    Ref,
    Undefined,
    evaluate,
    format_number,
    parse_infix,
    parse_postfix,
    parse_prefix,
    to_infix,
    to_postfix,
    to_prefix,
)
from sumwise.expr.canonical import to_expr, to_form
from sumwise.expr.tree import FUNCTIONS

VALUES = [Fraction(7), Fraction(3, 2), Fraction(-5), Fraction(11)]
numbers = st.fractions(-50, 50, max_denominator=12)
refs = st.builds(Ref, st.integers(0, 3))


def trees(leaves, operators=(*"+-*/^", *FUNCTIONS)):
    return st.recursive(
        leaves,
        lambda inner: st.builds(Op, st.sampled_from(operators), inner, inner) | st.builds(Neg, inner),
        max_leaves=8,
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3 * 12 - 7", "29"),
        ("0.1 + 0.2", "3/10"),
        ("8 - 3 - 2", "3"),
        ("8 / 4 / 2", "1"),
        ("2 ^ 3 ^ 2", "512"),
        ("-2 ** 2", "-4"),
        ("2 ^ -1", "1/2"),
        ("[9 − 1] × 3 ÷ 16", "3/2"),
        ("15% * 80", "12"),
        ("(9/4) ^ 0.5", "3/2"),
        ("π * 10²", "314"),
        ("n0 * n1", "21/2"),
        ("ceil(50 / 8) + floor((40 + 10) / 8)", "13"),
        ("remainder(7.5 / 2)", "3/2"),
        ("gcd(12, 18, 27) * lcm(4, 6)", "36"),
    ],
)
def test_evaluates_exactly(text, value):
    assert evaluate(parse_infix(text), VALUES) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 + 4 / (2 - 2)", "division by zero"),
        ("0 ^ -1", "division by zero"),
        ("2 ^ 0.5", "no exact value"),
        ("(-4) ^ 0.5", "no exact value"),
        ("9 ^ 9 ^ 9 ^ 9", "digits"),
        ("n9", "no quantity"),
        ("remainder(3 / 0)", "division by zero"),
        ("gcd(1.5, 3)", "not whole"),
    ],
)
def test_undefined_names_its_cause(text, cause):
    value = evaluate(parse_infix(text), VALUES)
    assert isinstance(value, Undefined)
    assert cause in value.cause


@pytest.mark.parametrize(
    "text",
    ["", "3 +", "(3", "3 4", "1.2.3", "__import__('os')", "(" * 99 + "1" + ")" * 99, "1+" * 999 + "1", "9" * 5000],
)
def test_rejects_what_is_no_expression(text):
    with pytest.raises(ExpressionError):
        parse_infix(text)


@pytest.mark.parametrize(
    ("text", "cause"), [("ceil(7)", "a division"), ("gcd(4)", "two or more"), ("lcm 4", "brackets")]
)
def test_a_function_says_what_it_takes(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        parse_infix(text)


def test_notations():
    expr = parse_infix("(n0 - 2.5) / -n1")
    assert to_infix(expr) == "(n0 - 2.5) / (-n1)"
    assert to_infix(expr, ["3/4", "8"]) == "((3/4) - 2.5) / (-8)"
    assert to_prefix(expr) == "/ - n0 2.5 neg n1"
    assert to_postfix(expr) == "n0 2.5 - n1 neg /"


@given(trees(refs | st.builds(Const, numbers)))
def test_every_notation_reads_back(expr):
    assert parse_prefix(to_prefix(expr)) == expr
    assert parse_postfix(to_postfix(expr)) == expr
    assert evaluate(parse_infix(to_infix(expr)), VALUES) == evaluate(expr, VALUES)


@given(trees(refs))
def test_infix_keeps_the_shape(expr):
    assert parse_infix(to_infix(expr)) == expr


@given(st.text("0123456789.+-*/^()%n pieg", max_size=20))
def test_parsers_fail_only_with_their_own_error(text):
    for parse in (parse_infix, parse_prefix, parse_postfix):
        try:
            expr = parse(text)
        except ExpressionError:
            continue
        assert isinstance(evaluate(expr, VALUES), Fraction | Undefined)


@given(numbers)
def test_numbers_print_exactly(value):
    assert Fraction(format_number(value)) == value


@pytest.mark.parametrize(
    ("one", "other"),
    [("n0 + n1 + n2", "n2 + (n1 + n0)"), ("n0 - n1 - n2", "n0 - (n2 + n1)"), ("n0 / (n1 / n2)", "n2 * n0 / n1")],
)
def test_canonical_form_ignores_order_and_grouping(one, other):
    assert to_form(parse_infix(one)) == to_form(parse_infix(other))


def test_canonical_form_tells_operands_apart():
    assert to_form(parse_infix("n0 - n1")) != to_form(parse_infix("n1 - n0"))


@given(trees(refs, "+-*/"))
def test_canonical_form_is_stable_and_keeps_the_value(expr):
    canonical = to_expr(to_form(expr))
    assert to_expr(to_form(canonical)) == canonical
    if isinstance(value := evaluate(expr, VALUES), Fraction):
        assert evaluate(canonical, VALUES) == value
