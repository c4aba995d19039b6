"""`sumwise check`."""

from pathlib import Path
from typing import Annotated

import typer

from sumwise.cli.options import JsonOption, ModelOption, OutOption

_DISAGREEMENT = 1


def check(
    files: Annotated[
        list[Path], typer.Argument(metavar="F", help="Problems with their given answers; - is standard input.")
    ],
    model: ModelOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the given answers in a worksheet."""
    from sumwise.cli.worksheet import only_file, run_file

    if run_file(only_file(files), model, out, as_json=as_json, checking=True).has_disagreement:
        raise typer.Exit(_DISAGREEMENT)
