"""The policy that trains: the gold expression says which thoughts are reasonable."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations

from sumwise.errors import UnusableRow
from sumwise.expansion.settings import MERGES, ExpansionSettings
from sumwise.expansion.thoughts import ANSWER, REASONABLE, Thought
from sumwise.expansion.thresholds import Thresholds, best_first, logit
from sumwise.expr import Const, Expr, Neg, Op
from sumwise.expr.canonical import INVERSE_OF, ONE, Form, leaf_form, merged, regrouped, transformed, ungrouped
from sumwise.expr.tree import COMMON_PARTS, FUNCTIONS, WHOLE_DIVISIONS

_TWO, _THREE, _HALF = (Const(Fraction(value)) for value in ("2", "3", "1/2"))
# A sum of n terms has 2^n partial sums; past this many terms only the written order is accepted.
_MAX_REORDERED = 8
# A wrong thought that the model rates lower than this is not a mistake worth following.
_MISTAKE_FLOOR = logit(0.15)
# Limits on a text without an answer, where no gold expression ends the expansion.
_UNGUIDED_DEPTH = 8
_UNGUIDED_KEPT = 5


@dataclass(frozen=True, slots=True)
class Target:
    """A gold expression in the terms of thought expansion."""

    form: Form
    depth: int
    # The nodes of the gold tree, and those together with every other thought that counts as reasonable.
    path: frozenset[Form]
    reasonable: frozenset[Form]

    @property
    def constants(self) -> set[Fraction]:
        return {Fraction(*form[1:]) for form in self.path if form[0] == "c"}


def to_target(gold: Expr, settings: ExpansionSettings, *, double_by_adding: bool = False) -> Target:
    """Raises `UnusableRow` if the settings' operations cannot express `gold`."""
    rewriter = _Rewriter(settings, double_by_adding)
    form = rewriter.rewrite(gold)
    path = frozenset(rewriter.depths)
    reordered = frozenset(_reorderings(form) if settings.identity == "algebraic" else ())
    return Target(form, rewriter.depths[form], path, path | reordered)


class _Rewriter:
    """Restates a tree in merges and transforms, noting the first depth at which each node can appear."""

    def __init__(self, settings: ExpansionSettings, double_by_adding: bool) -> None:
        self.depths: dict[Form, int] = {}
        self._settings = settings
        self._double_by_adding = double_by_adding

    def rewrite(self, expr: Expr) -> Form:
        match expr:
            case Neg(operand):
                return self._transform("negate", self.rewrite(operand))
            case Op("-", left, right):
                return self._merge("+", self.rewrite(left), self._transform("negate", self.rewrite(right)))
            case Op("/", left, right):
                return self._divide(left, right)
            case Op("^", base, exponent):
                return self._power(self.rewrite(base), exponent)
            case Op(function, left, right) if function in WHOLE_DIVISIONS:
                return self._whole_division(function, self.rewrite(left), self.rewrite(right))
            case Op(function) if function in COMMON_PARTS:
                factors = map(self.rewrite, _arguments(function, expr))
                return self._transform(function, reduce(partial(self._merge, "*"), factors))
            case Op("*", left, right) if ONE in (left, right):
                return self.rewrite(left if right == ONE else right)
            case Op("*", left, right) if self._double_by_adding and _TWO in (left, right):
                doubled = self.rewrite(left if right == _TWO else right)
                return self._merge("+", doubled, doubled)
            case Op(operator, left, right):
                return self._merge(operator, self.rewrite(left), self.rewrite(right))
            case Const(value) if 0 < value < 1 and 1 / value in self._settings.constant_values:
                return self._transform("invert", self.rewrite(Const(1 / value)))
            case _:
                return self._note(leaf_form(expr), 0)

    def _divide(self, left: Expr, right: Expr) -> Form:
        if right == _TWO and "halve" in self._settings.transforms:
            return self._transform("halve", self.rewrite(left))
        inverse = self._transform("invert", self.rewrite(right))
        return inverse if left == ONE else self._merge("*", self.rewrite(left), inverse)

    def _whole_division(self, function: str, above: Form, below: Form) -> Form:
        result = self._transform(function, self._merge("*", above, self._transform("invert", below)))
        # (a / b) / c and a / (b * c) are one product, but leave different remainders.
        if function == "remainder" and result != (function, above, below):
            raise UnusableRow("the equation takes the remainder of a quotient")
        return result

    def _power(self, base: Form, exponent: Expr) -> Form:
        if exponent == _HALF:
            return self._transform("sqrt", base)
        if exponent not in (_TWO, _THREE):
            raise UnusableRow("the equation has a power other than a square, a cube or a square root")
        square = self._merge("*", base, base)
        return square if exponent == _TWO else self._merge("*", square, base)

    def _transform(self, name: str, form: Form) -> Form:
        if name not in self._settings.transforms:
            raise UnusableRow(f"the equation needs the {name} transform")
        simplify = self._settings.identity == "algebraic"
        result = regrouped(name, form) if name in FUNCTIONS else transformed(name, form, simplify=simplify)
        if result is None:
            raise UnusableRow(f"the equation takes {name} of something that the model cannot")
        return self._note(result, (self.depths[form] + 1) | 1)  # the next odd depth

    def _merge(self, operator: str, left: Form, right: Form) -> Form:
        ready = max(self.depths[left], self.depths[right])
        return self._note(merged(operator, left, right), (ready | 1) + 1)  # the next even depth

    def _note(self, form: Form, depth: int) -> Form:
        self.depths[form] = min(depth, self.depths.get(form, depth))
        return form


def _arguments(function: str, expr: Expr) -> list[Expr]:
    """gcd(a, b, c) is held as gcd(gcd(a, b), c)."""
    if isinstance(expr, Op) and expr.operator == function:
        return _arguments(function, expr.left) + _arguments(function, expr.right)
    return [expr]


def _reorderings(form: Form) -> Iterator[Form]:
    """Every partial sum and partial product within `form`; for a - b - c that includes b + c."""
    yield form
    if form[0] in ("n", "c"):
        return
    operator, *parts = form
    if operator in FUNCTIONS:
        yield from _reorderings(ungrouped(form))
    for part in parts:
        yield from _reorderings(part)
    if operator in MERGES and len(parts) <= _MAX_REORDERED:
        for size in range(2, len(parts) + 1):
            for chosen in combinations(parts, size):
                yield merged(operator, *chosen)
                if all(part[0] == INVERSE_OF[operator] for part in chosen):
                    yield merged(operator, *(part[1] for part in chosen))


def unguided(settings: ExpansionSettings) -> Thresholds:
    """For a text without an answer: follow the model as solving would, so that it meets the answers it would give."""
    limits = {
        "max_depth": min(settings.max_depth or 0, _UNGUIDED_DEPTH),
        "max_kept": min(settings.max_kept, _UNGUIDED_KEPT),
    }
    return Thresholds(settings.model_copy(update=limits))


class Oracle:
    """Keeps the reasonable thoughts, and up to `mistakes` wrong ones a depth that the model itself would keep."""

    def __init__(self, target: Target, settings: ExpansionSettings, mistakes: int = 0) -> None:
        self._target = target
        self._max_kept = settings.max_kept
        self._mistakes = mistakes
        self._last_depth: int | None = None

    def keep(self, candidates: list[Thought], depth: int) -> list[Thought]:
        needed: list[Thought] = []
        optional: list[Thought] = []
        wrong = []
        for thought in candidates:
            if thought.form in self._target.reasonable:
                thought.worth = ANSWER if thought.form == self._target.form else REASONABLE
                (needed if thought.form in self._target.path else optional).append(thought)
            elif thought.reason_logit >= _MISTAKE_FLOOR:
                wrong.append(thought)
        room = max(0, self._max_kept - len(needed))
        return needed + best_first(optional)[:room] + best_first(wrong)[: self._mistakes]

    def is_finished(self, candidates: list[Thought], depth: int) -> bool:
        if self._last_depth is None and any(thought.worth == ANSWER for thought in candidates):
            # A model that is unsure runs past the answer, so learning from mistakes takes one more round.
            self._last_depth = depth + (2 if self._mistakes else 0)
        return self._last_depth is not None and depth >= self._last_depth
