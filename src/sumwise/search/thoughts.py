"""The symbolic side of expansion: which candidates exist for one problem, depth by depth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from sumwise.expr import Const, Ref, Undefined, Value, apply, evaluate
from sumwise.expr.canonical import Form, leaf_form, merged, regrouped, to_expr, transformed
from sumwise.expr.tree import FUNCTIONS
from sumwise.search.settings import MERGES, ExpansionSettings

_HALF = Fraction(1, 2)
_SIZES = (1, 10, 100)
NO_HINT = 0
HINT_CLASSES = 1 + 2 * 3 * (len(_SIZES) + 2)


@dataclass(slots=True, eq=False)
class Thought:
    form: Form
    value: Value
    depth: int
    # Position in the settings' transforms at odd depths, and in MERGES at even ones.
    operation: int = 0
    parents: tuple["Thought", ...] = ()
    reason_logit: float = 0.0
    answer_logit: float | None = None
    accepted: bool = False


def value_hint(value: Value) -> int:
    """Zero and undefined values give no hint, so that a division by zero is found and named, not dodged."""
    if isinstance(value, Undefined) or not value:
        return NO_HINT
    above, below = abs(value.numerator), value.denominator
    shape = 0 if below == 1 else 1 if 10_000 % below == 0 else 2
    size = (above >= below) + sum(above > bound * below for bound in _SIZES)
    return 1 + (value.numerator < 0) + 2 * shape + 6 * size


def _transform_value(name: str, value: Value) -> Value:
    match name:
        case "negate":
            return apply("-", Fraction(0), value)
        case "invert":
            return apply("/", Fraction(1), value)
        case "halve":
            return apply("*", value, _HALF)
        case _:
            return apply("^", value, _HALF)


def _is_worth_taking(function: str, product: Value) -> bool:
    """Only positive amounts are shared out, and rounding a whole number would change nothing."""
    if isinstance(product, Undefined) or product <= 0:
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
        seen = {thought.form for thought in self.accepted}
        for candidate in candidates:
            if candidate.form not in seen:
                seen.add(candidate.form)
                yield candidate

    def _initial(self, depth: int) -> Iterator[Thought]:
        for index, value in enumerate(self._quantities):
            yield Thought(leaf_form(Ref(index)), value, depth)
        for value in self._settings.constant_values:
            yield Thought(leaf_form(Const(value)), value, depth)

    def _transforms(self, depth: int) -> Iterator[Thought]:
        fresh, self._transformed = self.accepted[self._transformed :], len(self.accepted)
        simplify = self._settings.identity == "algebraic"
        for parent in fresh:
            for operation, name in enumerate(self._settings.transforms):
                if name not in FUNCTIONS:
                    form = transformed(name, parent.form, simplify=simplify)
                    yield Thought(form, _transform_value(name, parent.value), depth, operation, (parent,))
                elif _is_worth_taking(name, parent.value) and (function := regrouped(name, parent.form)):
                    value = evaluate(to_expr(function), self._quantities)
                    if isinstance(value, Fraction):
                        yield Thought(function, value, depth, operation, (parent,))

    def _merges(self, depth: int) -> Iterator[Thought]:
        first_fresh, self._merged = self._merged, len(self.accepted)
        for position, right in enumerate(self.accepted[first_fresh:], start=first_fresh):
            for left in self.accepted[: position + 1]:
                for operation, operator in enumerate(MERGES):
                    form, value = merged(operator, left.form, right.form), apply(operator, left.value, right.value)
                    yield Thought(form, value, depth, operation, (left, right))
