"""Answers and equations as data files write them."""

import re
from fractions import Fraction

from sumwise.errors import Refusal
from sumwise.expr import Expr, ExpressionError, evaluate, parse_infix
from sumwise.text.english.quantities import find_quantities
from sumwise.text.problem import MAX_CHARACTERS

_SPREADSHEET_ERRORS = ("#", "Err:")
_UNKNOWN = re.compile(r"^\s*+[xX]?\s*+=|=\s*+[xX]\s*+$")


def parse_answer(written: object) -> Fraction | None:
    """The one number in `written`: 3.5, "$3.50", "1 1/2" or "12 apples". None if there is not exactly one."""
    text = str(written).strip()
    if len(text) > MAX_CHARACTERS or text.startswith(_SPREADSHEET_ERRORS):
        return None
    try:
        quantities = list(find_quantities(text))
    except Refusal:
        return None
    return quantities[0].value if len(quantities) == 1 else None


def parse_equation(written: str) -> Expr:
    """An expression, bare or equated to x."""
    return parse_infix(_UNKNOWN.sub("", written))


def try_equation(written: str) -> Expr | None:
    try:
        return parse_equation(written)
    except ExpressionError:
        return None


def value_of(equation: Expr | None) -> Fraction | None:
    value = evaluate(equation) if equation else None
    return value if isinstance(value, Fraction) else None
