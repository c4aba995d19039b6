"""The scoring of ATHENA's authors, to print beside the strict score. Nothing is ever chosen by it."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from sumwise.expr import Const, walk
from sumwise.lab.data.rows import Row
from sumwise.lab.evaluation.scoring import Outcome, expected_answer

_MOST_DECIMALS = 4


def lenient_marks(outcomes: Sequence[Outcome], training: Sequence[Row]) -> list[bool]:
    """Whether each answer passes. A row that needs a constant which no training row has is left out."""
    known = {constant for row in training for constant in _constants(row)}
    answers = [expected_answer(outcome.row) for outcome in outcomes]
    # Their answers are stored as integers where all of a file's are whole, as in SVAMP, and else as floats.
    are_integers = all(answer is None or answer.denominator == 1 for answer in answers)
    marks = []
    for outcome, answer in zip(outcomes, answers, strict=True):
        if _constants(outcome.row) <= known:
            value = Fraction(outcome.solution.answer or 0)  # a failed computation counts as 0
            marks.append(answer is not None and _passes(value, answer, are_integers))
    return marks


def _constants(row: Row) -> set[Fraction]:
    """Only the authors' files, which list a row's numbers, tell its constants from them."""
    if not (row.equation and row.numbers):
        return set()
    return {node.value for node in walk(row.equation) if isinstance(node, Const)}


def _passes(value: Fraction, answer: Fraction, is_integer: bool) -> bool:
    """Within one unit of the last decimal that both print."""
    decimals = 0 if is_integer else min(_printed_decimals(value), _printed_decimals(answer), _MOST_DECIMALS)
    return abs(value - answer) * 10**decimals < 1


def _printed_decimals(value: Fraction) -> int:
    """As a float, so a whole number has one."""
    return max(1, -int(Decimal(repr(float(value))).as_tuple().exponent))
