"""A worksheet's results as a file: the user's own columns with the solver's beside them, or an answer key."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from sumwise.atomic import replacing
from sumwise.errors import SumwiseError
from sumwise.worksheets.marking import Result
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.reading.records import quoted
from sumwise.worksheets.writing.key import write_key
from sumwise.worksheets.writing.tables import write_csv, write_jsonl, write_tsv
from sumwise.worksheets.writing.workbook import write_xlsx

WRITERS: dict[str, Callable[[Worksheet, Iterable[Result], IO[bytes]], None]] = {
    ".csv": write_csv,
    ".tsv": write_tsv,
    ".xlsx": write_xlsx,
    ".jsonl": write_jsonl,
    ".html": write_key,
}


def save(worksheet: Worksheet, results: Iterable[Result], out: Path) -> None:
    """Nothing at `out` changes until the last row is written."""
    if out.suffix.lower() not in WRITERS:
        raise SumwiseError(f"Cannot tell what to write from the name {out}. End it in {', '.join(WRITERS)}.")
    with replacing(out) as scratch, scratch.open("wb") as file:
        WRITERS[out.suffix.lower()](worksheet, results, file)


def left_out(worksheet: Worksheet, suffix: str) -> list[str]:
    """In sentences for the user, what a file of this kind will not hold."""
    hidden = ", ".join(map(quoted, sorted(worksheet.hidden_columns & set(worksheet.columns))))
    is_table = suffix.lower() in (".csv", ".tsv", ".jsonl")
    return [f"Hidden columns are left out of a {suffix} file, which cannot hide them: {hidden}."] * (
        is_table and bool(hidden)
    )
