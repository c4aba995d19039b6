"""Finding the equation of a Chinese row that has only an answer, among the equations of solved problems.

Some short expression reaches almost any answer. One that solves problems worded like this one, and has no rival that
does, is seldom there by chance.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumwise.expr import Const, Expr, Neg, Op, Ref, Value, count_steps, evaluate
from sumwise.lab.data.equations.examples import Example
from sumwise.lab.data.splits.likeness import TermIndex
from sumwise.text import Kind, Problem

# A precedent weighs its cosine to this power, so that a close one outweighs many that only share stock phrases.
_SHARPNESS = 4
# The best equation must weigh this many times as much as its rivals together.
_LEAD = 10
# It must also hold this share of the weight of all precedents, whether or not their equations give the answer.
_LEAST_SHARE = 0.01
_FLOAT_ERROR = 1e-9
# A working is the same whether or not it takes these from the text: the 1 of a scale, or "half".
_AS_GOOD_AS_CONSTANTS = (Fraction(1), Fraction(1, 2))

_Floats = NDArray[np.float64]
_OPERATIONS: dict[str, Callable[[_Floats, _Floats], _Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "floor": lambda above, below: np.floor(above / below + _FLOAT_ERROR),
    "ceil": lambda above, below: np.ceil(above / below - _FLOAT_ERROR),
    "remainder": np.remainder,
    "gcd": lambda one, other: np.gcd(one.astype(int), other.astype(int)).astype(float),
    "lcm": lambda one, other: np.lcm(one.astype(int), other.astype(int)).astype(float),
}


class _Candidate(NamedTuple):
    share: float
    equation: Expr


def equations_by_precedent(
    solved: Iterable[Example], questions: Sequence[tuple[Problem, Fraction]]
) -> list[Expr | None]:
    """For each problem and its answer, an equation over its quantities; None if none is found or it is in doubt."""
    by_size = defaultdict(list)
    for example in solved:
        if count_steps(example.gold):
            by_size[len(example.problem.quantities)].append(example)
    found: list[Expr | None] = [None] * len(questions)
    for size, examples in by_size.items():
        asked = {at: question for at, question in enumerate(questions) if len(question[0].quantities) == size}
        if asked:
            for at, equation in zip(asked, _Precedents(examples).equations([*asked.values()]), strict=True):
                found[at] = equation
    return found


class _Precedents:
    """Solved problems that have the same number of quantities."""

    def __init__(self, examples: Sequence[Example]) -> None:
        numbers: dict[Expr, int] = {}
        self._equation_numbers = np.array([numbers.setdefault(example.gold, len(numbers)) for example in examples])
        self._equations = list(numbers)
        self._index = TermIndex([_terms(example.problem) for example in examples])

    def equations(self, questions: Sequence[tuple[Problem, Fraction]]) -> list[Expr | None]:
        """Nearly every trial misses, so all are first made at once in floats."""
        quantities = np.array([problem.values for problem, _ in questions], float).T
        answers = np.array([answer for _, answer in questions], float)
        with np.errstate(all="ignore"):
            hits = [abs(_values(tried, quantities) - answers) <= _FLOAT_ERROR * answers for tried in self._equations]
        return [
            _trusted(self._candidates(*question, np.flatnonzero(hit)))
            for question, hit in zip(questions, np.transpose(hits), strict=True)
        ]

    def _candidates(self, problem: Problem, answer: Fraction, hits: Iterable[int]) -> list[_Candidate]:
        """The heaviest first. Equations that are one function of the quantities count as one, in its heaviest form."""
        weights = np.bincount(self._equation_numbers, self._index.cosines(_terms(problem)) ** _SHARPNESS)
        shares = weights / (weights.sum() or 1)
        alike = defaultdict(list)
        for hit in sorted(hits, key=lambda hit: -shares[hit]):
            if evaluate(equation := self._equations[hit], problem.values) == answer:
                alike[behaviour(equation, problem)].append(_Candidate(shares[hit], equation))
        merged = [_Candidate(sum(form.share for form in forms), forms[0].equation) for forms in alike.values()]
        return sorted(merged, key=lambda candidate: -candidate.share)


def _trusted(candidates: list[_Candidate]) -> Expr | None:
    if not candidates:
        return None
    best, *rivals = candidates
    leads = best.share >= max(_LEAST_SHARE, _LEAD * sum(rival.share for rival in rivals))
    return best.equation if leads else None


def behaviour(expr: Expr, problem: Problem) -> Value:
    """The value for arbitrary quantities, equal where the problem's are. Different functions all but never agree."""
    chance = random.Random(0)
    arbitrary = {value: Fraction(chance.getrandbits(32)) for value in problem.values}
    arbitrary |= {value: value for value in _AS_GOOD_AS_CONSTANTS}
    return evaluate(expr, [arbitrary[value] for value in problem.values])


def _terms(problem: Problem) -> set[str]:
    """Pairs of characters, with a sign for each quantity; those of the question once more; and where the shares are."""
    signs = ["%" if quantity.kind in (Kind.FRACTION, Kind.PERCENT) else "#" for quantity in problem.quantities]
    symbols = [character if character.isalpha() else "" for character in problem.text]
    for quantity, sign in zip(problem.quantities, signs, strict=True):
        symbols[quantity.start : quantity.end] = [sign, *[""] * (quantity.end - quantity.start - 1)]
    whole, question = "".join(symbols), "".join(symbols[slice(*problem.question)])
    return {*map("".join, pairwise(whole)), *(f"?{one}{other}" for one, other in pairwise(question)), "".join(signs)}


def _values(expr: Expr, quantities: _Floats) -> _Floats:
    """`quantities` is (quantity, problem), and the result (problem,)."""
    match expr:
        case Ref(index):
            return np.asarray(quantities[index])
        case Const(value):
            return np.array(float(value))
        case Neg(operand):
            return -_values(operand, quantities)
        case Op(operator, left, right):
            return _OPERATIONS[operator](_values(left, quantities), _values(right, quantities))
