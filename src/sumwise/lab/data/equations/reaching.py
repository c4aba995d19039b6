"""Finding the expressions that reach a known answer, for rows that have no equation."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

from sumwise.errors import UnusableRow
from sumwise.expr import Const, Expr, Op, Ref, evaluate, walk
from sumwise.expr.canonical import to_form

_CONSTANTS = [Const(Fraction(value)) for value in (1, 2, 3, 4, 7, 10, 12, 24, 60, 100, 1000)]
# The more expressions are tried, the more reach the answer by chance.
_MAX_LEAVES = 4
_MANY_QUANTITIES = 7
# What makes an expression less likely to be the one that was meant.
_STEP = 7
_UNUSED_QUANTITY = 10
_UNWRITTEN_NUMBER = 16
_REPEATED_QUANTITY = 13
_AWKWARD_STEP = 4
_FLOAT_ERROR = 1e-9

Leaf = Ref | Const


class _Built(NamedTuple):
    value: float
    expr: Expr


def likeliest(quantities: Sequence[Fraction], answer: Fraction, tolerance: Fraction = Fraction(0)) -> Expr:
    """Raises `UnusableRow` if no short expression comes within `tolerance` of `answer`, or if several tie."""
    near = reaching(quantities, answer, tolerance)
    exact = [expr for expr in near if evaluate(expr, quantities) == answer]
    found: dict[object, Expr] = {}
    for expr in sorted(exact or near, key=lambda expr: _cost(expr, quantities)):
        found.setdefault(_by_value(expr, quantities), expr)
    if not found:
        raise UnusableRow("no short expression reaches the answer")
    ranked = list(found.values())
    if len(ranked) > 1 and _cost(ranked[0], quantities) == _cost(ranked[1], quantities):
        raise UnusableRow("several expressions reach the answer, and none is the likeliest")
    return ranked[0]


def reaching(quantities: Sequence[Fraction], answer: Fraction, tolerance: Fraction) -> list[Expr]:
    """Over the quantities alone if that is possible, or else with one constant or one quantity used twice."""
    refs = [Ref(index) for index in range(len(quantities))]
    most = _MAX_LEAVES - (len(refs) > _MANY_QUANTITIES)
    target, slack = float(answer), float(tolerance) + _FLOAT_ERROR * abs(float(answer))

    @cache
    def build(leaves: tuple[Leaf, ...]) -> list[_Built]:
        if len(leaves) == 1:
            (leaf,) = leaves
            return [_Built(float(leaf.value if isinstance(leaf, Const) else quantities[leaf.index]), leaf)]
        return [_Built(value, Op(operator, a.expr, b.expr)) for value, operator, a, b in steps(leaves)]

    def steps(leaves: tuple[Leaf, ...]) -> Iterator[tuple[float, str, _Built, _Built]]:
        for left, right in _splits(leaves):
            for a in build(left):
                for b in build(right):
                    yield from _operations(a, b)

    def hits(groups: list[tuple[Leaf, ...]]) -> list[Expr]:
        return [
            Op(operator, a.expr, b.expr)
            for leaves in groups
            for value, operator, a, b in steps(leaves)
            if abs(value - target) <= slack
        ]

    plain: list[tuple[Leaf, ...]] = [group for size in range(2, most + 1) for group in combinations(refs, size)]
    stated: list[Expr] = [ref for ref in refs if quantities[ref.index] == answer]
    extended: list[tuple[Leaf, ...]] = [
        (*group, extra)
        for size in range(1, most if len(refs) < most else most - 1)
        for group in combinations(refs, size)
        for extra in list[Leaf]([*group, *_CONSTANTS])
    ]
    return hits(plain) + stated or hits(extended)


def _splits(leaves: tuple[Leaf, ...]) -> Iterator[tuple[tuple[Leaf, ...], tuple[Leaf, ...]]]:
    """Each way to part the leaves in two, once."""
    for size in range(len(leaves) - 1):
        for others in combinations(range(1, len(leaves)), size):
            left = (leaves[0], *(leaves[position] for position in others))
            yield left, tuple(leaves[position] for position in range(1, len(leaves)) if position not in others)


def _operations(a: _Built, b: _Built) -> Iterator[tuple[float, str, _Built, _Built]]:
    yield a.value + b.value, "+", a, b
    yield a.value * b.value, "*", a, b
    for first, second in ((a, b), (b, a)):
        yield first.value - second.value, "-", first, second
        if second.value:
            yield first.value / second.value, "/", first, second


def _by_value(expr: Expr, quantities: Sequence[Fraction]) -> object:
    """One key for expressions that differ only in their order, or in which of two equal quantities they use."""

    def first_mention(node: Expr) -> Expr:
        if isinstance(node, Op):
            return Op(node.operator, first_mention(node.left), first_mention(node.right))
        return Ref(quantities.index(quantities[node.index])) if isinstance(node, Ref) else node

    return to_form(first_mention(expr))


def _cost(expr: Expr, quantities: Sequence[Fraction]) -> int:
    nodes = list(walk(expr))
    refs = [node for node in nodes if isinstance(node, Ref)]
    constants = sum(isinstance(node, Const) for node in nodes)
    steps = [node for node in nodes if isinstance(node, Op)]
    return (
        _STEP * len(steps)
        + _UNUSED_QUANTITY * (len(quantities) - len(set(refs)))
        + _UNWRITTEN_NUMBER * constants
        + _REPEATED_QUANTITY * (len(refs) - len(set(refs)))
        + _AWKWARD_STEP * sum(_is_awkward(step, quantities) for step in steps)
    )


def _is_awkward(step: Op, quantities: Sequence[Fraction]) -> bool:
    """Schoolwork seldom passes through zero, a negative number, an endless decimal or a step that changes nothing."""
    value = evaluate(step, quantities)
    changes_nothing = step.operator in "*/" and 1 in [evaluate(side, quantities) for side in (step.left, step.right)]
    return not isinstance(value, Fraction) or value <= 0 or 10**6 % value.denominator != 0 or changes_nothing
