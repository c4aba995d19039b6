"""`sumwise solve`."""

import json
import re
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from sumwise.cli.options import JsonOption, ModelOption
from sumwise.cli.terminal import plain, show
from sumwise.data.files import STANDARD_INPUT, read_rows, read_text
from sumwise.errors import SumwiseError
from sumwise.evaluation.scoring import solve_rows
from sumwise.expr import format_number
from sumwise.loading import load
from sumwise.solving.solution import Solution

_REFUSED = 1
_FRACTION = re.compile(r"\d/\d")
_OPTION = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")


def solve(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="The problem, or - to read it from standard input.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(metavar="F", help="Solve each problem in a text, CSV or JSON Lines file; - is standard input."),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Solve one problem, or each one in a file."""
    if unknown := next(filter(_OPTION.fullmatch, text or ()), None):
        raise SumwiseError(f"There is no option {unknown}. See: sumwise solve --help")
    if text and file is None:
        _solve_one(read_text(STANDARD_INPUT) if text == ["-"] else " ".join(text), model, as_json)
    elif file and not text:
        _solve_file(file, model, as_json)
    else:
        raise SumwiseError("Give either a problem in quotes or --file F. See: sumwise solve --help")


def _solve_one(text: str, model: str | None, as_json: bool) -> None:
    (solution,) = load(model).solve([text])
    if as_json:
        print(json.dumps(solution.to_dict()))
    else:
        show(*_describe(solution))
    if solution.status == "refused":
        raise typer.Exit(_REFUSED)


def _solve_file(file: Path, model: str | None, as_json: bool) -> None:
    rows = read_rows(file)
    for row, solution in zip(rows, solve_rows(load(model), rows), strict=True):
        if as_json:
            print(json.dumps({"id": row.id, **solution.to_dict()}))
        else:
            show(plain(f"[{row.id}] {row.text}", "italic"), *_describe(solution), Text())


def _describe(solution: Solution) -> list[Text]:
    if solution.answer is None:
        return [plain(f"No answer. {solution.reason}", "red")]
    readable = partial(_readable, as_fraction=bool(_FRACTION.search(solution.expression or "")))
    solved = solution.status == "solved"
    label, colour = ("Answer", "green") if solved else ("Best guess", "yellow")
    lines = [plain(f"{label}: {readable(solution.answer)}", f"bold {colour}")]
    for number, step in enumerate(solution.steps, start=1):
        lines.append(plain(f"  {number}. {step.expression} = {readable(step.answer)}"))
    lines.append(plain(f"Expression: {solution.expression}"))
    lines.append(plain(f"Confidence: {_percent(solution.confidence)} ({solution.status})"))
    if not solved:
        lines.append(plain(solution.reason or "", "yellow"))
        for other in solution.alternatives:
            lines.append(plain(f"  or {other.expression} = {readable(other.answer)} ({_percent(other.confidence)})"))
    return lines


def _readable(exact: str, *, as_fraction: bool) -> str:
    """Money and measures as decimals; fractions stay fractions, with their decimal value beside them."""
    value = Fraction(exact)
    decimal = format_number(value)
    if value.denominator == 1:
        return exact
    if decimal == exact:
        return f"{exact} (about {float(value):.6g})"
    return f"{exact} ({decimal})" if as_fraction else decimal


def _percent(chance: float) -> str:
    return f"{min(chance, 0.99):.0%}"  # rounding must not promise certainty
