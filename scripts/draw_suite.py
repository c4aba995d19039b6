"""Print the suite's row ids as the method in docs/lab/data.md draws them.

The ids in src/sumwise/lab/data/corpora/suite.json came from this script and are frozen: do not replace them.
"""

import json
from dataclasses import replace
from functools import partial

from sumwise.lab.data.corpora.english import protected_translations
from sumwise.lab.data.corpora.suite import SOURCES, all_rows
from sumwise.lab.data.splits.cuts import cut
from sumwise.lab.data.splits.near_duplicates import NearDuplicateIndex, common_words, joined_stories

CUT_SIZES = {"gsm8k": 600, "math23k-en": 800}


def draw_suite(protected_ids: set[str]) -> dict[str, dict[str, str]]:
    common = common_words(row.text for row in all_rows("gsm8k"))
    drawn = {}
    for source in SOURCES:
        rows = [row for row in all_rows(source) if row.id not in protected_ids and row.answer is not None]
        if source == "math23k-en":
            rows = [row for row in rows if row.text.endswith("?")]  # the translation lost many questions
        if source in CUT_SIZES:
            rows, _ = cut(rows, CUT_SIZES[source])
        joined = joined_stories(rows, partial(NearDuplicateIndex, common=common))
        halves = cut([replace(row, story=joined[row.story]) for row in rows], len(rows) // 2)
        drawn[source] = {
            name: " ".join(row.id.partition(":")[2] for row in half)
            for name, half in zip(("validation", "test"), halves, strict=True)
        }
    return drawn


if __name__ == "__main__":
    print(json.dumps(draw_suite(protected_translations()), indent=1))
