"""Reading an answer that someone gave. What is not wholly understood is not read at all."""

import re
from dataclasses import dataclass
from fractions import Fraction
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

MAX_ANSWER_CHARACTERS = 300
# Answers that a program wrote carry the error of binary floats.
FLOAT_ERROR = Fraction(1, 10**12)

_EQUALS = re.compile(r"(?<![!<>/])=|(?<=[\d)])(?= ?≈)")
_LAST_SUM = re.compile(r"[\d(][-+*/×÷x\d .()]*\Z")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\(\W?[\d.,]+\)")
_BRACKETED_UNIT = re.compile(r"(?<=[\d}]) ?\(([^\d()]{1,20})\)")
_NEXT_WORD = re.compile(r" ?(?:[a-z]+|[^\W\da-z])")
_GLUED = re.compile(r"(?<=\d[hr])(?=\d)|(?<=\d r)(?=\d)")


class Written(NamedTuple):
    """An answer as it stands in a file or a request."""

    text: str
    # Why its source casts doubt on it, such as a date that a spreadsheet made of 3/4.
    doubt: str | None = None

    @classmethod
    def typed(cls, answer: str | float | None) -> "Written | None":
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
    *working, result = _EQUALS.split(_GLUED.sub(" ", _BRACKETED_UNIT.sub(r"\1", plain_answer(written.text))))
    result = result.strip()
    try:
        amounts = list(find_amounts(result))
        own = [amount for amount in amounts if not _restates(amount, result, attempt.problem)] or amounts
        if not own:
            raise Unreadable("it holds no number that could be read")
        if len({(amount.value, amount.remainder) for amount in own}) > 1 or len({a.units for a in own} - {()}) > 1:
            raise Unreadable("it holds more than one amount")
        if working:
            _check_working(working, amounts[0])
    except Refusal:
        raise Unreadable("its number has no value, or too many digits") from None
    for amount in reversed(amounts):
        result = f"{result[: amount.start]}{'#' if amount in own else ' '}{result[amount.end :]}"
    if part := "#" if "#" in written.text else unclear_part(result, attempt):
        raise Unreadable(f'the meaning of "{part}" in it is not clear')
    return Given(max(own, key=lambda amount: bool(amount.units)), bool(APPROXIMATE.search(result)))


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


def _restates(amount: Amount, text: str, problem: Problem | None) -> bool:
    """Whether it repeats a fact, as the 6 does in "6 comics cost $24"."""
    if problem is None:
        return False
    story = folded(problem.text)
    for quantity in problem.quantities:
        following = _NEXT_WORD.match(story, quantity.end)
        if following and text.startswith(story[quantity.start : following.end()], amount.start):
            return True
    # The 一 of 一本书 is no quantity, but may be repeated all the same.
    return (
        text.startswith("一", amount.start) and text[amount.start : amount.end + 2] in story[slice(*problem.question)]
    )


def _check_working(working: list[str], result: Amount) -> None:
    """A result is only as good as the sum that it is said to equal."""
    if re.search(r"\bnot?\b|n't|\bor\b|[不或≠<>?]", " ".join(working)):
        raise Unreadable("its working is not a plain statement")
    last = _LAST_SUM.search(working[-1])
    arithmetic = read_arithmetic(last[0], "en") if last else None
    value = evaluate(arithmetic.expr, arithmetic.problem.values) if arithmetic else None
    if isinstance(value, Fraction) and result.remainder is None and not result.units and abs(value - result.value) >= 1:
        raise Unreadable("its working does not give its result")
