"""An experiment: a grid of models and benchmarks, with what its paper published for each cell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from sumwise.lab.experiments.document import Block
from sumwise.lab.experiments.stored import Figures, Store
from sumwise.lab.experiments.variants import Variant

_FOLDS = 5


class Benchmark(NamedTuple):
    name: str
    title: str
    has_folds: bool = False

    def sets(self, folds: Sequence[int] = range(_FOLDS)) -> list[str]:
        return [f"{self.name}/{fold}" for fold in folds] if self.has_folds else [self.name]


class Cell(NamedTuple):
    variant: Variant
    benchmark: Benchmark
    # In percent, as printed: "45.6±0.50". For a reduced variant, the figure of the model at full size.
    published: str | None

    @property
    def name(self) -> str:
        return f"{self.variant.name}:{self.benchmark.name}"

    def matches(self, pattern: str) -> bool:
        """MODEL:DATA or MODEL, in which * stands for anything."""
        return fnmatchcase(self.name, pattern if ":" in pattern else f"{pattern}:*")


def grid(benchmarks: Sequence[Benchmark], *rows: tuple[Variant, str]) -> tuple[Cell, ...]:
    """Each row has a figure for each benchmark: "?" where none was published, and "-" for no cell."""
    return tuple(
        Cell(variant, benchmark, None if figure == "?" else figure)
        for variant, figures in rows
        for benchmark, figure in zip(benchmarks, figures.split(), strict=True)
        if figure != "-"
    )


def reduced(cells: Sequence[Cell], *variants: Variant) -> tuple[Cell, ...]:
    """`cells`, and then those of `variants` again at the size that two cores can train."""
    again = (cell for cell in cells if cell.variant in variants)
    return (
        *cells,
        *(
            cell._replace(variant=cell.variant.sized("small" if cell.variant.has_encoder else "narrow"))
            for cell in again
        ),
    )


class Term(NamedTuple):
    sign: int
    variant: Variant
    # Whether it trains on a one-to-many split's control.
    is_control: bool = False


class Claim(NamedTuple):
    """That a signed sum of test accuracies is above zero."""

    title: str
    terms: tuple[Term, ...]


def beats(title: str, better: Variant, worse: Variant) -> Claim:
    return Claim(title, (Term(1, better), Term(-1, worse)))


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    # Its part of the page.
    show: Callable[["Experiment", Store], list[Block]]
    cells: tuple[Cell, ...] = ()
    # Patterns of the cells that the two-core preset runs.
    two_core: tuple[str, ...] = ()
    # False where settings are being chosen, which is a job for validation rows.
    scores_test: bool = True
    # For a table of statistics, which trains nothing.
    count: Callable[[], Figures] | None = None
    # Methods and published facts only. Whatever was measured comes from `show`.
    note: str = ""
    claims: tuple[Claim, ...] = ()
