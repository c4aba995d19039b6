"""Reading an answer that someone gave. What is not wholly understood is not read at all."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from sumwise.checking.amounts import Amount, find_amounts
from sumwise.checking.markup import plain_answer
from sumwise.checking.wording import APPROXIMATE, unclear_part
from sumwise.errors import Refusal
from sumwise.expr import evaluate
from sumwise.solving.attempt import Attempt
from sumwise.text import Problem
from sumwise.text.arithmetic import read_arithmetic
from sumwise.text.asking import folded
from sumwise.text.units import neighbours

MAX_ANSWER_CHARACTERS = 300
# Answers that a program wrote carry the error of binary floats.
FLOAT_ERROR = Fraction(1, 10**12)

_EQUALS = re.compile(r"(?<![!<>/])=|(?<=[\d)])(?= ?≈)")
_CONCLUDES = re.compile(r"(?:\b(?:so(?=[ ,])|therefore|answer(?: is|:))|答案?:|所以)(?=.*\w)")
_HEDGED = re.compile(r"\b(?:not?|or|maybe|perhaps|probably)\b|n't|[不或≠<>?]|可能")
_BELOW_ZERO = re.compile(r" below (?:zero|freezing)|零下")
_LAST_SUM = re.compile(r"[\d(][-+*/×÷x\d .()]*\Z")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(\W?[\d.,]+\)")
_BRACKETED_UNIT = re.compile(r"(?<=[\d}]) ?\(([^\d()]{1,20})\)")
_NEXT_WORD = re.compile(r" ?(?:[a-z]+|[^\W\da-z])")
_GLUED = re.compile(r"(?<=\d[hr])(?=\d)|(?<=\d r)(?=\d)")

# An answer as a program passes it.
Typed = str | float | None


class Written(NamedTuple):
    """An answer as it stands in a file or a request."""

    text: str
    # Why its source casts doubt on it, such as a date that a spreadsheet made of 3/4.
    doubt: str | None = None

    @classmethod
    def typed(cls, answer: Typed) -> "Written | None":
        """None for a blank."""
        text = "" if answer is None else str(answer).strip()
        return cls(text) if text else None


class Unreadable(Exception):
    """The message completes "It was not marked: ..."."""


@dataclass(frozen=True)
class Given:
    amount: Amount
    # Whether it says "about".
    is_approximate: bool = False


def read_given(written: Written, attempt: Attempt) -> Given:
    """The problem's own words and numbers may stand around the answer. Raises `Unreadable`."""
    if written.doubt:
        raise Unreadable(written.doubt)
    if len(written.text) > MAX_ANSWER_CHARACTERS:
        raise Unreadable(f"it is longer than the limit of {MAX_ANSWER_CHARACTERS} characters")
    if _ACCOUNTANTS_NEGATIVE.fullmatch(written.text):
        raise Unreadable("a number in brackets may be negative")
    text = _GLUED.sub(" ", _BRACKETED_UNIT.sub(r"\1", plain_answer(written.text)))
    if attempt.problem and _BELOW_ZERO.search(folded(attempt.text), *attempt.problem.question):
        text = _BELOW_ZERO.sub("", text)  # asked how far below zero, the answer is not negative
    *reasoning, conclusion = _CONCLUDES.split(text)
    *working, result = _EQUALS.split(conclusion)
    if _HEDGED.search(" ".join([*reasoning, *working])):
        raise Unreadable("its working is not a plain statement")
    try:
        amounts, sentence = _own_amounts(result.strip(), attempt.problem)
        if working and not _gives(working[-1], amounts[0]):
            raise Unreadable("its working does not give its result")
    except Refusal:
        raise Unreadable("its number has no value, or too many digits") from None
    if part := "#" if "#" in text else unclear_part(sentence, attempt):
        raise Unreadable(f'the meaning of "{part}" in it is not clear')
    return Given(max(amounts, key=lambda amount: bool(amount.units)), bool(APPROXIMATE.search(sentence)))


def _own_amounts(text: str, problem: Problem | None) -> tuple[list[Amount], str]:
    """The answer's amount each time that it is said, and the text with # in those places."""
    amounts = list(find_amounts(text))
    repeated = {amount: end for amount in amounts if (end := _end_of_fact(amount, text, problem))}
    own = [amount for amount in amounts if amount not in repeated] or amounts
    if not own:
        raise Unreadable("it holds no number that could be read")
    if not all(_are_one(one, other) for one, other in combinations(own, 2)):
        raise Unreadable("it holds more than one amount")
    for amount in reversed(amounts):
        mark, end = ("#", amount.end) if amount in own else (" ", max(amount.end, repeated[amount]))
        text = text[: amount.start] + mark + text[end:]
    return own, text


def _are_one(one: Amount, other: Amount) -> bool:
    if one.remainder != other.remainder or not (one.units and other.units):
        return (one.value, one.remainder) == (other.value, other.remainder)
    pairs = product(one.units, other.units)
    return any(a.dimension == b.dimension and one.value * a.size == other.value * b.size for a, b in pairs)


def rounding_shown(written: str) -> Fraction:
    """How far an exact value may lie from this answer, going by the decimal places that it shows."""
    text = plain_answer(written[:MAX_ANSWER_CHARACTERS])
    try:
        amount = next(find_amounts(text))
    except (StopIteration, Refusal):
        return Fraction(0)
    if amount.places or (APPROXIMATE.search(text) and amount.value.denominator == 1):
        return Fraction(1, 2 * 10**amount.places) + abs(amount.value) * FLOAT_ERROR
    return Fraction(0)


def _end_of_fact(amount: Amount, text: str, problem: Problem | None) -> int | None:
    """If the amount only repeats the problem, as "6 comics" does in "6 comics cost $24", where that ends."""
    if problem is None:
        return None
    story = folded(problem.text)
    for quantity in problem.quantities:
        following = _NEXT_WORD.match(story, quantity.end)
        if following and text.startswith(fact := story[quantity.start : following.end()], amount.start):
            return amount.start + len(fact)
    # The numbers of 一本书 and 两种树 are no quantities, but may be repeated all the same.
    words = text[amount.start : amount.start + 3]
    return amount.end if words[0] in "一两" and len(words) == 3 and words in story[slice(*problem.question)] else None


def _gives(working: str, result: Amount) -> bool:
    """False only if its last sum plainly comes to something else, in any neighbouring unit."""
    last = _LAST_SUM.search(working)
    arithmetic = read_arithmetic(last[0], "en") if last and result.remainder is None else None
    value = evaluate(arithmetic.expr, arithmetic.problem.values) if arithmetic else None
    rates = {unit.size / other.size for unit in result.units for other in neighbours(unit)}
    rates |= {Fraction(1), *(unit.size for unit in result.units if not unit.dimension)}
    return not isinstance(value, Fraction) or any(abs(value - result.value * rate) < 1 for rate in rates)
