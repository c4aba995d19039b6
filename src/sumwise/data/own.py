"""The project's own data sets. No download is needed for them."""

from functools import partial
from pathlib import Path

from sumwise.data import formats
from sumwise.data.generated import generate
from sumwise.data.rows import DataSet, Row
from sumwise.data.splits import cut

_HERE = Path(__file__).parent
_LICENCE = "Apache-2.0"
_GENERATED_ROWS = 16_000


def _written_rows(name: str) -> list[Row]:
    return [row for path in sorted(_HERE.glob(f"{name}/*.jsonl")) for row in formats.written(path, name)]


def _unanswerable_rows(split: str, name: str = "unanswerable") -> list[Row]:
    rows = list(formats.written(_HERE / f"{name}.jsonl", name))
    held_out, rest = cut(rows, len(rows) // 5)
    return rest if split == "train" else held_out


WRITTEN, WRITTEN_ZH = (
    DataSet(name, {"all": partial(_written_rows, name)}, "Model-written for this project", _LICENCE)
    for name in ("written", "written-zh")
)
GENERATED = DataSet("generated", {"all": partial(generate, _GENERATED_ROWS)}, "From the seeded generator", _LICENCE)
UNANSWERABLE = DataSet(
    "unanswerable",
    {split: partial(_unanswerable_rows, split) for split in ("train", "validation")},
    "Model-written texts that have no arithmetic answer",
    _LICENCE,
)
UNANSWERABLE_ZH = DataSet(
    "unanswerable-zh",
    {split: partial(_unanswerable_rows, split, "unanswerable-zh") for split in ("train", "validation")},
    "Model-written Chinese texts that have no arithmetic answer",
    _LICENCE,
)
