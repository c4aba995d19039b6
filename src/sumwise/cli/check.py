"""`sumwise check`."""

from pathlib import Path
from typing import Annotated

import typer

from sumwise.cli.options import JsonOption, ModelOption, OutOption
from sumwise.cli.worksheet import run_file

_DISAGREEMENT = 1


def check(
    file: Annotated[Path, typer.Argument(metavar="F", help="Problems with their given answers; - is standard input.")],
    model: ModelOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the given answers in a worksheet."""
    if run_file(file, model, out, as_json=as_json, checking=True)["disagrees"]:
        raise typer.Exit(_DISAGREEMENT)
