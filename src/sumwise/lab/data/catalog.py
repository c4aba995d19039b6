"""What `--data` can name: a known data set, or a user's file or folder of splits."""

from functools import partial
from pathlib import Path

from sumwise.errors import SumwiseError
from sumwise.lab.data.corpora import chinese_suite
from sumwise.lab.data.corpora.chinese import CHINESE
from sumwise.lab.data.corpora.chinese_suite import SUITE_ZH, SUITE_ZH_PARTS
from sumwise.lab.data.corpora.english import ENGLISH, SUITE
from sumwise.lab.data.corpora.suite import SOURCES, suite_set
from sumwise.lab.data.rows import DataSet
from sumwise.lab.data.sources.own import GENERATED, UNANSWERABLE, UNANSWERABLE_ZH, WRITTEN, WRITTEN_ZH
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.sources.user_files import read_rows
from sumwise.lab.data.split_folder import open_splits
from sumwise.lab.data.supplements.sets import SUPPLEMENTS

_SUITE_PARTS = [suite_set(f"suite/{source}", [source], f"The suite's part of {source}") for source in SOURCES]
_OTHER_SETS = (WRITTEN, GENERATED, UNANSWERABLE, SUITE, *_SUITE_PARTS, ENGLISH)
_CHINESE_SETS = (WRITTEN_ZH, UNANSWERABLE_ZH, SUITE_ZH, *SUITE_ZH_PARTS, CHINESE)
KNOWN_SETS = PUBLIC_SETS | SUPPLEMENTS | {data_set.name: data_set for data_set in (*_OTHER_SETS, *_CHINESE_SETS)}
# Each Chinese benchmark's train split repeats some test problems, its own and the other's.
_HOLDERS = (*SOURCES, "svamp", "svamp-1n", *chinese_suite.SOURCES, "unbiasedmwp-1n")
# Folds and parts are left out of listings.
MAIN_SETS = [data_set for name, data_set in KNOWN_SETS.items() if "/" not in name]


def open_data(name: str) -> DataSet:
    if name.lower() in KNOWN_SETS:
        return KNOWN_SETS[name.lower()]
    path = Path(name)
    if not path.exists():
        known = ", ".join(data_set.name for data_set in MAIN_SETS)
        raise SumwiseError(f"{name} is neither a file nor a known data set. The sets are: {known}.")
    if path.is_dir():
        return open_splits(path)
    return DataSet(path.name, {"all": partial(read_rows, path)})


def holds_protected_rows(data: DataSet) -> bool:
    """Whether training on it would mean training on rows that a bundled model is scored on."""
    return data.name in SUPPLEMENTS or (data.name in PUBLIC_SETS and data.name.partition("/")[0] in _HOLDERS)
