"""The expression tree and its exact evaluation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

# School problems, and the data sets made from them, take pi as 3.14.
PI = Fraction("3.14")

# About 300 digits: a result still converts to a float, and repeated squaring cannot fill the memory.
_MAX_BITS = 1000

# Operators written as functions. The first three divide: floor(7 / 2) is 3, ceil(7 / 2) is 4, remainder(7 / 2) is 1.
WHOLE_DIVISIONS = ("floor", "ceil", "remainder")
COMMON_PARTS = ("gcd", "lcm")
FUNCTIONS = WHOLE_DIVISIONS + COMMON_PARTS


@dataclass(frozen=True, slots=True)
class Ref:
    """The problem's quantity at `index`, counted in reading order."""

    index: int


@dataclass(frozen=True, slots=True)
class Const:
    value: Fraction


@dataclass(frozen=True, slots=True)
class Neg:
    operand: "Expr"


@dataclass(frozen=True, slots=True)
class Op:
    operator: str  # one of + - * / ^, or of FUNCTIONS
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True, slots=True)
class Undefined:
    """The result of an expression that has no exact value."""

    cause: str


Expr = Ref | Const | Neg | Op
Value = Fraction | Undefined

DIVISION_BY_ZERO = Undefined("division by zero")
TOO_LARGE = Undefined("a number of more than 300 digits")
INEXACT_POWER = Undefined("a root that has no exact value")
NOT_WHOLE = Undefined("a common factor or multiple of numbers that are not whole")


def evaluate(expr: Expr, quantities: Sequence[Fraction] = ()) -> Value:
    match expr:
        case Ref(index):
            return quantities[index] if index < len(quantities) else Undefined(f"no quantity n{index}")
        case Const(value):
            return value
        case Neg(operand):
            return apply("-", Fraction(0), evaluate(operand, quantities))
        case Op(operator, left, right):
            return apply(operator, evaluate(left, quantities), evaluate(right, quantities))


def apply(operator: str, left: Value, right: Value) -> Value:
    """One operation. An undefined operand makes the result undefined for the same cause."""
    if isinstance(left, Undefined):
        return left
    if isinstance(right, Undefined):
        return right
    match operator:
        case "+":
            result = left + right
        case "-":
            result = left - right
        case "*":
            result = left * right
        case "/" | "floor" | "ceil" | "remainder" if not right:
            return DIVISION_BY_ZERO
        case "/":
            result = left / right
        case "floor":
            result = Fraction(left // right)
        case "ceil":
            result = Fraction(-(-left // right))
        case "remainder":
            result = left % right
        case "gcd" | "lcm":
            if left.denominator != 1 or right.denominator != 1:
                return NOT_WHOLE
            result = Fraction((gcd if operator == "gcd" else lcm)(left.numerator, right.numerator))
        case "^":
            return _power(left, right)
        case _:
            raise ValueError(f"unknown operator {operator!r}")
    return TOO_LARGE if _bits(result) > _MAX_BITS else result


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: Fraction) -> Value:
    if not base and exponent < 0:
        return DIVISION_BY_ZERO
    if exponent.denominator != 1:
        degree = exponent.denominator
        if degree > _MAX_BITS:
            return INEXACT_POWER
        root = Fraction(_whole_root(abs(base.numerator), degree), _whole_root(base.denominator, degree))
        root = -root if base < 0 else root
        if root**degree != base:
            return INEXACT_POWER
        base = root
    if (_bits(base) - 1) * abs(exponent.numerator) > _MAX_BITS:
        return TOO_LARGE
    result = base**exponent.numerator
    return TOO_LARGE if _bits(result) > _MAX_BITS else result


def _whole_root(number: int, degree: int) -> int:
    """Rounded down. Floats are not exact enough, so it is found a bit at a time."""
    root = 0
    for bit in range(number.bit_length() // degree, -1, -1):
        if (root | 1 << bit) ** degree <= number:
            root |= 1 << bit
    return root


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, operands before their operation."""
    if isinstance(expr, Neg):
        yield from walk(expr.operand)
    elif isinstance(expr, Op):
        yield from walk(expr.left)
        yield from walk(expr.right)
    yield expr


def count_steps(expr: Expr) -> int:
    return sum(isinstance(node, Op) for node in walk(expr))


def map_leaves(expr: Expr, replace: Callable[[Ref | Const], Expr]) -> Expr:
    """`expr` with each leaf replaced, from left to right."""
    match expr:
        case Neg(operand):
            return Neg(map_leaves(operand, replace))
        case Op(operator, left, right):
            return Op(operator, map_leaves(left, replace), map_leaves(right, replace))
        case _:
            return replace(expr)
