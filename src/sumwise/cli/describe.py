"""Solutions and checks, in lines for a terminal."""

from collections.abc import Sequence

from rich.text import Text

from sumwise.checking.verdicts import Check
from sumwise.cli.terminal import plain
from sumwise.solving.solution import Solution, Step
from sumwise.solving.wording import percent, readable

_VERDICT_COLOURS = {"agrees": "green", "disagrees": "red"}


def describe(solution: Solution) -> list[Text]:
    if solution.answer is None:
        return [plain(f"No answer. {solution.reason}", "red")]
    solved = solution.status == "solved"
    label, colour = ("Answer", "green") if solved else ("Best guess", "yellow")
    lines = [
        plain(f"{label}: {readable(solution.answer, solution.expression)}", f"bold {colour}"),
        *_steps(solution.steps, solution.expression),
        plain(f"Expression: {solution.expression}"),
        plain(f"Confidence: {percent(solution.confidence)} ({solution.status})"),
    ]
    if not solved:
        lines.append(plain(solution.reason or "", "yellow"))
        for other in solution.alternatives:
            answer = readable(other.answer, solution.expression)
            lines.append(plain(f"  or {other.expression} = {answer} ({percent(other.confidence)})"))
    return lines


def describe_check(check: Check) -> list[Text]:
    headline = f"Given {check.given}: {check.verdict}" if check.given else check.verdict.capitalize()
    lines = [plain(headline, f"bold {_VERDICT_COLOURS.get(check.verdict, 'yellow')}")]
    if check.verdict == "agrees":
        return [*lines, *_steps(check.given_steps, check.given_expression)]
    if check.note and check.note != check.solution.reason:
        lines.append(plain(check.note))
    if check.given_expression != check.solution.expression:
        lines += _steps(check.given_steps, check.given_expression)
    return lines + describe(check.solution)


def _steps(steps: Sequence[Step], expression: str | None) -> list[Text]:
    return [
        plain(f"  {number}. {step.expression} = {readable(step.answer, expression)}")
        for number, step in enumerate(steps, start=1)
    ]
