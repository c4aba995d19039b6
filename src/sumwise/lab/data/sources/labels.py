"""Answers and equations as data files write them."""

import re
from fractions import Fraction

from sumwise.errors import Refusal
from sumwise.expr import Expr, ExpressionError, evaluate, parse_infix
from sumwise.text.english.quantities import find_quantities
from sumwise.text.problem import MAX_CHARACTERS

_SPREADSHEET_ERRORS = ("#", "Err:")
_UNKNOWN = re.compile(r"^\s*+[xX]?\s*+=|=\s*+(?:[xX]|-?[\d.]++)\s*+$")
# Math23k writes 3/5 as ((3)/(5)), and it and Ape210K write 1 1/2 as 1(1/2).
_BRACKETED_FRACTION = re.compile(r"\(\((\d+)\)/\((\d+)\)\)")
_MIXED_NUMBER = re.compile(r"(?<![\d.])(\d++)\((\d+/\d+)\)")
# ATHENA's files write the constant 0.01 as x0_01.
_NAMED_CONSTANT = re.compile(r"(?:^|(?<=[-+*/(]))\s*+x(\d+)(?:_(\d+))?")
# Ape210K writes a ratio as 3:4.
_RATIO_SIGN = re.compile(r"[:：∶]")
_TIMES_AS_X = re.compile(r"(?<=[\d)])\s*+[xX]\s*+(?=[\d(])")


def parse_answer(written: object) -> Fraction | None:
    """The one number in `written`: 3.5, "$3.50", "1 1/2" or "12 apples". None if there is not exactly one."""
    text = str(written).strip()
    if len(text) > MAX_CHARACTERS or text.startswith(_SPREADSHEET_ERRORS):
        return None
    try:
        quantities = list(find_quantities(_MIXED_NUMBER.sub(r"\1 \2", _BRACKETED_FRACTION.sub(r"(\1/\2)", text))))
    except Refusal:
        return None
    return quantities[0].value if len(quantities) == 1 else None


def parse_equation(written: str) -> Expr:
    """An expression: bare, or equated to x or to its result."""
    text = _MIXED_NUMBER.sub(r"(\1+\2)", _BRACKETED_FRACTION.sub(r"(\1/\2)", _UNKNOWN.sub("", written)))
    text = _NAMED_CONSTANT.sub(lambda constant: f"{constant[1]}.{constant[2] or 0}", text)
    text = _RATIO_SIGN.sub("/", text)
    return parse_infix(_TIMES_AS_X.sub("*", text).replace("$", ""))


def try_equation(written: str) -> Expr | None:
    try:
        return parse_equation(written)
    except ExpressionError:
        return None


def value_of(equation: Expr | None) -> Fraction | None:
    value = evaluate(equation) if equation else None
    return value if isinstance(value, Fraction) else None
