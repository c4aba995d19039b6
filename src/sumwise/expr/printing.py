"""Expression to text, in the notations that `parsing` reads."""

from collections.abc import Sequence
from fractions import Fraction

from sumwise.expr.tree import COMMON_PARTS, WHOLE_DIVISIONS, Const, Expr, Neg, Op, Ref, walk

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}
_NEGATION, _ATOM = 3, 5
_MAX_PLACES = 20


def format_number(value: Fraction) -> str:
    """Exactly: as a decimal where one ends soon enough, else as a fraction."""
    places = next((n for n in range(_MAX_PLACES + 1) if 10**n % value.denominator == 0), 0)
    if not places:
        return str(value)
    digits = str(int(abs(value) * 10**places)).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def as_operand(number: str) -> str:
    """Bracket a printed number whose sign or slash would read as an operator."""
    return f"({number})" if number.startswith("-") or "/" in number else number


def to_infix(expr: Expr, quantities: Sequence[str] | None = None) -> str:
    """With no more brackets than keep the tree's shape. `quantities` are printed in place of n0, n1..."""
    match expr:
        case Ref(index):
            return f"n{index}" if quantities is None else as_operand(quantities[index])
        case Const(value):
            return as_operand(format_number(value))
        case Neg(operand):
            return "-" + _bracketed(operand, quantities, below=_NEGATION + 1)
        case Op(operator, left, right) if operator in WHOLE_DIVISIONS:
            return f"{operator}({to_infix(Op('/', left, right), quantities)})"
        case Op(operator, left, right) if operator in COMMON_PARTS:
            return f"{operator}({to_infix(left, quantities)}, {to_infix(right, quantities)})"
        case Op(operator, left, right):
            level = _PRECEDENCE[operator]
            left_level, right_level = (level + 1, level) if operator == "^" else (level, level + 1)
            return (
                f"{_bracketed(left, quantities, below=left_level)} {operator} "
                f"{_bracketed(right, quantities, below=_ATOM if isinstance(right, Neg) else right_level)}"
            )


def _bracketed(expr: Expr, quantities: Sequence[str] | None, below: int) -> str:
    level = _NEGATION if isinstance(expr, Neg) else _ATOM
    if isinstance(expr, Op):
        level = _PRECEDENCE.get(expr.operator, _ATOM)
    text = to_infix(expr, quantities)
    return f"({text})" if level < below else text


def to_postfix(expr: Expr) -> str:
    return " ".join(map(_symbol, walk(expr)))


def to_prefix(expr: Expr) -> str:
    operands = (expr.left, expr.right) if isinstance(expr, Op) else (expr.operand,) if isinstance(expr, Neg) else ()
    return " ".join([_symbol(expr), *map(to_prefix, operands)])


def _symbol(node: Expr) -> str:
    match node:
        case Ref(index):
            return f"n{index}"
        case Const(value):
            return format_number(value)
        case Neg():
            return "neg"
        case Op(operator):
            return operator
