"""Working through a file, for `solve --file` and `check`."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rich.text import Text
from tqdm import tqdm

from sumwise.checking.verdicts import Check
from sumwise.cli.describe import describe, describe_check
from sumwise.cli.options import check_output
from sumwise.cli.terminal import plain, show, warn
from sumwise.errors import SumwiseError
from sumwise.loading import solver_named
from sumwise.solving.wording import readable
from sumwise.worksheets.marking import Result, work_through
from sumwise.worksheets.reading import open_worksheet
from sumwise.worksheets.reading.records import quoted
from sumwise.worksheets.writing import left_out, save

_LISTED_KEYS = 50


@dataclass
class Tally:
    # How many answers had each verdict or, when only solving, how many problems had each status.
    outcomes: Counter[str] = field(default_factory=Counter)
    by_pupil: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # A sentence for each problem whose key the solver disagrees with.
    doubtful_keys: dict[str, str] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        self.outcomes.update((one.verdict for one in result.checks) if result.checks else [result.solution.status])
        for one in result.checks:
            if one.pupil:
                self.by_pupil[one.pupil][one.verdict] += 1
        entry, solution = result.entry, result.solution
        if result.has_doubtful_key and solution.answer and len(self.doubtful_keys) < _LISTED_KEYS:
            answers = f"it says {result.checks[0].key}, and the solver {readable(solution.answer, solution.expression)}"
            self.doubtful_keys.setdefault(entry.text, f"Check the key to [{entry.id}] {quoted(entry.text)}: {answers}.")

    @property
    def has_disagreement(self) -> bool:
        return bool(self.outcomes["disagrees"] or self.doubtful_keys)


def only_file(files: list[Path]) -> Path:
    if len(files) > 1:
        raise SumwiseError(f"One file is read at a time, so {files[1]} would be skipped. Run the command for each.")
    return files[0]


def run_file(file: Path, model: str | None, out: Path | None, *, as_json: bool, checking: bool) -> Tally:
    if out:
        check_output(out, file)
    tally = Tally()

    def reported(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            tally.add(result)
            if as_json:
                for line in result.lines():
                    print(json.dumps({"id": result.entry.id, **line}))
            elif not out:
                show(plain(f"[{result.entry.id}] {result.entry.text}", "italic"), *_described(result), Text())
            if result.entry.fault and out:
                warn(f"Row {result.entry.id}: {result.entry.fault}.")
            yield result

    with open_worksheet(file, checking=checking) as worksheet:
        for notice in worksheet.notices + (left_out(worksheet, out.suffix) if out else []):
            warn(notice)
        if checking and not worksheet.has_answers:
            warn(f'Warning: {worksheet.name} has no column or lines called "answer", so there is nothing to check.')
        results = work_through(worksheet, solver_named(model), checking=checking)
        # Rows that scroll past in the terminal are their own progress bar.
        scrolls = sys.stdout.isatty() and (as_json or not out)
        results = reported(tqdm(results, total=worksheet.size, unit="problem", disable=scrolls or None, leave=False))
        if out:
            save(worksheet, results, out)
        else:
            for _ in results:
                pass
    for sentence in tally.doubtful_keys.values():
        warn(sentence)
    if out or not as_json:
        for pupil, verdicts in tally.by_pupil.items():
            warn(f"{pupil}: {_counted(verdicts)}.")
        pupils = f", {len(tally.by_pupil):,} pupils" if worksheet.is_class else ""
        written = f" Written to {out}." if out else ""
        warn(f"{worksheet.size:,} problem{'s' * (worksheet.size > 1)}{pupils}: {_counted(tally.outcomes)}.{written}")
    return tally


def _counted(outcomes: Counter[str]) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())


def _described(result: Result) -> list[Text]:
    if not result.checks:
        return describe(result.solution)
    first, lines = result.checks[0], []
    if result.has_doubtful_key:
        lines.append(plain(f"Key: {first.key}. The solver disagrees: check it.", "bold red"))
    elif first.key:
        lines.append(plain(f"Key: {first.key}"))
    if len(result.checks) == 1:
        return [*([plain(f"Pupil: {first.pupil}")] if first.pupil else []), *lines, *describe_check(first)]
    alike = defaultdict[tuple[str | None, str], list[Check]](list)
    for one in result.checks:
        alike[one.given, one.verdict].append(one)
    lines += describe(result.solution)
    for (given, verdict), checks in alike.items():
        pupils, note = ", ".join(one.pupil or "" for one in checks), checks[0].note
        headline = f"Given {given}: {verdict}" if given else verdict.capitalize()
        lines.append(plain(f"{headline} ({pupils}).{f' {note}' if note else ''}", "red" * (verdict == "disagrees")))
    return lines
