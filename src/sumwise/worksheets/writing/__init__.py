"""A worksheet's results as a file: the user's own columns with the solver's beside them, or an answer key."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import IO

from sumwise.atomic import replacing
from sumwise.checking.verdicts import check
from sumwise.errors import SumwiseError
from sumwise.solving.rows import attempt_rows
from sumwise.solving.solver import OpenSolver
from sumwise.worksheets.reading import Worksheet
from sumwise.worksheets.writing.key import write_key
from sumwise.worksheets.writing.result import Result
from sumwise.worksheets.writing.tables import write_csv, write_jsonl, write_tsv, write_xlsx

WRITERS: dict[str, Callable[[Worksheet, Iterable[Result], IO[bytes]], None]] = {
    ".csv": write_csv,
    ".tsv": write_tsv,
    ".xlsx": write_xlsx,
    ".jsonl": write_jsonl,
    ".html": write_key,
}


def work_through(worksheet: Worksheet, solver: OpenSolver, *, checking: bool) -> Iterator[Result]:
    entries, ahead = tee(worksheet)
    for entry, attempt in zip(entries, attempt_rows(solver, ahead), strict=True):
        yield Result(entry, attempt.solution, check(attempt, entry.answer) if checking else None)


def save(worksheet: Worksheet, results: Iterable[Result], out: Path) -> None:
    """Nothing at `out` changes until the last row is written."""
    if out.suffix.lower() not in WRITERS:
        raise SumwiseError(f"Cannot tell what to write from the name {out}. End it in {', '.join(WRITERS)}.")
    with replacing(out) as scratch, scratch.open("wb") as file:
        WRITERS[out.suffix.lower()](worksheet, results, file)
