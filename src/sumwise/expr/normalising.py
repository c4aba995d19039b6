"""One way to write each of a data set's equations, so that a sequence decoder is not taught several."""

import math
import random
from collections.abc import Hashable, Iterable
from fractions import Fraction

from sumwise.expr.canonical import Part, to_expr, to_form
from sumwise.expr.tree import FUNCTIONS, Expr, Op, Ref, Undefined, count_steps, evaluate, walk


def first_mention(expr: Expr) -> float:
    """The earliest quantity that `expr` uses. Constants come after them all."""
    return min((node.index for node in walk(expr) if isinstance(node, Ref)), default=math.inf)


def in_text_order(expr: Expr) -> Expr:
    """With the parts of each sum and product in the text's order, but not starting with one that is taken away."""
    return to_expr(to_form(expr), _by_first_mention)


def _by_first_mention(_: str, parts: list[Part]) -> list[Part]:
    ordered = sorted(parts, key=lambda part: first_mention(part[0]))
    first_plain = next((position for position, (_, undone) in enumerate(ordered) if not undone), 0)
    return [ordered.pop(first_plain), *ordered]


class Normaliser:
    """Knows the shortest of each group of `equations` that are one function of the quantities."""

    def __init__(self, equations: Iterable[Expr] = ()) -> None:
        self._shortest: dict[Hashable, Expr] = {}
        for expr in sorted(dict.fromkeys(map(in_text_order, equations)), key=count_steps):
            self._shortest.setdefault(_behaviour(expr), expr)

    def __call__(self, expr: Expr) -> Expr:
        ordered = in_text_order(expr)
        return self._shortest.get(_behaviour(ordered), ordered)


def _behaviour(expr: Expr) -> Hashable:
    """The exact value for large, arbitrary quantities: different rational functions all but never agree on it.

    Functions such as gcd often do, so an expression with one of them, or with no value there, equals only itself.
    """
    nodes, chance = list(walk(expr)), random.Random(0)
    size = 1 + max((node.index for node in nodes if isinstance(node, Ref)), default=0)
    value = evaluate(expr, [Fraction(chance.getrandbits(32)) for _ in range(size)])
    has_function = any(isinstance(node, Op) and node.operator in FUNCTIONS for node in nodes)
    return expr if has_function or isinstance(value, Undefined) else value
