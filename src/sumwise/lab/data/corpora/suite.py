"""The English suite: five sets, each halved by story into validation and test. Its row ids are frozen."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sumwise.errors import SumwiseError
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources.public import PUBLIC_SETS

FROZEN_IDS = Path(__file__).with_name("suite.json")
SOURCES = ("asdiv-a", "mathwell", "edumath", "gsm8k", "math23k-en")


def _holders(source: str) -> list[tuple[DataSet, str]]:
    """The splits that between them hold each row of a source once."""
    if source == "asdiv-a":
        return [(PUBLIC_SETS[f"asdiv-a/{fold}"], "test") for fold in range(5)]
    return [(PUBLIC_SETS[source], "all")]


def all_rows(source: str) -> list[Row]:
    return [row for data_set, split in _holders(source) for row in data_set.rows(split)]


def frozen_ids(source: str, half: str) -> set[str]:
    return {f"{source}:{key}" for key in json.loads(FROZEN_IDS.read_text("utf-8"))[source][half].split()}


def suite_rows(sources: Sequence[str], half: str) -> list[Row]:
    rows = []
    for source in sources:
        ids = frozen_ids(source, half)
        found = [row for row in all_rows(source) if row.id in ids]
        if len(found) != len(ids):
            raise SumwiseError(f"The {source} files lack rows of the suite, so they are not the pinned ones.")
        rows += found
    return rows


def suite_set(name: str, sources: Sequence[str], about: str) -> DataSet:
    files = tuple(file for source in sources for data_set, _ in _holders(source) for file in data_set.files)
    return in_halves(name, partial(suite_rows, sources), about, files)


def in_halves(name: str, read_half: Callable[[str], list[Row]], about: str, files: tuple[str, ...]) -> DataSet:
    # Validation stands last so that it is scored by default; the test half is for final figures only.
    halves = {half: partial(read_half, half) for half in ("test", "validation")}
    return DataSet(name, dict(halves), about, "as its sets", files)
