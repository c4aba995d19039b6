"""Marking a given answer: against the teacher's key if there is one, and else against the solver."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from sumwise.checking.comparing import SAME, Comparison, Expected, compare, units_of_bare
from sumwise.checking.given import Given, Typed, Unreadable, Written, read_given
from sumwise.checking.markup import plain_answer
from sumwise.checking.slips import slips
from sumwise.expr import Expr, Op, evaluate
from sumwise.solving.answer import answer_of, sole_unit
from sumwise.solving.attempt import Attempt
from sumwise.solving.solution import Solution, Step
from sumwise.solving.solver import OpenSolver
from sumwise.solving.steps import arranged, printed_quantities, write_out
from sumwise.text.units import TEMPERATURE_SCALES, Unit

Verdict = Literal["agrees", "disagrees", "unsure", "no answer given"]

# Two independent workings seldom meet on a wrong number, so agreeing takes less confidence than being solved.
_AGREEING_CONFIDENCE = 0.6
# A thought that the model finds less likely than this is no plausible route to an answer.
_PLAUSIBLE_PROBABILITY = 0.01
_VERDICTS: dict[str, Verdict] = {"same": "agrees", "different": "disagrees", "unclear": "unsure"}


@dataclass(frozen=True)
class Check:
    solution: Solution
    verdict: Verdict
    given: str | None = None
    # Why the verdict is what it is, for the user.
    note: str | None = None
    slip: str | None = None
    # A plausible working that reaches the given answer.
    given_expression: str | None = None
    given_steps: tuple[Step, ...] = ()
    pupil: str | None = None
    # The teacher's own answer, and the solver's verdict on it.
    key: str | None = None
    key_verdict: Verdict | None = None

    def to_dict(self) -> dict[str, Any]:
        own = {name: value for name, value in asdict(self).items() if name != "solution"}
        return self.solution.to_dict() | own | {"given_steps": list(own["given_steps"])}


def check(attempt: Attempt, given: Written | None, key: Written | None = None) -> Check:
    if key is None:
        return _against_solver(attempt, given)
    key_verdict = _against_solver(attempt, key).verdict
    return replace(_against_key(attempt, given, key, key_verdict), key=key.text, key_verdict=key_verdict)


def check_all(solver: OpenSolver, answers: Sequence[tuple[str, Typed, Typed]]) -> list[Check]:
    """Each is a problem's text, the given answer and the key. A text is solved once, however often it comes."""
    texts = list(dict.fromkeys(text for text, _, _ in answers))
    attempts = dict(zip(texts, solver.attempt(texts), strict=True))
    return [check(attempts[text], Written.typed(given), Written.typed(key)) for text, given, key in answers]


def _against_solver(attempt: Attempt, written: Written | None) -> Check:
    solution = attempt.solution
    if written is None:
        return Check(solution, "no answer given")
    unsure = Check(solution, "unsure", written.text)
    try:
        given = read_given(written, attempt)
    except Unreadable as cause:
        return replace(unsure, note=f"It was not marked: {cause}.")
    if attempt.working is None:
        return replace(unsure, note="The solver has no answer to compare it with.")
    outcome, note = _with_working(attempt, attempt.working, given)
    if outcome == "same":
        if solution.status == "solved" or (not attempt.is_doubtful and solution.confidence >= _AGREEING_CONFIDENCE):
            return _showing(replace(unsure, verdict="agrees"), attempt.working, attempt)
        note = "It matches the solver's best guess, but that guess is not a confident one."
        return _showing(replace(unsure, note=note), attempt.working, attempt)
    if outcome == "unclear":
        return replace(unsure, note=note)
    if solution.status != "solved":
        return _explained(
            replace(unsure, note="It differs from a guess that the solver is not sure of."), given, attempt
        )
    return _explained(replace(unsure, verdict="disagrees", note=note), given, attempt)


def _against_key(attempt: Attempt, written: Written | None, key: Written, key_verdict: Verdict) -> Check:
    solution = attempt.solution
    if written is None:
        return Check(solution, "no answer given")
    unsure = Check(solution, "unsure", written.text)
    if not (written.doubt or key.doubt) and _words(written) == _words(key):
        agreed = replace(unsure, verdict="agrees")
        return _showing(agreed, attempt.working, attempt) if attempt.working and key_verdict == "agrees" else agreed
    try:
        given = read_given(written, attempt)
    except Unreadable as cause:
        return replace(unsure, note=f"It was not marked: {cause}.")
    try:
        expected, bare_unit = _expected_by_key(read_given(key, attempt), attempt)
    except Unreadable as cause:
        return replace(unsure, note=f"It is not written as the key is, and the key was not read: {cause}.")
    outcome, note = compare(given, expected, attempt.asked, bare_unit)
    marked = replace(unsure, verdict=_VERDICTS[outcome], note=note)
    if attempt.working is None or outcome == "unclear":
        return marked
    if outcome == "same":
        return _showing(marked, attempt.working, attempt) if key_verdict == "agrees" else marked
    if key_verdict == "disagrees" and _with_working(attempt, attempt.working, given).outcome != "different":
        note = "It is the solver's answer, but not the key's. Check the key."
        return _showing(replace(unsure, note=note), attempt.working, attempt)
    return _explained(marked, given, attempt) if key_verdict == "agrees" else marked


def _words(written: Written) -> str:
    return plain_answer(written.text).rstrip(".。")


def _expected_by_key(key: Given, attempt: Attempt) -> tuple[Expected, Unit | None]:
    """With the unit of a bare answer. The solver supplies what a key leaves unsaid, if they have the same answer."""
    amount, asked = key.amount, attempt.asked
    outcome = _with_working(attempt, attempt.working, key).outcome if attempt.working else None
    if outcome == "same" and attempt.working and attempt.answer:
        unit, divisor = attempt.answer.unit, _divisor(attempt.working, attempt)
    else:
        may_be_converted = outcome == "unclear" and not amount.units
        unit, divisor = asked.unit or (None if may_be_converted else sole_unit(asked)), None
    units = _meant(amount.units, unit) or units_of_bare(key, unit)
    is_assumed = not (amount.units or asked.unit or outcome == "same")
    return Expected(amount.value, units, amount.places, amount.remainder, divisor, is_assumed), unit


def _meant(meanings: tuple[Unit, ...], wanted: Unit | None) -> tuple[Unit, ...]:
    """A key's "degrees" are the problem's, and its °C are not also °F."""
    if meanings and meanings[0].name in TEMPERATURE_SCALES:
        return meanings[:1]
    return tuple(unit for unit in meanings if wanted and unit.dimension == wanted.dimension) or meanings


def _with_working(attempt: Attempt, working: Expr, given: Given) -> Comparison:
    assert attempt.problem is not None
    answer = attempt.answer
    if working is not attempt.working or answer is None:
        value = evaluate(working, attempt.problem.values)
        if not isinstance(value, Fraction):
            return Comparison("different")
        answer = answer_of(value, working, attempt.problem, attempt.asked)
        # A slip's own unit would be nonsense, such as m + s.
        answer = replace(answer, unit=attempt.answer.unit) if attempt.answer else answer
    expected = Expected(answer.value, (answer.unit,) if answer.unit else (), divisor=_divisor(working, attempt))
    return compare(given, expected, attempt.asked, answer.unit)


def _divisor(working: Expr, attempt: Attempt) -> Fraction | None:
    if not (isinstance(working, Op) and working.operator == "/" and attempt.problem):
        return None
    value = evaluate(working.right, attempt.problem.values)
    return value if isinstance(value, Fraction) and value > 0 else None


def _explained(outcome: Check, given: Given, attempt: Attempt) -> Check:
    """With the slip, or the other reading of the problem, that reaches the given answer."""
    for working, slip, note in _other_workings(attempt, with_slips=outcome.verdict == "disagrees"):
        if _with_working(attempt, working, given) == SAME:
            return _showing(replace(outcome, slip=slip, note=note), working, attempt)
    return outcome


def _other_workings(attempt: Attempt, *, with_slips: bool) -> Iterator[tuple[Expr, str | None, str]]:
    problem = attempt.problem
    assert problem is not None and attempt.working is not None
    for slip in slips(attempt.working, printed_quantities(problem)) if with_slips else ():
        yield slip.expr, slip.kind, f"Likely slip: {slip.kind} ({slip.detail})."
    for prediction in attempt.predictions[1:]:
        if prediction.probability >= _PLAUSIBLE_PROBABILITY:
            note = "Another reading of the problem reaches it. Compare the two workings."
            yield arranged(prediction.form, problem), None, note


def _showing(outcome: Check, working: Expr, attempt: Attempt) -> Check:
    assert attempt.problem is not None
    expression, _, steps = write_out(working, attempt.problem)
    return replace(outcome, given_expression=expression, given_steps=steps)
