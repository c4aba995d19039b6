"""Pairs of related words: the knowledge that a model is scored against, or is given."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sumwise.errors import SumwiseError
from sumwise.lab.data.sources.mirror import fetch
from sumwise.worksheets.reading import read_text

# ConceptNet's pairs among the words of MAWPS (Liu et al. 2023), and HowNet's among those of Math23k (Wu et al. 2020).
PAIR_FILES = {
    "en": "bigdata-ustc/LeAp/data/mawps_data/mawps_know.npy",
    "zh": "qinzhuowu/KA-S2T/hownet/hownet_dict_vocab",
}
PAIR_SOURCES = {"en": "ConceptNet", "zh": "HowNet"}
CATEGORY_FILE = "qinzhuowu/KA-S2T/hownet/hownet_dict_category"

WordPair = tuple[str, str]


def common_sense_pairs(language: str) -> list[WordPair]:
    return _conceptnet() if language == "en" else _hownet(PAIR_FILES[language])


def category_pairs() -> list[WordPair]:
    """Words of both languages, each with one of its categories."""
    return _conceptnet(only="IsA") + [(word, category) for category, word in _hownet(CATEGORY_FILE)]


def _conceptnet(only: str | None = None) -> list[WordPair]:
    with _fetched(PAIR_FILES["en"]) as path:
        triples = np.load(path, allow_pickle=False)
        return [(str(one), str(other)) for one, other, relation in triples if only in (None, relation)]


def _hownet(name: str) -> list[WordPair]:
    with _fetched(name) as path:
        entries = (line.partition("###") for line in path.read_text("utf-8").splitlines())
        return [(head, word) for head, _, listed in entries for word in listed.split()]


@contextmanager
def _fetched(name: str) -> Iterator[Path]:
    path = fetch(name)
    try:
        yield path
    except (ValueError, EOFError, TypeError) as error:
        raise SumwiseError(f"{path} cannot be read ({error}). Fetch it again.") from None


def read_pairs(path: Path) -> list[WordPair]:
    """Two words a line, parted by a comma or a tab. Further columns are ignored."""
    try:
        rows = list(csv.reader(io.StringIO(read_text(path).replace("\t", ","), newline="")))
    except csv.Error as error:
        raise SumwiseError(f"Cannot read {path} as CSV: {error}.") from None
    if short := next((number for number, row in enumerate(rows, start=1) if len(row) == 1), None):
        raise SumwiseError(f"Line {short} of {path} needs two words, parted by a comma or a tab.")
    return [(row[0].strip(), row[1].strip()) for row in rows if row]
