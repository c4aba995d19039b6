"""Whether a model has trained on the data that it is being scored on."""

from collections.abc import Sequence

from sumwise.bundle import TrainingRecord
from sumwise.lab.data.rows import Row

# Sets that hold, or reword, the problems of another.
_ORIGINS = {
    "mawps-2373": {"mawps"},
    "allarith": {"mawps"},
    "paramawps": {"mawps"},
    "gsm8k-steps": {"gsm8k"},
    "svamp": {"mawps", "asdiv-a"},
    "svamp-1n": {"mawps", "asdiv-a", "svamp"},
}
# By corpus: the sets whose held-out splits it was cleared of.
_KEPT_OUT = {"english": ("suite", "unanswerable"), "chinese": ("suite-zh", "unanswerable-zh")}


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
    same_set = record.data.removesuffix("/0") == data.removesuffix("/0")
    return same_set or data.partition("/")[0] in _KEPT_OUT.get(record.data, ())
