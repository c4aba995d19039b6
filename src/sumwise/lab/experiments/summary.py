"""From a cell's runs to one figure."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, linear_regression, stdev
from typing import NamedTuple

from sumwise.lab.experiments.stored import RunResult, Tally

# A shorter curve cannot show a plateau.
_FEWEST_VALIDATIONS = 9
_NEGLIGIBLE_CHANGE = 0.01


class Mean(NamedTuple):
    """In percent."""

    value: float
    error: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ± {self.error:.1f}"


def mean_of(scored: Sequence[tuple[RunResult, Tally | None]]) -> Mean | None:
    """The standard error is over seeds if several ran the same folds; else over runs; and for one run, over rows."""
    by_seed: dict[int, dict[str, Tally]] = defaultdict(dict)
    for run, tally in scored:
        if tally:
            by_seed[run.seed][run.data] = tally
    tallies = [tally for folds in by_seed.values() for tally in folds.values()]
    if not tallies:
        return None
    if len(tallies) == 1:
        rate = tallies[0].rate
        return Mean(100 * rate, 100 * math.sqrt(rate * (1 - rate) / tallies[0].rows))
    if len(by_seed) > 1 and len({frozenset(folds) for folds in by_seed.values()}) == 1:
        rates = [fmean(tally.rate for tally in folds.values()) for folds in by_seed.values()]
    else:
        rates = [tally.rate for tally in tallies]
    return Mean(100 * fmean(rates), 100 * stdev(rates) / math.sqrt(len(rates)))


def tested(runs: Sequence[RunResult]) -> Mean | None:
    return mean_of([(run, run.test) for run in runs])


def validated(runs: Sequence[RunResult]) -> Mean | None:
    return mean_of([(run, run.validation) for run in runs])


def has_converged(run: RunResult) -> bool:
    """Whether a line fitted to the last third of its validation curve neither rises nor falls by over a point."""
    late = [(step, accuracy) for step, accuracy in run.curve if 3 * step > 2 * run.steps]
    if len(run.curve) < _FEWEST_VALIDATIONS or len(late) < _FEWEST_VALIDATIONS // 3:
        return False
    steps, accuracies = zip(*late, strict=True)
    return round(abs(linear_regression(steps, accuracies).slope) * run.steps / 3, 6) <= _NEGLIGIBLE_CHANGE


def status(runs: Sequence[RunResult]) -> str:
    return "converged" if all(map(has_converged, runs)) else "not converged"
