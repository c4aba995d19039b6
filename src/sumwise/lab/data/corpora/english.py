"""The training corpus of the bundled English model."""

import re
from fractions import Fraction
from functools import partial

from sumwise.expr import Const, walk
from sumwise.lab.data.corpora.incomplete import incomplete_rows
from sumwise.lab.data.corpora.suite import SOURCES, suite_rows, suite_set
from sumwise.lab.data.rows import DataSet, Row, is_right
from sumwise.lab.data.sources import formats
from sumwise.lab.data.sources.labels import parse_answer
from sumwise.lab.data.sources.mirror import fetch
from sumwise.lab.data.sources.own import GENERATED, UNANSWERABLE, WRITTEN
from sumwise.lab.data.sources.public import ATHENA, PUBLIC_SETS
from sumwise.lab.data.splits.near_duplicates import (
    NearDuplicateIndex,
    clear_of,
    common_words,
    distinct,
    without_repeats,
)
from sumwise.lab.data.supplements.sets import ENGLISH_SUPPLEMENTS

_MATH23K_TEST = "SCNU203/Math23k/math23k_test.json"
_UNBIASED_TEST = f"{ATHENA}/umwp/test.csv"
# Of equal texts the first is kept, so originals stand before their rewordings.
_PUBLIC_SOURCES = ("mawps-2373", "allarith", "paramawps", "noise", "gsm8k", "gsm8k-steps", "math23k-en")


def protected_translations() -> set[str]:
    """Ids of the math23k-en rows that translate a test problem of Math23k or of UnbiasedMWP."""
    test_keys = re.findall(r'"id":\s*"(\d+)"', fetch(_MATH23K_TEST).read_text("utf-8"))
    ids = {f"math23k-en:{key}" for key in test_keys}
    # No id links UnbiasedMWP to Math23k, so a row goes if it reaches a test answer from that problem's numbers.
    unbiased: dict[int, list[tuple[Fraction, set[Fraction | None]]]] = {}
    for record in formats.read_records(fetch(_UNBIASED_TEST)):
        if (answer := parse_answer(record["Answer"])) is not None:
            numbers = {Fraction(1), *map(parse_answer, record["Numbers"].split())}
            unbiased.setdefault(round(answer), []).append((answer, numbers))
    for row in PUBLIC_SETS["math23k-en"].rows("all"):
        if row.equation and row.answer is not None:
            used = {node.value for node in walk(row.equation) if isinstance(node, Const)}
            alike = unbiased.get(round(row.answer), [])
            if any(is_right(row.answer, answer) and used <= numbers for answer, numbers in alike):
                ids.add(row.id)
    return ids


def _training_rows() -> list[Row]:
    """Every source, less each story that has a near-duplicate in the suite or in a protected test set."""
    public = [row for source in _PUBLIC_SOURCES for row in PUBLIC_SETS[source].rows("all")]
    written = WRITTEN.rows("all")
    # Public rows lose facts too, or the model would look for gaps only in the style of our own.
    incomplete = incomplete_rows([*written[::3], *public[::5]])
    supplements = [row for data in ENGLISH_SUPPLEMENTS for row in data.rows("all")]
    rows = [*public, *written, *GENERATED.rows("all"), *UNANSWERABLE.rows("train"), *incomplete, *supplements]
    translations = protected_translations()
    held_out = [
        *suite_rows(SOURCES, "validation"),
        *suite_rows(SOURCES, "test"),
        *PUBLIC_SETS["svamp"].rows("test"),
        *UNANSWERABLE.rows("validation"),
        *(row for row in rows if row.id in translations),
    ]
    # Only the public rows tell names from words: some written problems are all lower case.
    indexer = partial(NearDuplicateIndex, common=common_words(row.text for row in public))
    kept = without_repeats(clear_of(held_out, rows, indexer), {data.name for data in ENGLISH_SUPPLEMENTS}, indexer)
    asking = (row for row in kept if row.source != "math23k-en" or row.text.endswith("?"))
    return distinct(asking, lambda text: re.sub(r"\.0\b|\W", "", text.lower()))


SUITE = suite_set("suite", SOURCES, "Held out from the English model; suite/NAME is one of its five sets")
ENGLISH = DataSet(
    "english",
    {"train": _training_rows, "validation": SUITE.splits["validation"]},
    "What the English model trains on, with the suite's validation half",
    "as its sets",
    (
        *SUITE.files,
        *(file for source in (*_PUBLIC_SOURCES, "svamp") for file in PUBLIC_SETS[source].files),
        *(file for data in ENGLISH_SUPPLEMENTS for file in data.files),
        _MATH23K_TEST,
        _UNBIASED_TEST,
    ),
)
