"""Comparing a given answer with the solver's."""

from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from sumwise.checking.given import Given, Written
from sumwise.checking.slips import slips
from sumwise.expr import Expr, evaluate
from sumwise.solving.solution import Solution, Step
from sumwise.solving.solver import Attempt
from sumwise.solving.steps import arranged, printed_quantities, write_out
from sumwise.text import Problem
from sumwise.text.english.quantities import find_quantities

Verdict = Literal["agrees", "disagrees", "unsure", "no answer given"]

# Two independent workings seldom meet on a wrong number, so agreeing takes less confidence than being solved.
_AGREEING_CONFIDENCE = 0.6
# A thought that the model gives a smaller share than this is no plausible route to an answer.
_PLAUSIBLE_PROBABILITY = 0.01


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

    def to_dict(self) -> dict[str, Any]:
        own = {name: value for name, value in asdict(self).items() if name != "solution"}
        return self.solution.to_dict() | own | {"given_steps": list(own["given_steps"])}


def check(attempt: Attempt, written: Written | None) -> Check:
    solution, problem = attempt.solution, attempt.problem
    if written is None:
        return Check(solution, "no answer given")
    unsure, numbers = Check(solution, "unsure", written.text), list(find_quantities(written.text))
    if written.doubt or len(numbers) != 1:
        return replace(unsure, note=f"It was not marked: {written.doubt or 'the answer is not one number'}.")
    if problem is None or solution.answer is None:
        return replace(unsure, note="The solver has no answer to compare it with.")

    value = Fraction(solution.answer)
    given = Given(written.text, numbers[0].value, problem.text)
    best = arranged(attempt.predictions[0].form, problem)
    if given.matches(value):
        is_plain = problem.question_count == 1 and not problem.out_of_scope
        if solution.status == "solved" or (is_plain and solution.confidence >= _AGREEING_CONFIDENCE):
            return _with_working(replace(unsure, verdict="agrees"), best, problem)
        note = "It matches the solver's best guess, but that guess is not a confident one."
        return _with_working(replace(unsure, note=note), best, problem)
    if given.may_be_rounded_from(value):
        return replace(unsure, note="It may be the solver's answer, rounded. Check whether that is wanted.")
    if given.may_be_converted_from(value):
        return replace(unsure, note="It may be the solver's answer in another unit. Check which unit is wanted.")
    return _differing(attempt, problem, given, best)


def _differing(attempt: Attempt, problem: Problem, given: Given, best: Expr) -> Check:
    solution, values = attempt.solution, problem.values
    if solution.status == "solved":
        outcome = Check(solution, "disagrees", given.written)
        for slip in slips(best, printed_quantities(problem)):
            if given.matches(evaluate(slip.expr, values)):
                note = f"Likely slip: {slip.kind} ({slip.detail})."
                return _with_working(replace(outcome, slip=slip.kind, note=note), slip.expr, problem)
    else:
        outcome = Check(solution, "unsure", given.written, "It differs from a guess that the solver is not sure of.")
    for prediction in attempt.predictions[1:]:
        if prediction.probability >= _PLAUSIBLE_PROBABILITY and given.matches(
            evaluate(other := arranged(prediction.form, problem), values)
        ):
            note = "Another reading of the problem reaches it. Compare the two workings."
            return _with_working(replace(outcome, note=note), other, problem)
    return outcome


def _with_working(outcome: Check, expr: Expr, problem: Problem) -> Check:
    expression, _, steps = write_out(expr, problem)
    return replace(outcome, given_expression=expression, given_steps=steps)
