"""The rows on which a trained model's confidence may be fitted: those that had no part in making its weights."""

from collections.abc import Callable, Sequence

from sumwise.bundle import ModelFolder
from sumwise.errors import SumwiseError
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.splits.audit import without_numbers
from sumwise.lab.data.splits.near_duplicates import distinct
from sumwise.lab.evaluation.calibration import LEAST_ROWS
from sumwise.lab.evaluation.overlap import SEEN_STORIES, SeenStories, trained_on, validated_on
from sumwise.lab.evaluation.scoring import is_labelled
from sumwise.lab.models.restoring import read_record
from sumwise.lab.training.training_set import validating


def seen_stories(folder: ModelFolder) -> SeenStories:
    """None for an exported folder, or one of format 1."""
    return read_record(folder, SEEN_STORIES, SeenStories) if folder.has(SEEN_STORIES) else SeenStories()


def calibration_rows(folder: ModelFolder, sets: Sequence[DataSet], report: Callable[[str], None]) -> list[Row]:
    """Raises `SumwiseError` if too few are left."""
    given, unused = 0, []
    for data in sets:
        split = "all" if "all" in data.splits else "validation"
        rows = [row for row in data.rows(split) if is_labelled(row)]
        given += len(rows)
        unused += _unused_by_name(folder, data.name, split, rows)
    # A problem that is given twice, or again with other numbers, is no more evidence.
    rows = distinct(seen_stories(folder).unseen(unused), without_numbers)
    left_out = (
        f"{given - len(rows):,} of the {given:,} rows are left out, since the model trained or validated on their "
        "story, set or file, or they repeat another row."
    ) * (len(rows) < given)
    if (answerable := sum(not row.unanswerable for row in rows)) < LEAST_ROWS:
        names = " with ".join(data.name for data in sets)
        raise SumwiseError(
            f"Calibration needs {LEAST_ROWS} new rows with answers, and {names} has {answerable}. {left_out}".strip()
        )
    if left_out:
        report(left_out)
    return rows


def _unused_by_name(folder: ModelFolder, data: str, split: str, rows: list[Row]) -> list[Row]:
    """By the manifest's records, which also know of sets that reword one another, and which every folder has."""
    records = folder.manifest.training
    if records and split == "validation" and validated_on(records[-1], data):
        chose_the_weights = set(validating(rows, records[-1].settings.get("validation_rows", len(rows))))
        rows = [row for row in rows if row not in chose_the_weights]
    one_of_each_source = {row.source: row for row in rows}.values()
    trained = {row.source for row in one_of_each_source if trained_on(records, data, split, [row])}
    return [row for row in rows if row.source not in trained]
