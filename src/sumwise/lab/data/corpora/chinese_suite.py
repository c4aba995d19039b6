"""The Chinese suite: the held-out splits of Math23k and UnbiasedMWP, and two cuts of Ape210K."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sumwise.lab.data.corpora.suite import in_halves
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.splits.cuts import cut
from sumwise.lab.data.splits.near_duplicates import ChineseNearDuplicateIndex, joined_stories

BENCHMARKS = ("math23k", "unbiasedmwp")
SOURCES = (*BENCHMARKS, "ape210k")
_CUT_ROWS = 1000


def _ape210k_cuts() -> dict[str, list[Row]]:
    """Validation rows get read, so a story that is close to a benchmark's test problem is in neither cut."""
    protected = ChineseNearDuplicateIndex(
        [row.text for source in BENCHMARKS for row in PUBLIC_SETS[source].rows("test")]
    )
    rows = PUBLIC_SETS["ape210k"].rows("all")
    joined = joined_stories(sorted(rows, key=lambda row: row.story), ChineseNearDuplicateIndex)
    rows = [replace(row, story=joined[row.story]) for row in rows]
    barred = {row.story for row in rows if protected.near_duplicates_of(row.text)}
    validation, rest = cut([row for row in rows if row.story not in barred], _CUT_ROWS)
    return {"validation": validation, "test": cut(rest, _CUT_ROWS)[0]}


def suite_rows(sources: Sequence[str], *halves: str) -> list[Row]:
    rows = []
    for source in sources:
        read = PUBLIC_SETS[source].rows if source in BENCHMARKS else _ape210k_cuts().__getitem__
        rows += [row for half in halves for row in read(half)]
    return rows


def _suite_set(name: str, sources: Sequence[str], about: str) -> DataSet:
    needed = SOURCES if "ape210k" in sources else sources
    files = tuple(file for source in needed for file in PUBLIC_SETS[source].files)
    return in_halves(name, partial(suite_rows, sources), about, files)


SUITE_ZH = _suite_set("suite-zh", SOURCES, "Held out from the Chinese model; suite-zh/NAME is one of its three sets")
SUITE_ZH_PARTS = [_suite_set(f"suite-zh/{name}", [name], f"The Chinese suite's part of {name}") for name in SOURCES]
