"""The English suite: five sets, each halved by story into validation and test. Its row ids are frozen."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sumwise.data.public import PUBLIC_SETS
from sumwise.data.rows import DataSet, Row
from sumwise.data.splits import cut
from sumwise.data.twins import TwinIndex, common_words
from sumwise.errors import SumwiseError

FROZEN_IDS = Path(__file__).with_name("suite.json")
SOURCES = ("asdiv-a", "mathwell", "edumath", "gsm8k", "math23k-en")
_CUT_SIZES = {"gsm8k": 600, "math23k-en": 800}


def _holders(source: str) -> list[tuple[DataSet, str]]:
    """The splits that between them hold each row of a source once."""
    if source == "asdiv-a":
        return [(PUBLIC_SETS[f"asdiv-a/{fold}"], "test") for fold in range(5)]
    return [(PUBLIC_SETS[source], "all")]


def _all_rows(source: str) -> list[Row]:
    return [row for data_set, split in _holders(source) for row in data_set.rows(split)]


def suite_rows(sources: Sequence[str], half: str) -> list[Row]:
    frozen = json.loads(FROZEN_IDS.read_text("utf-8"))
    rows = []
    for source in sources:
        ids = {f"{source}:{key}" for key in frozen[source][half].split()}
        found = [row for row in _all_rows(source) if row.id in ids]
        if len(found) != len(ids):
            raise SumwiseError(f"The {source} files lack rows of the suite, so they are not the pinned ones.")
        rows += found
    return rows


def suite_set(name: str, sources: Sequence[str], about: str) -> DataSet:
    files = tuple(file for source in sources for data_set, _ in _holders(source) for file in data_set.files)
    # Validation stands last so that it is scored by default; the test half is for final figures only.
    halves = {half: partial(suite_rows, sources, half) for half in ("test", "validation")}
    return DataSet(name, dict(halves), about, "as its sets", files)


def draw_suite(protected_ids: set[str]) -> dict[str, dict[str, str]]:
    """How the frozen ids were drawn. Drawing again would move rows that released models trained on."""
    common = common_words(row.text for row in _all_rows("gsm8k"))
    drawn = {}
    for source in SOURCES:
        rows = [row for row in _all_rows(source) if row.id not in protected_ids and row.answer is not None]
        if source == "math23k-en":
            rows = [row for row in rows if row.text.endswith("?")]  # the translation lost many questions
        if source in _CUT_SIZES:
            rows, _ = cut(rows, _CUT_SIZES[source])
        halves = cut(_join_twins(rows, common), len(rows) // 2)
        drawn[source] = {
            name: " ".join(row.id.partition(":")[2] for row in half)
            for name, half in zip(("validation", "test"), halves, strict=True)
        }
    return drawn


def _join_twins(rows: list[Row], common: frozenset[str]) -> list[Row]:
    """Give one story to all rows that a chain of near-duplicates links."""
    index = TwinIndex([row.text for row in rows], common)
    linked = defaultdict(set)
    for row in rows:
        linked[row.story] |= {rows[twin].story for twin in index.twins_of(row.text)}
    joined: dict[str, str] = {}
    for story in linked:
        waiting = [story]
        while waiting:
            if (reached := waiting.pop()) not in joined:
                joined[reached] = story
                waiting += linked[reached]
    return [replace(row, story=joined[row.story]) for row in rows]
