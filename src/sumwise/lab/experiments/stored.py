"""The folder of results. Its JSON files hold no benchmark's text, and are all that the tables need."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from sumwise.atomic import replacing
from sumwise.errors import SumwiseError
from sumwise.settings import Settings

FORMAT_VERSION = 2
# Format 1 has a run's width only where its config set one. These were the defaults, by the start of a variant's name.
_FORMAT_1_WIDTHS = {("gts", "graph2tree", "ka-s2t", "hms", "cogsolver"): 512, ("t-rnn", "transformer"): 128, ("",): 256}
PAGE = "README.md"

# By data set, then by what was counted.
Figures = dict[str, dict[str, list[float]]]


class Tally(Settings):
    rows: int = Field(ge=1)
    correct: int = Field(ge=0)

    @property
    def rate(self) -> float:
        return self.correct / self.rows


class Copying(Settings):
    """Of the wrong answers to questions whose context was trained on, those that repeat the trained equation."""

    wrong: int
    copied: int


class Case(Settings):
    """A model's answer to one of the papers' own examples."""

    expression: str | None
    right: bool
    # From a model with stored knowledge: each step, as `sumwise knowledge --explain` gives it.
    steps: list[dict[str, Any]] = Field(default_factory=list)


class Attention(Settings):
    words: list[str]
    # For each thought on the way to the answer, its weight on each word.
    thoughts: dict[str, list[float]]


class OperatorWords(Settings):
    related: int
    top: list[str]


class Recall(Settings):
    source: str
    listed: int
    known: int
    recall: float
    random_recall: float


class Retention(Settings):
    """Of the commonest `words`, those related to an operator before training, and in the weights that were kept."""

    words: int
    before: int
    after: int


class Knowledge(Settings):
    operators: dict[str, OperatorWords]
    recall: Recall | None
    retention: Retention | None = None


class Record(Settings):
    format_version: int = FORMAT_VERSION


class RunResult(Record):
    preset: str
    variant: str
    data: str
    seed: int
    config: dict[str, Any]
    sumwise_version: str
    reading_version: int
    # Of the model's own layers.
    width: int
    # Such as "en_core_web_sm 3.8.0" or "flat". None if the model does not parse, or for a result of format 1.
    parser: str | None
    hardware: str
    # The processor's model. None for a result of format 1.
    cpu: str | None
    # Of the whole run, whichever epoch's weights were kept.
    minutes: float = Field(gt=0)
    steps: int
    problems_seen: int = Field(ge=1)
    # Steps, and validation accuracy.
    curve: list[tuple[int, float]]
    validation: Tally
    # These five are None until the test split is scored, and where they do not apply.
    test: Tally | None = None
    # "1" or "0" for each test row in order, so that two runs can be compared row by row. Format 1 has none.
    marks: str | None = Field(None, pattern="^[01]+$")
    # As ATHENA's authors score. Format 1 has none.
    lenient: Tally | None = None
    without_leaked: Tally | None = None
    copying: Copying | None = None
    cases: dict[str, Case] = Field(default_factory=dict)
    attention: Attention | None = None
    knowledge: Knowledge | None = None


class Statistics(Record):
    figures: Figures


AnyRecord = TypeVar("AnyRecord", bound=Record)


def _place(variant: str, data: str, seed: int) -> Path:
    return Path(variant, f"{data.replace('/', '-')}-seed{seed}")


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self._stored = path, path / "stored"
        if path.is_file() or (not self._stored.is_dir() and any(path.glob("[!.]*"))):
            raise SumwiseError(f"{path} is neither empty nor a folder of results. Choose another --out.")

    def create(self) -> None:
        self._stored.mkdir(parents=True, exist_ok=True)

    @cached_property
    def runs(self) -> dict[tuple[str, str, int], RunResult]:
        """By variant, data and seed."""
        results = (_read(path, RunResult) for path in sorted(self._stored.glob("*/[!.]*.json")))
        return {(result.variant, result.data, result.seed): result for result in results}

    @property
    def preset(self) -> str | None:
        return next((result.preset for result in self.runs.values()), None)

    def runs_of(self, variant: str, sets: Iterable[str]) -> list[RunResult]:
        return [self.runs[key] for data in sets for key in sorted(self.runs) if key[:2] == (variant, data)]

    def model_folder(self, variant: str, data: str, seed: int) -> Path:
        return self.path / "runs" / _place(variant, data, seed)

    def add(self, result: RunResult) -> None:
        key = result.variant, result.data, result.seed
        _write(self._stored / f"{_place(*key)}.json", result)
        self.runs[key] = result

    def statistics(self, name: str) -> Figures | None:
        path = self._stored / f"{name}.json"
        return _read(path, Statistics).figures if path.exists() else None

    def add_statistics(self, name: str, figures: Figures) -> None:
        _write(self._stored / f"{name}.json", Statistics(figures=figures))


def _write(path: Path, record: Record) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_text(record.model_dump_json() + "\n", "utf-8")


def _read(path: Path, kind: type[AnyRecord]) -> AnyRecord:
    try:
        stored = json.loads(path.read_bytes())
        is_newer = stored["format_version"] > FORMAT_VERSION
        stored = _migrated(stored, kind)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise SumwiseError(f"{path} is damaged. Delete it, and its experiment will write it again.") from None
    if is_newer:
        raise SumwiseError(f"{path} was written by a newer sumwise. Upgrade to read it.")
    return kind.parse(stored, str(path))


def _migrated(stored: dict[str, Any], kind: type[Record]) -> dict[str, Any]:
    if stored["format_version"] != 1:
        return stored
    if kind is RunResult:
        usual = next(width for names, width in _FORMAT_1_WIDTHS.items() if stored.get("variant", "").startswith(names))
        width = stored.get("config", {}).get("model", {}).get("layers", {}).get("width", usual)
        stored = stored | {"reading_version": 1, "width": width, "parser": None, "cpu": None}
    return stored | {"format_version": 2}
