"""The training corpus of the bundled Chinese model."""

import re
import unicodedata

from sumwise.lab.data.corpora.chinese_suite import BENCHMARKS, SOURCES, SUITE_ZH, suite_rows
from sumwise.lab.data.corpora.incomplete import incomplete_rows
from sumwise.lab.data.corpora.suite import frozen_ids
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources.own import UNANSWERABLE_ZH, WRITTEN_ZH
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.splits.near_duplicates import ChineseNearDuplicateIndex, clear_of, distinct, without_repeats
from sumwise.lab.data.supplements.sets import CHINESE_SUPPLEMENTS

# Of this many rows one is tried for an incomplete version, which yields over 3,000.
_ONE_IN = 4
# Spaces and marks, except those of a number or a calculation.
_MARKS = re.compile(r"(?<!\d)[./]|[./](?!\d)|[^\w./%+*-]")


def without_near_duplicates(rows: list[Row], held_out: list[Row]) -> list[Row]:
    """`rows` less each story that has a near-duplicate in `held_out`, and with one copy of each text."""
    kept = clear_of(held_out, rows, ChineseNearDuplicateIndex)
    return distinct(kept, lambda text: _MARKS.sub("", unicodedata.normalize("NFKC", text)))


def _supplement_rows() -> list[Row]:
    """Without translations of the English suite's GSM8K problems, whose ids are also the names of their stories."""
    held_out = frozen_ids("gsm8k", "validation") | frozen_ids("gsm8k", "test")
    return [row for data in CHINESE_SUPPLEMENTS for row in data.rows("all") if row.story not in held_out]


def _training_rows() -> list[Row]:
    held_out = [*suite_rows(SOURCES, "validation", "test"), *UNANSWERABLE_ZH.rows("validation")]
    benchmarks = [row for source in BENCHMARKS for row in PUBLIC_SETS[source].rows("train")]
    own = [*WRITTEN_ZH.rows("all"), *UNANSWERABLE_ZH.rows("train")]
    rows = [*benchmarks, *PUBLIC_SETS["ape210k"].rows("all"), *own, *_supplement_rows()]
    supplements = {data.name for data in CHINESE_SUPPLEMENTS}
    rows = without_repeats(without_near_duplicates(rows, held_out), supplements, ChineseNearDuplicateIndex)
    incomplete = incomplete_rows([row for row in rows if row.source not in supplements][::_ONE_IN])
    # Taking a fact out can bring a text closer to a held-out one, so these are checked in their turn.
    return rows + without_near_duplicates(list(incomplete), held_out)


CHINESE = DataSet(
    "chinese",
    {"train": _training_rows, **SUITE_ZH.splits},
    "What the bundled Chinese model trains on, with the Chinese suite",
    "as its sets",
    (*SUITE_ZH.files, *(file for data in CHINESE_SUPPLEMENTS for file in data.files)),
)
