"""The canonical form: one name for every order and grouping of a sum or a product.

A `Form` is a nested tuple, cheap to hash and compare: ("n", index), ("c", numerator, denominator),
(operator, *parts) for "+", "*", "gcd" and "lcm", (operator, left, right) for "^" and the whole divisions, or
(name, operand) for "negate", "invert", "halve" and "sqrt". Subtraction adds a negation, and division multiplies by an
inverse.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from sumwise.expr.tree import COMMON_PARTS, WHOLE_DIVISIONS, Const, Expr, Neg, Op, Ref

Form = tuple[Any, ...]
# A term or factor, and whether it is subtracted or divided by.
Part = tuple[Expr, bool]

INVERSE_OF = {"+": "negate", "*": "invert"}
UNDOING = {"+": "-", "*": "/"}
ONE = Const(Fraction(1))
_ORDERED = ("^", *WHOLE_DIVISIONS)


def leaf_form(leaf: Ref | Const) -> Form:
    if isinstance(leaf, Ref):
        return ("n", leaf.index)
    return ("c", leaf.value.numerator, leaf.value.denominator)


def parts_of(operator: str, form: Form) -> tuple[Form, ...]:
    """The terms or factors that `form` brings to a sum or a product."""
    return form[1:] if form[0] == operator else (form,)


def merged(operator: str, *forms: Form) -> Form:
    """The sum or product of `forms`, flattened and sorted."""
    parts = [part for form in forms for part in parts_of(operator, form)]
    return parts[0] if len(parts) == 1 else (operator, *sorted(parts))


def transformed(name: str, form: Form, *, simplify: bool = True) -> Form:
    """With `simplify`, -(-a) is a and -(a + b) is -a + -b; likewise for inverses and products."""
    if simplify and name in INVERSE_OF.values():
        if form[0] == name:
            return form[1]
        if INVERSE_OF.get(form[0]) == name:
            return merged(form[0], *(transformed(name, part) for part in form[1:]))
    return (name, form)


def regrouped(function: str, product: Form) -> Form | None:
    """`function` of a product's factors: a * b / c gives floor(a * b / c), and a * b gives gcd(a, b).

    None unless the product divides, for a whole division, or has only quantities as factors, for gcd and lcm.
    """
    if product[0] != "*":
        return None
    factors = product[1:]
    if function in COMMON_PARTS:
        return (function, *factors) if all(factor[0] == "n" for factor in factors) else None
    above = [factor for factor in factors if factor[0] != "invert"]
    below = [factor[1] for factor in factors if factor[0] == "invert"]
    return (function, merged("*", *above), merged("*", *below)) if above and below else None


def ungrouped(form: Form) -> Form:
    """The product that `regrouped` makes this function's form from."""
    function, *operands = form
    if function in COMMON_PARTS:
        return merged("*", *operands)
    return merged("*", operands[0], transformed("invert", operands[1]))


def to_form(expr: Expr) -> Form:
    match expr:
        case Neg(operand):
            return transformed("negate", to_form(operand))
        case Op("-", left, right):
            return merged("+", to_form(left), transformed("negate", to_form(right)))
        case Op("/", left, right):
            inverse = transformed("invert", to_form(right))
            return inverse if left == ONE else merged("*", to_form(left), inverse)
        case Op(operator, left, right) if operator in _ORDERED:
            return (operator, to_form(left), to_form(right))
        case Op(operator, left, right):
            return merged(operator, to_form(left), to_form(right))
        case _:
            return leaf_form(expr)


def _plain_parts_first(operator: str, parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: part[1])


def to_expr(form: Form, arrange: Callable[[str, list[Part]], list[Part]] = _plain_parts_first) -> Expr:
    """A tree for `form`. `arrange` orders the parts of each sum and product."""
    match form:
        case ("n", index):
            return Ref(index)
        case ("c", numerator, denominator):
            return Const(Fraction(numerator, denominator))
        case ("negate", operand):
            return Neg(to_expr(operand, arrange))
        case ("invert", operand):
            return Op("/", ONE, to_expr(operand, arrange))
        case ("halve", operand):
            return Op("/", to_expr(operand, arrange), Const(Fraction(2)))
        case ("sqrt", operand):
            return Op("^", to_expr(operand, arrange), Const(Fraction(1, 2)))
        case (operator, left, right) if operator in _ORDERED:
            return Op(operator, to_expr(left, arrange), to_expr(right, arrange))
        case (operator, *operands) if operator in COMMON_PARTS:
            return chain(operator, [(to_expr(operand, arrange), False) for operand in operands])
    operator, inverse = form[0], INVERSE_OF[form[0]]
    parts = [(to_expr(part[1] if part[0] == inverse else part, arrange), part[0] == inverse) for part in form[1:]]
    return chain(operator, arrange(operator, parts))


def chain(operator: str, parts: Sequence[Part]) -> Expr:
    """The sum or product of `parts`, worked from left to right."""
    (expr, undone), *rest = parts
    if undone:
        expr = Neg(expr) if operator == "+" else Op("/", ONE, expr)
    for part, undone in rest:
        expr = Op(UNDOING[operator] if undone else operator, expr, part)
    return expr
