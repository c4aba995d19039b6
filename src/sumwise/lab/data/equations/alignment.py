"""Restating an equation over the quantities of its text."""

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction

from sumwise.errors import UnusableRow
from sumwise.expr import Const, Expr, Neg, Op, Ref, Value, evaluate
from sumwise.expr.canonical import ONE
from sumwise.lab.data.rows import is_right
from sumwise.text import Kind, Problem

_HUNDRED = Const(Fraction(100))


class Aligner:
    """Explains each number of an equation by a quantity or a constant."""

    def __init__(self, problem: Problem, numbers: tuple[Fraction, ...], constants: Collection[Fraction] | None) -> None:
        self._quantities = problem.quantities
        self._numbers = numbers
        self._allowed = constants
        self._uses: Counter[int] = Counter()
        # While this is false, any other constants would have given the same result.
        self.consulted_constants = False

    @property
    def _constants(self) -> Collection[Fraction] | None:
        self.consulted_constants = True
        return self._allowed

    def restate(self, equation: Expr) -> Expr:
        """Raises `UnusableRow`."""
        return self.align(equation)

    def gives(self, value: Fraction, answer: Fraction) -> bool:
        """Whether the value of the restated equation agrees with the row's answer."""
        return is_right(value, answer)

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
                whole = self._spelled_out(expr) or self._share_of(expr)
                return whole or Op(operator, self.align(left), self.align(right))

    def _spelled_out(self, expr: Op) -> Expr | None:
        """The quantity that an equation writes as an operation: 3/4, 20/100 for 20%, 2*12 for 2 dozen."""
        kinds = {"/": (Kind.FRACTION, Kind.PERCENT), "*": (Kind.DOZENS, Kind.PERCENT)}.get(expr.operator)
        if not (kinds and isinstance(expr.left, Const) and isinstance(expr.right, Const)):
            return None
        if self._matching(expr.left.value) and self._matching(expr.right.value):
            return None
        value = evaluate(expr)
        return self._take(self._matching(value, *kinds)) if isinstance(value, Fraction) else None

    def _share_of(self, expr: Op) -> Expr | None:
        """A share that an equation takes in two steps, as 32 * 3 / 4 does, or by dividing, as 32 / 4 for 25%."""
        for amount, above, below in _scalings(expr):
            if above and below and not (self._matching(above) and self._matching(below)):
                for operator, share in (("*", above / below), ("/", below / above)):
                    if quantity := self._take(self._matching(share, Kind.FRACTION, Kind.PERCENT)):
                        return Op(operator, self.align(amount), quantity)
        match expr:
            case Op("/", amount, Const(below)) if below > 1 and not self._matching(below):
                unused = [index for index in self._matching(1 / below, Kind.PERCENT) if not self._uses[index]]
                if quantity := self._take(unused):
                    return Op("*", self.align(amount), quantity)
        return None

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

    def _matching(self, value: Value, *kinds: Kind) -> list[int]:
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


def _scalings(expr: Op) -> Iterator[tuple[Expr, Fraction, Fraction]]:
    """Each way to read `expr` as an amount, times one number, over another."""
    match expr:
        case Op("/", Op("*", left, right), Const(below)):
            for amount, factor in ((left, right), (right, left)):
                if isinstance(factor, Const):
                    yield amount, factor.value, below
        case Op("*", Op("/", amount, Const(below)), Const(above)):
            yield amount, above, below


def _as_constant(value: Fraction, constants: Collection[Fraction] | None) -> Expr | None:
    if constants is None or value in constants:
        return Const(value)
    if value and 1 / value in constants:
        return Op("/", ONE, Const(1 / value))
    return None
