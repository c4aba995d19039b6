"""The symbolic side of expansion: which candidates exist for one problem, depth by depth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from sumwise.expansion.settings import MERGES, ExpansionSettings
from sumwise.expr import Const, Ref, Undefined, Value, apply, evaluate
from sumwise.expr.canonical import Form, leaf_form, parts_of, regrouped, to_expr, transformed
from sumwise.expr.tree import FUNCTIONS

WRONG, REASONABLE, ANSWER = range(3)
_HALF = Fraction(1, 2)


@dataclass(slots=True, eq=False)
class Thought:
    """Most are rejected unread, so a merge's exact value is worked out only when it is asked for."""

    form: Form
    # The value in floating point; NaN if it is undefined.
    estimate: float
    # Bit i is set if the thought holds quantity i.
    used: int
    depth: int
    # Position in the settings' transforms at odd depths, and in MERGES at even ones.
    operation: int = 0
    parents: tuple["Thought", ...] = ()
    # Whether its two parents have a quantity in common.
    repeats: bool = False
    _value: Value | None = None
    reason_logit: float = 0.0
    answer_logit: float | None = None
    accepted: bool = False
    # What an oracle made of it.
    worth: int = WRONG

    @property
    def value(self) -> Value:
        if self._value is None:
            left, right = self.parents
            self._value = apply(MERGES[self.operation], left.value, right.value)
        return self._value


def estimate(value: Value) -> float:
    return math.nan if isinstance(value, Undefined) else value.numerator / value.denominator


def _transform_value(name: str, value: Value) -> Value:
    match name:
        case "negate":
            return value if isinstance(value, Undefined) else -value
        case "invert":
            return apply("/", Fraction(1), value)
        case "halve":
            return apply("*", value, _HALF)
        case _:
            return apply("^", value, _HALF)


def _is_worth_taking(function: str, product: Value) -> bool:
    """Only positive amounts are shared out, and rounding a whole number would change nothing."""
    if isinstance(product, Undefined) or product.numerator <= 0:
        return False
    return product.denominator != 1 or function not in ("floor", "ceil")


class Trace:
    """Every thought that one problem has had, kept or not."""

    def __init__(self, quantities: Sequence[Fraction], settings: ExpansionSettings) -> None:
        self.thoughts: list[Thought] = []
        self.accepted: list[Thought] = []
        self._quantities = quantities
        self._settings = settings
        # How many of the accepted thoughts have been through a transform depth, and a merge depth.
        self._transformed = self._merged = 0

    def accept(self, thoughts: Sequence[Thought]) -> None:
        for thought in thoughts:
            thought.accepted = True
            thought.estimate = estimate(thought.value)  # so that rounding errors do not pile up
        self.accepted += thoughts

    def can_expand(self, depth: int) -> bool:
        """Whether `depth` has new input, and the budget has room."""
        seen = self._transformed if depth % 2 else self._merged
        return seen < len(self.accepted) and len(self.thoughts) < self._settings.max_thoughts

    def propose(self, depth: int) -> list[Thought]:
        """The candidates of `depth`. Of identical ones the first derivation wins."""
        derive = self._initial if depth == 0 else self._transforms if depth % 2 else self._merges
        distinct = self._distinct(derive(depth))
        room = self._settings.max_thoughts - len(self.thoughts) if depth else None
        candidates = list(islice(distinct, room))
        self.thoughts += candidates
        return candidates

    def _distinct(self, candidates: Iterator[Thought]) -> Iterator[Thought]:
        seen = {thought.form: thought for thought in self.accepted}
        for candidate in candidates:
            if seen.setdefault(candidate.form, candidate) is candidate:
                yield candidate

    def _initial(self, depth: int) -> Iterator[Thought]:
        for index, value in enumerate(self._quantities):
            yield Thought(leaf_form(Ref(index)), estimate(value), 1 << index, depth, _value=value)
        for form, rough, value in _constants(self._settings.constants or ()):
            yield Thought(form, rough, 0, depth, _value=value)

    def _transforms(self, depth: int) -> Iterator[Thought]:
        fresh, self._transformed = self.accepted[self._transformed :], len(self.accepted)
        for parent in fresh:
            for operation, name in enumerate(self._settings.transforms):
                if result := self._transform(name, parent):
                    form, value = result
                    yield Thought(form, estimate(value), parent.used, depth, operation, (parent,), False, value)

    def _transform(self, name: str, parent: Thought) -> tuple[Form, Value] | None:
        if name not in FUNCTIONS:
            simplify = self._settings.identity == "algebraic"
            return transformed(name, parent.form, simplify=simplify), _transform_value(name, parent.value)
        if (function := regrouped(name, parent.form)) and _is_worth_taking(name, parent.value):
            value = evaluate(to_expr(function), self._quantities)
            if isinstance(value, Fraction):
                return function, value
        return None

    def _merges(self, depth: int) -> Iterator[Thought]:
        """Four in five thoughts are made here, so `merged` is spelled out."""
        first_fresh, self._merged = self._merged, len(self.accepted)
        operands = [(one, parts_of("+", one.form), parts_of("*", one.form)) for one in self.accepted]
        for position, (right, terms, factors) in enumerate(operands[first_fresh:], start=first_fresh):
            for left, left_terms, left_factors in operands[: position + 1]:
                total, product = ("+", *sorted(left_terms + terms)), ("*", *sorted(left_factors + factors))
                parents, used, repeats = (left, right), left.used | right.used, left.used & right.used > 0
                yield Thought(total, left.estimate + right.estimate, used, depth, 0, parents, repeats)
                yield Thought(product, left.estimate * right.estimate, used, depth, 1, parents, repeats)


@lru_cache
def _constants(written: tuple[str, ...]) -> list[tuple[Form, float, Fraction]]:
    return [(leaf_form(Const(value)), estimate(value), value) for value in map(Fraction, written)]
