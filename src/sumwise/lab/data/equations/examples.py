"""From a row to an example: its text read, and its equation restated over the text's quantities."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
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


class TrainingRow:
    """A row whose text is read once, and whose equation is aligned once, however many steps of a run ask for them.

    Only an equation that needs a constant is aligned again, when it is asked for with other constants.
    """

    def __init__(self, row: Row) -> None:
        self.row = row
        # An example, or why there is none: for any constants, or by the constants that it was aligned with.
        self._for_any: Example | str | None = None
        self._by_constants: dict[tuple[Fraction, ...] | None, Example | str] = {}

    @property
    def is_unanswerable(self) -> bool:
        return bool(self.row.unanswerable)

    @cached_property
    def _problem(self) -> Problem | str:
        try:
            return self.row.fault or read_problem(self.row.text)
        except Refusal:
            return "the text has no numbers, is past a limit or is in an unknown language"

    def problem(self) -> Problem:
        """Raises `UnusableRow`."""
        if isinstance(self._problem, str):
            raise UnusableRow(self._problem)
        return self._problem

    def example(self, constants: Collection[Fraction] | None = None) -> Example:
        """`constants` are the unwritten numbers allowed; None allows any. Raises `UnusableRow`."""
        key = None if constants is None else tuple(constants)
        found = self._for_any or self._by_constants.get(key) or self._align(key)
        if isinstance(found, str):
            raise UnusableRow(found)
        return found

    def _align(self, constants: tuple[Fraction, ...] | None) -> Example | str:
        row, problem = self.row, self.problem()
        aligner = (ChineseAligner if problem.language == "zh" else Aligner)(problem, row.numbers, constants)
        try:
            found: Example | str = _aligned(row, problem, aligner)
        except UnusableRow as cause:
            found = str(cause)
        if aligner.consulted_constants:
            self._by_constants[constants] = found
        else:
            self._for_any = found
        return found


def to_example(row: Row, constants: Collection[Fraction] | None = None) -> Example:
    """For a row that is needed just once. Raises `UnusableRow`."""
    return TrainingRow(row).example(constants)


def readable_problems(rows: Iterable[TrainingRow]) -> list[Problem]:
    problems = []
    for row in rows:
        with suppress(UnusableRow):  # reported when the rows are prepared
            problems.append(row.problem())
    return problems


def usable_examples(rows: Iterable[TrainingRow], constants: Collection[Fraction] | None = None) -> list[Example]:
    examples = []
    for row in rows:
        with suppress(UnusableRow):  # likewise
            examples.append(row.example(constants))
    return examples


def _aligned(row: Row, problem: Problem, aligner: Aligner) -> Example:
    if row.equation is None:
        raise UnusableRow("there is no equation that can be read")
    gold = _fold_constants(_without_idle_rounding(aligner.restate(row.equation), problem.values))
    value = evaluate(gold, problem.values)
    if isinstance(value, Undefined):
        raise UnusableRow("the equation has no exact value")
    if row.answer is not None and not aligner.gives(value, row.answer):
        raise UnusableRow("the equation does not give the answer")
    answer = row.answer if row.answer is not None and is_right(value, row.answer) else value
    return Example(problem, answer, gold, row.source)


def _without_idle_rounding(expr: Expr, quantities: list[Fraction]) -> Expr:
    """A division that comes out even becomes a plain one."""
    if not isinstance(expr, Op):
        return expr
    left, right = (_without_idle_rounding(operand, quantities) for operand in (expr.left, expr.right))
    is_idle = expr.operator in ("floor", "ceil") and evaluate(Op("remainder", left, right), quantities) == 0
    return Op("/" if is_idle else expr.operator, left, right)


def _fold_constants(expr: Expr) -> Expr:
    """Cancel what alignment leaves in a product, such as the 100 and the 0.01 in 3% * 100 * 0.01."""
    if not isinstance(expr, Op):
        return expr
    expr = Op(expr.operator, _fold_constants(expr.left), _fold_constants(expr.right))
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
