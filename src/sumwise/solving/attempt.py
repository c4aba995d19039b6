"""From a working to a solution: its steps, its typed answer, and whether it can be called solved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sumwise.errors import Refusal
from sumwise.expansion.ranking import Prediction
from sumwise.expr import Expr, Undefined
from sumwise.solving.answer import Answer, answer_of, unconverted
from sumwise.solving.solution import Quantity, Solution
from sumwise.solving.steps import write_out
from sumwise.text import Problem
from sumwise.text.asking import Asked, what_is_asked
from sumwise.text.signs import rules_out_negatives


class Attempt(NamedTuple):
    """A solution, with the typed values that it was written from. A text that was refused unread has none."""

    solution: Solution
    text: str
    problem: Problem | None = None
    asked: Asked = Asked()
    working: Expr | None = None
    answer: Answer | None = None
    # A model's, the best first. A bare sum has none.
    predictions: Sequence[Prediction] = ()
    # Whether the text itself rules out a solved answer, however confident the model is.
    is_doubtful: bool = False


def refused(text: str, refusal: Refusal | str) -> Attempt:
    return Attempt(Solution(status="refused", reason=str(refusal)), text)


def worked_out(problem: Problem, working: Expr, confidence: float) -> Attempt:
    quantities = tuple(Quantity(q.text, str(q.value), q.start, q.end) for q in problem.quantities)
    asked = what_is_asked(problem)
    expression, value, steps = write_out(working, problem)
    if isinstance(value, Undefined):
        reason = f"The problem leads to {expression}, which involves {value.cause}. Check its numbers."
        return Attempt(Solution(status="refused", quantities=quantities, reason=reason), problem.text, problem, asked)
    solution = Solution(
        status="solved",
        answer=str(value),
        value=float(value),
        expression=expression,
        steps=steps,
        confidence=confidence,
        quantities=quantities,
    )
    answer = answer_of(value, working, problem, asked)
    attempt = Attempt(solution, problem.text, problem, asked, working, answer)
    doubt = _doubt(problem, asked, working, answer)
    return unsure(attempt._replace(is_doubtful=True), doubt) if doubt else attempt


def unsure(attempt: Attempt, reason: str) -> Attempt:
    return attempt._replace(solution=replace(attempt.solution, status="unsure", reason=reason))


def _doubt(problem: Problem, asked: Asked, working: Expr, answer: Answer) -> str | None:
    if problem.out_of_scope:
        return problem.out_of_scope
    if not problem.questions:
        return "No question was found, so this is a guess at what is wanted. Add the question."
    if len(problem.questions) > 1:
        return "The text asks more than one question, and this guess is for the last. Ask one at a time."
    if answer.value < 0 and rules_out_negatives(problem):
        return "The answer is below zero, which an amount cannot be. Check that the numbers fit the story."
    if units := unconverted(working, problem, asked):
        return f"This guess does not convert between {units[0].name} and {units[1].name}. Give the amounts in one unit."
    return None
