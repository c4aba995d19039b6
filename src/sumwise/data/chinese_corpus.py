"""The training corpus of the bundled Chinese model."""

import re
import unicodedata

from sumwise.data.chinese_suite import BENCHMARKS, SUITE_ZH
from sumwise.data.public import PUBLIC_SETS
from sumwise.data.rows import DataSet, Row
from sumwise.data.twins import ChineseTwinIndex

# Spaces and marks, except those of a number or a calculation.
_MARKS = re.compile(r"(?<!\d)[./]|[./](?!\d)|[^\w./%+*-]")


def without_twins(rows: list[Row], held_out: list[Row]) -> list[Row]:
    """`rows` less each story that has a near-duplicate in `held_out`, and with one copy of each text."""
    index = ChineseTwinIndex([row.text for row in held_out])
    barred = {row.story for row in held_out} | {row.story for row in rows if index.twins_of(row.text)}
    distinct: dict[str, Row] = {}
    for row in rows:
        if row.story not in barred:
            distinct.setdefault(_MARKS.sub("", unicodedata.normalize("NFKC", row.text)), row)
    return list(distinct.values())


def _training_rows() -> list[Row]:
    held_out = [*SUITE_ZH.rows("validation"), *SUITE_ZH.rows("test")]
    benchmarks = [row for source in BENCHMARKS for row in PUBLIC_SETS[source].rows("train")]
    return without_twins([*benchmarks, *PUBLIC_SETS["ape210k"].rows("all")], held_out)


CHINESE = DataSet(
    "chinese",
    {"train": _training_rows, **SUITE_ZH.splits},
    "What the bundled Chinese model trains on, with the Chinese suite",
    "as its sets",
    SUITE_ZH.files,
)
