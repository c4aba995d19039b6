"""Solving an equation for its one unknown, in the arithmetic that a pupil would write instead."""

import re
from fractions import Fraction
from typing import NamedTuple

from sumwise.expr import Const, Expr, ExpressionError, Neg, Op, Ref, evaluate, map_leaves, parse_infix, walk
from sumwise.expr.canonical import ONE, Part, chain

_LETTER = re.compile(r"(?<![a-z])[a-z](?![a-z])")
_UNWRITTEN_TIMES = re.compile(r"(?<=[\d)])\s*(?=\(|[a-z](?![a-z]))")
_OPPOSITE = {"+": "-", "-": "+", "*": "/", "/": "*"}


class _Linear(NamedTuple):
    """The terms that multiply the unknown, and the others."""

    rates: list[Part]
    amounts: list[Part]


def solve_in_order(equations: list[str], wanted: str | None = None) -> Expr | None:
    """The working for the expression `wanted`, or else for the last unknown. Unknowns are single letters.

    None unless each equation brings one new unknown, and either names it once or is linear with a root other than 0.
    """
    known: dict[Ref | Const, Expr] = {}

    def read(written: str) -> Expr:
        numbered = _LETTER.sub(lambda letter: f"n{ord(letter[0])}", _UNWRITTEN_TIMES.sub("*", written.lower()))
        return map_leaves(parse_infix(numbered), lambda leaf: known.get(leaf, leaf))

    working = None
    try:
        for equation in equations:
            left, _, right = equation.partition("=")
            sides = read(left), read(right)
            unknowns = {*_mentions(sides[0]), *_mentions(sides[1])}
            if len(unknowns) != 1 or (working := _solved(*sides)) is None:
                return None
            known[unknowns.pop()] = working
        working = read(wanted) if wanted else working
    except ExpressionError:
        return None
    return None if working is None or _mentions(working) else working


def _mentions(expr: Expr) -> list[Ref]:
    return [node for node in walk(expr) if isinstance(node, Ref)]


def _solved(left: Expr, right: Expr) -> Expr | None:
    if not _mentions(left):
        left, right = right, left
    return _gathered(left, right) if _mentions(right) else _undone(left, right)


def _undone(side: Expr, result: Expr) -> Expr | None:
    """Working backwards, for as long as the unknown is in one operand only."""
    match side:
        case Ref():
            return result
        case Op(operator, left, right) if operator in _OPPOSITE and not _mentions(right):
            return _undone(left, Op(_OPPOSITE[operator], result, right))
        case Op("+" | "*" as operator, left, right) if not _mentions(left):
            return _undone(right, Op(_OPPOSITE[operator], result, left))
        case Op("-" | "/" as operator, left, right) if not _mentions(left):
            return _undone(right, Op(operator, left, result))
    return _gathered(side, result)


def _gathered(left: Expr, right: Expr) -> Expr | None:
    """What is to be made up, over how much each one of the unknown makes up."""
    linear = _linear(Op("-", left, right))
    rate, amount = (_total(linear.rates), _total(linear.amounts)) if linear else (None, None)
    if rate is None or amount is None:
        return None
    quotient = amount[0] if rate[0] == ONE else Op("/", amount[0], rate[0])
    return Neg(quotient) if rate[1] == amount[1] else quotient


def _linear(expr: Expr) -> _Linear | None:
    match expr:
        case Ref():
            return _Linear([(ONE, False)], [])
        case _ if not _mentions(expr):
            return _Linear([], [(expr, False)])
        case Neg(operand):
            return _linear(Op("-", Const(Fraction(0)), operand))
        case Op("+" | "-" as operator, left, right) if (first := _linear(left)) and (second := _linear(right)):
            subtracts = operator == "-"
            return _Linear(
                first.rates + [(term, minus != subtracts) for term, minus in second.rates],
                first.amounts + [(term, minus != subtracts) for term, minus in second.amounts],
            )
        case Op("*", left, right) if not _mentions(left):
            return _linear(Op("*", right, left))
        case Op("*" | "/" as operator, left, right) if not _mentions(right) and (inner := _linear(left)):
            return _Linear(_scaled(inner.rates, operator, right), _scaled(inner.amounts, operator, right))
    return None


def _scaled(terms: list[Part], operator: str, factor: Expr) -> list[Part]:
    if (total := _total(terms)) is None:
        return []
    term, minus = total
    return [(factor if term == ONE and operator == "*" else Op(operator, term, factor), minus)]


def _total(terms: list[Part]) -> Part | None:
    """The terms as a sum that never goes below zero, and whether that is to be subtracted. None if it is zero."""
    terms = [term for term in terms if evaluate(term[0]) != 0]
    value = evaluate(chain("+", [(Const(Fraction(0)), False), *terms]))
    if not isinstance(value, Fraction) or not value:
        return None
    is_negative = value < 0
    facing = [(term, minus != is_negative) for term, minus in terms]
    return chain("+", sorted(facing, key=lambda term: term[1])), is_negative
