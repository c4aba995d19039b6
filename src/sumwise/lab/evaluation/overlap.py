"""Whether a model has trained on the data that it is being scored or calibrated on."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from sumwise.bundle import TrainingRecord
from sumwise.lab.data.rows import Row
from sumwise.lab.data.splits.cuts import story_of
from sumwise.settings import Settings

# The role of a model folder's file of `SeenStories`.
SEEN_STORIES = "stories"

# Sets that hold, or reword, the problems of another.
_ORIGINS = {
    "mawps-2373": {"mawps"},
    "allarith": {"mawps"},
    "paramawps": {"mawps"},
    "gsm8k-steps": {"gsm8k"},
    "gsm8k-aug": {"gsm8k"},
    "tinygsm": {"gsm8k"},
    "gsm8k-zh": {"gsm8k"},
    "dqgf": {"unbiasedmwp", "unbiasedmwp-1n"},
    "ccf": {"ccf", "math23k", "unbiasedmwp", "ape210k"},
    "cm17k": {"cm17k", "hmwp", "unbiasedmwp"},
    "svamp": {"mawps", "asdiv-a"},
    "svamp-1n": {"mawps", "asdiv-a", "svamp"},
}
# By corpus: the sets whose held-out splits it was cleared of. It validates on the first.
_KEPT_OUT = {"english": ("suite", "unanswerable"), "chinese": ("suite-zh", "unanswerable-zh")}


class SeenStories(Settings):
    """Hashes of the stories that a model trained or validated on, which find them again under any file's name."""

    format_version: Literal[1] = 1
    hashes: tuple[str, ...] = ()

    def with_rows(self, rows: Iterable[Row]) -> Self:
        return self.model_copy(update={"hashes": tuple(sorted({*self.hashes, *(story_of(row.text) for row in rows)}))})

    def unseen(self, rows: Iterable[Row]) -> list[Row]:
        seen = set(self.hashes)
        return [row for row in rows if story_of(row.text) not in seen]


def validated_on(record: TrainingRecord, data: str) -> bool:
    """Whether the run chose its weights on the validation split of `data`."""
    return _is_same_set(record.data, data) or data.partition("/")[0] in _KEPT_OUT.get(record.data, ())[:1]


def trained_on(training: Sequence[TrainingRecord], data: str, split: str, rows: Sequence[Row]) -> list[str]:
    """The training sources that may hold some of `rows`, which are `split` of `data`."""
    scored = set()
    for source in {row.source for row in rows}:
        is_svamp_test = source.startswith("svamp") and split == "test"
        scored |= {"svamp"} if is_svamp_test else _ORIGINS.get(source, {source})
    overlapping = {
        source
        for record in training
        if not _held_out_from(record, data, split)
        for source in record.sources
        if _ORIGINS.get(source, {source}) & scored
    }
    return sorted(overlapping)


def _held_out_from(record: TrainingRecord, data: str, split: str) -> bool:
    if split in ("all", "train"):
        return False
    return _is_same_set(record.data, data) or data.partition("/")[0] in _KEPT_OUT.get(record.data, ())


def _is_same_set(one: str, other: str) -> bool:
    return one.removesuffix("/0") == other.removesuffix("/0")
