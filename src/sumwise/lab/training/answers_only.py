"""Giving an equation to each training row that has only an answer."""

import json
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from tqdm import tqdm

from sumwise.atomic import replacing
from sumwise.checking.given import rounding_shown
from sumwise.errors import UnusableRow
from sumwise.expr import Expr, evaluate, to_infix
from sumwise.expr.canonical import to_expr
from sumwise.lab.data.equations.examples import TrainingRow
from sumwise.lab.data.equations.reaching import likeliest
from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.labels import try_equation
from sumwise.solving.attempt import Attempt
from sumwise.solving.rows import attempt_rows
from sumwise.solving.solver import ModelSolver
from sumwise.solving.steps import printed_quantities
from sumwise.text import read_problem

FOUND_EQUATIONS = "found-equations.jsonl"
# Below this probability, a thought that has the answer's value is likelier a coincidence than the search's choice.
_BELIEVED_PROBABILITY = 0.02


def lacks_equation(row: Row) -> bool:
    return row.equation is None and row.answer is not None and not row.fault


def with_equations(rows: Sequence[Row], teacher: ModelSolver | None) -> list[Row]:
    """A `teacher`'s own thoughts go before a blind search. A row that neither can label gets that as its fault."""
    lacking = [row for row in rows if lacks_equation(row)]
    attempts = attempt_rows(teacher, lacking) if teacher else iter([None] * len(lacking))
    progress = tqdm(lacking, "Finding equations", unit="row", disable=None, leave=False)
    labelled = iter([_labelled(row, attempt) for row, attempt in zip(progress, attempts, strict=True)])
    return [next(labelled) if lacks_equation(row) else row for row in rows]


def _labelled(row: Row, attempt: Attempt | None) -> Row:
    assert row.answer is not None
    tolerance = rounding_shown(row.written_answer)
    try:
        values = ((attempt and attempt.problem) or TrainingRow(row).problem()).values
        for prediction in attempt.predictions if attempt else ():
            if prediction.probability < _BELIEVED_PROBABILITY:
                continue
            value = evaluate(expr := to_expr(prediction.form), values)
            if isinstance(value, Fraction) and abs(value - row.answer) <= tolerance:
                return _with(row, expr)
        return _with(row, likeliest(values, row.answer, tolerance))
    except UnusableRow as cause:
        return replace(row, fault=str(cause))


def _with(row: Row, equation: Expr | None) -> Row:
    """The equation's exact value takes the place of an answer that may be rounded."""
    return replace(row, equation=equation, answer=None, numbers=())


def write_found(before: Sequence[Row], after: Sequence[Row], out: Path) -> None:
    """For the user to review, and so that a resumed run has the same labels without its teacher."""
    lines = []
    for old, row in (pair for pair in zip(before, after, strict=True) if lacks_equation(pair[0])):
        found = {"skipped": row.fault}
        if row.equation:
            numbers = printed_quantities(read_problem(row.text))
            found = {"equation": to_infix(row.equation, numbers), "over_quantities": to_infix(row.equation)}
        lines.append(json.dumps({"id": row.id, "text": row.text, "answer": str(old.answer), **found}) + "\n")
    with replacing(out / FOUND_EQUATIONS) as scratch:
        scratch.write_text("".join(lines), "utf-8")


def read_found(rows: Sequence[Row], out: Path) -> list[Row] | None:
    """The rows as `write_found` left them; None if its file is gone or does not fit them."""
    try:
        found = [json.loads(line) for line in (out / FOUND_EQUATIONS).read_text("utf-8").splitlines()]
        labelled = [
            replace(_with(row, try_equation(entry.get("over_quantities", ""))), fault=entry.get("skipped"))
            for row, entry in zip(filter(lacks_equation, rows), found, strict=True)
        ]
    except (OSError, ValueError, AttributeError, TypeError):
        return None
    remaining = iter(labelled)
    return [next(remaining) if lacks_equation(row) else row for row in rows]
