"""The rows of a run: which train, which validate, and which cannot be used and why."""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sumwise.errors import UnusableRow
from sumwise.expr import to_prefix
from sumwise.lab.data.equations.examples import TrainingRow, readable_problems
from sumwise.lab.data.languages import main_languages
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.splits.cuts import cut, cut_validation
from sumwise.lab.evaluation.overlap import SeenStories
from sumwise.lab.evaluation.scoring import expected_answer
from sumwise.lab.models.base import Instance, Model


def split_rows(data: DataSet, validation_limit: int) -> tuple[list[Row], list[Row]]:
    """Training rows, and at most `validation_limit` validation rows of each source."""
    if "all" in data.splits:
        held_out, training = cut_validation(data.rows("all"))
        training += [row for row in held_out if expected_answer(row) is None]  # to be trained on or reported
    else:
        training, held_out = data.rows("train"), data.rows("validation")
    return training, validating(held_out, validation_limit)


def validating(held_out: Sequence[Row], limit: int) -> list[Row]:
    """The rows of a validation split that a run uses: at most `limit` of each source."""
    by_source = defaultdict(list)
    for row in held_out:
        if expected_answer(row) is not None:
            by_source[row.source].append(row)
    return [row for rows in by_source.values() for row in cut(rows, limit)[0]]


def fingerprint(rows: Sequence[Row]) -> str:
    """Of what the rows say, not of the file's name or place."""
    lines = (f"{row.text}\n{row.answer}\n{row.equation and to_prefix(row.equation)}\n" for row in rows)
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


class TrainingSet:
    """The training rows, prepared for one model; and what its folder must record of them."""

    def __init__(self, model: Model[Any], rows: Sequence[TrainingRow], reading_version: int, seen: SeenStories) -> None:
        self.reading_version, self.seen = reading_version, seen
        self.instances: list[Instance[Any]] = []
        # Positions in `instances`, by source.
        self.sources: dict[str, list[int]] = {}
        self.unusable: list[tuple[Row, str]] = []
        self.languages = main_languages(readable_problems(rows))
        model.read_ahead(rows)
        for row in rows:
            try:
                self.instances.append(model.prepare(row))
            except UnusableRow as cause:
                self.unusable.append((row.row, str(cause)))
            else:
                self.sources.setdefault(row.row.source, []).append(len(self.instances) - 1)

    def describe_unusable(self) -> list[str]:
        """A line for each cause, the commonest first."""
        lines = []
        for cause, count in Counter(cause for _, cause in self.unusable).most_common():
            ids = [row.id for row, other in self.unusable if other == cause][:3]
            lines.append(f"{count:,} skipped because {cause} (rows {', '.join(ids)}{', ...' * (count > len(ids))})")
        return lines

    def write_unusable(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            # The word before the id keeps a spreadsheet from running an id as a formula.
            csv.writer(file).writerows([("row", "cause"), *((f"row {row.id}", cause) for row, cause in self.unusable)])
