"""From a row to an example: its text read, and its equation restated over the text's quantities."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from sumwise.errors import Refusal, UnusableRow
from sumwise.expr import PI, Const, Expr, Op, Undefined, evaluate
from sumwise.expr.canonical import Part, chain
from sumwise.lab.data.equations.alignment import Aligner
from sumwise.lab.data.equations.chinese_alignment import ChineseAligner
from sumwise.lab.data.rows import Row, is_right
from sumwise.text import Problem, read_problem


@dataclass(frozen=True, slots=True)
class Example:
    problem: Problem
    answer: Fraction
    gold: Expr
    source: str


def to_problem(row: Row) -> Problem:
    """Raises `UnusableRow`."""
    if row.fault:
        raise UnusableRow(row.fault)
    try:
        return read_problem(row.text)
    except Refusal:
        raise UnusableRow("the text has no numbers, is past a limit or is in an unknown language") from None


def to_example(row: Row, constants: Collection[Fraction] | None = None) -> Example:
    """`constants` are the unwritten numbers allowed; None allows any. Raises `UnusableRow`."""
    problem = to_problem(row)
    if row.equation is None:
        raise UnusableRow("there is no equation that can be read")
    aligner = (ChineseAligner if problem.language == "zh" else Aligner)(problem, row.numbers, constants)
    aligned = aligner.restate(row.equation)
    gold = _fold_constants(_without_idle_rounding(aligned, problem.values), constants)
    value = evaluate(gold, problem.values)
    if isinstance(value, Undefined):
        raise UnusableRow("the equation has no exact value")
    if row.answer is not None and not aligner.gives(value, row.answer):
        raise UnusableRow("the equation does not give the answer")
    answer = row.answer if row.answer is not None and is_right(value, row.answer) else value
    return Example(problem, answer, gold, row.source)


def usable_examples(rows: Iterable[Row]) -> list[Example]:
    examples = []
    for row in rows:
        with suppress(UnusableRow):  # reported when the rows are prepared
            examples.append(to_example(row))
    return examples


def _without_idle_rounding(expr: Expr, quantities: list[Fraction]) -> Expr:
    """A division that comes out even becomes a plain one."""
    if not isinstance(expr, Op):
        return expr
    left, right = (_without_idle_rounding(operand, quantities) for operand in (expr.left, expr.right))
    is_idle = expr.operator in ("floor", "ceil") and evaluate(Op("remainder", left, right), quantities) == 0
    return Op("/" if is_idle else expr.operator, left, right)


def _fold_constants(expr: Expr, constants: Collection[Fraction] | None) -> Expr:
    """Cancel what alignment leaves in a product, such as the 100 and the 0.01 in 3% * 100 * 0.01."""
    if not isinstance(expr, Op):
        return expr
    expr = Op(expr.operator, _fold_constants(expr.left, constants), _fold_constants(expr.right, constants))
    factors = list(_factors(expr, divides=False))
    numbers = [(factor.value, divides) for factor, divides in factors if isinstance(factor, Const)]
    rest = [(factor, divides) for factor, divides in factors if not isinstance(factor, Const)]
    if not rest or not numbers or any(value in (0, PI) for value, _ in numbers):
        return expr
    if prod(1 / value if divides else value for value, divides in numbers) != 1:
        return expr
    return chain("*", sorted(rest, key=lambda part: part[1]))


def _factors(expr: Expr, *, divides: bool) -> Iterator[Part]:
    if isinstance(expr, Op) and expr.operator in ("*", "/"):
        yield from _factors(expr.left, divides=divides)
        yield from _factors(expr.right, divides=divides != (expr.operator == "/"))
    else:
        yield expr, divides
