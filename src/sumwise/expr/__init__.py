"""Exact arithmetic expressions: one tree type, its notations and its canonical form."""

from sumwise.expr.parsing import ExpressionError, parse_infix, parse_postfix, parse_prefix
from sumwise.expr.printing import format_number, to_infix, to_postfix, to_prefix
from sumwise.expr.tree import (
    PI,
    Const,
    Expr,
    Neg,
    Op,
    Ref,
    Undefined,
    Value,
    apply,
    count_steps,
    evaluate,
    map_leaves,
    walk,
)

__all__ = [
    "PI",
    "Const",
    "Expr",
    "ExpressionError",
    "Neg",
    "Op",
    "Ref",
    "Undefined",
    "Value",
    "apply",
    "count_steps",
    "evaluate",
    "format_number",
    "map_leaves",
    "parse_infix",
    "parse_postfix",
    "parse_prefix",
    "to_infix",
    "to_postfix",
    "to_prefix",
    "walk",
]
