"""Working through a file, for `solve --file` and `check`."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.text import Text
from tqdm import tqdm

from sumwise.cli.describe import describe, describe_check
from sumwise.cli.options import check_output
from sumwise.cli.terminal import plain, show, warn
from sumwise.loading import solver_named
from sumwise.worksheets.reading import open_worksheet
from sumwise.worksheets.reading.fields import answer_columns
from sumwise.worksheets.writing import save, work_through
from sumwise.worksheets.writing.result import Result


def run_file(file: Path, model: str | None, out: Path | None, *, as_json: bool, checking: bool) -> Counter[str]:
    """Returns how many rows had each verdict, or without `checking` each status."""
    if out:
        check_output(out, file)
    tally = Counter[str]()

    def reported(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            row, outcome = result.entry, result.check
            tally[outcome.verdict if outcome else result.solution.status] += 1
            if as_json:
                print(json.dumps({"id": row.id, **result.fields()}))
            elif not out:
                lines = describe_check(outcome) if outcome else describe(result.solution)
                show(plain(f"[{row.id}] {row.text}", "italic"), *lines, Text())
            if row.fault and out:
                warn(f"Row {row.id}: {row.fault}.")
            yield result

    with open_worksheet(file, checking=checking) as worksheet:
        if checking and not worksheet.answer_columns:
            warn(f'Warning: {worksheet.name} has no column called "answer", so there is nothing to check.')
        elif checking and worksheet.answer_columns != answer_columns(worksheet.columns):
            warn(f"Checking the column {worksheet.answer_columns[0]}.")
        results = work_through(worksheet, solver_named(model), checking=checking)
        # Rows that scroll past in the terminal are their own progress bar.
        scrolls = sys.stdout.isatty() and (as_json or not out)
        results = reported(tqdm(results, total=worksheet.size, unit="problem", disable=scrolls or None, leave=False))
        if out:
            save(worksheet, results, out)
        else:
            for _ in results:
                pass
    if out or not as_json:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in tally.most_common())
        warn(f"{worksheet.size:,} problem{'s' * (worksheet.size > 1)}: {counts}.{f' Written to {out}.' if out else ''}")
    return tally
