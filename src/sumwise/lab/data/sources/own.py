"""The project's own data sets: written problems, which are in a clone but not in the wheel, and generated ones."""

from functools import partial
from pathlib import Path

from sumwise.errors import SumwiseError
from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources import formats
from sumwise.lab.data.sources.generated import generate
from sumwise.lab.data.sources.mirror import data_folder
from sumwise.lab.data.splits.cuts import cut

_IN_A_CLONE = Path(__file__).parents[5] / "datasets"
_LICENCE = "Apache-2.0"
_GENERATED_ROWS = 16_000


def _find(name: str) -> Path:
    """In the clone that sumwise runs from or in, or else with the public data."""
    data = data_folder().absolute()
    for folder in (_IN_A_CLONE, Path("datasets"), data / "datasets", data.parent / "datasets"):
        if (folder / name).exists():
            return folder / name
    raise SumwiseError(
        f"The project's written problems (datasets/{name}) are not installed with sumwise. Run this in a clone of "
        f"sumwise, or copy a clone's datasets folder to {data / 'datasets'}."
    )


def written_files(name: str) -> list[Path]:
    return sorted(_find(name).glob("*.jsonl"))


def _written_rows(name: str) -> list[Row]:
    return [row for path in written_files(name) for row in formats.written(path, name)]


def _unanswerable_rows(split: str, name: str = "unanswerable") -> list[Row]:
    rows = list(formats.written(_find(f"{name}.jsonl"), name))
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
