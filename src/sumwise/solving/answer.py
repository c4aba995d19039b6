"""An answer as a typed value, and the unit that its working gives it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sumwise.expr import Const, Expr, Neg, Op, Ref, evaluate, walk
from sumwise.text import Kind, Problem
from sumwise.text.asking import Asked
from sumwise.text.units import ONE, PERCENT, Unit, is_usual, named, neighbours

_UNSPOKEN = {named(name).dimension for name in ("year", "°", "°c", "°f")}


@dataclass(frozen=True)
class Answer:
    # Exact, and counted in `unit`.
    value: Fraction
    # None if the problem does not tell.
    unit: Unit | None = None
    kind: Literal["number"] = "number"


def answer_of(value: Fraction, working: Expr, problem: Problem, asked: Asked) -> Answer:
    if asked.unit == PERCENT and not _counts_points(working, problem):
        return Answer(value * 100, PERCENT)
    if asked.unit or asked.is_share:
        return Answer(value, asked.unit or ONE)
    unit = _unit_of(working, asked)
    if not (unit and is_usual(unit) and (unit.dimension in asked.dimensions or not asked.dimensions)):
        unit = sole_unit(asked)
        if unit and any(isinstance(node, Const) and _is_rate(node.value, unit) for node in walk(working)):
            unit = None
    elif len({own for own in asked.quantity_units if own.dimension == unit.dimension}) > 1 and any(
        isinstance(leaf, Ref) and _is_rate(value, unit) for leaf, value in _leaves(working, problem).items()
    ):
        unit = None  # the text may state the rate that the working converts by
    return Answer(value, unit)


def sole_unit(asked: Asked) -> Unit | None:
    """The one unit, of those that the quantities have, that measures what is asked."""
    units = (unit for own in asked.quantity_units for unit in (own, own.above) if unit)
    fitting = {unit for unit in units if unit.dimension in asked.dimensions}
    if not fitting and asked.dimensions <= _UNSPOKEN:  # ages and angles often go without their unit
        fitting = {unit for unit in (named("year"), named("°")) if unit.dimension in asked.dimensions}
    return fitting.pop() if len(fitting) == 1 else None


def unconverted(working: Expr, problem: Problem, asked: Asked) -> tuple[Unit, Unit] | None:
    """Two sizes of unit that the working takes for one, as in 75 cents + 2 dollars."""
    sums = (node for node in walk(working) if isinstance(node, Op) and node.operator in "+-")
    pairs = [(_unit_of(node.left, asked), _unit_of(node.right, asked)) for node in sums]
    for one, other in [*pairs, (_unit_of(working, asked), asked.unit)]:
        if one and other and one != other and one.dimension == other.dimension and is_usual(one) and is_usual(other):
            # The text may state the rate itself, or the working use one that is not followed here, such as 5,280.
            rate, leaves = one.size / other.size, _leaves(working, problem)
            stated = {value for leaf, value in leaves.items() if isinstance(leaf, Ref)}
            constants = {value for value in leaves.values() if not 1 / 2 <= value <= 2} - stated
            is_followed = all(_is_rate(value, one) or _is_rate(value, other) for value in constants)
            return (one, other) if is_followed and not {rate, 1 / rate} & stated else None
    return None


def _is_rate(number: Fraction, unit: Unit) -> bool:
    """Whether multiplying by it would convert `unit`, or either part of a rate, to another."""
    parts = (unit.above, unit.above / unit) if unit.above else (unit,)
    return any(
        number in (part.size / other.size, other.size / part.size) for part in parts for other in neighbours(part)
    )


def _leaves(working: Expr, problem: Problem) -> dict[Const | Ref, Fraction]:
    leaves = (node for node in walk(working) if isinstance(node, Const | Ref))
    return {leaf: leaf.value if isinstance(leaf, Const) else problem.quantities[leaf.index].value for leaf in leaves}


def _unit_of(expr: Expr, asked: Asked) -> Unit | None:
    """None where it cannot be told. A rate that the text leaves implied makes it wrong, so callers check it."""
    if isinstance(expr, Ref):
        unit = asked.quantity_units[expr.index]
        return None if unit.above and not unit.dimension else unit  # 5 days a week may be a count or a share
    if isinstance(expr, Const):
        return ONE
    if isinstance(expr, Neg):
        return _unit_of(expr.operand, asked)
    left, right = _unit_of(expr.left, asked), _unit_of(expr.right, asked)
    if left is None or right is None:
        return None
    match expr.operator:
        case "*" if isinstance(expr.left, Const):
            return _times(right, expr.left.value, asked)
        case "*" | "/" if isinstance(expr.right, Const) and expr.right.value:
            return _times(left, expr.right.value ** (1 if expr.operator == "*" else -1), asked)
        case "*":
            return left * right
        case "/":
            return left / right
        case "+" | "-" | "remainder" if left == right or ONE in (left, right):
            return right if left == ONE else left
        case _:
            return None


def _times(unit: Unit, constant: Fraction, asked: Asked) -> Unit | None:
    """That of an amount which a constant has multiplied. Hours times 60 are minutes, but metres times 4 are metres."""
    if _is_rate(constant, unit) and 3 not in (constant, 1 / constant):  # a third of 12 feet is not 4 yards
        return unit.scaled(1 / constant)
    # It may convert an amount that has yet to come. And pay for a week, times 52, is no longer pay for a week.
    is_unclear = any(_is_rate(constant, own) for own in asked.quantity_units) or (unit.above and constant > 2)
    return None if is_unclear else unit


def _counts_points(working: Expr, problem: Problem) -> bool:
    """Whether a working for a percentage gives 25 and not 0.25. Models write both."""

    def is_share(expr: Expr) -> bool:
        if isinstance(expr, Ref):
            quantity = problem.quantities[expr.index]
            return quantity.kind is Kind.PERCENT or quantity.value < 1
        return isinstance(expr, Op) and expr.operator == "/"

    def is_scaled(expr: Expr) -> bool:
        if not isinstance(expr, Op):
            return False
        if expr.operator == "*":
            factors = expr.left, expr.right
            return any(
                is_scaled(one) or (not isinstance(one, Op) and evaluate(one, problem.values) == 100) for one in factors
            )
        if expr.operator == "/":
            return is_scaled(expr.left) or expr.right == Const(Fraction(1, 100))
        return is_scaled(expr.left) or is_scaled(expr.right)

    return is_scaled(working) or not any(map(is_share, walk(working)))
