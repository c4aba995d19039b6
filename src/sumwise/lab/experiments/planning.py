"""From what a user asked for to the runs that it takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sumwise.errors import SumwiseError
from sumwise.lab.experiments.experiment import Cell, Experiment
from sumwise.lab.experiments.stored import Store
from sumwise.lab.experiments.variants import Tables, Variant, training
from sumwise.lab.training.config import RunConfig
from sumwise.settings import overlay

# The folds and the seeds of each preset.
_REPEATS = {"two-core": range(1), "paper": range(5)}


@dataclass(frozen=True)
class PlanOptions:
    preset: str
    # Patterns of cells, in place of the preset's choice.
    only: Sequence[str] = ()
    folds: Sequence[int] = ()
    seeds: Sequence[int] = ()
    # Laid over every run's config.
    tables: Tables = field(default_factory=dict)
    # For the variants that have one.
    encoder: str | None = None
    scores_test: bool = True


class Run(NamedTuple):
    variant: Variant
    data: str
    seed: int
    preset: str
    config: dict[str, Any]
    scores_test: bool

    @property
    def key(self) -> tuple[str, str, int]:
        return self.variant.name, self.data, self.seed

    def __str__(self) -> str:
        return f"{self.variant.name} on {self.data}, seed {self.seed}"

    def is_done(self, store: Store) -> bool:
        result = store.runs.get(self.key)
        return result is not None and (result.test is not None or not self.scores_test)


def plan(experiments: Sequence[Experiment], options: PlanOptions) -> list[Run]:
    """Each run once, and every cell's first seed before any cell's second."""
    offered = [(one, cell) for one in experiments for cell in one.cells if _is_offered(cell, options.preset)]
    for pattern in options.only:
        _check_pattern(pattern, [cell for _, cell in offered])
    runs: dict[tuple[str, str, int], Run] = {}
    for seed in options.seeds or _REPEATS[options.preset]:
        for experiment, cell in offered:
            patterns = options.only or (experiment.two_core if options.preset == "two-core" else ["*"])
            sets = cell.benchmark.sets(options.folds or _REPEATS[options.preset])
            for data in sets if any(map(cell.matches, patterns)) else ():
                variant = cell.variant.in_preset(options.preset)
                config, scores_test = _config(variant, data, seed, options), experiment.scores_test
                run = Run(variant, data, seed, options.preset, config, scores_test and options.scores_test)
                if run.scores_test or run.key not in runs:
                    runs[run.key] = run
    return list(runs.values())


def _is_offered(cell: Cell, preset: str) -> bool:
    return preset == "two-core" or not cell.variant.is_reduced


def _check_pattern(pattern: str, cells: Sequence[Cell]) -> None:
    if not cells:
        raise SumwiseError("This experiment trains nothing, so it has no cell for --only to choose.")
    if not any(cell.matches(pattern) for cell in cells):
        models = ", ".join(dict.fromkeys(cell.variant.name for cell in cells))
        data = ", ".join(dict.fromkeys(cell.benchmark.name for cell in cells))
        raise SumwiseError(f"No cell is called {pattern}. --only takes MODEL:DATA. Models: {models}. Data: {data}.")


def _config(variant: Variant, data: str, seed: int, options: PlanOptions) -> dict[str, Any]:
    config = overlay(overlay(variant.config(options.preset, data), options.tables), training(seed=seed))
    if options.encoder and variant.has_encoder:
        config = overlay(config, {"model": {"encoder": {"name": options.encoder}}})
    RunConfig.parse(config, f"The config of {variant.name}")
    return config
