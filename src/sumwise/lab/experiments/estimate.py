"""How long runs will take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sumwise.lab.data.catalog import open_data
from sumwise.lab.experiments.planning import Run
from sumwise.lab.experiments.stored import Store
from sumwise.lab.experiments.variants import TREE_DECODERS
from sumwise.lab.training.checkpoint import read_state

# Rough problems a second on two CPU cores, by size, until a finished run says better.
_TWO_CORE_SPEEDS = {"narrow": 100, "full": 25, "small": 30, "base": 5, "large": 1.5}
# Of the sequence decoders at their default sizes.
_SEQUENCE_SPEED = 250


class Estimate(NamedTuple):
    # Of training that is still to do.
    minutes: float
    # Whether that rests on the speed of two CPU cores, rather than on a budget or on runs in the folder.
    is_rough: bool


def estimates(runs: Sequence[Run], store: Store) -> list[Estimate]:
    sizes: dict[str, int] = {}
    for run in runs:
        if (benchmark := without_fold(run.data)) not in sizes:
            sizes[benchmark] = len(open_data(run.data).rows("train"))
    return [_estimate(run, sizes[without_fold(run.data)], store) for run in runs]


def without_fold(data: str) -> str:
    return data.rpartition("/")[0] or data


def _estimate(run: Run, rows: int, store: Store) -> Estimate:
    if run.key in store.runs:  # only its test score is missing
        return Estimate(0, is_rough=False)
    settings, state = run.config["training"], read_state(store.model_folder(*run.key))
    seen, spent = (state.progress.problems_seen, state.progress.seconds / 60) if state else (0, 0)
    timed = [
        (one.problems_seen, one.minutes)
        for one in store.runs.values()
        if one.variant == run.variant.name and one.config.get("model") == run.config.get("model")
    ]
    problems, minutes = map(sum, zip((seen, spent), *timed, strict=True))
    speed = problems / minutes if minutes else 60 * _rough_speed(run)
    by_epochs, by_budget = (settings["epochs"] * rows - seen) / speed, (settings.get("minutes") or math.inf) - spent
    return Estimate(max(0, min(by_epochs, by_budget)), is_rough=not minutes and by_epochs < by_budget)


def _rough_speed(run: Run) -> float:
    is_sequence_decoder = run.variant.size == "full" and run.variant.architecture not in TREE_DECODERS
    return _SEQUENCE_SPEED if is_sequence_decoder and run.preset == "two-core" else _TWO_CORE_SPEEDS[run.variant.size]


def duration(minutes: float) -> str:
    if minutes < 1:
        return "under a minute"
    if minutes < 180:
        return f"{minutes:.0f} min"
    return f"{minutes / 60:.1f} hours" if minutes < 72 * 60 else f"{minutes / 60 / 24:,.0f} days"
