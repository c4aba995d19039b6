"""`sumwise solve`."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from sumwise.atomic import replacing
from sumwise.cli.describe import describe
from sumwise.cli.options import JsonOption, ModelOption, OutOption, check_output
from sumwise.cli.terminal import show, warn
from sumwise.errors import SumwiseError
from sumwise.loading import solver_named
from sumwise.solving.solver import Explanation
from sumwise.web.page import page_data, saved_page

_REFUSED = 1
_OPTION = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")
_UNDECODED = re.compile("[\udc80-\udcff]")


def solve(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="The problem, or - to read it from standard input.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(metavar="F", help="Solve each problem in a worksheet; - is standard input."),
    ] = None,
    model: ModelOption = None,
    out: OutOption = None,
    explain: Annotated[
        Path | None, typer.Option(metavar="F", help="Save one problem's thought expansion as an HTML page.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Solve one problem, or each one in a file."""
    if unknown := next(filter(_OPTION.fullmatch, text or ()), None):
        raise SumwiseError(f"There is no option {unknown}. See: sumwise solve --help")
    if bool(text) == bool(file):
        raise SumwiseError("Give either a problem in quotes or --file F. See: sumwise solve --help")
    if (file and explain) or (text and out):
        raise SumwiseError("--out goes with --file, and --explain with one problem.")
    if file:
        from sumwise.cli.worksheet import only_file, run_file

        run_file(only_file(file), model, out, as_json=as_json, checking=False)
    else:
        _solve_one(_as_typed(text or []), model, explain, as_json)


def _as_typed(words: list[str]) -> str:
    """Bytes that the locale could not decode are read as a file's would be."""
    text = " ".join(words)
    if text != "-" and not _UNDECODED.search(text):
        return text
    from sumwise.worksheets.reading import STANDARD_INPUT, decoding, read_text

    return read_text(STANDARD_INPUT) if text == "-" else decoding.decoded(os.fsencode(text))


def _solve_one(text: str, model: str | None, explain: Path | None, as_json: bool) -> None:
    if explain:
        check_output(explain)
        if explain.suffix.lower() not in (".html", ".htm"):
            raise SumwiseError(f"--explain writes a web page, so end its name in .html, unlike {explain}.")
    solver = solver_named(model)
    explanation = solver.explain(text) if explain else Explanation(solver.attempt([text])[0])
    solution = explanation.attempt.solution
    if as_json:
        print(json.dumps(solution.to_dict()))
    else:
        show(*describe(solution))
    if explain:
        with replacing(explain) as scratch:
            scratch.write_text(saved_page(page_data(text, explanation)), "utf-8")
        warn(f"The picture is in {explain}.")
    if solution.status == "refused":
        raise typer.Exit(_REFUSED)
