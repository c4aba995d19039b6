"""Options that several commands share."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from sumwise.atomic import check_writable
from sumwise.errors import SumwiseError

ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="DIR", help="A model folder. Default: the bundled model of each text's language."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line, and nothing else.")]
OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="F", help="Write the results as .csv, .tsv, .xlsx or .jsonl, or a key as .html."),
]


def check_output(out: Path, source: Path | None = None) -> None:
    """Before the work, so that none is lost to a file that cannot be written."""
    if out.is_dir() or not out.parent.is_dir():
        raise SumwiseError(f"Cannot write {out}: name a file in a folder that exists.")
    if source and out.exists() and _is_same_file(out, source):
        raise SumwiseError(f"--out would overwrite the data in {out}. Choose another file.")
    check_writable(out)


def _is_same_file(out: Path, source: Path) -> bool:
    from sumwise.worksheets.reading import STANDARD_INPUT

    with suppress(OSError, ValueError):
        return os.path.samestat(out.stat(), os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else source.stat())
    return False
