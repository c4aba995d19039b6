"""What aligning a Chinese equation takes besides: mixed numbers, powers, 万 and 亿, and units converted unseen."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import pairwise

from sumwise.errors import UnusableRow
from sumwise.expr import Const, Expr, Op, Ref, evaluate, walk
from sumwise.expr.canonical import ONE
from sumwise.expr.tree import map_leaves
from sumwise.lab.data.equations.alignment import Aligner
from sumwise.lab.data.rows import is_right
from sumwise.text import Kind, Problem

_SCALES = {"万": Fraction(10**4), "亿": Fraction(10**8)}
_SHARES = (Kind.FRACTION, Kind.PERCENT)
_SMALL_CONSTANTS = range(11)
# A unit, and how many of it make a neighbouring one, or the reverse.
_CONVERSIONS = {
    "平方(?:分米|厘米|米)": (100, 10_000),
    "立方(?:分米|厘米|米)|毫?升|千?克|吨|kg|g|m?[lL]": (1000,),
    "公顷|万": (10_000,),
    "千米|km": (1000, 100_000),
    "[分厘毫]?米|[dcm]?m": (10, 100, 1000),
    "[元角]": (10,),
    "小?时|分|秒": (60,),
}
_ANY_UNIT = re.compile("|".join(_CONVERSIONS))
# What stands between the two numbers of 3元6角 or 2小时15分, and how many of the second make one of the first.
_COMPOUNDS = {"元": 10, "小时": 60, "时": 60, "分": 60, "米": 100, "千米": 1000, "千克": 1000, "吨": 1000}


class ChineseAligner(Aligner):
    def __init__(self, problem: Problem, numbers: tuple[Fraction, ...], constants: Collection[Fraction] | None) -> None:
        super().__init__(problem, numbers, constants)
        self._text = problem.text
        self._stated: set[Fraction] = set()
        self._scales: set[Fraction] = set()

    def restate(self, equation: Expr) -> Expr:
        literal = map_leaves(equation, self._as_number)
        self._stated = {value for value in map(evaluate, walk(literal)) if isinstance(value, Fraction)}
        gold = self.align(equation)
        # Ape210K has many such as x=5, which would reward a memorised answer.
        if not any(isinstance(node, Ref) for node in walk(gold)):
            raise UnusableRow("the equation uses no number of the text")
        return gold

    def gives(self, value: Fraction, answer: Fraction) -> bool:
        """An equation that was worked in 万 has its answer in 万, whatever unit the question names."""
        return any(is_right(value / scale, answer) for scale in (Fraction(1), *self._scales))

    def align(self, expr: Expr) -> Expr:
        match expr:
            case Op("^", base, exponent):
                # The 2 of a square is never the text's "2米", although Math23k's files say so.
                power = evaluate(map_leaves(exponent, self._as_number))
                return Op("^", self.align(base), Const(power) if isinstance(power, Fraction) else self.align(exponent))
            case Op("+" | "-" as operator, left, right) if self._as_number(left) == ONE and self._is_share(right):
                # The whole that a share is taken of, even if the text has a 1 of its own.
                return self._spelled_out(expr) or Op(operator, self._whole(), self.align(right))
        return super().align(expr)

    def _whole(self) -> Expr:
        return ONE if self._constants is None or ONE.value in self._constants else self.align(ONE)

    def _as_number(self, expr: Expr) -> Expr:
        return Const(self._numbers[expr.index]) if isinstance(expr, Ref) and expr.index < len(self._numbers) else expr

    def _is_share(self, expr: Expr) -> bool:
        """Whether it is a fraction or percentage of the text that has no unit, as (1/5)米 has."""
        mentions = self._matching(evaluate(map_leaves(expr, self._as_number)), *_SHARES)
        return any(not _ANY_UNIT.match(self._text, self._quantities[index].end) for index in mentions)

    def _spelled_out(self, expr: Op) -> Expr | None:
        """Also 1+1/2 for 1(1/2), and 1.5*10000 for 1.5万."""
        match expr:
            case Op("+", Const(whole), Op("/", Const(), Const())) if whole.denominator == 1:
                mixed = self._matching(evaluate(expr), Kind.FRACTION)
                return None if self._matching(evaluate(expr.right)) and self._matching(whole) else self._take(mixed)
            case Op("*", Const(count), Const(scale)) if scale in _SCALES.values() and not self._matching(count):
                return self._take(self._matching(count * scale))
        return super()._spelled_out(expr)

    def _explanations(self, value: Fraction) -> Iterator[Expr]:
        if quantity := self._take(self._matching(value)):
            yield quantity
        for name, scale in _SCALES.items():
            scaled = [index for index in self._matching(value * scale) if name in self._quantities[index].text]
            if quantity := self._take(scaled):
                self._scales.add(scale)
                yield quantity
        # The 1 of "each part is 1/5 of it" is not the rope's 10米 divided by 10.
        if value not in (self._constants or _SMALL_CONSTANTS):
            yield from self._conversions(value)
        yield from super()._explanations(value)

    def _conversions(self, value: Fraction) -> Iterator[Expr]:
        """0.02 for 2厘米, and 3.6 for 3元6角. Only for quantities that the equation has no other use for."""
        idle = [(index, found) for index, found in enumerate(self._quantities) if found.value not in self._stated]
        for (index, first), (following, second) in pairwise(idle):
            factor = _COMPOUNDS.get(self._text[first.end : second.start])
            if factor and self._allows(factor) and first.value + second.value / factor == value:
                yield Op("+", Ref(index), Op("/", Ref(following), Const(Fraction(factor))))
        for index, quantity in idle:
            units = (factors for unit, factors in _CONVERSIONS.items() if re.match(unit, self._text[quantity.end :]))
            for factor in filter(self._allows, next(units, ())):
                for operator in "/*":
                    converted = Op(operator, Ref(index), Const(Fraction(factor)))
                    if evaluate(converted, [other.value for other in self._quantities]) == value:
                        yield converted

    def _allows(self, constant: int) -> bool:
        return self._constants is None or constant in self._constants
