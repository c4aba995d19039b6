"""From a row to an example: its text read, and its equation restated over the text's quantities."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from sumwise.data.rows import Row, is_right
from sumwise.errors import Refusal, UnusableRow
from sumwise.expr import PI, Const, Expr, Neg, Op, Ref, Undefined, evaluate
from sumwise.expr.canonical import ONE, Part, chain
from sumwise.text import Kind, Problem, read_problem

_HUNDRED = Const(Fraction(100))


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
        raise UnusableRow("the text has no numbers, is past a limit or is not English") from None


def to_example(row: Row, constants: Collection[Fraction] | None = None) -> Example:
    """`constants` are the unwritten numbers allowed; None allows any. Raises `UnusableRow`."""
    problem = to_problem(row)
    if row.equation is None:
        raise UnusableRow("there is no equation that can be read")
    aligned = _Aligner(problem, row.numbers, constants).align(row.equation)
    gold = _fold_constants(_without_idle_rounding(aligned, problem.values), constants)
    value = evaluate(gold, problem.values)
    if isinstance(value, Undefined):
        raise UnusableRow("the equation has no exact value")
    if row.answer is not None and not is_right(value, row.answer):
        raise UnusableRow("the equation does not give the answer")
    return Example(problem, value if row.answer is None else row.answer, gold, row.source)


class _Aligner:
    """Explains each number of an equation by a quantity or a constant."""

    def __init__(self, problem: Problem, numbers: tuple[Fraction, ...], constants: Collection[Fraction] | None) -> None:
        self._quantities = problem.quantities
        self._numbers = numbers
        self._constants = constants
        self._uses: Counter[int] = Counter()

    def align(self, expr: Expr) -> Expr:
        match expr:
            case Ref(index) if index >= len(self._numbers):
                return expr
            case Ref(index):
                # The file's k-th mention of a value is the text's k-th.
                value = self._numbers[index]
                mentions, earlier = self._matching(value), self._numbers[:index].count(value)
                return Ref(mentions[earlier]) if earlier < len(mentions) else self._explain(value)
            case Const(value):
                return self._explain(value)
            case Neg(operand):
                return Neg(self.align(operand))
            case Op(operator, left, right):
                return self._spelled_out(expr) or Op(operator, self.align(left), self.align(right))

    def _spelled_out(self, expr: Op) -> Expr | None:
        """The quantity that an equation writes as an operation: 3/4, 20/100 for 20%, 2*12 for 2 dozen."""
        kinds = {"/": (Kind.FRACTION, Kind.PERCENT), "*": (Kind.DOZENS, Kind.PERCENT)}.get(expr.operator)
        if not (kinds and isinstance(expr.left, Const) and isinstance(expr.right, Const)):
            return None
        if self._matching(expr.left.value) and self._matching(expr.right.value):
            return None
        value = evaluate(expr)
        return self._take(self._matching(value, *kinds)) if isinstance(value, Fraction) else None

    def _explain(self, value: Fraction) -> Expr:
        explanation = next(self._explanations(value), None)
        if explanation is None:
            raise UnusableRow("the equation uses a number that is neither in the text nor a constant")
        return explanation

    def _explanations(self, value: Fraction) -> Iterator[Expr]:
        shares = (Kind.FRACTION, Kind.PERCENT)
        if quantity := self._take(self._matching(value)):
            yield quantity
        if value > 1 and (quantity := self._take(self._matching(1 / value, Kind.FRACTION))):
            yield Op("/", ONE, quantity)  # "half" as a division by 2
        if value != 100 and (quantity := self._take(self._matching(value / 100, Kind.PERCENT))):
            yield Op("*", quantity, _HUNDRED)
        if self._constants is not None and value in self._constants:
            yield Const(value)
        if quantity := self._take(self._matching(1 - value, *shares)):
            yield Op("-", ONE, quantity)
        if quantity := self._take(self._matching(value - 1, *shares)):
            yield Op("+", ONE, quantity)
        if quantity := self._take(self._matching(-value)):
            yield Neg(quantity)
        if value and (constant := _as_constant(value, self._constants)):
            yield constant

    def _matching(self, value: Fraction, *kinds: Kind) -> list[int]:
        return [
            index
            for index, quantity in enumerate(self._quantities)
            if quantity.value == value and (not kinds or quantity.kind in kinds)
        ]

    def _take(self, indexes: list[int]) -> Ref | None:
        """Of equal quantities, the first that has been used least."""
        if not indexes:
            return None
        index = min(indexes, key=self._uses.__getitem__)
        self._uses[index] += 1
        return Ref(index)


def _as_constant(value: Fraction, constants: Collection[Fraction] | None) -> Expr | None:
    if constants is None or value in constants:
        return Const(value)
    if value and 1 / value in constants:
        return Op("/", ONE, Const(1 / value))
    return None


def _without_idle_rounding(expr: Expr, quantities: list[Fraction]) -> Expr:
    """A division that comes out even is taught as a plain one."""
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
