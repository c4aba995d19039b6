"""Checking a generated Chinese question against its equation. Only comparisons of two stated amounts can be checked."""

import re

from sumwise.expr import Op, Ref
from sumwise.lab.data.equations.examples import Example
from sumwise.text import Kind, Problem
from sumwise.text.chinese.measures import MEASURE

_THING = r"([^，,。．？?]+?)"
_BY_HOW_MUCH = r"[^少，,？?]{0,3}?(?:多少|几)(?!倍|分之)"
# An operator, whether it takes the question's two things in reverse, and the question.
_QUESTIONS = [
    ("-", False, re.compile(rf"{_THING}比{_THING}[多贵高长重大快远]{_BY_HOW_MUCH}")),
    ("-", True, re.compile(rf"{_THING}比{_THING}(?:(?<!多)少|便宜|[矮短轻小慢低]){_BY_HOW_MUCH}")),
    ("/", False, re.compile(rf"{_THING}[是占]{_THING}的(?:多少倍|几倍|百?几?分之几)")),
    ("/", False, re.compile(rf"{_THING}[与和]{_THING}比值?[是为]多少")),
]
_CLAUSE_END = re.compile(r"[，,。．；;、：:\d]")
_MEASURE = re.compile(f"{MEASURE}|[a-zA-Z]+")


def asks_to_compare(example: Example) -> bool:
    """Whether the question compares two things, and the equation their stated amounts, in that way and that order."""
    problem = example.problem
    match example.gold:
        case Op(operator, Ref(left), Ref(right)) if _are_like_amounts(problem, left, right):
            question = problem.text[slice(*problem.question)]
            for wanted, is_reversed, pattern in _QUESTIONS:
                if operator == wanted and (asked := pattern.search(question)):
                    things = asked.groups()[:: -1 if is_reversed else 1]
                    in_its_unit = _measure(question, asked.end()) in (None, _measure_of(problem, left))
                    return in_its_unit and _names(problem, things, left, right)
    return False


def _are_like_amounts(problem: Problem, left: int, right: int) -> bool:
    are_plain = all(problem.quantities[index].kind is Kind.NUMBER for index in (left, right))
    return are_plain and _measure_of(problem, left) == _measure_of(problem, right) not in (None, "倍")


def _measure_of(problem: Problem, index: int) -> str | None:
    return _measure(problem.text, problem.quantities[index].end)


def _measure(text: str, position: int) -> str | None:
    found = _MEASURE.match(text, position)
    return found[0] if found else None


def _names(problem: Problem, things: tuple[str, ...], left: int, right: int) -> bool:
    """Whether the words around each of the two numbers match its own thing better than any other number's do."""
    labels = [_label(problem, index) for index in range(len(problem.quantities))]
    # "3 more than" is no thing's amount, and a rate compares only with a rate.
    if any("比" in labels[index] for index in (left, right)) or len({"每" in labels[at] for at in (left, right)}) > 1:
        return False
    for thing, other, index in zip(things, things[::-1], (left, right), strict=True):
        shared = [len((set(thing) - set(other)) & set(label)) for label in labels]
        if shared[index] <= max(shared[:index] + shared[index + 1 :]):
            return False
    return True


def _label(problem: Problem, index: int) -> str:
    """The words on either side of a quantity, as far as the clause's ends or another number."""
    quantity = problem.quantities[index]
    before, after = problem.text[: quantity.start], problem.text[quantity.end :]
    return _CLAUSE_END.split(before)[-1] + _CLAUSE_END.split(after)[0]
