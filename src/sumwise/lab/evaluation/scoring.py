"""Strict scores: every row counts, those that the model refuses or cannot express included."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean
from typing import Any

from sumwise.bundle import Calibration
from sumwise.expr import Expr, count_steps
from sumwise.lab.data.rows import Row, is_right
from sumwise.lab.data.sources.labels import value_of
from sumwise.lab.data.splits.audit import repeated
from sumwise.lab.evaluation.calibration import fit_calibration, raised_for_unanswerable
from sumwise.solving.rows import solve_rows
from sumwise.solving.solution import Solution, Solver
from sumwise.solving.solver import InferenceModel, ModelSolver


def expected_answer(row: Row) -> Fraction | None:
    return value_of(row.equation) if row.answer is None and not row.fault else row.answer


def is_labelled(row: Row) -> bool:
    return bool(row.unanswerable) or expected_answer(row) is not None


@dataclass(frozen=True)
class Outcome:
    row: Row
    solution: Solution

    @property
    def right(self) -> bool:
        """For a text without an answer, anything but `solved` is right."""
        if self.row.unanswerable:
            return self.solution.status != "solved"
        expected, answer = expected_answer(self.row), self.solution.answer
        return expected is not None and answer is not None and is_right(Fraction(answer), expected)

    def to_dict(self) -> dict[str, Any]:
        expected = expected_answer(self.row)
        return {
            "id": self.row.id,
            "text": self.row.text,
            "expected": None if expected is None else str(expected),
            "correct": self.right,
            **self.solution.to_dict(),
        }


def attempt(solver: Solver, rows: Sequence[Row]) -> Iterator[Outcome]:
    return map(Outcome, rows, solve_rows(solver, rows))


def _tally(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    solved = [outcome for outcome in outcomes if outcome.solution.status == "solved"]
    correct = sum(outcome.right for outcome in outcomes)
    return {
        "rows": len(outcomes),
        "correct": correct,
        "accuracy": correct / len(outcomes),
        "solved": len(solved),
        "solved_correct": sum(outcome.right for outcome in solved),
        "refused": sum(outcome.solution.status == "refused" for outcome in outcomes),
    }


def _tally_by(outcomes: Sequence[Outcome], key: Callable[[Outcome], str]) -> dict[str, dict[str, Any]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return {name: _tally(groups[name]) for name in sorted(groups)}


def _group(row: Row) -> str:
    return f"no answer ({row.unanswerable})" if row.unanswerable else step_group(row.equation)


def step_group(equation: Expr | None) -> str:
    steps = count_steps(equation) if equation else None
    return "unknown" if steps is None else "5+" if steps >= 5 else str(steps)


def summarize(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    by_source = _tally_by(outcomes, lambda outcome: outcome.row.source)
    return _tally(outcomes) | {
        # Large sets must not drown small ones when choosing a model.
        "mean_accuracy": fmean(scores["accuracy"] for scores in by_source.values()),
        "by_steps": _tally_by(outcomes, lambda outcome: _group(outcome.row)),
        "by_source": by_source,
    }


def tally_unleaked(outcomes: Sequence[Outcome], seen: Sequence[Row]) -> dict[str, Any] | None:
    """Without the rows that repeat one of `seen` apart from its numbers. None if that leaves no row, or all."""
    leaked = repeated([outcome.row for outcome in outcomes], seen)
    rest = [outcome for outcome, is_leaked in zip(outcomes, leaked, strict=True) if not is_leaked]
    return _tally(rest) if rest and any(leaked) else None


def validate(model: InferenceModel, rows: Sequence[Row]) -> tuple[dict[str, Any], Calibration]:
    """A model's scores on the validation rows that have an answer, and the calibration that all the rows give."""
    # Uncalibrated, so a confidence is the raw probability, and only a doubt about the text holds an answer back.
    outcomes = list(attempt(ModelSolver(model, Calibration(threshold=0)), rows))
    scored = [outcome for outcome in outcomes if not outcome.row.unanswerable]
    answered = [outcome for outcome in scored if outcome.solution.status != "refused"]
    probabilities = [outcome.solution.confidence for outcome in answered]
    calibration = fit_calibration(probabilities, [outcome.right for outcome in answered])
    unanswerable = [0 if one.right else one.solution.confidence for one in outcomes if one.row.unanswerable]
    return summarize(scored), raised_for_unanswerable(calibration, unanswerable)
