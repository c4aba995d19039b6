"""The papers' claims, each put to the stored runs as a difference between test accuracies."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from statistics import fmean, pvariance, stdev
from typing import NamedTuple

from sumwise.lab.experiments.document import Table
from sumwise.lab.experiments.experiment import Benchmark, Claim, Experiment
from sumwise.lab.experiments.setups import essential_config, form_and_width, problems_seen, setup_of
from sumwise.lab.experiments.stored import RunResult, Store
from sumwise.lab.experiments.summary import Mean
from sumwise.lab.experiments.variants import Variant
from sumwise.settings import overlay

_DECISIVE_ERRORS = 2
# Ratios of problems seen that count as equal. Models skip a few rows each, and a control lacks the added questions.
_SAME_DATA_RATIO, _CONTROL_RATIO = 1.02, 1.1
_UNTOLD = "cannot be told"
_HEADER = ("Claim", "Verdict", "Difference", "Published", "Compared on", "Why it cannot be told")

# One run for each term of a claim, all of one fold and seed.
Match = tuple[RunResult, ...]


class _Evidence(NamedTuple):
    variants: Sequence[Variant]
    benchmark: Benchmark
    # All of the same setups.
    matches: Sequence[Match]

    @property
    def are_alike(self) -> bool:
        """Whether the runs differ in nothing but the model or the change that the claim is about."""
        runs = self.matches[0]
        if len({(run.width, run.parser, run.reading_version) for run in runs}) > 1:
            return False
        configs = [reduce(overlay, (one.tables for one in self.variants), essential_config(run)) for run in runs]
        if len({variant.architecture for variant in self.variants}) > 1:  # each has [model] tables of its own
            configs = [config | {"model": config.get("model", {}).get("encoder")} for config in configs]
        return all(config == configs[0] for config in configs)

    @property
    def are_equally_trained(self) -> bool:
        return all(
            max(one.problems_seen, other.problems_seen) / min(one.problems_seen, other.problems_seen)
            <= (_SAME_DATA_RATIO if one.data == other.data else _CONTROL_RATIO)
            for match in self.matches
            for one, other in combinations(match, 2)
        )

    @property
    def strength(self) -> tuple[bool, bool, bool, float]:
        fair = self.are_alike and self.are_equally_trained
        return fair, self.are_alike, not self.variants[0].is_reduced, problems_seen(self.matches[0])


def claims_table(experiments: Sequence[Experiment], store: Store) -> Table:
    """A row for each claim and each benchmark that has runs for it, from the strongest evidence there."""
    rows = []
    for experiment, claim in ((one, claim) for one in experiments for claim in one.claims):
        found: dict[Benchmark, list[_Evidence]] = {}
        for evidence in _evidence(claim, experiment, store):
            found.setdefault(evidence.benchmark, []).append(evidence)
        best = [max(each, key=lambda evidence: evidence.strength) for each in found.values()]
        rows += [_row(claim, experiment, one) for one in best] or [(claim.title, _UNTOLD, "", "", "", "not run")]
    return Table(_HEADER, rows).without_empty_columns()


def _evidence(claim: Claim, experiment: Experiment, store: Store) -> Iterator[_Evidence]:
    for size, benchmark in dict.fromkeys((cell.variant.size, cell.benchmark) for cell in experiment.cells):
        variants = [term.variant.sized(size) for term in claim.terms]
        groups: dict[tuple[str, ...], list[Match]] = {}
        for first in store.runs_of(variants[0].name, benchmark.sets()):
            control = first.data.replace("/", "/control/")
            found = [
                store.runs.get((variant.name, control if term.is_control else first.data, first.seed))
                for variant, term in zip(variants, claim.terms, strict=True)
            ]
            if len(match := tuple(run for run in found if run and run.test)) == len(found):
                groups.setdefault(tuple(map(setup_of, match)), []).append(match)
        yield from (_Evidence(variants, benchmark, matches) for matches in groups.values())


def _row(claim: Claim, experiment: Experiment, evidence: _Evidence) -> tuple[str, ...]:
    matches, variant = evidence.matches, evidence.variants[0]
    seen = [problems_seen(runs) for runs in zip(*matches, strict=True)]
    setup = f"{variant.size} encoder, " * variant.has_encoder + form_and_width(matches[0][0])
    runs = f"{len(matches)} run{'s' * (len(matches) > 1)} of each"
    compared = f"{evidence.benchmark.title}: {setup}, {runs}"
    published = _published(claim, experiment, evidence)
    if not evidence.are_alike:
        return claim.title, _UNTOLD, "", published, evidence.benchmark.title, "the runs have different setups"
    difference = _difference([term.sign for term in claim.terms], matches)
    verdict, why = "holds" if difference.value > 0 else "does not hold", ""
    if not evidence.are_equally_trained:
        verdict, why = _UNTOLD, f"unequal training: {min(seen):,.0f} to {max(seen):,.0f} problems"
    elif abs(difference.value) <= _DECISIVE_ERRORS * difference.error:
        verdict, why = _UNTOLD, f"within {_DECISIVE_ERRORS} standard errors"
    return claim.title, verdict, f"{difference.value:+.1f} ± {difference.error:.1f}", published, compared, why


def _published(claim: Claim, experiment: Experiment, evidence: _Evidence) -> str:
    if any(term.is_control for term in claim.terms):  # the paper has these in a picture only
        return ""
    figures = {cell.variant: cell.published for cell in experiment.cells if cell.benchmark == evidence.benchmark}
    if not all(figures.get(term.variant) for term in claim.terms):
        return ""
    return f"{sum(term.sign * float(str(figures[term.variant]).partition('±')[0]) for term in claim.terms):+.1f}"


def _difference(signs: Sequence[int], matches: Sequence[Match]) -> Mean:
    """Its error is the larger of two: that from the choice of test rows, and the spread between matches."""
    differences = [
        sum(sign * run.test.rate for sign, run in zip(signs, match, strict=True) if run.test) for match in matches
    ]
    folds = len({match[0].data for match in matches})  # another seed brings no new rows
    over_rows = math.sqrt(fmean(_variance_over_rows(signs, match) for match in matches) / folds)
    over_matches = stdev(differences) / math.sqrt(len(matches)) if len(matches) > 1 else 0
    return Mean(100 * fmean(differences), 100 * max(over_rows, over_matches))


def _variance_over_rows(signs: Sequence[int], match: Match) -> float:
    """Paired row by row where the runs have marks; else as if they were independent."""
    marks = [run.marks or "" for run in match]
    if all(marks) and len(set(map(len, marks))) == 1:
        rows = [
            sum(sign * int(mark) for sign, mark in zip(signs, row, strict=True)) for row in zip(*marks, strict=True)
        ]
        return pvariance(rows) / len(rows)
    return sum(run.test.rate * (1 - run.test.rate) / run.test.rows for run in match if run.test)
